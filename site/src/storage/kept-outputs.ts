/** What each cell of a notebook last showed. It can be computed again, so it gives way to work. */
import type { Result } from "./notebook/outputs";
import { OUTPUT_PREFIX } from "./versions";
import type { Work } from "./work";

export const MAX_CELL_OUTPUT_MEGABYTES = 5;
export const MAX_OUTPUT_MEGABYTES = 30;

export type Kept = Result & {
  /** The code that gave it. */
  code: string;
  /** It came in a notebook file, and so was not computed here. */
  isFromFile: boolean;
  /** It was past the limits, and only this is known of it. */
  isTooLarge?: boolean;
};

export class KeptOutputs {
  constructor(private readonly work: Work) {
    work.onStatus(() => work.problem === "full" && this.keepOnly(new Set()));
  }

  /** An import never brings these keys, so their values are as `put` wrote them. */
  get(id: string): Kept | undefined {
    const bytes = this.work.get(OUTPUT_PREFIX + id);
    return bytes instanceof Uint8Array ? JSON.parse(new TextDecoder().decode(bytes)) : undefined;
  }

  /** As bytes, which are written apart from code: where they do not fit, the code still does. */
  put(id: string, kept: Kept): void {
    this.remove(id);
    if (kept.outputs.length === 0 && !kept.error) return;
    const encode = (value: Kept) => new TextEncoder().encode(JSON.stringify(value));
    const room = Math.min(MAX_CELL_OUTPUT_MEGABYTES * 1e6, MAX_OUTPUT_MEGABYTES * 1e6 - this.#size);
    const bytes = encode(kept);
    const stub = { ...kept, outputs: [], error: null, isTooLarge: true };
    void this.work.set(OUTPUT_PREFIX + id, bytes.length <= room ? bytes : encode(stub));
  }

  remove(id: string): void {
    if (this.work.get(OUTPUT_PREFIX + id)) void this.work.remove(OUTPUT_PREFIX + id);
  }

  keepOnly(ids: Set<string>): void {
    for (const key of this.work.keys(OUTPUT_PREFIX))
      if (!ids.has(key.slice(OUTPUT_PREFIX.length))) void this.work.remove(key);
  }

  get #size(): number {
    const sizes = this.work.keys(OUTPUT_PREFIX).map((key) => this.work.get(key) as Uint8Array);
    return sizes.reduce((sum, { length }) => sum + length, 0);
  }
}
