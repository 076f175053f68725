"""A digest of a data set's names, order and values that is the same on every platform.

Each cell becomes one 64-bit word, column by column. A number is its float64 bits. Anything else
is a NaN whose spare bits say what it is, or point into a list of the column's distinct texts.
"""

import datetime
import hashlib
import json
import math
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from seedbook.errors import SeedbookError
from seedbook.i18n import t

VERSION = 1
PREFIX = f"sb{VERSION}-"

_MISSING = 0x7FF8 << 48
_FALSE, _TRUE, _TIME, _FIRST_TEXT = range(_MISSING + 1, _MISSING + 5)
_WORD = np.dtype("<u8")
_EXACT_INTEGERS = 2**53
_BLOCK_CELLS = 1 << 16  # Small enough to stay in the processor's cache.
_BLOCK_COLUMNS_CELLS = 1 << 22

Chunks = Iterator[bytes | NDArray[Any]]


def fingerprint(data: Any) -> str:
    """A short text that changes when any cell, column name or order in `data` does.

    `data` is an array, a sparse matrix, a list, a Series or a DataFrame. Values count, not how
    they are stored: integer width, string dtype and the row index make no difference.
    """
    return fingerprint_named(data, None)


def fingerprint_named(data: Any, names: list[Any] | None) -> str:
    """The fingerprint that `data` would have with these names. None keeps its own."""
    layout, shape, own_names, cells = _encode(data)
    labels = [_describe(name) for name in (own_names if names is None else names)]
    header = [VERSION, layout, [int(size) for size in shape], labels]
    digest = hashlib.sha256(json.dumps(header).encode())
    for chunk in chain.from_iterable(cells):
        digest.update(chunk if isinstance(chunk, bytes) else chunk.data)
    return PREFIX + digest.hexdigest()[:32]


def _encode(data: Any) -> tuple[str, tuple[int, ...], list[Any], Iterable[Chunks]]:
    """The layout, the shape, the names and the cells."""
    pandas, sparse = sys.modules.get("pandas"), sys.modules.get("scipy.sparse")
    if pandas and isinstance(data, pandas.DataFrame):
        numbered = data.columns.equals(pandas.RangeIndex(data.shape[1]))
        names = [] if numbered else data.columns.tolist()
        dtypes = set(data.dtypes)
        if len(dtypes) == 1 and isinstance(dtype := dtypes.pop(), np.dtype) and dtype.kind in "iuf":
            return "dense", data.shape, names, [_table(data.to_numpy())]
        return "dense", data.shape, names, (_series(column) for _, column in data.items())
    if pandas and isinstance(data, pandas.Series | pandas.Index | pandas.Categorical):
        series = pandas.Series(data, copy=False)
        return (
            "dense",
            series.shape,
            [] if series.name is None else [series.name],
            [_series(series)],
        )
    if sparse and sparse.issparse(data):
        rows = sparse.csr_array(data.reshape(1, -1) if data.ndim == 1 else data, copy=True)
        rows.sum_duplicates()
        rows.eliminate_zeros()
        return "sparse", data.shape, [], map(_column, (rows.indptr, rows.indices, rows.data))
    array = _as_array(data)
    if fields := list(array.dtype.names or ()):
        return "dense", (*array.shape, len(fields)), fields, (_table(array[f]) for f in fields)
    # Tables of other libraries, such as Polars, name their columns too.
    names = list(getattr(data, "column_names", getattr(data, "columns", [])))
    return "dense", array.shape, names, [_table(array)]


def _as_array(data: Any) -> NDArray[Any]:
    array = None
    if np.ma.isMaskedArray(data):
        array = np.where(np.ma.getmaskarray(data), np.array(None), data.data)
    elif hasattr(data, "__array__"):
        array = np.asarray(data)
    elif isinstance(data, Sequence) and not isinstance(data, str | bytes):
        try:
            # Without `dtype`, NumPy would turn [1, "1"] into two texts.
            array = np.array(data, dtype=object)
        except ValueError:
            array = np.fromiter(data, dtype=object)
    if array is None or array.ndim == 0:
        raise SeedbookError(t("fingerprint.not_data", kind=type(data).__name__))
    return array


def _table(array: NDArray[Any]) -> Chunks:
    table = array.reshape(len(array), math.prod(array.shape[1:]))
    if not _is_numeric(table):
        for column in table.T:
            yield from _column(column)
        return
    # Many columns at a time, so that a wide table costs no more than a long one.
    step = max(1, _BLOCK_COLUMNS_CELLS // max(1, len(table)))
    for start in range(0, table.shape[1], step):
        yield from _numbers(table[:, start : start + step].T.ravel())


def _series(series: Any) -> Chunks:
    dtype = series.dtype
    if isinstance(dtype, np.dtype):
        yield from _column(series.to_numpy())
    elif dtype.kind == "M":
        yield str(series.dt.tz or "").encode()
        yield from _times(series.dt.tz_localize(None).to_numpy())
    elif dtype.kind in "iuf" and _is_numeric(series.dropna().to_numpy()):
        yield from _numbers(series.to_numpy(dtype=np.float64, na_value=np.nan))
    elif dtype.name in ("category", "boolean"):
        codes, distinct = series.factorize(use_na_sentinel=False)
        yield from _coded(codes, distinct.tolist())
    else:
        yield from _objects(np.asarray(series, dtype=object).tolist())


def _column(column: NDArray[Any]) -> Chunks:
    if _is_numeric(column):
        yield from _numbers(column)
    elif column.dtype.kind == "b":
        yield np.add(column, np.uint64(_FALSE), dtype=_WORD)
    elif column.dtype.kind in "mM":
        yield from _times(column)
    else:
        yield from _objects(column.tolist())


def _is_numeric(array: NDArray[Any]) -> bool:
    """Whether float64 holds every value exactly."""
    if array.dtype.kind in "iu" and array.itemsize == 8 and array.size:
        return int(array.min()) >= -_EXACT_INTEGERS and int(array.max()) <= _EXACT_INTEGERS
    return array.dtype.kind in "iuf" and array.itemsize <= 8


def _numbers(values: NDArray[Any]) -> Chunks:
    for start in range(0, len(values), _BLOCK_CELLS):
        # Adding zero turns -0.0 into 0.0. The bits of a NaN differ between processors.
        with np.errstate(invalid="ignore"):
            block = np.add(values[start : start + _BLOCK_CELLS], 0.0, dtype=np.float64)
        words = block.view(np.uint64)
        words[np.isnan(block)] = _MISSING
        yield words.astype(_WORD, copy=False)


def _times(times: NDArray[Any]) -> Chunks:
    """Whole seconds and nanoseconds, so that the unit of storage makes no difference."""
    missing = np.isnat(times)
    yield np.where(missing, np.uint64(_MISSING), np.uint64(_TIME)).astype(_WORD, copy=False)
    known = times[~missing]
    seconds = known.astype(f"{times.dtype.kind}8[s]")
    yield times.dtype.kind.encode()
    yield seconds.view(np.int64).astype("<i8", copy=False)
    yield (known - seconds).astype("m8[ns]").view(np.int64).astype("<i4")


def _objects(cells: list[Any]) -> Chunks:
    try:
        numbering = dict.fromkeys(cells, 0)
    except TypeError:  # Lists or dictionaries as cells.
        numbering = None
    # True equals 1 as a key, so cells that may hold both are taken one by one.
    if numbering is None or 0 in numbering or 1 in numbering:
        yield from _coded(np.arange(len(cells)), cells)
        return
    numbering.update(zip(numbering, range(len(numbering)), strict=True))
    codes = np.fromiter(map(numbering.__getitem__, cells), np.intp, len(cells))
    yield from _coded(codes, list(numbering), unique=True)


def _coded(codes: NDArray[Any], values: list[Any], *, unique: bool = False) -> Chunks:
    """The cells `values[codes]`, where `values` are in order of first appearance."""
    types = set(map(type, values))
    if types <= {int, float} and max(map(abs, values), default=0) < _EXACT_INTEGERS:
        yield from _numbers(np.array(values, dtype=np.float64)[codes])
        return
    if unique and types == {str}:
        texts, others = values, []
        words = np.arange(_FIRST_TEXT, _FIRST_TEXT + len(texts), dtype=_WORD)
    else:
        listed: dict[str | tuple[str], int] = {}
        words = np.array([_word(value, listed) for value in values], dtype=_WORD)
        texts = [key if isinstance(key, str) else key[0] for key in listed]
        others = [place for key, place in listed.items() if not isinstance(key, str)]
    yield words[codes]
    if texts:
        yield np.fromiter(map(len, texts), "<u8", len(texts))
        yield "".join(texts).encode("utf-8", "surrogatepass")
        yield json.dumps(others).encode()


def _word(value: Any, listed: dict[str | tuple[str], int]) -> int:
    plain = value if type(value) is str else _describe(value)
    if plain is None:
        return _MISSING
    if isinstance(plain, bool):
        return _TRUE if plain else _FALSE
    if isinstance(plain, float):
        return int(np.float64(plain).view(np.uint64))
    key = plain if isinstance(plain, str) else (json.dumps(plain),)
    return _FIRST_TEXT + listed.setdefault(key, len(listed))


def _describe(value: Any) -> Any:
    """One value as JSON: None if missing, a boolean, a float, a text, or a tagged list."""
    if isinstance(value, np.datetime64 | np.timedelta64):
        return ["time", str(value)]
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    pandas = sys.modules.get("pandas")
    if value is None or (pandas and (value is pandas.NA or value is pandas.NaT)):
        return None
    if isinstance(value, bool):
        return value
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, float | np.floating):
        return None if math.isnan(value) else float(value) + 0.0
    if isinstance(value, int | Decimal | Fraction):
        return _describe_exact(value)
    if isinstance(value, list | tuple):
        return ["list", *map(_describe, value)]
    if isinstance(value, set | frozenset):
        return ["set", *sorted(map(_describe, value), key=json.dumps)]
    if isinstance(value, Mapping):
        return ["map", *sorted(map(_describe, value.items()), key=json.dumps)]
    if isinstance(value, datetime.date | datetime.time):
        return ["time", value.isoformat()]
    if isinstance(value, bytes | complex | datetime.timedelta) or (
        pandas and isinstance(value, pandas.Interval | pandas.Period)
    ):
        return [type(value).__name__, str(value) if type(value) is not bytes else value.hex()]
    raise SeedbookError(t("fingerprint.unknown_cell", kind=type(value).__name__))


def _describe_exact(number: int | Decimal | Fraction) -> Any:
    if isinstance(number, Decimal) and not number.is_finite():
        return _describe(float(number))
    if -1e308 < number < 1e308 and float(number) == number:
        return float(number) + 0.0
    return ["ratio", *map(hex, number.as_integer_ratio())]
