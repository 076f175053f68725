"""The gap between two sweeps and its uncertainty, by the method that their design calls for."""

from dataclasses import dataclass
from itertools import chain
from typing import Literal

import numpy as np

from seedbook.analyses.facts import complete_grid, has_unknown_rows
from seedbook.analyses.row_luck import fixed_split_luck
from seedbook.core.identity import same_targets, split_digests
from seedbook.core.table import RunTable
from seedbook.errors import SeedbookError
from seedbook.i18n import t
from seedbook.statistics.spread import Floats, complete_levels, split_means
from seedbook.statistics.uncertainty import (
    Source,
    Uncertainty,
    fixed_split_terms,
    seed_terms,
    split_term,
)

Method = Literal["corrected_t", "rows_and_seeds", "welch"]


@dataclass(frozen=True, eq=False)
class Gap:
    method: Method
    #: The scores that were compared. Splits or seeds that lack a score are left out.
    grids: tuple[Floats, Floats]
    uncertainty: Uncertainty

    @property
    def means(self) -> tuple[float, float]:
        return float(self.grids[0].mean()), float(self.grids[1].mean())

    @property
    def difference(self) -> float:
        first, second = self.means
        # The same score summed in another order must not become a gap with no uncertainty.
        return 0.0 if np.isclose(first, second, rtol=1e-13, atol=0) else first - second

    def needed_for(self, gap: float) -> tuple[int | None, tuple[Source, ...]]:
        """How many of what would find `gap`. Seeds grow with the splits only if they have to."""
        choices: list[tuple[Source, ...]] = [("seeds",)]
        if self.method == "corrected_t":
            choices = [("splits",), ("splits", "seeds")]
        for growing in choices:
            if count := self.uncertainty.count_needed(gap, growing):
                return count, growing
        return None, choices[0]


def measure_gap(a: RunTable, b: RunTable) -> Gap:
    _check_same_metric(a, b)
    _check_same_data(a, b)
    for sweep in (a, b):
        if has_unknown_rows(sweep) and all("split_digest" in run.extras for run in sweep.scored):
            raise SeedbookError(t("compare.error.averaged_splits"))
    rows_of_b = _matching_splits(a, b)
    if len(rows_of_b) > 1:
        return _gap_over_splits(a, b, rows_of_b)
    grids = complete_grid(a), complete_grid(b)
    if terms := fixed_split_luck(a, b):
        return Gap("rows_and_seeds", grids, Uncertainty(terms))
    if min(grid.size for grid in grids) < 2:
        raise SeedbookError(t("compare.error.one_score"))
    terms = (*fixed_split_terms(grids[0]), *fixed_split_terms(grids[1]))
    return Gap("welch", grids, Uncertainty(terms))


def _gap_over_splits(a: RunTable, b: RunTable, rows_of_b: list[int]) -> Gap:
    sizes = {(s.splits.n_train, s.splits.n_test) for s in (a, b)} - {(None, None)}
    if not sizes:
        raise SeedbookError(t("compare.error.sizes_unknown"))
    (n_train, n_test), *others = sizes
    assert n_train and n_test
    if others:
        raise SeedbookError(t("compare.error.sizes_differ"))
    scores = a.scores, b.scores[rows_of_b]
    levels = [complete_levels(each) for each in scores]
    shared = np.intersect1d(levels[0][0], levels[1][0])
    if len(shared) < 2:
        raise SeedbookError(t("compare.error.few_splits", count=len(shared)))
    first, second = (s[np.ix_(shared, *kept[1:])] for s, kept in zip(scores, levels, strict=True))
    per_split = split_means(first) - split_means(second)
    shared_seeds = (grid for grid, s in ((first, a), (second, b)) if not s.design.nested)
    terms = split_term(per_split, n_train, n_test), *chain(*map(seed_terms, shared_seeds))
    return Gap("corrected_t", (first, second), Uncertainty(terms))


def _check_same_metric(a: RunTable, b: RunTable) -> None:
    # "score" is the name of any metric that was not named.
    names = {a.metric.name, b.metric.name} - {"score"}
    if len(names) > 1:
        raise SeedbookError(t("compare.error.metrics", a=a.metric.name, b=b.metric.name))
    if a.metric.greater_is_better != b.metric.greater_is_better:
        raise SeedbookError(t("compare.error.directions"))


def _check_same_data(a: RunTable, b: RunTable) -> None:
    first, second = a.data, b.data
    if first is None or second is None:
        return
    if first.n_rows != second.n_rows:
        raise SeedbookError(t("compare.error.rows", a=first.n_rows, b=second.n_rows))
    if first.x_fingerprint != second.x_fingerprint:
        raise SeedbookError(t("compare.error.features"))
    if not same_targets(a, b):
        raise SeedbookError(t("compare.error.targets"))


def _matching_splits(a: RunTable, b: RunTable) -> list[int]:
    """For each of a's splits, the row of b that has it."""
    count = len(a.split_seeds)
    if count != len(b.split_seeds):
        raise SeedbookError(t("compare.error.split_counts", a=count, b=len(b.split_seeds)))
    first, second = (list(split_digests(sweep).values()) for sweep in (a, b))
    if not (first and second):
        first, second = (list(map(repr, sweep.split_seeds)) for sweep in (a, b))
        methods = {a.splits.method, b.splits.method}
        if "unknown" in methods or (set(first) != set(second) and methods != {"labelled"}):
            return list(range(count))
    if sorted(first) != sorted(second):
        raise SeedbookError(t("compare.error.splits"))
    ranks = np.argsort(np.argsort(first, kind="stable"))
    return [int(row) for row in np.argsort(second, kind="stable")[ranks]]
