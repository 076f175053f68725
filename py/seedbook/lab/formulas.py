"""Finds the columns from which a target can be worked out."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from seedbook.lab.suspects import FEWEST_ROWS, PROBE_ROWS, RESTATING_CORRELATION
from seedbook.tables.profile import Column

Floats = NDArray[np.float64]

#: These bound the work: the columns that are solved for, and the parts of a subtotal.
WIDEST_SOLVED, LONGEST_SUM = 200, 60
#: The share of variance that a formula may leave. Series that only grow together leave more.
EXACT = 1e-6


def sums_with(target: Column, columns: Sequence[Column]) -> list[str]:
    """The parts of a target that is their sum, or a total from which the target can be taken.

    `columns` has the target among them, in the table's order.
    """
    names, table = _complete_numbers(target, columns)
    if len(names) < 3:
        return []
    at = names.index(target.name)
    return [names[each] for each in _solved_sum(table, at) or _subtotal(table[:200], at)]


def formula_for(target: Column, columns: Sequence[Column]) -> list[str]:
    """Columns of which the target is a linear formula, but for rounding. None can be spared."""
    names, table = _complete_numbers(target, columns)
    if len(names) < 3 or not _is_solvable(table):
        return []
    at = names.index(target.name)
    if not (spread := table.std(axis=0))[at]:
        return []
    scaled = (table - table.mean(axis=0)) / np.where(spread, spread, 1)
    products = scaled.T @ scaled / len(table)
    roundings = np.array([_rounding(column) for column in scaled.T])
    # Whole numbers among the features are counts, which were not rounded.
    roundings[(table == np.trunc(table)).all(axis=0) & (np.arange(len(names)) != at)] = 0

    def solve(used: list[int]) -> Floats:
        return np.asarray(np.linalg.lstsq(products[np.ix_(used, used)], products[used, at])[0])

    def left_by(used: list[int]) -> float:
        unexplained = float(1 - solve(used) @ products[used, at])
        return unexplained * len(table) / (len(table) - len(used) - 1)

    used = [each for each in range(len(names)) if each != at]
    # Twice what rounding leaves allows for a small sample.
    inherited = min(solve(used) ** 2 @ roundings[used], 1 - RESTATING_CORRELATION**2)
    allowed = EXACT + 2 * (roundings[at] + inherited)
    if left_by(used) > allowed:
        return []
    for spare in sorted(used, key=lambda each: abs(products[each, at])):
        if (rest := [each for each in used if each != spare]) and left_by(rest) <= allowed:
            used = rest
    return [names[each] for each in used]


def _rounding(values: Floats) -> float:
    """The variance that rounding to a step adds. With few values, the step is no rounding."""
    steps = np.diff(np.unique(values))
    return float(steps.min() ** 2 / 12) if len(steps) >= FEWEST_ROWS else 0.0


def _complete_numbers(target: Column, columns: Sequence[Column]) -> tuple[list[str], Floats]:
    """The numeric columns that are nearly full, in the rows where all are. None if too few."""
    numeric = [column for column in columns if column.kind == "number"]
    table = np.column_stack([column.values[:PROBE_ROWS] for column in numeric])
    usable = np.isnan(table).mean(axis=0) < 0.1
    names = [column.name for column, keep in zip(numeric, usable, strict=True) if keep]
    table = table[:, usable]
    table = table[~np.isnan(table).any(axis=1)]
    return (names if len(table) >= FEWEST_ROWS and target.name in names else []), table


def _is_solvable(table: Floats) -> bool:
    """With about as many columns as rows, some formula fits anything."""
    return bool(table.shape[1] <= min(len(table) / 2, WIDEST_SOLVED) and abs(table).max() <= 1e150)


def _solved_sum(table: Floats, at: int) -> list[int]:
    if not _is_solvable(table):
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
