/** Saves what each cell shows, and shows it again on a later visit, marked as earlier. */
import type { Output } from "../../protocol/messages";
import { toBase64 } from "../../storage/base64";
import type { Kept, KeptOutputs } from "../../storage/kept-outputs";
import type { Result } from "../../storage/notebook/outputs";
import type { SeedbookCell } from "../cell/element";
import { chartPng } from "../output/chart";
import { measured, toFragment } from "./markdown";
import { t } from "./strings";

/** In elements, for all of a notebook's stored tables. */
const MAX_PARTS = 200_000;

export class EarlierOutputs {
  /** Whole, even where it was too large to save. */
  readonly #results = new WeakMap<SeedbookCell, Result>();
  #room = MAX_PARTS;

  constructor(private readonly kept: KeptOutputs) {}

  add(cell: SeedbookCell, id: string): void {
    const earlier = this.kept.get(id);
    if (earlier) this.#show(cell, earlier);
    cell.addEventListener("seedbook-start", () => this.#results.delete(cell));
    cell.addEventListener("seedbook-end", ({ detail: { outcome } }) => {
      if (outcome?.status !== "done" && outcome?.status !== "error") return this.kept.remove(id);
      const error = outcome.status === "error" ? outcome.error : null;
      const result = { outputs: [...cell.outputs], error };
      this.#results.set(cell, result);
      this.kept.put(id, { ...result, code: cell.basis.ran.get(cell) ?? "", isFromFile: false });
    });
  }

  /** For a notebook file, which never has output under code that did not produce it. */
  async resultOf(cell: SeedbookCell): Promise<Result | undefined> {
    const result = this.#results.get(cell);
    if (!result || cell.basis.isOutdated) return undefined;
    return { ...result, outputs: (await Promise.all(result.outputs.map(withPictures))).flat() };
  }

  #show(cell: SeedbookCell, kept: Kept): void {
    const tooLarge: Output = { kind: "notice", text: t("scratch.output.too_large") };
    const outputs = kept.outputs.map((output) => (this.#fits(output) ? output : tooLarge));
    this.#results.set(cell, kept);
    cell.showEarlier(kept.code, {
      outputs: kept.isTooLarge ? [tooLarge] : outputs,
      error: kept.error,
      label: t(kept.isFromFile ? "scratch.output.from_file" : "scratch.output.earlier"),
      clean: kept.isFromFile ? inert : undefined,
    });
  }

  #fits(output: Output): boolean {
    if (output.kind !== "html") return true;
    const { html, parts } = measured(output.html, this.#room);
    this.#room -= parts;
    return html !== null;
  }
}

async function inert(html: string): Promise<DocumentFragment> {
  const fragment = await toFragment(html);
  for (const control of fragment.querySelectorAll("button, input, select, textarea"))
    control.remove();
  return fragment;
}

/** Pictures show wherever a notebook is read, and chart specifications do not. */
async function withPictures(output: Output): Promise<Output[]> {
  const charts = output.kind === "view" ? output.view.charts : [];
  const pictures = charts.map(async ({ spec, title, description }): Promise<Output> => {
    const png = await chartPng({ ...spec, title });
    const data = toBase64(new Uint8Array(await png.arrayBuffer()));
    return { kind: "image", mime: "image/png", data, alt: description };
  });
  return [output, ...(await Promise.all(pictures))];
}
