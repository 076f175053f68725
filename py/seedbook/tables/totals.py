"""Finds the rows that are sums of other rows, whatever their label and wherever they stand."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

#: These bound the work: the columns that are added up, and the rows under one subtotal.
MOST_COLUMNS, LONGEST_BLOCK = 12, 1000
#: Published parts are rounded, so they miss their total by this share.
ROUNDING = 0.002
#: One of fewer numbers may be the sum of the rest by chance: 1, 2, 3, 6. One column needs more.
FEWEST_PARTS, FEWEST_PARTS_ALONE = 4, 10
#: Subtotals must be this many powers of ten from chance: one table in a million.
SURE = 6


def find_totals(frame: Any) -> list[int]:
    """The positions of subtotals and of a grand total."""
    numeric = [at for at, kind in enumerate(frame.dtypes) if kind.kind in "if"]
    step = len(numeric) // MOST_COLUMNS + 1
    columns = [frame.iloc[:, at].to_numpy() for at in numeric[::-step]]
    if not columns or len(frame) <= FEWEST_PARTS:
        return []
    with np.errstate(all="ignore"):
        found = _subtotals(columns)
        rest = np.delete(np.arange(len(frame)), found)
        total = _grand_total([each[rest] for each in columns] if found else columns)
    return sorted(found if total is None else [*found, int(rest[total])])


def _grand_total(columns: list[Floats]) -> int | None:
    """Ids, years and rates do not add up, so it is enough that a third of the row's numbers do."""
    added: dict[int, list[tuple[int, float]]] = {}
    for values in columns:
        if not np.isfinite(whole := values.sum(dtype=np.float64)):
            values = np.where(np.isfinite(values), values, 0)
            whole = values.sum()
        row = int(values.argmax() if whole > 0 else values.argmin())
        if (miss := abs(whole / values[row] - 2)) <= ROUNDING:
            added.setdefault(row, []).append((int(np.count_nonzero(values)) - 1, miss))
    for row, sums in added.items():
        telling = sum(parts >= FEWEST_PARTS for parts, _ in sums)
        exact = any(parts >= FEWEST_PARTS_ALONE and miss < 1e-9 for parts, miss in sums)
        filled = sum(abs(values[row]) > 0 for values in columns)
        if (telling > 1 or exact) and 3 * len(sums) >= filled:
            return row
    return None


def _subtotals(columns: list[Floats]) -> list[int]:
    """They stand below or above their parts, with perhaps a grand total at either end."""
    last = len(columns[0]) - 1
    for start in (0, 1):
        if found := _closing_rows(columns, start):
            return found
        if found := _closing_rows([values[::-1] for values in columns], start):
            return [last - row for row in found]
    return []


def _closing_rows(columns: list[Floats], start: int) -> list[int]:
    """Rows that add up the rows since the last such row. They must run through the whole table."""
    found: list[int] = []
    odds, count = 0.0, len(columns[0])
    while start < count - 1:
        block = np.nan_to_num(np.array([each[start : start + LONGEST_BLOCK] for each in columns]))
        above = np.cumsum(block, axis=1, dtype=np.float64) - block
        sums = np.abs(above - block) < ROUNDING * np.abs(block)
        adds_up = sums.sum(axis=0)
        # A row that equals the one above may only be its copy, and a year equals the one above.
        copies = np.arange(block.shape[1]) == 1
        closes = (2 * adds_up >= (block != 0).sum(axis=0)) & (adds_up > 0) & ~copies
        if not closes.any():
            return []
        size = int(closes.argmax())
        # Each row of the block had a chance of about one in the sum to hit it.
        hits = np.minimum(np.abs(block[sums[:, size], size]) / size, 1 / ROUNDING)
        odds += np.log10(np.maximum(hits, 1)).sum()
        found.append(start + size)
        start += size + 1
    return found if len(found) > 1 and odds >= SURE else []
