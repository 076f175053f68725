"""`compare`: better, equivalent or cannot tell, for two models or for several."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from numbers import Real
from typing import Any, overload

from seedbook.analyses import facts
from seedbook.analyses.comparison_views import pair_view, several_view
from seedbook.analyses.gap import measure_gap
from seedbook.analyses.verdicts import Pair, Ranking
from seedbook.core.table import RunTable
from seedbook.errors import SeedbookError
from seedbook.i18n import t
from seedbook.present.view import Result, View
from seedbook.statistics.uncertainty import holm

MOST_MODELS = 26


class Comparison(Pair, Result):
    def view(self) -> View:
        return pair_view(self)


class Comparisons(Ranking, Result):
    def view(self) -> View:
        return several_view(self)


@overload
def compare(
    a: RunTable, b: RunTable, *, margin: float | None = None, names: Sequence[str] | None = None
) -> Comparison: ...
@overload
def compare(
    a: RunTable,
    b: RunTable,
    *more: RunTable,
    margin: float | None = None,
    names: Sequence[str] | None = None,
) -> Comparison | Comparisons: ...
def compare(
    a: RunTable,
    b: RunTable,
    *more: RunTable,
    margin: float | None = None,
    names: Sequence[str] | None = None,
) -> Comparison | Comparisons:
    """Is one model really better? The sweeps must share their rows, splits and metric.

    `margin` is the largest gap that you would not care about; without it, the verdict is never
    "equivalent". Three or more sweeps give every pair, with Holm's correction.
    """
    sweeps: tuple[RunTable, ...] = (a, b, *more)
    for sweep in sweeps:
        facts.check_sweep(sweep, "compare")
    sweeps = tuple(map(facts.as_drawn, sweeps))
    margin = read_request(len(sweeps), margin)
    named = dict(zip(_read_names(sweeps, names), sweeps, strict=True))
    pairs = []
    for first, second in combinations(named, 2):
        gap = measure_gap(named[first], named[second])
        p_value = gap.evidence.p_value(gap.difference)
        pairs.append(Comparison(named[first], named[second], (first, second), margin, gap, p_value))
    if not more:
        return pairs[0]
    adjusted = zip(pairs, holm([pair.p_value for pair in pairs]), strict=True)
    return Comparisons(sweeps, tuple(named), tuple(replace(x, p_value=p) for x, p in adjusted))


def read_request(n_models: int, margin: Any) -> float | None:
    """The margin, if it and the number of models can be used."""
    if n_models > MOST_MODELS:
        raise SeedbookError(t("compare.error.too_many", count=n_models, limit=MOST_MODELS))
    if margin is None:
        return None
    if isinstance(margin, bool) or not isinstance(margin, Real) or not 0 < float(margin) < math.inf:
        raise SeedbookError(t("compare.error.margin", value=repr(margin)))
    return float(margin)


def _read_names(sweeps: tuple[RunTable, ...], names: Sequence[str] | None) -> list[str]:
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
