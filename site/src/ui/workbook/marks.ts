/** Marks unseeded randomness in the cells on screen, in moments when Python has nothing to do. */
import type { Mark } from "../../protocol/workbook";
import { python } from "../../runtime/python";
import type { SeedbookCell } from "../cell/element";

const PAUSE_MS = 600;

type Surroundings = (cell: SeedbookCell) => { before: SeedbookCell[]; after: SeedbookCell[] };

export class Marks {
  readonly #cells = new Set<SeedbookCell>();
  readonly #onScreen = new Set<SeedbookCell>();
  /** Emptied by any edit: a seed in one cell can settle a mark in another. */
  readonly #upToDate = new Set<SeedbookCell>();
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
      this.#upToDate.clear();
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
    const cell = [...this.#onScreen].find((each) => !this.#upToDate.has(each));
    if (busy || !cell || python.status.state !== "ready") return;

    const { before, after } = this.surroundings(cell);
    const joined = (cells: SeedbookCell[]) => cells.map(({ code }) => code).join("\n");
    const args = { code: cell.code, before: joined(before), after: joined(after) };
    this.#upToDate.add(cell);
    this.#asking = true;
    const outcome = await python.call<Mark[]>("workbook.marks", args).outcome;
    this.#asking = false;
    if (!this.#upToDate.has(cell)) return this.#wait();
    if (outcome.status === "done") cell.setDiagnostics(outcome.value);
    return this.#markNext();
  }
}
