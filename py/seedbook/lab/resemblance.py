"""Arithmetic that says which rows resemble each other. It fits no model, so it is always run."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import fdtrc

from seedbook.tables.profile import Column

Floats = NDArray[np.float64]

#: How seldom chance may pass for a pattern. Every column of every table is tested.
CHANCE = 0.001
#: Only a column's commonest values are told apart, which bounds the work.
MOST_INDICATORS = 20


def as_numbers(columns: Sequence[Column], rows: int) -> Floats:
    """Side by side and standardised, with words as indicators and the mean for a missing cell."""
    parts = [indicators(c.values) if c.kind == "text" else c.values[:, None] for c in columns]
    table = np.ma.masked_invalid(np.hstack([np.empty((rows, 0)), *parts]))
    table = table / np.abs(table).max(axis=0)  # So that no square overflows.
    return np.asarray(((table - table.mean(axis=0)) / table.std(axis=0)).filled(0))


def indicators(values: Floats) -> Floats:
    levels, counts = np.unique(values, return_counts=True)
    commonest = levels[np.argsort(-counts, kind="stable")[:MOST_INDICATORS]]
    return np.equal.outer(values, commonest).astype(np.float64)


def _by_group(table: Floats, groups: NDArray[np.intp]) -> tuple[Any, Floats, Floats]:
    """Each group's size and means, and each column's variance inside the groups."""
    sizes = np.bincount(groups)
    means = np.column_stack([np.bincount(groups, each) / sizes for each in table.T])
    return sizes, means, ((table - means[groups]) ** 2).sum(axis=0) / (len(groups) - len(sizes))


def shared_share(target: Floats, groups: NDArray[np.intp]) -> float:
    """The share of the target's variance that a row has in common with its group."""
    if not np.ptp(target, axis=0).any():
        return 0
    sizes, means, within = _by_group(target, groups)
    between = sizes @ (means - target.mean(axis=0)) ** 2 / (len(sizes) - 1)
    with np.errstate(all="ignore"):
        chance = fdtrc(len(sizes) - 1, len(groups) - len(sizes), between.sum() / within.sum())
    return float(1 - within.sum() / target.var(axis=0).sum()) if chance < CHANCE else 0.0


def stand_apart(table: Floats, groups: NDArray[np.intp]) -> float:
    """The share of columns in which groups differ from the next, as subjects do and ages do not."""
    if not table.shape[1]:
        return 0
    sizes, means, within = _by_group(table, groups)
    steps = (np.diff(means, axis=0) ** 2 / (1 / sizes[1:] + 1 / sizes[:-1])[:, None]).mean(axis=0)
    with np.errstate(all="ignore"):
        # Successive differences overlap, which leaves them two thirds of their degrees of freedom.
        chances = fdtrc((len(sizes) - 1) * 2 / 3, len(groups) - len(sizes), steps / within)
    # Next groups are as far apart as any two if their order means nothing, and far closer if not.
    between = sizes @ (means - table.mean(axis=0)) ** 2 / (len(sizes) - 1)
    return float(np.mean((chances < CHANCE / table.shape[1]) & (2 * steps > between)))


def carry_over(table: Floats) -> float:
    """The correlation of each row with the one before, or 0 where chance explains it."""
    centred = table - table.mean(axis=0)
    found = float((centred[1:] * centred[:-1]).sum() / ((centred**2).sum() or 1))
    return found if found > 3 / np.sqrt(len(table)) else 0.0  # Three standard errors.


def unexplained(target: Floats, features: Floats) -> Floats:
    centred = target - target.mean(axis=0)
    weights = np.linalg.lstsq(features.T @ features, features.T @ centred)[0]
    return np.asarray(centred - features @ weights)


def runs(values: NDArray[Any]) -> int:
    """How many stretches of equal values there are."""
    return 1 + int(np.count_nonzero(values[1:] != values[:-1]))
