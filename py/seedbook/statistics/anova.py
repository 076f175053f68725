"""Random-effects analysis of a fully crossed grid with one score in each cell.

An effect is a tuple of axes: (0,) is the first axis alone, and (0, 1) its interaction with the
second. Every quantity of interest is a weighted sum of the effects' mean squares.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
from scipy.special import chdtri, fdtrc, fdtri

from seedbook.statistics.spread import Floats

Effect = tuple[int, ...]
Weights = Mapping[Effect, float]

_TAIL = 0.025
_DRAWS = 40_000
#: Below this share of the scores' size, an effect is rounding error.
_ROUNDING = 1e-13


@dataclass(frozen=True, eq=False)
class Anova:
    """Axes of length one have no effects."""

    grid: Floats

    @cached_property
    def mean_squares(self) -> dict[Effect, float]:
        axes = [axis for axis, length in enumerate(self.grid.shape) if length > 1]
        effects = [each for size in range(len(axes)) for each in combinations(axes, size + 1)]
        noise = _ROUNDING * float(np.abs(self.grid).max())
        squares = {}
        for effect in effects:
            others = tuple(set(range(self.grid.ndim)) - set(effect))
            part = self.grid.mean(axis=others, keepdims=True)
            for axis in effect:
                part -= part.mean(axis=axis, keepdims=True)
            mean_square = float(np.vdot(part, part)) / part.size
            total = mean_square * self.grid.size if mean_square > noise**2 else 0.0
            squares[effect] = total / self.freedom(effect)
        return squares

    def freedom(self, effect: Effect) -> int:
        return math.prod(self.grid.shape[axis] - 1 for axis in effect)

    def levels(self, effect: Effect) -> int:
        return math.prod(self.grid.shape[axis] for axis in effect)

    def component(self, *effects: Effect) -> Weights:
        """The sum of these effects' variance components."""
        weights = dict.fromkeys(self.mean_squares, 0.0)
        for effect in effects:
            for other in weights:
                if set(effect) <= set(other):
                    sign = (-1) ** (len(other) - len(effect))
                    weights[other] += sign * self.levels(effect) / self.grid.size
        return {effect: weight for effect, weight in weights.items() if weight}

    def alone(self, axis: int) -> Weights:
        """The variance when only this axis changes."""
        return self.component(*(effect for effect in self.mean_squares if axis in effect))

    def value(self, weights: Weights) -> float:
        return sum(weight * self.mean_squares[effect] for effect, weight in weights.items())

    def interval(self, weights: Weights) -> tuple[float, float]:
        """95%: by Graybill and Wang for two factors, and by seeded draws for three."""
        if len(self.mean_squares) > 3:
            return self._drawn_interval(weights)
        terms = [
            (weight * self.mean_squares[effect], self.freedom(effect))
            for effect, weight in sorted(weights.items(), key=lambda item: -item[1])
        ]
        below, above = (
            _margins_of_sum(terms) if min(weights.values()) > 0 else _margins_of_difference(*terms)
        )
        return self.value(weights) - below, self.value(weights) + above

    def alone_interval(self, axis: int, step: float = 0.0) -> tuple[float, float]:
        """For `alone`, without assuming that the axis matters equally everywhere.

        A tree's seed breaks ties, so it matters on some splits and not at all on others. The
        variance along the axis is a mean over the other axes' levels, and is known no better than
        those agree. `step` is how far one test row can move a score.
        """
        value = self.value(self.alone(axis))
        low, high = self.interval(self.alone(axis))
        variances = self.grid.var(axis=axis, ddof=1, keepdims=True)
        for other, count in enumerate(variances.shape):
            if count > 1 and value > 0:
                shares = np.moveaxis(variances / value, other, 0).reshape(count, -1).mean(axis=1)
                if disagreement := float(shares.var(ddof=1)):
                    freedom = 2 * count / disagreement
                    # The lower end for a sum of rare events, after Fay and Feuer.
                    low = min(low, value * float(chdtri(freedom, 1 - _TAIL)) / freedom)
                    high = max(high, value * (1 + _h(freedom)))
        # Splits of a kind that none of these is may be this common, and on them a row may flip.
        unseen = 1 - _TAIL ** (1 / len(self.grid.squeeze()))
        return low, max(high, value + unseen * step**2 / 2)

    def varies_more(self, axis: int, other: int) -> bool:
        """Whether changing `axis` alone moves the score more, by a two-sided test at 5%."""
        first, second = self.mean_squares[(axis,)], self.mean_squares[(other,)]
        if len(self.mean_squares) == 3 and self.grid.shape[axis] == self.grid.shape[other]:
            freedom = self.freedom((axis,))
            return first > 0 and (second == 0 or fdtrc(freedom, freedom, first / second) < _TAIL)
        more, less = self.alone(axis), self.alone(other)
        gap = {effect: more.get(effect, 0) - less.get(effect, 0) for effect in self.mean_squares}
        return self._drawn_interval(gap)[0] > 0

    def _drawn_interval(self, weights: Weights) -> tuple[float, float]:
        draws = sum(weight * self._draws[effect] for effect, weight in weights.items())
        low, high = np.quantile(draws, [_TAIL, 1 - _TAIL])
        return float(low), float(high)

    @cached_property
    def _draws(self) -> dict[Effect, Floats]:
        # RandomState's streams are frozen, so the intervals repeat in later versions of NumPy.
        generator = np.random.RandomState(0)
        return {
            effect: square
            * self.freedom(effect)
            / generator.chisquare(self.freedom(effect), _DRAWS)
            for effect, square in self.mean_squares.items()
        }


def _g(freedom: float) -> float:
    return float(1 - freedom / chdtri(freedom, _TAIL))


def _h(freedom: float) -> float:
    return float(freedom / chdtri(freedom, 1 - _TAIL) - 1)


def _margins_of_sum(terms: list[tuple[float, int]]) -> tuple[float, float]:
    below = math.hypot(*(_g(freedom) * term for term, freedom in terms))
    above = math.hypot(*(_h(freedom) * term for term, freedom in terms))
    return below, above


def _margins_of_difference(
    plus: tuple[float, int], minus: tuple[float, int]
) -> tuple[float, float]:
    (m1, d1), (m2, d2) = plus, (-minus[0], minus[1])

    def margin(f: float, first: float, second: float) -> float:
        cross = ((f - 1) ** 2 - (first * f) ** 2 - second**2) / f
        return math.sqrt(max(0.0, (first * m1) ** 2 + (second * m2) ** 2 + cross * m1 * m2))

    return (
        margin(fdtri(d1, d2, 1 - _TAIL), _g(d1), _h(d2)),
        margin(fdtri(d1, d2, _TAIL), _h(d1), _g(d2)),
    )
