import type { Work } from "../../../storage/work";
import type { SeedbookCell } from "../../cell/element";
import { download, h } from "../../dom";
import { languageOf } from "../../i18n";
import { MissingScript } from "../../on-demand";
import { explainMissing } from "../data-files";
import { button, Messages } from "../elements";
import { t } from "../strings";
import { print, reportPage } from "./page";

export type ReportSource = {
  /** Those whose results belong in the report. */
  cells(): SeedbookCell[];
  /** False where cells may come from a stranger's notebook, and must not run unasked. */
  runsByDefault: boolean;
  /** Of the saved file, where the page's id will not do. */
  fileName?(): string;
  summary(): string;
  body(): Promise<Node[]>;
};

export function reportButton(work: Work, source: ReportSource, look = ""): HTMLElement {
  return button(t("workbook.report"), () => openDialog(work, source), look);
}

function openDialog(work: Work, source: ReportSource): void {
  const unrun = () => source.cells().filter((cell) => !cell.hasResult);
  const messages = new Messages();
  const saved = work.get("name");
  const name: HTMLInputElement = h("input", {
    class: "field",
    dir: "auto",
    autocomplete: "name",
    value: typeof saved === "string" ? saved : "",
    oninput: () => work.set("name", name.value),
  });
  const runFirst = h("input", { type: "checkbox", checked: source.runsByDefault });
  const closing = new AbortController();
  let busy = false;

  async function runCells() {
    const cells = runFirst.checked ? unrun() : [];
    for (const [index, cell] of cells.entries()) {
      if (closing.signal.aborted) return;
      messages.show("", t("workbook.report.running", { number: index + 1, total: cells.length }));
      if (!cell.hasResult) await cell.run({ signal: closing.signal });
    }
  }

  async function deliver(send: (page: string) => void) {
    if (busy) return;
    busy = true;
    try {
      await runCells();
      const title = document.querySelector("h1")?.textContent ?? "";
      const day = new Date().toLocaleDateString(languageOf(), { dateStyle: "long" });
      const page = reportPage(title, [name.value, day, source.summary()], await source.body());
      if (closing.signal.aborted) return;
      dialog.close();
      send(page);
    } catch (error) {
      if (!(error instanceof MissingScript)) throw error;
      messages.show("danger", explainMissing(error));
    } finally {
      busy = false;
    }
  }

  const save = (page: string) =>
    download(`${source.fileName?.() ?? work.page}-report.html`, page, "text/html");
  const count = unrun().length;
  const dialog: HTMLDialogElement = h(
    "dialog",
    { class: "report-dialog", "aria-labelledby": "report-title" },
    h("h2", { id: "report-title" }, t("workbook.report")),
    h("p", {}, t("workbook.report.about")),
    h("label", { class: "stacked" }, t("workbook.report.name"), name),
    count > 0 && h("label", {}, runFirst, t("workbook.report.run_first", { count })),
    messages.element,
    h(
      "div",
      { class: "actions" },
      button(t("workbook.report.save"), () => deliver(save), "primary"),
      button(t("workbook.report.print"), () => deliver(print)),
      button(t("workbook.cancel"), () => dialog.close(), "quiet"),
    ),
  );
  dialog.onclose = () => {
    closing.abort();
    dialog.remove();
  };
  document.body.append(dialog);
  dialog.showModal();
}
