/** The workbook's button, and its cells and files as a notebook to ask about. */
import type { Work } from "../../storage/work";
import type { SeedbookCell } from "../cell/element";
import type { FileList } from "../scratch/file-list";
import { t } from "../scratch/strings";
import { courseFilesFor } from "../workbook/data-files";
import { button, type Messages } from "../workbook/elements";
import { luckyFor } from "./door";
import type { Source } from "./inquiry";

type Workbook = {
  name(): string;
  messages: Messages;
  cells(): SeedbookCell[];
  files: Pick<FileList, "data" | "folder">;
};

const areSame = <T>(a: T[], b: T[]) => a.length === b.length && a.every((x, at) => x === b[at]);

export function luckyButton(main: HTMLElement, work: Work, workbook: Workbook): HTMLElement {
  const place = main.querySelector(".lucky-place") as HTMLElement;
  const { ask, changed } = luckyFor(place, sourceOf(workbook));
  // Every edit is saved, whether it is to a cell, to their order or to a file.
  work.onStatus(changed);
  work.onChange(changed);
  const onClick = () => {
    // A message would cover the chart.
    workbook.messages.clear();
    void ask();
  };
  return button(t("scratch.lucky"), onClick, "primary");
}

function sourceOf(workbook: Workbook): Source {
  const { data, folder } = workbook.files;
  const codeNow = () => workbook.cells().map(({ code }) => code);
  const contentNow = () => data.all.map(({ bytes }) => bytes);
  const filled = (cells: string[]) => cells.filter((code) => code.trim());
  return {
    get path() {
      return `${workbook.name().replaceAll("/", "-")}.ipynb`;
    },
    async read() {
      const [editors, cells, content] = [workbook.cells(), codeNow(), contentNow()];
      const own = [...data.all, ...(await folder.findUnkept([...folder.unkept.keys()]))];
      // One that does not arrive is reported as missing, by the line that reads it.
      const ofCourse = await courseFilesFor(cells.join("\n"), own).catch(() => []);
      return {
        cells,
        files: [...ofCourse, ...own],
        isOutdated: () =>
          !areSame(filled(cells), filled(codeNow())) || !areSame(content, contentNow()),
        reveal({ cell, line }) {
          const editor = editors[cell - 1];
          if (!editor?.isConnected || editor.code !== cells[cell - 1]) return false;
          editor.selectLine(line);
          return true;
        },
      };
    },
  };
}
