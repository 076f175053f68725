"""Where a result came from: library versions, platform, and the code that was running."""

import hashlib
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

_running: ContextVar[str | None] = ContextVar("running_source", default=None)


@contextmanager
def running_source(text: str) -> Iterator[None]:
    """Makes `text` the cell whose hash goes into the sweeps that start inside."""
    token = _running.set(text)
    try:
        yield
    finally:
        _running.reset(token)


def source_hash() -> str | None:
    """SHA-256 of the running cell or script, or None where there is neither."""
    text = _running.get()
    if text is not None:
        source = text.encode("utf-8", "surrogatepass")
    elif (found := _ipython_cell() or _script()) is not None:
        source = found
    else:
        return None
    # The same code has the same hash after Git or an editor changes its line ends.
    return hashlib.sha256(source.replace(b"\r\n", b"\n")).hexdigest()


def _ipython_cell() -> bytes | None:
    ipython = sys.modules.get("IPython")
    shell = ipython.get_ipython() if ipython else None
    if shell is None:
        return None
    cell: str = shell.history_manager.input_hist_raw[-1]
    return cell.encode("utf-8", "surrogatepass") or None


def _script() -> bytes | None:
    main = sys.modules.get("__main__")
    path = Path(getattr(main, "__file__", None) or "")
    # A launcher, such as `seedbook` or `python -m pytest`, is not the user's code.
    if path.suffix != ".py" or path.name == "__main__.py":
        return None
    try:
        return path.read_bytes()
    except OSError:
        return None
