"""Tells what would mislead a model: row ids, codes for no answer, and the target given away."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from seedbook.lab.units import repeats
from seedbook.tables.profile import Column

Floats = NDArray[np.float64]

#: With fewer rows, chance alone makes the patterns below.
FEWEST_ROWS = 20
#: Rows on each side of a cut, and in each category, for the same reason.
FEWEST_PER_LEVEL = 5
PROBE_ROWS = 5000
#: Rounding a converted value costs less than this, and a real predictor seldom comes as close.
RESTATING_CORRELATION = 0.9999
LONGEST_SUM = 60
#: What surveys and instruments write for no answer.
MISSING_CODES = (-9999.0, -999.0, -99.0, 99.0, 999.0, 9999.0)
#: How many times the range of the other values such a code must lie outside it.
CODE_GAP = 5

_ID_NAME = re.compile(
    r"(?i:(?:^|[\W_])(?:id|index|key|kimlik|شناسه|ردیف|معرف)(?:$|[\W_])"
    r"|^(?:no|nr|s[ıi]ra no|#)\.?$)"
    r"|[a-z]I[dD]$|番号|^(?:رقم|شماره)$|^Unnamed: 0$"
)
_PERSON_NAME = re.compile(
    r"(?i)(?:subject|patient|participant|hasta|denek|katılımcı|被験者|患者|بیمار|المريض)(?:.?no)?"
)


def is_id(column: Column) -> bool:
    """Whether the column names or counts rows, rather than describing them."""
    count, distinct = len(column.present), len(column.levels)
    if column.kind == "text":
        return 2 * distinct > count and (distinct >= FEWEST_ROWS or distinct == count > 5)
    if not column.whole or distinct < FEWEST_PER_LEVEL:
        return False
    if _ID_NAME.search(column.name) and 2 * distinct >= count:
        return True
    counts_rows = np.mean(np.diff(column.present) == 1) >= 0.9 and distinct >= 10
    shuffled = distinct >= max(FEWEST_ROWS, 0.95 * count) and np.ptp(column.levels) < 1.2 * count
    return bool(counts_rows or shuffled)


def names_groups(column: Column) -> bool:
    """Whether the column is an id that comes back, as a patient's does at each visit."""
    named = _ID_NAME.search(column.name) or _PERSON_NAME.fullmatch(column.name)
    labels = column.kind == "text" or column.whole
    return bool(named and labels and repeats(column))


def missing_codes(column: Column) -> list[float]:
    """The `MISSING_CODES` that cannot be values of this column, whether it holds them or not."""
    values = column.values[np.isfinite(column.values)]
    others = values[~np.isin(values, MISSING_CODES)]
    # Prices end in nines too.
    if len(others) < FEWEST_ROWS or np.mean(others % 10 == 9) > 0.5:
        return []
    low, high = float(others.min()), float(others.max())
    gap = CODE_GAP * (high - low)
    far = [code for code in MISSING_CODES if gap and not low - gap < code < high + gap]
    # One loss among gains is possible, but hardly the very same one twice.
    losses = [code for code in MISSING_CODES if code < 0 <= low and (values == code).sum() > 1]
    return sorted({*far, *losses})


def restates(feature: Column, target: Column, *, classes: bool) -> bool:
    """Whether the feature is the target in other units or words, or one is cut from the other."""
    step = len(target.values) // PROBE_ROWS + 1
    rows = np.random.RandomState(0).randint(step, size=len(target.values)) == 0
    rows &= ~np.isnan(feature.values)
    x, y = feature.values[rows], target.values[rows]
    if len(x) < FEWEST_ROWS // 2 or np.ptp(x) == 0 or np.ptp(y) == 0:
        return False
    x_ranks, y_ranks = (np.unique(each, return_inverse=True)[1] for each in (x, y))
    x_ordered, y_ordered = feature.kind != "text", target.kind != "text"
    if (
        x_ordered
        and y_ordered
        and max(_match(x, y), _match(x_ranks, y_ranks)) >= RESTATING_CORRELATION
    ):
        return True
    if len(x) < FEWEST_ROWS:
        return False
    if (not x_ordered or x_ranks.max() == y_ranks.max()) and _determines(x_ranks, y_ranks):
        return True
    return (x_ordered and classes and _is_cut_from(y_ranks, x)) or (
        y_ordered and y_ranks.max() > x_ranks.max() and _is_cut_from(x_ranks, y)
    )


def _match(x: NDArray[Any], y: NDArray[Any]) -> float:
    with np.errstate(all="ignore"):
        return float(np.nan_to_num(abs(np.corrcoef(x, y)[0, 1])))


def _determines(x: NDArray[np.intp], y: NDArray[np.intp]) -> bool:
    """Whether each value of x has its one value of y, but for a few slips."""
    if (x.max() + 1) * FEWEST_PER_LEVEL > len(x):
        return False
    pairs, counts = np.unique(x.astype(np.int64) * len(y) + y, return_counts=True)
    usual = np.zeros(x.max() + 1, dtype=counts.dtype)
    np.maximum.at(usual, (pairs // len(y)).astype(np.intp), counts)
    minority = len(y) - np.bincount(y).max()
    return bool(minority >= FEWEST_PER_LEVEL and len(y) - usual.sum() <= minority / 100)


def _is_cut_from(levels: NDArray[np.intp], values: Floats) -> bool:
    """Whether each level is one range of the values, as pass and fail are of a mark.

    Groups that are merely far apart leave a gap between them, and a cut leaves none.
    """
    sizes = np.bincount(levels)
    if len(sizes) * FEWEST_PER_LEVEL > len(levels) or len(levels) - sizes.max() < FEWEST_PER_LEVEL:
        return False
    order = np.argsort(values, kind="stable")
    steps = np.diff(values[order])
    cuts = np.flatnonzero(np.diff(levels[order]))
    if len(cuts) != len(sizes) - 1 or not steps[cuts].all():
        return False
    return bool(np.median(steps[cuts]) <= 10 * np.median(steps[steps > 0]))


def sums_with(target: Column, columns: Sequence[Column]) -> list[str]:
    """The parts of a target that is their sum, or a total from which the target can be taken.

    `columns` has the target among them, in the table's order.
    """
    numeric = [column for column in columns if column.kind == "number"]
    table = np.column_stack([column.values[:PROBE_ROWS] for column in numeric])
    usable = np.isnan(table).mean(axis=0) < 0.1
    names = [column.name for column, keep in zip(numeric, usable, strict=True) if keep]
    table = table[:, usable]
    table = table[~np.isnan(table).any(axis=1)]
    if len(table) < FEWEST_ROWS or target.name not in names or len(names) < 3:
        return []
    at = names.index(target.name)
    return [names[each] for each in _solved_sum(table, at) or _subtotal(table[:200], at)]


def _solved_sum(table: Floats, at: int) -> list[int]:
    if 2 * table.shape[1] > len(table) or table.shape[1] > 200 or np.abs(table).max() > 1e150:
        return []
    others, y = np.delete(table, at, axis=1), table[:, at]
    weights = np.rint(np.linalg.lstsq(others, y)[0])
    if np.abs(weights).max() != 1 or not _nearly(others @ weights, y, y):
        return []
    return [each + (each >= at) for each in np.flatnonzero(weights > 0).tolist()]


def _subtotal(table: Floats, at: int) -> list[int]:
    """A wide table cannot be solved, but its totals stand next to their parts."""
    sums = np.cumsum(np.pad(table, ((0, 0), (1, 0))), axis=1)
    width, y = table.shape[1], table[:, at]
    for first in range(max(0, at - LONGEST_SUM), at + 1):
        for end in range(max(at + 1, first + 2), min(width, first + LONGEST_SUM) + 1):
            for total in (first - 1, end):
                parts = sums[:, end] - sums[:, first]
                if 0 <= total < width and _nearly(parts, table[:, total], y):
                    return [total]
    return []


def _nearly(a: Floats, b: Floats, target: Floats) -> bool:
    """Equal but for rounding."""
    spread = np.ptp(target)
    return bool(abs(a[0] - b[0]) < spread / 500 and np.abs(a - b).max() < spread / 500)
