"""Ways to change what the page's workers find, from outside the product."""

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


def runtime_files(label):
    """The paths, under the site, of the runtime's files with this label."""
    files = sorted((SITE / "runtime").glob(f"{label}-*"))
    assert files, label
    return [f"runtime/{file.name}" for file in files]


def remove_snapshot(site):
    site.files.update(dict.fromkeys(runtime_files("heap")))
