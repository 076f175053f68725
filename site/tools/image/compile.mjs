// Usage: compile.mjs FOLDER SHARE SHARES. Writes bytecode for the browser's Python version.
import { loadPyodide } from "pyodide";

const [folder, share, shares] = process.argv.slice(2);
// Column positions are a quarter of a code object, and only underline lines in tracebacks.
const pyodide = await loadPyodide({ env: { PYTHONNODEBUGRANGES: "1", PYTHONWARNINGS: "ignore" } });
pyodide.FS.mkdir("/build");
pyodide.FS.mount(pyodide.FS.filesystems.NODEFS, { root: folder }, "/build");

const compiler = pyodide.pyimport("py_compile");
const files = pyodide.pyimport("glob").glob.callKwargs("/build/**/*.py", { recursive: true });
for (const [index, file] of [...files].sort().entries()) {
  if (index % Number(shares) !== Number(share)) continue;
  // Unchecked: an import then never needs the source, which stays undownloaded.
  compiler.compile.callKwargs(file, {
    dfile: file.replace("/build", "/lib/python3.14"),
    invalidation_mode: compiler.PycInvalidationMode.UNCHECKED_HASH,
    quiet: 2,
  });
}
