"""Pickles tasks for other workers, leaving out the large data that they have been sent once.

These pickles only travel between the workers of one page.
"""

import io
import pickle
from collections.abc import Sequence
from typing import Any

from joblib.externals import cloudpickle

#: An array, table or sparse matrix with fewer values is cheaper to send with each task.
LARGE = 2_000


def split_off_data(task: object) -> tuple[list[object], bytes]:
    """The large data in a first task, and a pickle of that data with the task as a sample."""
    shared: list[object] = []
    sample = dumps(task, shared, collect=True)
    return shared, cloudpickle.dumps((shared, sample))


def dumps(value: object, shared: list[object], *, collect: bool = False) -> bytes:
    places = {id(item): place for place, item in enumerate(shared)}

    class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
        def persistent_id(self, item: object) -> int | None:
            if collect and id(item) not in places and _is_large(item):
                places[id(item)] = len(shared)
                shared.append(item)
            return places.get(id(item))

    file = io.BytesIO()
    Pickler(file).dump(value)
    return file.getvalue()


def loads(content: bytes, shared: Sequence[object]) -> Any:
    class Unpickler(pickle.Unpickler):
        def persistent_load(self, place: int) -> object:
            return shared[place]

    return Unpickler(io.BytesIO(content)).load()


def _is_large(item: Any) -> bool:
    if type(item) is list:
        return len(item) >= LARGE
    package = type(item).__module__.partition(".")[0]
    size = getattr(item, "size", None) if package in ("numpy", "pandas", "scipy") else None
    return isinstance(size, int) and size >= LARGE
