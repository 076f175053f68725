import type { Emscripten } from "./emscripten";

/** Joins a WebAssembly module to Python's memory. Gives the address of each of its functions. */
export function link(
  emscripten: Emscripten,
  binary: Uint8Array<ArrayBuffer>,
): Record<string, number> {
  if (!WebAssembly.validate(binary)) return {}; // A browser without SIMD.
  const env = { memory: emscripten.memory, table: emscripten.wasmTable };
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(binary), { env });
  return Object.fromEntries(
    Object.entries(exports).map(([name, f]) => [name, emscripten.addFunction(f)]),
  );
}
