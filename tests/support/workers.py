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
# The pool leaves no trace in a cell, so these look inside the kernel. The main Python dawdles
# before it asks for work, so that helpers get their share even of quick tasks.
WATCH_POOL = """
import time
from sklearn.datasets import load_iris
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from seedbook.kernel import host
from seedbook.kernel.pool.group import Group

helped, offered = [], []

def watch_pool(ask=host.current.ask, send=host.current.send, play=Group._play):
    def ask_late(message, *arguments):
        time.sleep(0.08 * (message == "nextTurns"))
        return ask(message, *arguments)
    def note_offer(message, *arguments):
        offered.extend([message] * (message == "offer"))
        return send(message, *arguments)
    def note_help(group, batch, ready):
        helped.extend([len(batch.tasks)] * isinstance(ready, bytes))
        return play(group, batch, ready)
    host.current.ask, host.current.send, Group._play = ask_late, note_offer, note_help

watch_pool()

def some_work():
    X, y = load_iris(return_X_y=True)
    return cross_val_score(LogisticRegression(C=0.001), X, y, cv=10, n_jobs=-1)

def until_helped(work=some_work):
    "The result of the first `work()` that a helper takes part in, however slowly it starts."
    helped.clear()
    offered.clear()
    for _ in range(400):
        result = work()
        assert offered, "the pool was offered nothing"
        if helped:
            return result
    raise AssertionError("no helper took part")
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
