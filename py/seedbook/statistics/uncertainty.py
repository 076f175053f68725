"""The uncertainty of a mean or a gap, as independent terms joined by Satterthwaite's rule."""

import math
from bisect import bisect_left
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from scipy.special import nctdtr, nctdtrinc, stdtr, stdtrit

from seedbook.statistics.anova import Anova
from seedbook.statistics.spread import Floats, split_means

Source = Literal["splits", "seeds", "rows"]

LEVEL = 0.05
POWER = 0.8
MOST_RUNS = 100_000


@dataclass(frozen=True)
class Term:
    """A variance of `each / count + floor`, estimated from `count` splits, seeds or test rows."""

    source: Source
    each: float
    count: int
    floor: float = 0.0

    @property
    def variance(self) -> float:
        return self.each / self.count + self.floor


def split_term(per_split: Floats, n_train: float, n_test: float) -> Term:
    variance = variance_of(per_split)
    # Nadeau and Bengio's correction: splits share rows, so more of them cannot remove this part.
    return Term("splits", variance, len(per_split), floor=variance * n_test / n_train)


def seed_terms(grid: Floats) -> list[Term]:
    """Seed luck, which is shared by everything along axis 0 and so never shows in its spread."""
    anova = Anova(grid)
    return [
        Term(
            "seeds",
            max(0.0, anova.value(anova.component(effect))) / anova.levels(effect[1:]),
            grid.shape[effect[0]],
        )
        for effect in anova.mean_squares
        if 0 not in effect
    ]


def fixed_split_terms(scores: Floats) -> list[Term]:
    """For the mean of one split's scores: (model seeds[, order seeds])."""
    scores = np.atleast_1d(scores.squeeze())
    if len(scores) == 1:
        return []
    means = split_means(scores)
    return [Term("seeds", variance_of(means), len(means)), *seed_terms(scores)]


def variance_of(values: Floats) -> float:
    """The sample variance, and exactly zero for values that differ only by rounding."""
    return Anova(values).mean_squares[(0,)]


@dataclass(frozen=True)
class Uncertainty:
    terms: tuple[Term, ...]

    @property
    def standard_error(self) -> float:
        return math.sqrt(sum(term.variance for term in self.terms))

    @property
    def freedom(self) -> float:
        if not (total := self.standard_error**2):
            return math.inf
        return 1 / sum((term.variance / total) ** 2 / (term.count - 1) for term in self.terms)

    def interval(self, value: float) -> tuple[float, float]:
        margin = self._critical * self.standard_error if self.standard_error else 0.0
        return value - margin, value + margin

    def p_value(self, value: float) -> float:
        if not self.standard_error:
            return float(value == 0)
        return float(2 * stdtr(self.freedom, -abs(value) / self.standard_error))

    def detectable(self) -> float:
        """The smallest true gap that is found four times in five."""
        if not self.standard_error:
            return 0.0
        return float(nctdtrinc(self.freedom, 1 - POWER, self._critical)) * self.standard_error

    def count_needed(self, gap: float, growing: Collection[Source]) -> int | None:
        """The fewest of what is `growing` that find `gap` four times in five, if any number can."""

        def enough(count: int) -> bool:
            terms = (replace(t, count=count) if t.source in growing else t for t in self.terms)
            return Uncertainty(tuple(terms))._power(gap) >= POWER

        if not gap or not enough(MOST_RUNS):
            return None
        return bisect_left(range(2, MOST_RUNS + 1), True, key=enough) + 2

    def _power(self, gap: float) -> float:
        if not self.standard_error:
            return 1.0
        shift = abs(gap) / self.standard_error
        missed = nctdtr(self.freedom, shift, self._critical)
        # SciPy gives NaN for a probability too small to compute.
        return float(1 - missed) if not math.isnan(missed) else float(shift > self._critical)

    @property
    def _critical(self) -> float:
        return float(stdtrit(self.freedom, 1 - LEVEL / 2))


def holm(p_values: list[float]) -> list[float]:
    """Adjusted so that the chance of any false finding among them stays at the level."""
    order = np.argsort(p_values)
    raised = np.array(p_values)[order] * np.arange(len(order), 0, -1)
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(raised).clip(max=1)
    return [float(p) for p in adjusted]
