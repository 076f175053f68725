"""Ways to watch the page's workers, and to change what they find."""

from support.server import SITE

#: Keeps the page's live workers in `window.workers`.
TRACK_WORKERS = """
window.workers = new Set();
window.Worker = class extends Worker {
  constructor(...args) { super(...args); workers.add(this); this.postMessage = this.post; }
  post(message, transfer) {
    const code = typeof message === "string" ? (window.workerPrelude ?? "") + message : message;
    Worker.prototype.postMessage.call(this, code, transfer);
  }
  terminate() { workers.delete(this); super.terminate(); }
};
"""
# `until_shared` gives out work until enough Pythons have taken part, however slowly they start.
UNTIL_SHARED = """
import builtins, os, time, warnings
import numpy as np, sklearn
from joblib import Parallel, delayed, effective_n_jobs
warnings.simplefilter("ignore")

def me():
    return vars(builtins).setdefault("worker_name", os.urandom(8).hex())

def until_shared(function, *arguments):
    results, names = [], set()
    def task(i):
        time.sleep(0.02)
        return me(), function(i, *arguments)
    def tasks():
        while len(names) < effective_n_jobs(-1) or len(results) < 6:
            yield delayed(task)(next(numbers))
    numbers = iter(range(3000))
    for name, result in Parallel(n_jobs=-1, batch_size=1, return_as="generator")(tasks()):
        names.add(name)
        results.append(result)
    return results, names
"""
WITHOUT_JSPI = "delete WebAssembly.Suspending; delete WebAssembly.promising;"


def emulate(page, *, cores=2, jspi=True):
    prelude = "" if jspi else WITHOUT_JSPI
    page.add_init_script(f"""
        {TRACK_WORKERS}
        {prelude}
        window.workerPrelude = "{prelude}";
        Object.defineProperty(navigator, "hardwareConcurrency", {{ value: {cores} }});
        Object.defineProperty(navigator, "deviceMemory", {{ value: 8 }});
    """)


def runtime_files(label, site=SITE):
    """The paths, under the site, of the runtime's files with this label."""
    files = sorted((site / "runtime").glob(f"{label}-*"))
    assert files, label
    return [f"runtime/{file.name}" for file in files]


def remove_snapshot(site):
    site.files.update(dict.fromkeys(runtime_files("heap")))
