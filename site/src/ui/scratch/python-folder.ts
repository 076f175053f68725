/** Keeps Python's working folder and the kept files in step, whichever of them changes. */
import type { FolderEntry } from "../../protocol/workbook";
import { provideCourseFileAgain } from "../../runtime/course-files";
import { type Job, python } from "../../runtime/python";
import { type DataFiles, MAX_FILE_MEGABYTES } from "../../storage/data-files";
import { sameBytes } from "../../storage/file-names";
import type { NamedFile } from "../../storage/notebook/write";

type Listeners = {
  onChange(): void;
  /** Runs `keep`, and explains a file that it refuses. Resolves to whether it was kept. */
  keeping(file: { name: string }, keep: () => Promise<unknown>): Promise<boolean>;
};

export class PythonFolder {
  /** The sizes of the files that end with this Python: all but those kept as they are. */
  readonly unkept = new Map<string, number>();
  /** For each kept file, the content that Python's copy last agreed with. */
  readonly #agreed = new Map<string, Uint8Array>();
  readonly #stamps = new Map<string, string>();
  #generation = python.generation;

  constructor(
    private readonly data: DataFiles,
    private readonly listeners: Listeners,
  ) {
    python.onStatus(() => {
      if (this.#generation === python.generation) return;
      this.#generation = python.generation;
      this.unkept.clear();
      for (const name of this.#agreed.keys()) this.#provide(name);
      listeners.onChange();
    });
  }

  /** Gives Python the files that were added, replaced or removed from outside it. */
  provideChanges(): void {
    for (const name of new Set([...this.#agreed.keys(), ...this.data.all.map(({ name }) => name)]))
      if (this.data.get(name)?.bytes !== this.#agreed.get(name)) this.#provide(name);
  }

  /** Makes a run end only once what it wrote to kept files is saved. */
  keepingChanges<T>(run: Job<T>): Job<T> {
    if (this.#agreed.size === 0) return run;
    // Queued now, or it would wait behind the next cell, which may never end.
    const look = this.#look();
    const { generation } = python;
    const outcome = run.outcome.then(async (outcome) => {
      if (outcome.status === "stopped" || generation !== python.generation) look.stop();
      await look.done;
      return outcome;
    });
    return { outcome, stop: () => run.stop() };
  }

  /** Looks for files that code has written. */
  async refresh(): Promise<void> {
    if (python.status.state === "ready") await this.#look().done;
  }

  async read(name: string): Promise<Uint8Array | undefined> {
    if (!this.unkept.has(name)) return this.data.get(name)?.bytes;
    const outcome = await python.call<Uint8Array>("workbook.read_file", { name }).outcome;
    return outcome.status === "done" ? outcome.value : undefined;
  }

  async findUnkept(names: string[]): Promise<NamedFile[]> {
    const reading = names
      .filter((name) => this.unkept.has(name))
      .map(async (name) => {
        const bytes = await this.read(name);
        return bytes ? [{ name, bytes }] : [];
      });
    return (await Promise.all(reading)).flat();
  }

  /** Saves Python's own copy, which is not written again: a later cell may have added to it. */
  async keep(file: NamedFile): Promise<void> {
    this.#agreed.set(file.name, file.bytes);
    this.unkept.delete(file.name);
    await this.data.put(file, "changed").saved;
  }

  #provide(name: string): void {
    const bytes = this.data.get(name)?.bytes;
    python.provideFile(name, bytes ?? null);
    if (bytes) this.#agreed.set(name, bytes);
    else {
      this.#agreed.delete(name);
      provideCourseFileAgain(name);
    }
    this.#stamps.delete(name);
    this.unkept.delete(name);
  }

  #look(): { done: Promise<void>; stop(): void } {
    const kept = [...this.#agreed.keys()].map((name) => [name, this.#stamps.get(name) ?? ""]);
    let asked = this.#agreed;
    const onStart = () => {
      asked = new Map(this.#agreed);
    };
    const args = { kept, largest: MAX_FILE_MEGABYTES * 1e6 };
    const job = python.call<FolderEntry[]>("workbook.list_files", args, { onStart });
    const done = job.outcome.then(async (outcome) => {
      if (outcome.status !== "done") return;
      const names = new Set(outcome.value.map(({ name }) => name));
      for (const name of this.unkept.keys()) if (!names.has(name)) this.unkept.delete(name);
      // What Python says of a file is out of date if the student has replaced it since.
      const current = outcome.value.filter(
        ({ name }) => asked.get(name) === this.#agreed.get(name),
      );
      await Promise.all(current.map((entry) => this.#follow(entry)));
      this.listeners.onChange();
    });
    return { done, stop: () => job.stop() };
  }

  async #follow({ name, size, change }: FolderEntry): Promise<void> {
    const kept = this.#agreed.get(name);
    if (!kept) return void this.unkept.set(name, size);
    if (!change) return;
    const { stamp, content } = change;
    this.#stamps.set(name, stamp);
    if (content && sameBytes(content, kept)) return void this.unkept.delete(name);
    this.unkept.set(name, size);
    await this.listeners.keeping({ name }, async () => {
      this.data.checkRoom([{ name, size }]);
      if (content) await this.keep({ name, bytes: content });
    });
  }
}
