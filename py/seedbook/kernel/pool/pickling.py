"""Pickles tasks for other workers, leaving out the large data that they have been sent once.

These pickles only travel between the workers of one page.
"""

import io
import pickle
from collections.abc import Callable, Sequence
from types import FunctionType
from typing import Any

from joblib.externals import cloudpickle

#: An array, table or sparse matrix with fewer values is cheaper to send with each task.
LARGE = 2_000


def split_off_data(task: object) -> tuple[list[object], bytes]:
    """The large data in a first task, and a pickle of that data with the task as a sample."""
    large = _find(task, _is_large, [])
    return large, cloudpickle.dumps((large, dumps(task, large)))


def cell_definitions(task: object, shared: list[object]) -> list[object]:
    """The functions and classes from cells that a task uses. They travel with their variables."""
    return _find(task, _is_from_a_cell, shared)


def run_watching(
    task: Callable[[], list[Any]], definitions: list[object], shared: list[object]
) -> tuple[list[Any], bool]:
    """The task's results, and whether it changed a variable that these definitions use."""

    def state() -> bytes | None:
        try:
            return dumps(definitions, shared) if definitions else b""
        except Exception:
            return None

    before = state()
    return task(), state() != before


def dumps(value: object, shared: list[object]) -> bytes:
    places = {id(item): place for place, item in enumerate(shared)}
    return _dump(value, lambda item: places.get(id(item)))


def loads(content: bytes, shared: Sequence[object]) -> Any:
    class Unpickler(pickle.Unpickler):
        def persistent_load(self, place: int) -> object:
            return shared[place]

    return Unpickler(io.BytesIO(content)).load()


def _dump(value: object, leave_out: Callable[[object], int | None]) -> bytes:
    file = io.BytesIO()
    pickler = cloudpickle.Pickler(file)
    pickler.persistent_id = leave_out
    pickler.dump(value)
    return file.getvalue()


def _find(value: object, is_wanted: Callable[[object], bool], shared: list[object]) -> list[object]:
    """Walks by pickling, which reaches all that a task holds. It stops at each find."""
    found: dict[int, object] = {}
    skipped = set(map(id, shared))

    def visit(item: object) -> int | None:
        if id(item) not in skipped and is_wanted(item):
            found[id(item)] = item
        return 0 if id(item) in skipped or id(item) in found else None

    _dump(value, visit)
    return list(found.values())


def _is_from_a_cell(item: object) -> bool:
    return isinstance(item, FunctionType | type) and item.__module__ == "__main__"


def _is_large(item: Any) -> bool:
    if type(item) is list:
        return len(item) >= LARGE
    package = type(item).__module__.partition(".")[0]
    size = getattr(item, "size", None) if package in ("numpy", "pandas", "scipy") else None
    return isinstance(size, int) and size >= LARGE
