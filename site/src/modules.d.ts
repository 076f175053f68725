/** `site/locales/<language>/<area>.json` in every language. */
declare module "strings:*" {
  const catalogue: Record<string, Record<string, string>>;
  export default catalogue;
}

/** A minified style sheet as text, for shadow roots. */
declare module "*.css" {
  const text: string;
  export default text;
}

declare module "pyodide/pyodide.asm.mjs" {
  export default function createModule(
    settings: object,
  ): Promise<import("./worker/emscripten").Emscripten>;
}

/** Python source as text, imported `with { type: "text" }`. */
declare module "*.py" {
  const source: string;
  export default source;
}
