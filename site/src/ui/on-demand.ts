import { loadScript } from "../runtime/site-root";

export class MissingScript extends Error {}

function slot(entry: string): symbol {
  return Symbol.for(`seedbook.${entry}`);
}

const offered = globalThis as unknown as Record<symbol, unknown>;

/** Called by a heavy entry, to hand its functions to the bundle that asked for them. */
export function offer(entry: string, functions: unknown): void {
  offered[slot(entry)] = functions;
}

/** Gives a function that loads `<entry>.js` once. After a failure, the next call tries again. */
export function onDemand<Functions>(entry: string): () => Promise<Functions> {
  let loading: Promise<Functions> | undefined;
  return () => {
    loading ??= loadScript(`${entry}.js`).then(
      () => offered[slot(entry)] as Functions,
      () => {
        loading = undefined;
        throw new MissingScript(`${entry}.js`);
      },
    );
    return loading;
  };
}
