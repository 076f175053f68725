/** The scratch workbook's cells. Each has its own keys, so two tabs can change different ones. */
import { FileError } from "./file-error";
import type { NotebookCell } from "./notebook/read";
import { newId } from "./versions";
import type { Work } from "./work";

export const MAX_CELLS = 1000;

export type Place = { id: string; kind: NotebookCell["kind"]; position: number };

export class Sheet {
  /** What an empty workbook shows. It is saved once it is typed in. */
  #draft = newId();
  readonly #deletions: (Place & NotebookCell)[][] = [];

  constructor(private readonly work: Work) {}

  get places(): Place[] {
    const ids = new Set(["cell:", "code:"].flatMap((prefix) => this.#ids(prefix)));
    return (ids.size ? [...ids] : [this.#draft])
      .map((id) => this.#place(id))
      .sort((a, b) => a.position - b.position || (a.id < b.id ? -1 : 1));
  }

  get canUndo(): boolean {
    return this.#deletions.length > 0;
  }

  source(id: string): string {
    const { code } = this.work.fields(`code:${id}`);
    return typeof code === "string" ? code : "";
  }

  /** Adds cells at the end, and returns their ids. */
  append(cells: NotebookCell[]): string[] {
    const isEmpty = !this.work.keys("cell:").length && !this.work.keys("code:").length;
    return this.#insert(isEmpty ? [] : this.places, cells, Number.POSITIVE_INFINITY);
  }

  insertAfter(id: string, cell: NotebookCell): string[] {
    const { places } = this;
    return this.#insert(places, [cell], places.findIndex((place) => place.id === id) + 1);
  }

  #insert(places: Place[], cells: NotebookCell[], index: number): string[] {
    if (places.length + cells.length > MAX_CELLS)
      throw new FileError("many_cells", { limit: MAX_CELLS });
    const added = cells.map(({ kind, source }) => {
      const id = newId();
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

  delete(ids: string[]): void {
    this.#deletions.push(ids.map((id) => ({ ...this.#place(id), source: this.source(id) })));
    for (const id of ids)
      for (const key of [`cell:${id}`, `code:${id}`]) void this.work.remove(key);
    this.#draft = newId();
  }

  /** Brings back the latest deleted cells, and returns their ids. */
  undoDelete(): string[] {
    return (this.#deletions.pop() ?? []).map(({ id, kind, position, source }) => {
      void this.work.set(`cell:${id}`, { kind, position });
      void this.work.set(`code:${id}`, { code: source, base: "" });
      return id;
    });
  }

  #ids(prefix: string): string[] {
    return this.work.keys(prefix).map((key) => key.slice(prefix.length));
  }

  /** Code with no place is the draft, or was typed in one tab while another deleted its cell. */
  #place(id: string): Place {
    const { kind, position } = this.work.fields(`cell:${id}`);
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
