"""Per-class counts of a classifier's predictions, and the rates that follow from them."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from seedbook.statistics.spread import Floats

RATES = ("accuracy", "precision", "recall", "specificity", "f1")


@dataclass(frozen=True, eq=False)
class ClassCounts:
    """The last axis of each array is the class. A rate that would divide by zero is NaN."""

    hits: Floats
    actual: Floats
    predicted: Floats

    @classmethod
    def of(
        cls, truth: NDArray[Any], predictions: NDArray[Any], n_classes: int, weights: Floats
    ) -> Self:
        """`weights` says how often each row counts."""
        tallies = (
            (truth, weights * (truth == predictions)),
            (truth, weights),
            (predictions, weights),
        )
        return cls(*(np.bincount(codes, each, n_classes).astype(float) for codes, each in tallies))

    @property
    def accuracy(self) -> Floats:
        """Of the question "is it this class or not?"."""
        return _ratio(self.hits + self._true_negatives, self._rows)

    @property
    def precision(self) -> Floats:
        return _ratio(self.hits, self.predicted)

    @property
    def recall(self) -> Floats:
        return _ratio(self.hits, self.actual)

    @property
    def specificity(self) -> Floats:
        return _ratio(self._true_negatives, self._rows - self.actual)

    @property
    def f1(self) -> Floats:
        return _ratio(2 * self.hits, self.actual + self.predicted)

    @property
    def _rows(self) -> Floats:
        return np.asarray(self.actual.sum(axis=-1, keepdims=True))

    @property
    def _true_negatives(self) -> Floats:
        return self._rows - self.actual - self.predicted + self.hits


def _ratio(part: Floats, whole: Floats) -> Floats:
    return np.asarray(np.divide(part, whole, out=np.full(part.shape, np.nan), where=whole > 0))
