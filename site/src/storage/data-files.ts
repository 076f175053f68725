/** The data files that a student has added to the scratch workbook. */
import { checkSize, FileError } from "./file-error";
import type { NamedFile } from "./notebook/write";
import type { Work } from "./work";

export const MAX_FILE_MEGABYTES = 100;
export const MAX_TOTAL_MEGABYTES = 200;
export const FILE_PREFIX = "file:";

const isPlainName = (name: string) => /^(?!\.\.?$)[^/\0]+$/.test(name);

function sameBytes(a: Uint8Array, b: Uint8Array): boolean {
  return a.length === b.length && a.every((byte, index) => byte === b[index]);
}

export class DataFiles {
  constructor(private readonly work: Work) {}

  get all(): NamedFile[] {
    return this.work
      .keys(FILE_PREFIX)
      .sort()
      .flatMap((key) => this.get(key.slice(FILE_PREFIX.length)) ?? []);
  }

  get(name: string): NamedFile | undefined {
    const bytes = this.work.get(FILE_PREFIX + name);
    return bytes instanceof Uint8Array && isPlainName(name) ? { name, bytes } : undefined;
  }

  /** Refuses a file before it has been read. */
  checkRoom(name: string, size: number): void {
    checkSize(size, MAX_FILE_MEGABYTES);
    const others = this.all.filter((file) => file.name !== name);
    if (others.reduce((sum, { bytes }) => sum + bytes.length, size) > MAX_TOTAL_MEGABYTES * 1e6)
      throw new FileError("no_room", { megabytes: MAX_TOTAL_MEGABYTES });
  }

  put({ name, bytes }: NamedFile): void {
    void this.work.set(FILE_PREFIX + name, bytes);
  }

  remove(name: string): void {
    void this.work.remove(FILE_PREFIX + name);
  }

  /** The file's own name or, where other content has that, a numbered one. */
  freeName({ name, bytes }: NamedFile): string {
    for (let number = 1; ; number++) {
      const candidate = number === 1 ? name : name.replace(/(\.[^.]*)?$/, `-${number}$1`);
      const taken = this.get(candidate);
      if (!taken || sameBytes(taken.bytes, bytes)) return candidate;
    }
  }

  /** Where an import or another tab brought other content under one name, keeps both files. */
  separateRivals(): void {
    for (const { name } of this.all)
      for (const rival of this.work.rivals(FILE_PREFIX + name)) {
        const bytes = rival.value;
        if (bytes instanceof Uint8Array) {
          const free = this.freeName({ name, bytes });
          if (!this.get(free)) this.put({ name: free, bytes });
        }
        void this.work.dropRival(rival);
      }
  }
}
