import type { Chart, Row } from "../../protocol/messages";
import { cellStrings } from "../cell/strings";
import type * as Vega from "../charts/vega";
import { download, h } from "../dom";
import { icon } from "../icons";
import { onDemand } from "../on-demand";
import { drawOrExplain } from "./deferred";
import { disclosure, renderTable } from "./table";

type Spec = Chart["spec"];

/** Past this many marks, SVG makes the page slow. */
const MOST_SVG_MARKS = 1500;
const LABEL_SIZE = 0.78;

const loadVega = onDemand<typeof Vega>("charts");

/** A chart on white, as a file's or a report's SVG. */
export async function chartSvg(spec: Spec): Promise<string> {
  return (await loadVega()).toSvg(spec);
}

export async function chartPng(spec: Spec): Promise<Blob> {
  return (await loadVega()).toPng(spec);
}

let lastTurn: Promise<unknown> = Promise.resolve();

/** Each chart is drawn in a task of its own, so that hundreds of them do not freeze the page. */
function ownTurn(): Promise<unknown> {
  lastTurn = lastTurn.then(() => new Promise((resolve) => setTimeout(resolve)));
  return lastTurn;
}

function longestList(value: unknown): number {
  if (value === null || typeof value !== "object") return 0;
  if (Array.isArray(value) && value.length > MOST_SVG_MARKS) return value.length;
  return Math.max(0, ...Object.values(value).map(longestList));
}

/** A drawing that appears once its place has a width, and follows that width. */
export class Plot {
  readonly element = h("div", { class: "plot" });
  readonly #surface: HTMLElement;
  readonly #spec: Spec;
  readonly #marks: number;
  readonly #language?: string;
  readonly #watcher = new ResizeObserver(() => requestAnimationFrame(() => this.#fit()));
  #drawing?: Vega.Drawing;
  #rows: readonly Row[] = [];
  #drawnRows = 0;
  #width = 0;
  /** Vega must finish one change before it gets the next. */
  #work: Promise<unknown> = Promise.resolve();

  constructor(spec: Spec, description: string, options: { marks?: number; language?: string }) {
    this.#spec = spec;
    this.#marks = options.marks ?? longestList(spec);
    this.#language = options.language;
    this.#surface = h("div", {
      dir: "ltr",
      "aria-hidden": "true",
      // A canvas keeps its old ink when the theme changes. The style sheet signals that change.
      ontransitionend: () => this.#next(() => this.#draw()),
    });
    this.element.append(h("div", { role: "img", "aria-label": description }, this.#surface));
    if (typeof spec.height === "number") this.#surface.style.minBlockSize = `${spec.height}px`;
    this.#watcher.observe(this.element);
  }

  /** Fills the data named "runs". Each call's rows begin with those of the call before. */
  show(rows: readonly Row[]): Promise<unknown> {
    this.#rows = rows;
    return this.#next(() => this.#drawRows());
  }

  dispose(): void {
    this.#watcher.disconnect();
    this.#next(() => this.#drawing?.dispose());
  }

  #next(step: () => unknown): Promise<unknown> {
    this.#work = this.#work.then(step, step);
    return this.#work;
  }

  #fit(): void {
    const width = this.element.clientWidth;
    if (width === 0 || width === this.#width) return;
    const isFirst = this.#width === 0;
    this.#width = width;
    if (isFirst) this.#next(() => drawOrExplain(this.element, () => this.#draw(), this.#language));
    else this.#next(() => this.#drawing?.resize(this.#width));
  }

  async #draw(): Promise<void> {
    const vega = await loadVega();
    await ownTurn();
    if (!this.element.isConnected) {
      this.#width = 0;
      return;
    }
    const { color, fontFamily, fontSize } = getComputedStyle(this.element);
    const isCanvas = this.#marks > MOST_SVG_MARKS;
    this.#drawing?.dispose();
    this.#drawnRows = 0;
    this.#drawing = await vega.draw(
      this.#surface,
      this.#spec,
      {
        width: this.#width,
        font: fontFamily,
        fontSize: Math.round(Number.parseFloat(fontSize) * LABEL_SIZE),
        // SVG follows a change of theme by itself. A canvas needs the colour spelt out.
        ink: isCanvas ? color : "currentColor",
      },
      isCanvas ? "canvas" : "svg",
    );
    this.#surface.style.minBlockSize = "";
    await this.#drawRows();
  }

  async #drawRows(): Promise<void> {
    if (!this.#drawing || this.#drawnRows === this.#rows.length) return;
    const fresh = this.#rows.slice(this.#drawnRows);
    this.#drawnRows = this.#rows.length;
    await this.#drawing.add(fresh);
  }
}

/** A chart with its title, its table alternative and buttons that save it. */
export function renderChart(chart: Chart, language?: string): HTMLElement {
  const t = cellStrings(language);
  const plot = new Plot(chart.spec, chart.description, { language });
  const [tableButton, table] = disclosure([icon("table"), t("view.table")], () => [
    renderTable(chart.table, language),
  ]);
  const name = chart.title.match(/[\p{L}\p{M}\p{N}]+/gu)?.join("-") ?? "chart";

  function saveButton(format: "SVG" | "PNG"): HTMLElement {
    const save = async () => {
      if (format === "SVG") download(`${name}.svg`, await chartSvg(chart.spec), "image/svg+xml");
      else download(`${name}.png`, await chartPng(chart.spec), "image/png");
    };
    return h(
      "button",
      {
        type: "button",
        class: "button quiet small",
        "aria-label": t("view.save_as", { format }),
        onclick: () => drawOrExplain(plot.element, save, language),
      },
      icon("download"),
      format,
    );
  }

  return h(
    "figure",
    { class: "chart" },
    h("figcaption", {}, chart.title),
    plot.element,
    h("div", { class: "actions" }, tableButton, saveButton("SVG"), saveButton("PNG")),
    table,
  );
}
