/** Files that are dropped on the page. Those from a folder have their path as their name. */
import { MAX_FILES } from "../../storage/data-files";
import { FileError } from "../../storage/file-error";
import { isClutter } from "../../storage/project";
import type { Messages } from "../workbook/elements";
import { opening } from "../workbook/transfer";

export function onDroppedFiles(messages: Messages, open: (files: File[]) => unknown): void {
  const receive = async ({ items, files }: DataTransfer) => {
    // Both lists are emptied when the event ends.
    const entries = [...items].filter((i) => i.kind === "file").map((i) => i.webkitGetAsEntry());
    const found: File[] = [];
    for (const [index, file] of [...files].entries()) {
      const entry = entries[index];
      if (!entry?.isDirectory) found.push(file);
      else if (files.length > 1 && isClutter(entry.name)) continue;
      else if (!(await opening(file, messages, () => gather(entry, entry.name, found)))) return;
    }
    open(found);
  };
  for (const name of ["dragover", "drop"] as const)
    addEventListener(
      name,
      (event) => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        // The browser would leave the page for the file, or an editor would paste it.
        event.preventDefault();
        event.stopPropagation();
        if (name === "drop") void receive(event.dataTransfer);
      },
      { capture: true },
    );
}

async function gather(entry: FileSystemEntry, path: string, found: File[]): Promise<void> {
  if (found.length > MAX_FILES) throw new FileError("many_files", { limit: MAX_FILES });
  if (entry.isFile) {
    const file = await new Promise<File>((...done) => (entry as FileSystemFileEntry).file(...done));
    return void found.push(new File([file], path));
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  // Each call gives only some of them.
  const more = () => new Promise<FileSystemEntry[]>((...done) => reader.readEntries(...done));
  for (let children = await more(); children.length > 0; children = await more())
    for (const child of children)
      if (!isClutter(child.name)) await gather(child, `${path}/${child.name}`, found);
}
