"""The uncertainty of a mean or a gap, as independent terms joined by Satterthwaite's rule."""

import math
from bisect import bisect_left
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from scipy.special import chdtri, nctdtr, nctdtrinc, ndtr, stdtr, stdtrit

from seedbook.statistics.anova import Anova
from seedbook.statistics.spread import Floats, split_means

Source = Literal["splits", "seeds", "rows"]

LEVEL = 0.05
POWER = 0.8
MOST_RUNS = 100_000
#: A kind of row can be this common, in rows per sample, and still be missing from the sample in
#: hand. It is 1.96 squared, as in Wilson's interval.
UNSEEN_ROWS = float(chdtri(1, LEVEL))


@dataclass(frozen=True)
class Term:
    """A variance of `each / count + floor`, estimated from `count` splits, seeds or test rows."""

    source: Source
    each: float
    count: int
    floor: float = 0.0
    #: For a variance that does not rest on `count` values of equal weight.
    own_freedom: float | None = None

    @property
    def variance(self) -> float:
        return self.each / self.count + self.floor

    @property
    def freedom(self) -> float:
        return self.own_freedom or self.count - 1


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
    """One account of how far an estimate can be from the truth."""

    terms: tuple[Term, ...]
    #: How much the variance grows for each unit by which the truth lies above the estimate.
    lean: float = 0.0

    @property
    def standard_error(self) -> float:
        return math.sqrt(sum(term.variance for term in self.terms))

    @property
    def freedom(self) -> float:
        if not (total := self.standard_error**2):
            return math.inf
        return 1 / sum((term.variance / total) ** 2 / term.freedom for term in self.terms)

    def interval(self, value: float) -> tuple[float, float]:
        return value - self._margin(-self.lean), value + self._margin(self.lean)

    def p_value(self, value: float) -> float:
        if not self.standard_error:
            return float(value == 0)
        at_zero = self.standard_error**2 + max(0.0, -self.lean * value)
        return float(2 * stdtr(self.freedom, -abs(value) / math.sqrt(at_zero)))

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

    def _margin(self, lean: float) -> float:
        """As in Wilson's interval, an end is judged by the variance that would hold there."""
        if not self.standard_error:
            return 0.0
        shift = max(0.0, lean) * self._critical**2 / 2
        return shift + math.hypot(shift, self._critical * self.standard_error)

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


@dataclass(frozen=True)
class Evidence:
    """Accounts that are each blind to something. A claim must hold on all of them."""

    accounts: tuple[Uncertainty, ...]
    #: How far down and up the estimate could be moved by rows of a kind that the sample lacks.
    unseen: tuple[float, float] = (0.0, 0.0)

    @property
    def standard_error(self) -> float:
        return max(account.standard_error for account in self.accounts)

    def interval(self, value: float) -> tuple[float, float]:
        lows, highs = zip(*(account.interval(value) for account in self.accounts), strict=True)
        return min(*lows, value - self.unseen[0]), max(*highs, value + self.unseen[1])

    def p_value(self, value: float) -> float:
        p_values = [account.p_value(value) for account in self.accounts]
        if reach := self.unseen[int(value < 0)]:
            p_values.append(float(2 * ndtr(-math.sqrt(UNSEEN_ROWS * abs(value) / reach))))
        return max(p_values)

    def detectable(self) -> float:
        return max(*self.unseen, *(account.detectable() for account in self.accounts))

    def count_needed(self, gap: float, growing: Collection[Source]) -> int | None:
        counts = [account.count_needed(gap, growing) or 0 for account in self.accounts]
        return max(counts) if all(counts) and abs(gap) > self.unseen[int(gap < 0)] else None

    def could_settle(self, gap: float) -> bool:
        """Whether more runs on these rows might yet name a winner.

        Few runs give both the gap and its spread roughly, so each is taken at its hopeful limit.
        """
        for account in self.accounts:
            runs = [term for term in account.terms if term.source != "rows"]
            drift = Uncertainty(tuple(replace(term, floor=0.0) for term in runs))
            hoped = drift.interval(abs(gap))[1]
            lasting = sum(
                (term.variance if term.source == "rows" else term.floor)
                * term.freedom
                / chdtri(term.freedom, LEVEL / 2)
                for term in account.terms
            )
            if hoped <= max(math.sqrt(UNSEEN_ROWS * lasting), self.unseen[int(gap < 0)]):
                return False
        return True


def holm(p_values: list[float]) -> list[float]:
    """Adjusted so that the chance of any false finding among them stays at the level."""
    order = np.argsort(p_values)
    raised = np.array(p_values)[order] * np.arange(len(order), 0, -1)
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(raised).clip(max=1)
    return [float(p) for p in adjusted]
