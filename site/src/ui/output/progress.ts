import type { Progress, Row } from "../../protocol/messages";
import { cellStrings } from "../cell/strings";
import { h } from "../dom";
import type { Translate } from "../i18n";
import { icon } from "../icons";
import { Plot } from "./chart";
import { disclosure, renderTable } from "./table";

/** A sweep that ends sooner than this never pays for a chart of its progress. */
const SHORTEST_PAUSE_MS = 120;
/** Python needs the cores: after drawing, rest this many times as long as it took. */
const REST_FACTOR = 20;
const LONGEST_PAUSE_MS = 1000;
const SECONDS_WORTH_SAYING = 3;

function formatValue(value: Row[string] | undefined): string {
  return typeof value === "number" ? String(Number(value.toPrecision(6))) : String(value ?? "");
}

/** What a specification calls a field, on an axis or in a tooltip. */
function titleIn(part: unknown, field: string): string | undefined {
  if (part === null || typeof part !== "object") return undefined;
  if ("field" in part && part.field === field && "title" in part && part.title)
    return String(part.title);
  return Object.values(part)
    .map((inner) => titleIn(inner, field))
    .find(Boolean);
}

/** One sweep's progress: a bar, the time left, and a dot for each finished run. */
export class ProgressDisplay {
  readonly #count = h("span");
  readonly #timeLeft = h("span");
  readonly #bar = h("progress");
  readonly element = h(
    "div",
    { class: "progress" },
    h("div", { class: "progress-words aside" }, this.#count, this.#timeLeft),
    this.#bar,
  );
  readonly #language?: string;
  readonly #t: Translate;
  readonly #rows: Row[] = [];
  #first?: { at: number; done: number };
  #latest?: Progress;
  #spec: Progress["spec"];
  #plot?: Plot;
  #timer?: number;
  #pause = SHORTEST_PAUSE_MS;
  #ended = false;

  constructor(language?: string) {
    this.#language = language;
    this.#t = cellStrings(language);
    this.#bar.ariaLabel = this.#t("progress.table");
  }

  get complete(): boolean {
    return this.#latest !== undefined && this.#latest.done >= this.#latest.total;
  }

  update(progress: Progress): void {
    const isFirst = !this.#latest;
    this.#latest = progress;
    this.#spec ??= progress.spec;
    for (const row of progress.rows) this.#rows.push(row);
    // Timed from the first finished run, which alone waits for imports and workers.
    if (progress.rows.length > 0 || !isFirst)
      this.#first ??= { at: performance.now(), done: progress.done };
    if (isFirst || this.complete) this.#showCount();
    this.#timer ??= setTimeout(() => this.#draw(), this.#pause);
  }

  /** The job is over. The finished runs stay, also as a table. */
  end(): void {
    if (this.#ended) return;
    this.#ended = true;
    this.#showCount();
    if (this.#rows.length === 0) return;
    const label = [icon("table"), this.#t("view.table")];
    this.element.append(...disclosure(label, () => [this.#table()]));
  }

  remove(): void {
    clearTimeout(this.#timer);
    this.#plot?.dispose();
    this.element.remove();
  }

  async #draw(): Promise<void> {
    this.#showCount();
    if (this.#spec && !this.#plot) {
      const options = { marks: this.#latest?.total, language: this.#language };
      this.#plot = new Plot(this.#spec, this.#t("progress.chart"), options);
      this.#bar.after(this.#plot.element);
    }
    this.#timer = undefined;
    const began = performance.now();
    await this.#plot?.show(this.#rows);
    const rest = (performance.now() - began) * REST_FACTOR;
    this.#pause = Math.min(LONGEST_PAUSE_MS, Math.max(SHORTEST_PAUSE_MS, rest));
  }

  #showCount(): void {
    if (!this.#latest) return;
    const { done, total } = this.#latest;
    this.#count.textContent = this.#t("progress.count", { done, total });
    this.#timeLeft.textContent = this.#ended ? "" : this.#estimate(done, total);
    this.#bar.max = total;
    this.#bar.value = done;
  }

  #estimate(done: number, total: number): string {
    if (!this.#first || done <= this.#first.done) return "";
    const secondsEach = (performance.now() - this.#first.at) / 1000 / (done - this.#first.done);
    const seconds = Math.round(secondsEach * (total - done));
    if (seconds < SECONDS_WORTH_SAYING) return "";
    return seconds < 90
      ? this.#t("progress.seconds_left", { seconds })
      : this.#t("progress.minutes_left", { minutes: Math.round(seconds / 60) });
  }

  #table(): HTMLElement {
    const fields = Object.keys(this.#rows[0] ?? {});
    const header = fields.map((field) => titleIn(this.#spec, field) ?? field);
    const rows = this.#rows.map((row) => fields.map((field) => formatValue(row[field])));
    return renderTable({ caption: this.#t("progress.table"), header, rows }, this.#language);
  }
}
