"""Where a result came from: the platform, the form of the data and the code that was running."""

import hashlib
import platform
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any

_running: ContextVar[str | None] = ContextVar("running_source", default=None)


@contextmanager
def running_source(text: str) -> Iterator[None]:
    """Makes `text` the cell whose hash goes into the sweeps that start inside."""
    token = _running.set(text)
    try:
        yield
    finally:
        _running.reset(token)


def capture(X: Any = None, y: Any = None, **described: Any) -> dict[str, Any]:
    """What a record needs to know of the moment that a sweep starts, as JSON values."""
    captured = {"platform": current_platform(), "source_sha256": source_hash(), **described}
    if X is not None:
        output = sys.modules["sklearn"].get_config()["transform_output"]
        captured["form"] = data_form(X, y)
        captured["transform_output"] = None if output == "default" else output
    return {name: value for name, value in captured.items() if value}


def current_platform() -> str:
    """Such as "linux x86_64 64-bit", or "emscripten wasm32 32-bit" in a browser."""
    return f"{sys.platform} {platform.machine()} {sys.maxsize.bit_length() + 1}-bit"


def data_form(X: Any, y: Any) -> dict[str, Any]:
    """What a fingerprint hides or ignores, and that can explain a difference."""
    columns = getattr(X, "columns", None)
    dtypes = getattr(X, "dtypes", [X.dtype] if hasattr(X, "dtype") else [])
    target = getattr(y, "name", None)
    return {
        "shape": [int(size) for size in getattr(X, "shape", None) or [len(X)]],
        "columns": None if columns is None else [str(name) for name in columns],
        "dtypes": [str(dtype) for dtype in dtypes]
        if isinstance(dtypes, Iterable)
        else [str(dtypes)],
        "target": target if isinstance(target, str) else None,
        "sparse": hasattr(X, "tocsr"),
    }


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
