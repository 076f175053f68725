/**
 * One open table, its set-up, and what Python has said about the two. Stop ends Python, so every
 * call names all that it needs: the file, the set-up and the finished runs.
 */
import type { Entry, Offers, Plan, Replay, Results, Setup, TableFacts } from "../../protocol/lab";
import type { Progress, Request } from "../../protocol/messages";
import { python } from "../../runtime/python";
import type { Shelf, Source } from "../../storage/lab-shelf";
import type { NamedFile } from "../../storage/notebook/write";
import { newId } from "../../storage/versions";
import { asFailure, type CallFailed, type CallOptions, call } from "./calls";
import { fittedTo, withProposals, withTarget } from "./choices";
import { setupText } from "./link";
import { t } from "./strings";

export type Activity = "reading" | "planning" | "running" | "replaying" | "saving";

/** Results stay with the plan that made them, while the set-up moves on. */
export type Answer = { plan: Plan; results: Results; done: number };

/** Models run in turn, so after Stop the last ones may have nothing to show. */
export const namesWithResults = ({ plan, results }: Answer): string[] =>
  plan.names.filter((_, at) => results.sections.some(({ model }) => model === at));

/** A call about the results on the page. */
export type Ask = <T>(name: string, args?: Request["args"]) => Promise<T>;

export class Bench {
  table?: TableFacts;
  /** Of the latest set-up that could run. */
  plan?: Plan;
  /** How many of the plan's fits are finished. */
  done = 0;
  answer?: Answer;
  replayed?: Replay & { name: string };
  /** Why the table cannot be read, the set-up cannot run, or the last task gave nothing. */
  failure?: { of: "table" | "setup" | "task"; cause: CallFailed };
  /** What the user has asked for, and can stop. */
  task?: { activity: Activity; stopper: AbortController };
  /** How the last run ended, until the set-up changes. */
  ending?: "done" | "stopped";
  /** `titles` has one for each sweep of the task, in order. */
  onProgress?: (progress: Progress, titles: string[]) => void;

  /** The file is copied to Python once, and again only after a restart. */
  readonly #path = `.lab/${newId()}`;
  readonly #listeners: (() => void)[] = [];
  readonly #closer = new AbortController();
  #checking?: { activity: Activity; finished: Promise<void> };
  /** The options with which `table` was read, as JSON. */
  #readWith?: string;

  constructor(
    readonly source: Source,
    public setup: Setup,
    readonly offers: Offers,
    private readonly shelf: Shelf,
    private needsTarget: boolean,
  ) {
    if (source.bytes) python.provideFile(this.#path, source.bytes);
  }

  get activity(): Activity | undefined {
    return this.task?.activity ?? this.#checking?.activity;
  }

  /** The set-up as the form shows it: the user's choices, and proposals for the rest. */
  get shown(): Setup {
    return withProposals(this.setup, this.plan?.setup);
  }

  get canRun(): boolean {
    const isRefused = this.failure !== undefined && this.failure.of !== "task";
    return this.plan !== undefined && !isRefused && this.setup.models?.length !== 0;
  }

  onChange(listener: () => void): void {
    this.#listeners.push(listener);
  }

  /** With `showPartial`, an unfinished sweep is shown too. Nothing is ever fitted by this. */
  change(setup: Setup, { showPartial = false } = {}): void {
    if (this.#closer.signal.aborted) return;
    this.setup = setup;
    if (!showPartial) this.ending = undefined;
    this.#checking ??= { activity: "planning", finished: this.#check(showPartial) };
    this.#announce();
  }

  async run(): Promise<void> {
    this.replayed = undefined;
    const wasCut = await this.#fit("running", async (options) => {
      const { plan } = this;
      if (!plan || !this.canRun) return;
      const results = await call<Results>("run", this.#arguments(plan), options(plan.names));
      this.done = plan.total_fits;
      this.answer = { plan, results, done: this.done };
      this.ending = "done";
    });
    if (wasCut) this.change(this.setup, { showPartial: true });
  }

  async replay({ name, bytes }: NamedFile): Promise<void> {
    await this.#fit("replaying", async (options) => {
      const finished = this.shelf.runs(this.source, this.plan?.keys ?? []);
      const args = { ...this.#tableArguments(this.setup), finished, record: bytes };
      const replay = await call<Replay>("replay", args, options([t("lab.replay", { name })]));
      this.replayed = { name, ...replay };
    });
    this.change(this.setup, { showPartial: true });
  }

  /** Makes something of the results on the page, with the calls that `ask` sends. */
  async export(make: (ask: Ask) => Promise<void>): Promise<void> {
    const plan = this.answer?.plan;
    if (!plan) return;
    await this.#perform("saving", (signal) =>
      make((name, args) => call(name, { ...this.#arguments(plan), ...args }, { signal })),
    );
  }

  stop(): void {
    this.task?.stopper.abort();
  }

  close(): void {
    this.#listeners.length = 0;
    this.stop();
    this.#closer.abort();
    if (this.source.bytes) python.provideFile(this.#path, null);
  }

  #tableArguments(setup: Setup) {
    return { path: this.source.bytes ? this.#path : null, setup: setupText(setup) };
  }

  #arguments({ setup, keys }: Plan) {
    return { ...this.#tableArguments(setup), finished: this.shelf.runs(this.source, keys) };
  }

  #announce(): void {
    for (const listener of this.#listeners) listener();
  }

  /** Changes that come faster than Python answers are checked once, as they then stand. */
  async #check(showPartial: boolean): Promise<void> {
    await Promise.resolve(); // Lets `change` store this promise.
    let checked: Setup;
    do {
      checked = this.setup;
      let of: "table" | "setup" = "table";
      try {
        await this.#read();
        if (this.#readWith !== JSON.stringify(this.setup.reading)) continue;
        of = "setup";
        checked = this.setup;
        await this.#plan(checked, showPartial);
        if (this.failure?.of !== "task" || !showPartial) this.failure = undefined;
      } catch (error) {
        const cause = asFailure(error);
        if (cause.wasStopped) return;
        this.failure = { of, cause };
        if (this.plan?.setup.target !== checked.target) this.plan = undefined;
      }
    } while (checked !== this.setup);
    this.#checking = undefined;
    this.#announce();
  }

  async #read(): Promise<void> {
    const options = JSON.stringify(this.setup.reading);
    if (options === this.#readWith) return;
    this.#setChecking("reading");
    const signal = this.#closer.signal;
    this.#readWith = undefined;
    const table = await call<TableFacts>("read", this.#tableArguments(this.setup), { signal });
    if (this.needsTarget) this.setup = withTarget(this.setup, table.target);
    else if (this.table) this.setup = fittedTo(this.setup, table);
    this.needsTarget = false;
    this.table = table;
    this.plan = undefined;
    this.#readWith = options;
    if (this.failure?.of === "table") this.failure = undefined;
  }

  async #plan(setup: Setup, showPartial: boolean): Promise<void> {
    // A bundled data set is worth a place on the shelf only once it is run.
    if (this.source.bytes) this.shelf.keep(this.source, setupText(setup));
    this.#setChecking("planning");
    if (setup.models?.length === 0) return;
    const signal = this.#closer.signal;
    const plan = await call<Plan>("plan", this.#tableArguments(setup), { signal });
    const args = this.#arguments(plan);
    const done = args.finished.length && (await call<number>("count_finished", args, { signal }));
    this.plan = plan;
    if (this.failure?.of === "setup") this.failure = undefined;
    this.done = done;
    if (done === plan.total_fits || (done > 0 && showPartial)) {
      this.#announce();
      const results = await call<Results>("collect", args, { signal });
      if (results.sections.length > 0) this.answer = { plan, done, results };
    }
  }

  #setChecking(activity: Activity): void {
    if (this.#checking) this.#checking.activity = activity;
    this.#announce();
  }

  /** Starts `fit` once the set-up is checked. Resolves to whether it was stopped or failed. */
  async #fit(
    activity: Activity,
    fit: (options: (titles: string[]) => CallOptions) => Promise<void>,
  ): Promise<boolean> {
    let wasCut = false;
    await this.#perform(activity, async (signal) => {
      this.ending = undefined;
      const stopped = new Promise((resolve) => signal.addEventListener("abort", resolve));
      await Promise.race([this.#checking?.finished, stopped]);
      if (signal.aborted || !this.table) return;
      this.shelf.keep(this.source, setupText(this.setup));
      wasCut = true;
      await fit((titles) => ({
        signal,
        onOutput: (output) => {
          if (output.kind === "progress") this.onProgress?.(output, titles);
          if (output.kind === "event") this.shelf.addRun(this.source, output.data as Entry);
        },
      }));
      wasCut = false;
    });
    return wasCut;
  }

  async #perform(activity: Activity, act: (signal: AbortSignal) => Promise<void>): Promise<void> {
    if (this.task) return;
    const stopper = new AbortController();
    this.task = { activity, stopper };
    if (this.failure?.of === "task") this.failure = undefined;
    this.#announce();
    try {
      await act(stopper.signal);
    } catch (error) {
      const cause = asFailure(error);
      if (cause.wasStopped) this.ending = "stopped";
      else this.failure = { of: "task", cause };
    } finally {
      this.task = undefined;
      this.#announce();
    }
  }
}
