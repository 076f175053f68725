"""A record's arrays: compressed, stored once each, and kept at the end, out of a reader's way."""

import math
import zlib
from base64 import b64decode, b64encode
from typing import Any

import numpy as np
from numpy.typing import NDArray

from seedbook.files import check_size
from seedbook.records.fields import Fields

MAX_UNPACKED_BYTES = 1_000_000_000
_DTYPES = ("|u1", "<u2", "<u4", "<i4", "<f4", "<f8")


class ArrayWriter:
    def __init__(self) -> None:
        self.packed: list[dict[str, Any]] = []
        self._places: dict[tuple[Any, ...], int] = {}
        self._size = 0

    def add(self, array: NDArray[Any] | None) -> int | None:
        """The array's place in the record's list."""
        if array is None:
            return None
        if array.dtype.str not in _DTYPES:
            array = array.astype("<f8" if array.dtype.kind == "f" else "<i4")
        # Bytes of the same rank side by side compress far better than whole numbers do.
        planes = np.frombuffer(array.tobytes(), np.uint8).reshape(-1, array.itemsize).T.tobytes()
        key = array.dtype.str, array.shape, planes
        if key not in self._places:
            self._size += len(planes)
            check_size(self._size, MAX_UNPACKED_BYTES)
            self._places[key] = len(self.packed)
            text = b64encode(zlib.compress(planes, 1)).decode()
            self.packed.append({"dtype": key[0], "shape": list(array.shape), "zlib": text})
        return self._places[key]


def read_arrays(entries: list[Fields]) -> list[NDArray[Any]]:
    layouts = []
    for entry in entries:
        dtype = np.dtype(entry.choice("dtype", _DTYPES))
        shape = entry.each("shape", int)
        entry.require("shape", 1 <= len(shape) <= 3 and min(shape) >= 0)
        layouts.append((dtype, shape, math.prod(shape) * dtype.itemsize))
    check_size(sum(size for *_, size in layouts), MAX_UNPACKED_BYTES)
    return [_unpack(entry, *layout) for entry, layout in zip(entries, layouts, strict=True)]


def _unpack(entry: Fields, dtype: np.dtype[Any], shape: list[int], size: int) -> NDArray[Any]:
    text, stream = entry.get("zlib", str), zlib.decompressobj()
    try:
        planes = stream.decompress(b64decode(text, validate=True), size + 1)
        entry.require("zlib", stream.eof and len(planes) == size)
        items = np.frombuffer(planes, np.uint8).reshape(dtype.itemsize, -1).T
        return np.frombuffer(items.tobytes(), dtype).reshape(shape)
    except (ValueError, zlib.error) as error:
        raise entry.damaged("zlib") from error
