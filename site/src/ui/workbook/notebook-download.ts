import { type NamedFile, type OutgoingCell, writeNotebook } from "../../storage/notebook/write";
import { download, h } from "../dom";
import { languageOf } from "../i18n";
import { courseFilesFor, explainMissing } from "./data-files";
import type { Messages } from "./elements";
import { t } from "./strings";

/** Saves cells as an .ipynb. All of the student's files go inside: code can compute a name. */
export async function downloadNotebook(
  name: string,
  outgoing: OutgoingCell[] | Promise<OutgoingCell[]>,
  ownFiles: NamedFile[],
  messages: Messages,
): Promise<void> {
  let cells: OutgoingCell[];
  let code: string;
  let courseFiles: NamedFile[];
  try {
    cells = await outgoing;
    code = cells.flatMap(({ kind, source }) => (kind === "code" ? source : [])).join("\n");
    courseFiles = await courseFilesFor(code, ownFiles);
  } catch (error) {
    return messages.show("danger", explainMissing(error as Error));
  }
  const files = [...courseFiles, ...ownFiles];
  const text = writeNotebook(cells, files, {
    files: t("workbook.notebook.files"),
    micropip: t("workbook.notebook.micropip"),
  });
  download(`${name}.ipynb`, text, "application/x-ipynb+json");
  const names = new Intl.ListFormat(languageOf()).format(files.map((file) => file.name));
  const notes = [
    files.length > 0 && t("workbook.notebook.holds", { names }),
    /\bseedbook\b/.test(code) && t("workbook.notebook.needs_seedbook"),
  ].flatMap((note) => (note ? h("p", {}, note) : []));
  if (notes.length) messages.show("", ...notes);
}
