import type { Data } from "../protocol/messages";
import { type Address, readCourse, readPage, write } from "./database";
import { isRecord, latestFirst, newId, type Version } from "./versions";

/** Why work is not being saved. */
export type Problem = "blocked" | "full" | "newer";

/** Some browsers never answer a request for storage. The page then starts without it. */
const PATIENCE_MS = 4000;

/** A key whose latest state is not on disk yet. */
type Unsaved = { obsolete: Set<string>; failure?: Problem; isWriting: boolean };

/** The saved work of one page. It never throws: without storage, it lasts as long as the page. */
export class Work {
  readonly #versions = new Map<string, Version[]>();
  readonly #unsaved = new Map<string, Unsaved>();
  readonly #changeListeners = new Set<(key: string) => void>();
  readonly #statusListeners = new Set<() => void>();
  readonly #channel = new BroadcastChannel("seedbook-work");
  /** For each read under way, the keys written since it began: its result is stale for those. */
  readonly #reads = new Set<Set<string>>();
  #readProblem: Problem | undefined;

  private constructor(
    readonly course: string,
    readonly page: string,
  ) {
    this.#channel.onmessage = ({ data }) => {
      if (data.course === course && (data.page ?? page) === page) void this.#refresh();
    };
    // A tab that was frozen has missed those messages.
    document.addEventListener("visibilitychange", () => document.hidden || this.#refresh());
  }

  static async open(course: string, page: string): Promise<Work> {
    const work = new Work(course, page);
    work.#readProblem = "blocked";
    await Promise.race([work.#refresh(), new Promise((end) => setTimeout(end, PATIENCE_MS))]);
    return work;
  }

  get problem(): Problem | undefined {
    return this.#readProblem ?? [...this.#unsaved.values()].find((key) => key.failure)?.failure;
  }

  get hasUnsaved(): boolean {
    return this.#unsaved.size > 0;
  }

  /** The current value. It may have come from an imported file, so check its shape. */
  get(key: string): unknown {
    return this.#versions.get(key)?.[0]?.value;
  }

  /** The current value's fields, or none if it is not an object. */
  fields(key: string): Record<string, unknown> {
    const value = this.get(key);
    return isRecord(value) ? value : {};
  }

  keys(prefix = ""): string[] {
    return [...this.#versions.keys()].filter((key) => key.startsWith(prefix));
  }

  /** Earlier versions that another tab or an import left beside the current one. */
  rivals(key: string): Version[] {
    return this.#versions.get(key)?.slice(1) ?? [];
  }

  /**
   * Saves at once, and resolves to whether the value reached the disk.
   * With `keepCurrent`, the value that it replaces stays as a rival.
   */
  set(key: string, value: Data, { keepCurrent = false } = {}): Promise<boolean> {
    const versions = this.#versions.get(key) ?? [];
    // Later than what it replaces, even if that came from a computer whose clock is ahead.
    const time = Math.max(Date.now(), (versions[0]?.time ?? 0) + 1);
    const version = { course: this.course, page: this.page, key, id: newId(), time, value };
    return this.#replace(key, [version, ...versions.slice(keepCurrent ? 0 : 1)]);
  }

  remove(key: string): Promise<boolean> {
    return this.#replace(key, []);
  }

  dropRival({ key, id }: Version): Promise<boolean> {
    const others = this.#versions.get(key)?.filter((version) => version.id !== id);
    return this.#replace(key, others ?? []);
  }

  /** Hears of changes by another tab or an import, but not of this object's own writes. */
  onChange(listener: (key: string) => void): void {
    this.#changeListeners.add(listener);
  }

  /** Calls back now, and whenever another tab or an import changes this key. */
  watch(key: string, listener: () => void): void {
    this.onChange((changed) => changed === key && listener());
    listener();
  }

  /** Hears when `problem` or `hasUnsaved` may have changed. */
  onStatus(listener: () => void): void {
    this.#statusListeners.add(listener);
  }

  pageVersions(): Version[] {
    return [...this.#versions.values()].flat();
  }

  /** All the work on this course, with what this page could not save. */
  async courseVersions(): Promise<Version[]> {
    const stored = await readCourse(this.course).catch(() => []);
    const elsewhere = stored.filter(({ page }) => page !== this.page);
    return [...elsewhere, ...this.pageVersions()];
  }

  /** Adds versions and removes none. Resolves to whether all of them reached the disk. */
  async merge(versions: Version[]): Promise<boolean> {
    const stored = await readCourse(this.course).catch(() => []);
    const known = new Set([...stored, ...this.pageVersions()].map(({ id }) => id));
    const fresh = versions.filter(({ id }) => !known.has(id) && known.add(id));
    const here = byKey(fresh.filter(({ page }) => page === this.page));
    const saves = [...here].map(([key, added]) =>
      this.#replace(key, latestFirst([...(this.#versions.get(key) ?? []), ...added])),
    );
    for (const key of here.keys()) this.#announce(key);
    const elsewhere = write(fresh.filter(({ page }) => page !== this.page)).then(
      () => this.#channel.postMessage({ course: this.course }),
      () => false,
    );
    return !(await Promise.all([...saves, elsewhere])).includes(false);
  }

  async #replace(key: string, versions: Version[]): Promise<boolean> {
    const earlier = this.#unsaved.get(key);
    const obsolete = new Set(earlier?.obsolete);
    for (const { id } of this.#versions.get(key) ?? []) obsolete.add(id);
    for (const { id } of versions) obsolete.delete(id);
    const unsaved: Unsaved = { obsolete, failure: earlier?.failure, isWriting: true };
    this.#unsaved.set(key, unsaved);
    this.#keep(key, versions);
    for (const written of this.#reads) written.add(key);
    this.#reportStatus();

    const { course, page } = this;
    try {
      await write(
        versions,
        [...obsolete].map((id): Address => [course, page, key, id]),
      );
    } catch (error) {
      unsaved.failure = problemOf(error);
      unsaved.isWriting = false;
      this.#reportStatus();
      return false;
    }
    if (this.#unsaved.get(key) === unsaved) this.#unsaved.delete(key);
    this.#channel.postMessage({ course, page });
    this.#reportStatus();
    this.#retry({ withFiles: versions.length === 0 });
    return true;
  }

  /** There is room again. A whole file is only worth another try once something was removed. */
  #retry({ withFiles }: { withFiles: boolean }): void {
    for (const [key, { isWriting }] of [...this.#unsaved])
      if (!isWriting && (withFiles || !holdsBytes(this.get(key))))
        void this.#replace(key, this.#versions.get(key) ?? []);
  }

  async #refresh(): Promise<void> {
    const written = new Set(this.#unsaved.keys());
    const known = new Map(this.pageVersions().map((version) => [version.id, version]));
    let stored: Map<string, Version[]> | undefined;
    this.#reads.add(written);
    try {
      stored = byKey(await readPage(this.course, this.page, known));
      this.#readProblem = undefined;
    } catch (error) {
      this.#readProblem = problemOf(error);
    }
    this.#reads.delete(written);
    this.#reportStatus();
    if (!stored) return;

    const ids = (versions: Version[] = []) => versions.map(({ id }) => id).join();
    const changed = [...new Set([...stored.keys(), ...this.keys()])].filter(
      (key) => !written.has(key) && ids(stored.get(key)) !== ids(this.#versions.get(key)),
    );
    for (const key of changed) this.#keep(key, stored.get(key) ?? []);
    for (const key of changed) this.#announce(key);
  }

  #keep(key: string, versions: Version[]): void {
    if (versions.length) this.#versions.set(key, versions);
    else this.#versions.delete(key);
  }

  #announce(key: string): void {
    for (const listener of this.#changeListeners) listener(key);
  }

  #reportStatus(): void {
    for (const listener of this.#statusListeners) listener();
  }
}

function byKey(versions: Version[]): Map<string, Version[]> {
  const groups = new Map<string, Version[]>();
  for (const version of latestFirst(versions)) {
    if (!groups.has(version.key)) groups.set(version.key, []);
    groups.get(version.key)?.push(version);
  }
  return groups;
}

function problemOf(error: unknown): Problem {
  const { name } = error as Error;
  return name === "QuotaExceededError" ? "full" : name === "VersionError" ? "newer" : "blocked";
}

function holdsBytes(value: unknown): boolean {
  return value instanceof Uint8Array || (isRecord(value) && Object.values(value).some(holdsBytes));
}
