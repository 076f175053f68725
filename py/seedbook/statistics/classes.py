"""Per-class counts of a classifier's predictions, and the rates that follow from them."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from seedbook.statistics.spread import Floats

RATES = ("accuracy", "precision", "recall", "specificity", "f1")


@dataclass(frozen=True, eq=False)
class ClassCounts:
    """The last axis of each array is the class. A rate that would divide by zero is NaN."""

    hits: Floats
    actual: Floats
    predicted: Floats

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
    def jaccard(self) -> Floats:
        return _ratio(self.hits, self.actual + self.predicted - self.hits)

    @property
    def _rows(self) -> Floats:
        return np.asarray(self.actual.sum(axis=-1, keepdims=True))

    @property
    def _true_negatives(self) -> Floats:
        return self._rows - self.actual - self.predicted + self.hits


def overall_accuracy(counts: ClassCounts) -> float:
    return float(counts.hits.sum() / counts.actual.sum())


def _matthews(counts: ClassCounts) -> float:
    actual, predicted = counts.actual, counts.predicted
    rows = actual.sum(), predicted.sum()
    spreads = (rows[0] ** 2 - actual @ actual) * (rows[1] ** 2 - predicted @ predicted)
    agreement = counts.hits.sum() * math.sqrt(rows[0] * rows[1]) - actual @ predicted
    return float(agreement / math.sqrt(spreads)) if spreads > 0 else 0.0


def class_metric(scoring: str | None, positive: int) -> Callable[[ClassCounts], float] | None:
    """The scorer of that name, if it is a function of one set of counts."""
    rate, _, average = (scoring or "").partition("_")
    is_rate = rate in ("precision", "recall", "f1", "jaccard")
    if scoring == "accuracy":
        return overall_accuracy
    if scoring == "balanced_accuracy":
        return lambda counts: float(np.nanmean(counts.recall))
    if scoring == "matthews_corrcoef":
        return _matthews
    if not is_rate or average not in ("", "micro", "macro", "weighted"):
        return None

    def averaged(counts: ClassCounts) -> float:
        if average == "micro":
            tallies = counts.hits, counts.actual, counts.predicted
            counts = ClassCounts(*(tally.sum(keepdims=True) for tally in tallies))
        rates = np.nan_to_num(getattr(counts, rate))
        if not average:
            return float(rates[positive])
        present = counts.actual + counts.predicted > 0
        return float(np.average(rates, weights=counts.actual if average == "weighted" else present))

    return averaged


def _ratio(part: Floats, whole: Floats) -> Floats:
    return np.asarray(np.divide(part, whole, out=np.full(part.shape, np.nan), where=whole > 0))
