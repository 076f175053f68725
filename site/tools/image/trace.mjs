// Usage: trace.mjs FILES SNAPSHOT|cold OUT SCRIPT... Writes the files that each script is first to read.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { runFile, startPython } from "./python.mjs";

const [folder, start, out, ...scripts] = process.argv.slice(2);
const part = (name) => readFileSync(join(start, name));
const snapshot =
  start === "cold"
    ? null
    : {
        layout: JSON.parse(part("layout.json")),
        trampolines: part("trampolines"),
        heap: [part("heap")],
      };

const { pyodide, reads } = await startPython(folder, { snapshot });
const traces = scripts.map((script) => {
  runFile(pyodide, script);
  const trace = [...reads];
  reads.clear();
  return trace;
});
writeFileSync(out, JSON.stringify(traces));
