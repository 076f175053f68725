/** Lets a student start at any cell: what it builds on runs first. */
import { python } from "../../runtime/python";
import type { Runner, SeedbookCell } from "../cell/element";
import { explainObstacle } from "../cell/failure";
import { provideFilesFor } from "./data-files";
import { button } from "./elements";
import { t } from "./strings";

type Run = { id: string; code: string; succeeded: boolean };

export const idOf = (cell: SeedbookCell): string => cell.dataset.id ?? "";

export function ranAsMeant(cell: SeedbookCell, outcome = cell.outcome): boolean {
  if (outcome?.status === "error") return outcome.error.type === cell.dataset.raises;
  return outcome?.status === "done";
}

function ended(cell: SeedbookCell): Promise<unknown> {
  return new Promise((end) => cell.addEventListener("seedbook-end", end, { once: true }));
}

export class Needs {
  readonly #cells: Map<string, SeedbookCell>;
  /** What the current Python has run, oldest first. */
  #history: Run[] = [];
  #generation = python.generation;
  /** A cell and its needs run without others in between, which could replace their variables. */
  #turn: Promise<unknown> = Promise.resolve();
  /** For each cell that is waiting for its turn, a way to let it go ahead. */
  readonly #waiting = new Map<SeedbookCell, () => void>();

  constructor(cells: SeedbookCell[]) {
    this.#cells = new Map(cells.map((cell) => [idOf(cell), cell]));
    for (const cell of cells) {
      cell.beforeRun = (signal) => this.#prepare(cell, signal);
      cell.buildsOn = () => new Map(this.of(cell).map((need) => [need, need.code]));
      cell.runner = this.#recording(cell, cell.runner);
    }
  }

  of(cell: SeedbookCell): SeedbookCell[] {
    return (cell.dataset.needs ?? "").split(" ").flatMap((id) => this.#cells.get(id) ?? []);
  }

  /** Runs a job in a cell without running the cells that it needs. */
  runApart(cell: SeedbookCell, otherCode: string[], options: Parameters<SeedbookCell["run"]>[0]) {
    const { beforeRun } = cell;
    cell.beforeRun = () => provideFilesFor([cell.code, ...otherCode].join("\n"));
    const result = cell.run(options);
    cell.beforeRun = beforeRun;
    return result;
  }

  #recording(cell: SeedbookCell, runner: Runner): Runner {
    return (code, options) => {
      let generation: number | undefined;
      const onStart = () => {
        generation = python.generation;
        options.onStart?.();
      };
      const job = runner(code, { ...options, onStart });
      void job.outcome.then((outcome) => {
        if (generation !== python.generation) return;
        const id = idOf(cell);
        const others = this.#runs().filter((run) => run.id !== id || run.code !== code);
        this.#history = [...others, { id, code, succeeded: ranAsMeant(cell, outcome) }];
      });
      return job;
    };
  }

  #runs(): Run[] {
    if (this.#generation !== python.generation) this.#history = [];
    this.#generation = python.generation;
    return this.#history;
  }

  async #prepare(cell: SeedbookCell, signal: AbortSignal): Promise<string | undefined> {
    cell.querySelector(".go-to-need")?.remove();
    const previous = this.#turn;
    this.#turn = Promise.all([previous, ended(cell)]).then(() => {});
    const summoned = await new Promise<boolean>((go) => {
      this.#waiting.set(cell, () => go(true));
      void previous.then(() => go(false));
    });
    if (signal.aborted) return undefined;
    this.#waiting.delete(cell);

    for (const need of summoned ? [] : await this.#stale(cell)) {
      if (signal.aborted) return undefined;
      await this.#summon(need, signal);
      if (ranAsMeant(need) || signal.aborted) continue;
      // The earlier cell needs no fixing, and may be out of sight.
      if (need.outcome?.status === "unavailable") return explainObstacle(need.outcome);
      const goThere = button(t("workbook.needs.go"), () => need.focus(), "go-to-need");
      goThere.slot = "footer";
      cell.append(goThere);
      return t("workbook.needs.failed");
    }
    return provideFilesFor(cell.code);
  }

  /** The student may have pressed Run on it too, which left it waiting behind the cell that asks. */
  #summon(need: SeedbookCell, signal: AbortSignal): Promise<unknown> {
    const goAhead = this.#waiting.get(need);
    if (!goAhead || !need.running) return this.runApart(need, [], { signal });
    goAhead();
    return ended(need);
  }

  async #stale(cell: SeedbookCell): Promise<SeedbookCell[]> {
    const needs = this.of(cell);
    if (needs.length === 0 || this.#runs().length === 0) return needs;
    const outcome = await python.call<string[]>("workbook.cells_to_run", {
      code: cell.code,
      needs: needs.map((need) => ({ id: idOf(need), code: need.code })),
      history: this.#runs(),
    }).outcome;
    // A check that was stopped meanwhile has taken the variables with it.
    if (outcome.status !== "done" || this.#runs().length === 0) return needs;
    return needs.filter((need) => outcome.value.includes(idOf(need)));
  }
}
