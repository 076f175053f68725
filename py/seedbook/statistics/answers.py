"""What a model answered for each test row of each split."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from seedbook.statistics.spread import Floats

#: A number for each (run, test row), from the rows' true values and the runs' predictions.
PerRow = Callable[[NDArray[Any], NDArray[Any]], NDArray[Any]]


@dataclass(frozen=True, eq=False)
class Answers:
    #: For every row of the data: a target, or the position of a class.
    truth: NDArray[Any]
    #: For each split, the positions of its test rows.
    tests: Sequence[NDArray[Any]]
    #: For each split and each of its runs, a prediction for each test row.
    predictions: Sequence[Sequence[NDArray[Any]]]
    #: scikit-learn's name for the scorer, if it has one.
    scoring: str | None
    #: Zero for regression.
    n_classes: int = 0
    #: The class that "f1", "precision" and the like are about.
    positive: int = 1

    def __iter__(self) -> Iterator[tuple[NDArray[Any], NDArray[Any]]]:
        """For each split, the truth (rows) and the predictions (runs, rows)."""
        for test, runs in zip(self.tests, self.predictions, strict=True):
            yield self.truth[test], np.asarray(runs, np.intp if self.n_classes else np.float64)

    @cached_property
    def times_tested(self) -> NDArray[np.intp]:
        return np.asarray(sum(np.bincount(test, minlength=len(self.truth)) for test in self.tests))

    @property
    def n_tested(self) -> int:
        return int(np.count_nonzero(self.times_tested))

    def mean(self, per_row: PerRow) -> float:
        return float(np.mean([per_row(truth, predicted).mean() for truth, predicted in self]))

    def row_means(self, per_row: PerRow) -> Floats:
        """For each row that was tested, the mean over the runs that tested it."""
        totals = np.zeros(len(self.truth))
        for test, (truth, predicted) in zip(self.tests, self, strict=True):
            totals += np.bincount(test, per_row(truth, predicted).mean(axis=0), len(totals))
        tested = self.times_tested > 0
        return np.asarray(totals[tested] / self.times_tested[tested])
