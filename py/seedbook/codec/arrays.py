"""A record's arrays: compressed, stored once each, and kept at the end, out of a reader's way."""

import math
import zlib
from base64 import b64decode, b64encode
from typing import Any

import numpy as np
from numpy.typing import NDArray

from seedbook.codec.fields import Fields
from seedbook.errors import SeedbookError
from seedbook.files import check_size
from seedbook.i18n import grouped, t

MAX_UNPACKED_BYTES = 1_000_000_000
_VALUES_IN_ANY_FILE = 100_000_000
_VALUES_PER_BYTE = 1000
_DTYPES = ("|u1", "<u2", "<u4", "<i4", "<f4", "<f8")


class ArrayWriter:
    def __init__(self) -> None:
        self.packed: list[dict[str, Any]] = []
        self._places: dict[tuple[Any, ...], int] = {}
        self._size = 0
        self.values_used = 0

    def add(self, array: NDArray[Any] | None) -> int | None:
        """The array's place in the record's list."""
        if array is None:
            return None
        self.values_used += array.size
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


class ArrayReader:
    """Checks each use of an array, and counts the values that all uses come to."""

    def __init__(self, entries: list[Fields]) -> None:
        layouts = []
        for entry in entries:
            dtype = np.dtype(entry.choice("dtype", _DTYPES))
            shape = entry.each("shape", int)
            entry.require("shape", 1 <= len(shape) <= 3 and min(shape) >= 0)
            layouts.append((dtype, shape, math.prod(shape) * dtype.itemsize))
        check_size(sum(size for *_, size in layouts), MAX_UNPACKED_BYTES)
        self._arrays = [_unpack(e, *layout) for e, layout in zip(entries, layouts, strict=True)]
        self._ranges: dict[int, tuple[int, int]] = {}
        self.values_used = 0

    def get(self, owner: Fields, name: str) -> NDArray[Any] | None:
        if (place := owner.optional(name, int)) is None:
            return None
        owner.require(name, 0 <= place < len(self._arrays))
        self.values_used += self._arrays[place].size
        return self._arrays[place]

    def positions(self, owner: Fields, name: str, limit: int) -> NDArray[Any] | None:
        if (array := self.get(owner, name)) is not None:
            owner.require(name, array.dtype.kind in "iu" and array.ndim == 1 and array.size)
            # Many runs may share one array.
            if id(array) not in self._ranges:
                self._ranges[id(array)] = int(array.min()), int(array.max())
            low, high = self._ranges[id(array)]
            owner.require(name, low >= 0 and high < limit)
        return array

    def targets(
        self, owner: Fields, name: str, length: int | None, classes: tuple[Any, ...] | None
    ) -> NDArray[Any] | None:
        array = self.positions(owner, name, len(classes)) if classes else self.get(owner, name)
        if array is not None:
            owner.require(name, array.shape == (length,) and (classes or array.dtype == np.float64))
        return array


def check_expansion(values_used: int, file_bytes: int) -> None:
    """Runs may share an array, and so a small file could stand for any amount of work."""
    if values_used > (limit := _VALUES_IN_ANY_FILE + _VALUES_PER_BYTE * file_bytes):
        counts = {"values": grouped(values_used), "limit": grouped(limit)}
        raise SeedbookError(t("record.error.expands", **counts))


def _unpack(entry: Fields, dtype: np.dtype[Any], shape: list[int], size: int) -> NDArray[Any]:
    text, stream = entry.get("zlib", str), zlib.decompressobj()
    try:
        planes = stream.decompress(b64decode(text, validate=True), size + 1)
        entry.require("zlib", stream.eof and len(planes) == size)
        items = np.frombuffer(planes, np.uint8).reshape(dtype.itemsize, -1).T
        return np.frombuffer(items.tobytes(), dtype).reshape(shape)
    except (ValueError, zlib.error) as error:
        raise entry.damaged("zlib") from error
