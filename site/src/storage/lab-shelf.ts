/** The Lab's saved work: tables, each with its latest set-up and its finished runs. */
import type { Entry } from "../protocol/lab";
import type { Data } from "../protocol/messages";
import { isRecord, newId } from "./versions";
import type { Work } from "./work";

/** A user's file or, without `bytes`, the bundled data set called `name`. */
export type Source = { id: string; name: string; bytes?: Uint8Array };

/** `setup` is JSON text, which only Python checks. */
export type Shelved = Source & { setup: string; time: number };

export const bundledSource = (name: string): Source => ({ id: name, name });

export class Shelf {
  /** Runs that finished while the last ones were being written, by the start of their key. */
  readonly #waiting = new Map<string, Entry[]>();
  #isWriting = false;

  constructor(private readonly work: Work) {
    addEventListener("pagehide", () => this.#writeRuns());
  }

  /** The most recently used first. */
  get tables(): Shelved[] {
    return this.work
      .keys("setup:")
      .flatMap((key) => this.#table(key.slice("setup:".length)) ?? [])
      .sort((a, b) => b.time - a.time);
  }

  /** A file that is here already keeps its id, and so its runs, under any name. */
  sourceOf(name: string, bytes: Uint8Array): Source {
    const twin = this.tables.find((table) => table.bytes && areEqual(table.bytes, bytes));
    return { id: twin?.id ?? newId(), name, bytes: twin?.bytes ?? bytes };
  }

  keep({ id, name, bytes }: Source, setup: string): void {
    if (bytes && !this.work.get(`table:${id}`)) void this.work.set(`table:${id}`, bytes);
    void this.work.set(`setup:${id}`, { name, setup, time: Date.now() });
  }

  addRun({ id }: Source, entry: Entry): void {
    const prefix = `runs:${id}:${entry.key}:`;
    if (!this.#waiting.has(prefix)) this.#waiting.set(prefix, []);
    this.#waiting.get(prefix)?.push(entry);
    if (!this.#isWriting) void this.#writeRuns();
  }

  /** All of a table's runs, or those with one of `keys`. */
  runs({ id }: Source, keys?: string[]): Entry[] {
    void this.#writeRuns();
    const prefixes = keys?.map((key) => `runs:${id}:${key}:`) ?? [`runs:${id}:`];
    const stored = prefixes.flatMap((prefix) => this.work.keys(prefix));
    return stored.flatMap((key) => this.work.get(key)).filter(isRecord) as Entry[];
  }

  /** Returns a function that puts it all back. */
  remove({ id }: Source): () => void {
    const keys = [`table:${id}`, `setup:${id}`, ...this.work.keys(`runs:${id}:`)];
    const removed = keys.map((key) => [key, this.work.get(key)] as const);
    for (const key of keys) void this.work.remove(key);
    return () => {
      for (const [key, value] of removed) if (value) void this.work.set(key, value as Data);
    };
  }

  #table(id: string): Shelved | undefined {
    const { name, setup, time } = this.work.fields(`setup:${id}`);
    if (typeof name !== "string" || typeof setup !== "string") return undefined;
    const table = { id, name, setup, time: Number(time) || 0 };
    const bytes = this.work.get(`table:${id}`);
    if (bytes instanceof Uint8Array) return { ...table, bytes };
    return id === name ? table : undefined;
  }

  /** Each batch gets a key of its own, so that two tabs never write over each other's runs. */
  async #writeRuns(): Promise<void> {
    const batches = [...this.#waiting];
    if (batches.length === 0) return;
    this.#waiting.clear();
    this.#isWriting = true;
    await Promise.all(batches.map(([prefix, runs]) => this.work.set(prefix + newId(), runs)));
    this.#isWriting = false;
    void this.#writeRuns();
  }
}

function areEqual(a: Uint8Array, b: Uint8Array): boolean {
  if (a.length !== b.length) return false;
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  return at === a.length;
}
