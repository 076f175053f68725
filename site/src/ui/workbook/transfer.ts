/** Export and import of all the work on a course. */
import { checkSize, FileError } from "../../storage/file-error";
import type { Renamed } from "../../storage/file-names";
import { type FindUnkept, importWork } from "../../storage/import-work";
import type { Work } from "../../storage/work";
import { MAX_WORK_MEGABYTES, readWorkFile, writeWorkFile } from "../../storage/work-file";
import { download, h } from "../dom";
import { button, fileButton, type Messages } from "./elements";
import { t } from "./strings";

export async function exportWork(work: Work): Promise<void> {
  const text = writeWorkFile(work.course, await work.courseVersions());
  const day = new Date().toISOString().slice(0, 10);
  download(`${work.course}-work-${day}.json`, text, "application/json");
}

export async function importWorkFile(
  file: File,
  work: Work,
  messages: Messages,
  findUnkept?: FindUnkept,
): Promise<void> {
  checkSize(file.size, MAX_WORK_MEGABYTES);
  const versions = readWorkFile(await file.text(), work.course);
  const { isSaved, renamed } = await importWork(work, versions, findUnkept);
  const news = h("p", {}, t(isSaved ? "workbook.imported" : "workbook.imported_unsaved"));
  messages.show(isSaved ? "success" : "warning", news, ...renamedNotes(renamed));
}

export function transferButtons(
  work: Work,
  messages: Messages,
  findUnkept?: FindUnkept,
): HTMLElement[] {
  const open = ([file]: File[]) =>
    opening(file as File, messages, (file) => importWorkFile(file, work, messages, findUnkept));
  return [
    button(t("workbook.export"), () => exportWork(work)),
    fileButton(t("workbook.import"), { accept: ".json" }, open),
  ];
}

export function renamedNotes(renamed: Renamed): HTMLElement[] {
  return [...renamed].map(([name, renamed]) =>
    h("p", {}, t("workbook.renamed", { name, renamed })),
  );
}

/** Runs `open`, and explains a file that it refuses. Resolves to whether it was opened. */
export async function opening<T extends { name: string }>(
  file: T,
  messages: Messages,
  open: (file: T) => unknown,
): Promise<boolean> {
  try {
    await open(file);
    return true;
  } catch (error) {
    // A DOMException here is a dropped folder, or a file that has moved since it was chosen.
    const fault = error instanceof DOMException ? new FileError("unreadable") : error;
    if (!(fault instanceof FileError)) throw error;
    const values = { name: file.name, ...fault.values };
    messages.show("danger", t(`workbook.file.${fault.reason}`, values));
    return false;
  }
}
