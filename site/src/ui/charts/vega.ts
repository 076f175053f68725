import { type Loader, parse, View } from "vega";
import { expressionInterpreter } from "vega-interpreter";
import { compile, type TopLevelSpec } from "vega-lite";
import type { Chart, Row } from "../../protocol/messages";
import { theme } from "./theme";

type Spec = Chart["spec"];
type Look = { width: number; font: string; fontSize: number; ink: string };

export interface Drawing {
  /** Adds to the data named "runs". */
  add(rows: Row[]): Promise<void>;
  resize(width: number): Promise<void>;
  dispose(): void;
}

const PAPER: Look = { width: 640, font: "system-ui, sans-serif", fontSize: 12, ink: "black" };
const PNG_SCALE = 2;

const refuse = (address: string) => Promise.reject(new Error(`Charts load no files: ${address}`));
const NO_FILES: Loader = { load: refuse, sanitize: refuse, http: refuse, file: refuse };

function createView(spec: Spec, look: Look): View {
  const sized =
    spec.width === "container"
      ? { autosize: { type: "fit-x", contains: "padding" }, ...spec, width: look.width }
      : spec;
  const config = theme(look.font, look.fontSize, look.ink);
  const compiled = compile(sized as unknown as TopLevelSpec, { config }).spec;
  // The interpreter, because compiled expressions would need eval.
  return new View(parse(compiled, undefined, { ast: true }), {
    expr: expressionInterpreter,
    loader: NO_FILES,
    renderer: "none",
  });
}

export async function draw(
  place: HTMLElement,
  spec: Spec,
  look: Look,
  renderer: "svg" | "canvas",
): Promise<Drawing> {
  const view = createView(spec, look).renderer(renderer).initialize(place);
  const update = async (changed: View) => void (await changed.runAsync());
  await update(view);
  return {
    add: (rows) => update(view.insert("runs", structuredClone(rows)).resize()),
    resize: (width) => update(spec.width === "container" ? view.width(width).resize() : view),
    dispose: () => view.finalize(),
  };
}

async function onPaper<T>(spec: Spec, render: (view: View) => Promise<T>): Promise<T> {
  const view = createView({ ...spec, background: "white", padding: 12 }, PAPER);
  try {
    return await render(view);
  } finally {
    view.finalize();
  }
}

export async function toSvg(spec: Spec): Promise<string> {
  const svg = await onPaper(spec, (view) => view.toSVG());
  // Pasted into a right-to-left page, it would inherit that direction.
  return svg.replace("<svg ", '<svg direction="ltr" ');
}

export async function toPng(spec: Spec): Promise<Blob> {
  const canvas = await onPaper(spec, (view) => view.toCanvas(PNG_SCALE));
  return new Promise((resolve, reject) =>
    canvas.toBlob((blob) => (blob ? resolve(blob) : reject(new Error("PNG")))),
  );
}
