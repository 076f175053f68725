import { type NamedFile, type OutgoingCell, writeNotebook } from "../../storage/notebook/write";
import { download } from "../dom";
import { courseFilesFor, explainMissing } from "./data-files";
import type { Messages } from "./elements";
import { t } from "./strings";

/** Saves cells as an .ipynb, with the data files that they name packed inside. */
export async function downloadNotebook(
  name: string,
  cells: OutgoingCell[],
  ownFiles: NamedFile[],
  messages: Messages,
): Promise<void> {
  const code = cells.flatMap(({ kind, source }) => (kind === "code" ? source : [])).join("\n");
  let courseFiles: NamedFile[];
  try {
    courseFiles = await courseFilesFor(code, ownFiles);
  } catch (error) {
    return messages.show("danger", explainMissing(error as Error));
  }
  const files = [...courseFiles, ...ownFiles.filter((file) => code.includes(file.name))];
  const text = writeNotebook(cells, files, {
    files: t("workbook.notebook.files"),
    micropip: t("workbook.notebook.micropip"),
  });
  download(`${name}.ipynb`, text, "application/x-ipynb+json");
  if (/\bseedbook\b/.test(code)) messages.show("", t("workbook.notebook.needs_seedbook"));
}
