"""Stock Pyodide on the same wheels: the baseline for speed, and the reference for numbers."""

import contextlib
import json
import shutil
import tempfile
from pathlib import Path

from seedbook.publish.runtime.files import pyodide_folder
from seedbook.publish.runtime.wheels import locked_wheels, obtain
from support.server import Handler, serve

WORKER = """
import { loadPyodide } from "./pyodide.mjs";
const ready = loadPyodide();
onmessage = async ({ data: code }) => {
  const pyodide = await ready;
  await pyodide.loadPackagesFromImports(code, { messageCallback() {} });
  let stdout = "";
  pyodide.setStdout({ batched: (line) => { stdout += line + "\\n"; } });
  const error = await pyodide.runPythonAsync(code).then(() => null, String);
  postMessage({ stdout, error });
};
"""
# The same interface as a cell, so that `support.cells` drives both.
PAGE = """<!doctype html><meta charset="utf-8"><seedbook-cell>stock</seedbook-cell><script>
const worker = new Worker("worker.js", { type: "module" });
const cell = document.querySelector("seedbook-cell");
cell.code = %s;
cell.run = () => new Promise((resolve) => {
  worker.onmessage = ({ data }) => resolve(data);
  worker.postMessage(cell.code);
});
</script>"""


def stock_page(code=""):
    return PAGE % json.dumps(code)


@contextlib.contextmanager
def serve_stock(handler=Handler):
    wheels = locked_wheels(pyodide_folder() / "pyodide-lock.json")
    obtain(wheels)
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(pyodide_folder(), folder, dirs_exist_ok=True)
        for wheel in wheels:
            shutil.copy2(wheel.path, folder)
        Path(folder, "worker.js").write_text(WORKER)
        with serve(Path(folder), handler) as host:
            yield host
