"""`compare`: better, equivalent or cannot tell, for two models or for several."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from numbers import Real
from typing import Any, Literal, overload

from seedbook.analyses import facts
from seedbook.analyses.gap import Gap, Method, measure_gap
from seedbook.errors import SeedbookError
from seedbook.i18n import t
from seedbook.statistics.uncertainty import LEVEL, holm
from seedbook.sweeps.sweep import Sweep
from seedbook.view import Result, View

Verdict = Literal["a_better", "b_better", "equivalent", "cannot_tell"]

MOST_MODELS = 26


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Result):
    a: Sweep
    b: Sweep
    names: tuple[str, str]
    margin: float | None
    gap: Gap
    #: Two-sided. Among several models, it has Holm's correction.
    p_value: float

    @property
    def method(self) -> Method:
        return self.gap.method

    @property
    def difference(self) -> float:
        """a minus b. For a loss, a negative difference favours a."""
        return self.gap.difference

    @property
    def low(self) -> float:
        return self.gap.uncertainty.interval(self.difference)[0]

    @property
    def high(self) -> float:
        return self.gap.uncertainty.interval(self.difference)[1]

    @property
    def standard_error(self) -> float:
        return self.gap.uncertainty.standard_error

    @property
    def verdict(self) -> Verdict:
        if self.margin is not None and -self.margin < self.low and self.high < self.margin:
            return "equivalent"
        if self.p_value >= LEVEL:
            return "cannot_tell"
        return (
            "a_better" if (self.difference > 0) == self.a.metric.greater_is_better else "b_better"
        )

    @property
    def detectable(self) -> float:
        """The smallest true gap that this experiment finds four times in five."""
        return self.gap.uncertainty.detectable()

    @property
    def runs_needed(self) -> int | None:
        """`needed_for` the gap that was seen."""
        return self.needed_for(self.difference)

    def needed_for(self, gap: float) -> int | None:
        """The splits, or on one split the seeds, that find a true `gap` four times in five.

        None if no number is enough.
        """
        return self.gap.needed_for(gap)[0]

    def view(self) -> View:
        from seedbook.analyses.comparison_views import pair_view

        return pair_view(self)


@dataclass(frozen=True, eq=False, repr=False)
class Comparisons(Result):
    sweeps: tuple[Sweep, ...]
    names: tuple[str, ...]
    #: Every pair, in the order (0, 1), (0, 2), ..., (1, 2), ...
    pairs: tuple[Comparison, ...]

    @property
    def best(self) -> str | None:
        """The name of the model that is better than every other, if there is one."""
        return next(
            (name for name in self.names if len(self.beaten_by(name)) == self._rivals), None
        )

    def beaten_by(self, name: str) -> tuple[str, ...]:
        """The models that `name` is shown to be better than."""
        wins = {"a_better": 0, "b_better": 1}
        return tuple(
            pair.names[1 - wins[pair.verdict]]
            for pair in self.pairs
            if pair.verdict in wins and pair.names[wins[pair.verdict]] == name
        )

    @property
    def _rivals(self) -> int:
        return len(self.names) - 1

    def view(self) -> View:
        from seedbook.analyses.comparison_views import several_view

        return several_view(self)


@overload
def compare(
    a: Sweep, b: Sweep, *, margin: float | None = None, names: Sequence[str] | None = None
) -> Comparison: ...
@overload
def compare(
    a: Sweep,
    b: Sweep,
    *more: Sweep,
    margin: float | None = None,
    names: Sequence[str] | None = None,
) -> Comparison | Comparisons: ...
def compare(
    a: Sweep,
    b: Sweep,
    *more: Sweep,
    margin: float | None = None,
    names: Sequence[str] | None = None,
) -> Comparison | Comparisons:
    """Is one model really better? The sweeps must share their data, splits and metric.

    `margin` is the largest gap that you would not care about; without it, the verdict is never
    "equivalent". Three or more sweeps give every pair, with Holm's correction.
    """
    sweeps = (a, b, *more)
    for sweep in sweeps:
        facts.check_sweep(sweep, "compare")
    if len(sweeps) > MOST_MODELS:
        raise SeedbookError(t("compare.error.too_many", count=len(sweeps), limit=MOST_MODELS))
    margin = _read_margin(margin)
    named = dict(zip(_read_names(sweeps, names), sweeps, strict=True))
    pairs = []
    for first, second in combinations(named, 2):
        gap = measure_gap(named[first], named[second])
        p_value = gap.uncertainty.p_value(gap.difference)
        pairs.append(Comparison(named[first], named[second], (first, second), margin, gap, p_value))
    if not more:
        return pairs[0]
    adjusted = zip(pairs, holm([pair.p_value for pair in pairs]), strict=True)
    return Comparisons(sweeps, tuple(named), tuple(replace(x, p_value=p) for x, p in adjusted))


def _read_margin(margin: Any) -> float | None:
    if margin is None:
        return None
    if isinstance(margin, bool) or not isinstance(margin, Real) or not 0 < float(margin) < math.inf:
        raise SeedbookError(t("compare.error.margin", value=repr(margin)))
    return float(margin)


def _read_names(sweeps: tuple[Sweep, ...], names: Sequence[str] | None) -> list[str]:
    if names is not None:
        given = [str(name) for name in names]
        if not len(sweeps) == len(given) == len(set(given)):
            raise SeedbookError(t("compare.error.names", value=repr(names), count=len(sweeps)))
        return given
    own = [sweep.name for sweep in sweeps]
    if all(own) and len(set(own)) == len(own):
        return own
    letters = [chr(ord("A") + position) for position in range(len(own))]
    return [
        f"{letter} ({name})" if name else letter for letter, name in zip(letters, own, strict=True)
    ]
