/** Where cells name no needs, finds out whose variables each run has used. */
import { python } from "../../runtime/python";
import type { RanCode } from "../cell/basis";
import type { SeedbookCell } from "../cell/element";

type Run = { code: string; basis: RanCode };

export class Sources {
  /** Each cell's latest run in the current Python, oldest first. */
  readonly #runs = new Map<SeedbookCell, Run>();
  #generation = python.generation;

  add(cell: SeedbookCell): void {
    cell.addEventListener("seedbook-end", () => this.#trace(cell));
  }

  async #trace(cell: SeedbookCell): Promise<void> {
    if (this.#generation !== python.generation) this.#runs.clear();
    this.#generation = python.generation;
    const status = cell.outcome?.status;
    if (status !== "done" && status !== "error") return;

    const own = cell.basis.ran;
    const run = { code: own.get(cell) ?? "", basis: own };
    this.#runs.delete(cell);
    const earlier = [...this.#runs.values()];
    this.#runs.set(cell, run);
    if (earlier.length === 0) return;
    const args = { code: run.code, earlier: earlier.map(({ code }) => code) };
    const outcome = await python.call<number[]>("workbook.sources_of", args).outcome;
    if (outcome.status !== "done") return;
    // Of two runs of one cell the older counts, and so comes last: its values are still in use.
    const used = outcome.value.toReversed().flatMap((at) => [...(earlier[at]?.basis ?? [])]);
    run.basis = new Map([...used, ...own]);
    if (cell.basis.ran === own) cell.basis.ran = run.basis;
  }
}
