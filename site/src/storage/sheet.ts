/** The scratch workbook's cells. Each has its own keys, so two tabs can change different ones. */
import { FileError } from "./file-error";
import { KeptOutputs } from "./kept-outputs";
import type { NotebookCell } from "./notebook/read";
import type { Discarded, Trash } from "./trash";
import { isRecord, newId } from "./versions";
import type { Work } from "./work";

export const MAX_CELLS = 1000;

export type Place = { id: string; kind: NotebookCell["kind"]; position: number };

export class Sheet {
  /** What an empty workbook shows. It is saved once it is typed in. */
  #draft = newId();
  readonly outputs: KeptOutputs;

  constructor(
    private readonly work: Work,
    private readonly trash: Trash,
  ) {
    this.outputs = new KeptOutputs(work);
    this.forgetLostOutputs();
  }

  get places(): Place[] {
    const saved = this.#saved;
    return saved.length ? saved : [this.#place(this.#draft)];
  }

  get isEmpty(): boolean {
    return !this.work.keys("code:").some((key) => this.work.fields(key).code);
  }

  /** The latest first. */
  get deletions(): Discarded<"cells">[] {
    return this.trash.all.filter((entry) => entry.reason === "cells");
  }

  /** Refuses cells before anything that comes with them is added. */
  checkRoom(count: number): void {
    if (this.#saved.length + count > MAX_CELLS)
      throw new FileError("many_cells", { limit: MAX_CELLS });
  }

  /** Adds cells at the end, and returns their ids. */
  append(cells: NotebookCell[]): string[] {
    return this.#insert(this.#saved, cells, Number.POSITIVE_INFINITY);
  }

  insertAfter(id: string, cell: NotebookCell): string[] {
    const { places } = this;
    return this.#insert(places, [cell], places.findIndex((place) => place.id === id) + 1);
  }

  #insert(places: Place[], cells: NotebookCell[], index: number): string[] {
    this.checkRoom(cells.length);
    const added = cells.map(({ kind, source, result }) => {
      const id = newId();
      if (result) this.outputs.put(id, { ...result, code: source, isFromFile: true });
      if (source) void this.work.set(`code:${id}`, { code: source, base: "" });
      return { id, kind, position: Number.NEGATIVE_INFINITY };
    });
    this.#arrange(places.toSpliced(index, 0, ...added));
    return added.map(({ id }) => id);
  }

  move(id: string, step: 1 | -1): void {
    const { places } = this;
    const from = places.findIndex((place) => place.id === id);
    const [place, neighbour] = [places[from], places[from + step]];
    if (place && neighbour) this.#arrange(places.with(from, neighbour).with(from + step, place));
  }

  /** Returns what `restore` needs, unless there was nothing to delete. */
  delete(ids: string[]): Discarded<"cells"> | undefined {
    const keys = ids.flatMap((id) => [`cell:${id}`, `code:${id}`]);
    const versions = keys.flatMap((key) => this.work.versions(key));
    if (versions.length === 0) return undefined;
    for (const key of keys) void this.work.remove(key);
    this.#draft = newId();
    return this.trash.put({ reason: "cells", versions });
  }

  /** Brings cells back with every version that they had, and returns their ids. */
  restore(deletion: Discarded<"cells">): string[] {
    this.trash.forget([deletion]);
    void this.work.add(deletion.versions);
    return cellsIn(deletion);
  }

  /** A deleted cell keeps its output for as long as it can be brought back. */
  forgetLostOutputs(): void {
    const ids = [...this.#ids("cell:"), ...this.#ids("code:"), ...this.deletions.flatMap(cellsIn)];
    this.outputs.keepOnly(new Set(ids));
  }

  get #saved(): Place[] {
    return [...new Set(["cell:", "code:"].flatMap((prefix) => this.#ids(prefix)))]
      .map((id) => this.#place(id))
      .sort((a, b) => a.position - b.position || (a.id < b.id ? -1 : 1));
  }

  #ids(prefix: string): string[] {
    return this.work.keys(prefix).map((key) => key.slice(prefix.length));
  }

  /** Code with no place is the draft, or was typed in one tab while another deleted its cell. */
  #place(id: string): Place {
    const key = `cell:${id}`;
    const place =
      this.work.get(key) ??
      this.deletions.flatMap(({ versions }) => versions).find((each) => each.key === key)?.value;
    const { kind, position } = isRecord(place) ? place : ({} as Place);
    return {
      id,
      kind: kind === "text" ? "text" : "code",
      position: typeof position === "number" ? position : 0,
    };
  }

  /** Saves this order, moving as few cells as it can. */
  #arrange(places: Place[]): void {
    let previous = -1;
    for (const [index, { id, kind, position }] of places.entries()) {
      const next = places[index + 1]?.position ?? Number.NEGATIVE_INFINITY;
      const fits = position > previous && this.work.get(`cell:${id}`) !== undefined;
      const between = (previous + next) / 2;
      // Going by the clock keeps the cells of two workbooks apart when an import merges them.
      const after = Math.max(previous + 1, Date.now());
      previous = fits ? position : previous < between && between < next ? between : after;
      if (!fits) void this.work.set(`cell:${id}`, { kind, position: previous });
    }
  }
}

export function cellsIn({ versions }: Discarded<"cells">): string[] {
  return [...new Set(versions.map(({ key }) => key.slice(key.indexOf(":") + 1)))];
}
