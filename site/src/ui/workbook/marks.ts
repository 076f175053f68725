/** Marks unseeded randomness in the cells on screen, in moments when Python has nothing to do. */
import type { Mark } from "../../protocol/workbook";
import { python } from "../../runtime/python";
import type { SeedbookCell } from "../cell/element";

const PAUSE_MS = 600;

type Surroundings = (cell: SeedbookCell) => { before: SeedbookCell[]; after: SeedbookCell[] };

export class Marks {
  readonly #cells = new Set<SeedbookCell>();
  readonly #onScreen = new Set<SeedbookCell>();
  /** What each cell's marks were asked for: a seed in one cell can settle a mark in another. */
  readonly #asked = new WeakMap<SeedbookCell, string>();
  readonly #marked = new WeakSet<SeedbookCell>();
  readonly #watcher = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries)
      this.#onScreen[isIntersecting ? "add" : "delete"](target as SeedbookCell);
    this.#wait();
  });
  #timer: number | undefined;
  #asking = false;

  constructor(private readonly surroundings: Surroundings) {
    python.onStatus(() => this.#wait());
  }

  add(cell: SeedbookCell): void {
    this.#cells.add(cell);
    cell.addEventListener("seedbook-end", () => this.#wait());
    cell.addEventListener("seedbook-edit", () => {
      // New ones may be long in coming, while Python is busy or the cell is out of sight.
      if (this.#marked.delete(cell)) cell.setDiagnostics([]);
      this.#asked.delete(cell);
      this.#wait();
    });
    if (!cell.matches("[data-random], [data-raises]")) this.#watcher.observe(cell);
  }

  #wait(): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#markNext(), PAUSE_MS);
  }

  /** One cell at a time, so that a run waits for a few milliseconds at most. */
  async #markNext(): Promise<void> {
    const busy = this.#asking || [...this.#cells].some(({ running }) => running);
    if (busy || python.status.state !== "ready") return;
    const isUpToDate = (cell: SeedbookCell) =>
      this.#asked.get(cell) === JSON.stringify(this.#question(cell));
    const cell = [...this.#onScreen].find((each) => !isUpToDate(each));
    if (!cell) return;

    const question = this.#question(cell);
    this.#asked.set(cell, JSON.stringify(question));
    this.#asking = true;
    const outcome = await python.call<Mark[]>("workbook.marks", question).outcome;
    this.#asking = false;
    if (!isUpToDate(cell)) {
      this.#asked.delete(cell);
      return this.#wait();
    }
    this.#marked.add(cell);
    cell.setDiagnostics(outcome.status === "done" ? outcome.value : []);
    return this.#markNext();
  }

  #question(cell: SeedbookCell) {
    const { before, after } = this.surroundings(cell);
    const joined = (cells: SeedbookCell[]) => cells.map(({ code }) => code).join("\n");
    return { code: cell.code, before: joined(before), after: joined(after) };
  }
}
