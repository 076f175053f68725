/** The data files that a student keeps in the scratch workbook. */
import { FileError } from "./file-error";
import { isInnerPath, nameBeside, type Renamed, sameBytes } from "./file-names";
import type { NamedFile } from "./notebook/write";
import type { Discarded, FileReason, Trash } from "./trash";
import type { Version } from "./versions";
import type { Work } from "./work";

export const MAX_FILE_MEGABYTES = 100;
export const MAX_TOTAL_MEGABYTES = 200;
export const MAX_FILES = 2000;
export const FILE_PREFIX = "file:";

export function fileIn({ key, value }: Version): NamedFile | undefined {
  const name = key.slice(FILE_PREFIX.length);
  const isFile = key.startsWith(FILE_PREFIX) && value instanceof Uint8Array && isInnerPath(name);
  return isFile ? { name, bytes: value } : undefined;
}

export function checkLimits(
  files: { name: string; size: number }[],
  present: NamedFile[] = [],
): void {
  const sizes = new Map(present.map(({ name, bytes }) => [name, bytes.length]));
  for (const { name, size } of files) {
    if (size > MAX_FILE_MEGABYTES * 1e6)
      throw new FileError("too_large", { name, megabytes: MAX_FILE_MEGABYTES });
    sizes.set(name, size);
  }
  if (files.length === 0) return;
  if ([...sizes.values()].reduce((sum, size) => sum + size, 0) > MAX_TOTAL_MEGABYTES * 1e6)
    throw new FileError("no_room", { megabytes: MAX_TOTAL_MEGABYTES });
  if (sizes.size > Math.max(present.length, MAX_FILES))
    throw new FileError("many_files", { limit: MAX_FILES });
}

export class DataFiles {
  constructor(
    private readonly work: Work,
    private readonly trash: Trash,
  ) {}

  get all(): NamedFile[] {
    return this.work
      .keys(FILE_PREFIX)
      .sort()
      .flatMap((key) => this.get(key.slice(FILE_PREFIX.length)) ?? []);
  }

  get(name: string): NamedFile | undefined {
    return this.work
      .versions(FILE_PREFIX + name)
      .map(fileIn)
      .find(Boolean);
  }

  isSaved(name: string): boolean {
    return this.work.isSaved(FILE_PREFIX + name);
  }

  /** Refuses files before they have been read. Each would replace any of the same name. */
  checkRoom(files: { name: string; size: number }[]): void {
    checkLimits(files, this.all);
  }

  /** Other content of that name goes to the trash, and is returned. */
  put({ name, bytes }: NamedFile, reason: FileReason = "replaced") {
    const old = this.get(name);
    // Code may change a file at every run. What is worth bringing back is the file before the first.
    const latest = this.trash.all.find((entry) => "name" in entry && entry.name === name);
    const isRepeat = reason === "changed" && latest?.reason === "changed";
    const isLost = old && !isRepeat && !sameBytes(old.bytes, bytes);
    const replaced = isLost ? this.trash.put({ reason, ...old }) : undefined;
    return { replaced, saved: this.work.set(FILE_PREFIX + name, bytes) };
  }

  remove(name: string): Discarded<FileReason> | undefined {
    const removed = this.work
      .versions(FILE_PREFIX + name)
      .flatMap((version) => fileIn(version) ?? [])
      .toReversed()
      .map((file) => this.trash.put({ reason: "removed", ...file }));
    void this.work.remove(FILE_PREFIX + name);
    return removed.at(-1);
  }

  restore(file: Discarded<FileReason>): void {
    this.checkRoom([{ name: file.name, size: file.bytes.length }]);
    this.put(file);
    this.trash.forget([file]);
  }

  /**
   * Adds files without replacing any, or adds none. `unkept` are further files whose names are taken.
   * Returns the names of those that were not there before.
   */
  addBeside(arriving: NamedFile[], unkept: NamedFile[] = []) {
    const { files, renamed } = nameBeside([...unkept, ...this.all], arriving);
    const fresh = files.filter(({ name }) => !this.get(name));
    this.checkRoom(fresh.map(({ name, bytes }) => ({ name, size: bytes.length })));
    const saves = fresh.map(({ name, bytes }) => this.work.set(FILE_PREFIX + name, bytes));
    return { added: fresh.map(({ name }) => name), renamed, saved: Promise.all(saves) };
  }

  /** Where two tabs saved other content under one name, the earlier file gets a numbered one. */
  separateRivals(): Renamed {
    const renamed: Renamed = new Map();
    for (const key of this.work.keys(FILE_PREFIX)) {
      const rivals = this.work
        .versions(key)
        .flatMap((version) => {
          const file = fileIn(version);
          return file ? { ...file, version } : [];
        })
        .slice(1);
      if (rivals.length === 0) continue;
      const { files } = nameBeside(this.all, rivals);
      for (const { name, bytes } of files) {
        if (this.get(name)) continue;
        void this.work.set(FILE_PREFIX + name, bytes);
        renamed.set(key.slice(FILE_PREFIX.length), name);
      }
      // Until its copy is on disk, the rival is all that a reload would find.
      const copied = files.filter(({ name }) => this.isSaved(name)).map(({ version }) => version);
      if (copied.length) void this.work.drop(key, copied);
    }
    return renamed;
  }
}
