"""What the page asks of a pool worker."""

import io
import pickle
from contextlib import redirect_stderr, redirect_stdout

from seedbook.kernel import figures
from seedbook.kernel.pool import pickling
from seedbook.kernel.pool.isolation import Watch

_watch = Watch()
_shared: list[object] = []


def prepare(shared: bytes) -> None:
    """Take a group's data, and import what its tasks need."""
    _shared[:], sample = pickle.loads(shared)
    pickling.loads(sample, _shared)


def run(task: bytes) -> bytes | None:
    """None hands the task back to the main Python."""
    _watch.reset()
    with redirect_stdout(io.StringIO()) as stdout, redirect_stderr(io.StringIO()) as stderr:
        batch, definitions = pickling.loads(task, _shared)
        results, is_changed = pickling.run_watching(batch, definitions, _shared)
    if is_changed or _watch.used_files or figures.are_open():
        return None
    outcome = (results, stdout.getvalue(), stderr.getvalue(), _watch.missed_imports)
    return pickling.dumps(outcome, _shared)


def forget() -> None:
    _shared.clear()
