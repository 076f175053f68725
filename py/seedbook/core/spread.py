"""The mean and the extent of a set of scores."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray


@dataclass(frozen=True)
class Spread:
    """Of the `n` values that are defined. What too few values cannot give is NaN."""

    n: int
    mean: float
    min: float
    max: float
    median: float
    std: float

    @classmethod
    def of(cls, values: ArrayLike) -> Self:
        known = defined(values)
        if not len(known):
            return cls(0, *[math.nan] * 5)
        low, high = float(known.min()), float(known.max())
        # Rounding must not give equal values a spread, or a mean that differs from them.
        mean = min(max(float(known.mean()), low), high)
        std = math.nan if len(known) == 1 else 0.0 if low == high else float(known.std(ddof=1))
        return cls(len(known), mean, low, high, float(np.median(known)), std)


def defined(values: ArrayLike) -> NDArray[np.float64]:
    flat = np.asarray(values, dtype=np.float64).ravel()
    return flat[~np.isnan(flat)]
