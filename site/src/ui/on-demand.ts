import { takeFromScript } from "../runtime/site-root";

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
  const take = () => {
    // A script that was cut short, or an error page in its place, loads but offers nothing.
    if (!(slot(entry) in offered)) throw new MissingScript();
    return offered[slot(entry)] as Functions;
  };
  return () => {
    loading ??= takeFromScript(`${entry}.js`, take).catch(() => {
      loading = undefined;
      throw new MissingScript(`${entry}.js`);
    });
    return loading;
  };
}
