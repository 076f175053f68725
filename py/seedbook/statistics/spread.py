"""The best of k, outlying scores, and the complete part of a grid."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit

from seedbook.core.spread import defined

Floats = NDArray[np.float64]

#: The chance that a grid of well-behaved runs has one flagged as outlying.
_FALSE_ALARMS = 0.01
_MAD_TO_SD = 1.4826
#: A MAD of n values is as precise as an SD of this share of them.
_MAD_EFFICIENCY = 0.37
#: Ties can make the MAD zero. A gap below this share of the score is never remarkable.
_LEAST_SCALE = 0.005
_ROUNDING = 1e-12


def split_means(grid: Floats) -> Floats:
    """The mean over all axes but the first."""
    return np.asarray(grid.reshape(len(grid), -1).mean(axis=1))


def least_step(*scores: Floats) -> float:
    """The least by which two scores of one array differ: one test row, if the score counts rows."""
    rounding = _ROUNDING * max(float(np.abs(each).max()) for each in scores)
    steps = np.concatenate([np.diff(np.unique(each)) for each in scores])
    return float(min(steps[steps > rounding], default=0.0))


def telling_step(grid: Floats) -> float:
    """How far one test row can move a score, as far as scores alone show.

    Where all of a split's seeds tie, scores move in jumps, and the widest is a rare class's row.
    """
    has_tie = (np.ptp(grid.reshape(len(grid), -1), axis=1) == 0).any()
    return float(np.diff(np.unique(grid)).max(initial=0.0)) if has_tie else least_step(grid)


def expected_maximum(values: Floats, k: int) -> float:
    """The mean, over all sets of k values, of the largest."""
    n = len(values)
    # The i-th smallest weighs C(i-1, k-1) / C(n, k). Ratios of neighbours cannot overflow.
    ranks = np.arange(n, k, -1)
    weights = k / n * np.cumprod([1.0, *((ranks - k) / (ranks - 1))])
    return float(weights @ np.sort(values)[::-1][: n - k + 1])


def far_below(grid: Floats, step: float = 0.0) -> NDArray[np.bool_]:
    """Which scores lie far below the others of their row, as when a network fails to train.

    `step` is the least by which a score can change.
    """
    rows = grid.reshape(len(grid), -1)
    if rows.shape[1] < 3:
        rows = rows.reshape(1, -1)
    counts = np.count_nonzero(~np.isnan(rows), axis=1)
    usable = counts >= 3
    flagged = np.zeros(rows.shape, dtype=bool)
    if usable.any():
        medians = np.nanmedian(rows[usable], axis=1, keepdims=True)
        gaps = medians - rows[usable]
        # A median hugs one of its row's values, and that gap says nothing of the spread.
        sizes = np.sort(defined(np.abs(gaps)))[len(medians) :]
        least = max(step, _LEAST_SCALE * float(np.median(np.abs(medians))))
        scale = max(_MAD_TO_SD * float(np.median(sizes)), least)
        freedom = max(1.0, _MAD_EFFICIENCY * len(sizes))
        flagged[usable] = gaps > scale * stdtrit(freedom, 1 - _FALSE_ALARMS / counts.sum())
    return flagged.reshape(grid.shape)


def complete_levels(grid: Floats) -> list[NDArray[Any]]:
    """For each axis, the levels of a large sub-grid without NaN. The emptiest levels go first."""
    kept = [np.arange(length) for length in grid.shape]
    missing = np.isnan(grid)
    while missing.any():
        shares = [
            missing.mean(axis=tuple(set(range(grid.ndim)) - {axis})) for axis in range(grid.ndim)
        ]
        axis = max(range(grid.ndim), key=lambda axis: shares[axis].max())
        worst = shares[axis].max()
        dropped = np.flatnonzero(shares[axis] == worst)[: None if worst == 1 else 1]
        kept[axis] = np.delete(kept[axis], dropped)
        missing = np.delete(missing, dropped, axis=axis)
    return kept
