import type { SeedbookCell } from "./element";

/** Cells, each with its code as it was when it ran. */
export type RanCode = ReadonlyMap<SeedbookCell, string>;

/** The code that a cell's output came from: its own, and that of the cells that it builds on. */
export class Basis {
  #ran: RanCode = new Map();

  /** `onChange` hears when `isOutdated` may have changed. */
  constructor(private readonly onChange: () => void) {}

  get ran(): RanCode {
    return this.#ran;
  }

  set ran(ran: RanCode) {
    for (const cell of this.#ran.keys()) cell.removeEventListener("seedbook-edit", this.onChange);
    for (const cell of ran.keys()) cell.addEventListener("seedbook-edit", this.onChange);
    this.#ran = ran;
    this.onChange();
  }

  get isOutdated(): boolean {
    return [...this.#ran].some(([cell, code]) => cell.code !== code);
  }
}
