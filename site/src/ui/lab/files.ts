/** Files that are dropped anywhere on the page, or chosen. */
import { python } from "../../runtime/python";
import { checkSize } from "../../storage/file-error";
import type { Source } from "../../storage/lab-shelf";
import type { NamedFile } from "../../storage/notebook/write";
import { newId } from "../../storage/versions";

/** Python's own limit, known here too so that a larger file is never read into memory. */
export const MAX_FILE_MEGABYTES = 250;
const RECORD_START = /^\s*\{\s*"format"\s*:\s*"seedbook-/;
const SNIFFED_BYTES = 200;

export type Dropped = NamedFile & { isRecord: boolean };

export async function readDropped(file: File): Promise<Dropped> {
  checkSize(file.size, MAX_FILE_MEGABYTES);
  const bytes = new Uint8Array(await file.arrayBuffer());
  const start = new TextDecoder().decode(bytes.subarray(0, SNIFFED_BYTES));
  // Any other JSON is told that it is no record, rather than read as a table of one column.
  const isRecord = RECORD_START.test(start) || /\.json$/i.test(file.name);
  return { name: file.name, bytes, isRecord };
}

/** A table as Python finds it. A file is copied there once, and again only after a restart. */
export class LentTable {
  /** Null for a bundled data set. */
  readonly path: string | null = null;

  constructor(readonly source: Source) {
    if (!source.bytes) return;
    this.path = `.lab/${newId()}`;
    python.provideFile(this.path, source.bytes);
  }

  release(): void {
    if (this.path) python.provideFile(this.path, null);
  }
}

/** `veil` is shown while a file is held over the page. */
export function acceptDrops(veil: HTMLElement, onFiles: (files: File[]) => void): void {
  let depth = 0;
  const on = (type: "dragenter" | "dragover" | "dragleave" | "drop", next: () => number) =>
    addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      // Otherwise the browser would leave the page to show the file.
      event.preventDefault();
      depth = Math.max(0, next());
      veil.hidden = depth === 0;
      if (type === "drop") onFiles([...event.dataTransfer.files]);
    });
  on("dragenter", () => depth + 1);
  on("dragover", () => depth);
  on("dragleave", () => depth - 1);
  on("drop", () => 0);
}
