"""The gap between two sweeps and its uncertainty, by the method that their design calls for."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from seedbook.analyses.evidence import groups_of, scores_of, why_withheld
from seedbook.analyses.facts import has_unknown_rows
from seedbook.analyses.row_luck import fixed_split_luck
from seedbook.core.identity import same_targets, split_digests
from seedbook.core.table import RunTable
from seedbook.errors import SeedbookError
from seedbook.i18n import t
from seedbook.statistics.resampling import evidence_over_splits
from seedbook.statistics.spread import Floats, complete_levels
from seedbook.statistics.uncertainty import Evidence, Source, Uncertainty, fixed_split_terms

Method = Literal["corrected_t", "rows_and_seeds", "welch"]


@dataclass(frozen=True, eq=False)
class Gap:
    method: Method
    #: The scores that were compared. Splits or seeds that lack a score are left out.
    grids: tuple[Floats, Floats]
    evidence: Evidence
    #: Why there is no interval, if there is none.
    withheld: str | None = None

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
            if count := self.evidence.count_needed(gap, growing):
                return count, growing
        return None, choices[0]


def check_comparable(a: RunTable, b: RunTable) -> None:
    _check_same_metric(a, b)
    _check_same_data(a, b)


def measure_gap(a: RunTable, b: RunTable) -> Gap:
    check_comparable(a, b)
    for sweep in (a, b):
        if has_unknown_rows(sweep) and all("split_digest" in run.extras for run in sweep.scored):
            raise SeedbookError(t("compare.error.averaged_splits"))
    rows_of_b = _matching_splits(a, b)
    gap = _gap_over_splits(a, b, rows_of_b) if len(rows_of_b) > 1 else _gap_on_one_split(a, b)
    # Two models that tie may differ on other rows. A model cannot differ from itself.
    return replace(gap, evidence=Evidence(gap.evidence.accounts), withheld=None) if a is b else gap


def _gap_on_one_split(a: RunTable, b: RunTable) -> Gap:
    models = scores_of(a), scores_of(b)
    grids = models[0].grid, models[1].grid
    if evidence := fixed_split_luck(a, b, models):
        return Gap("rows_and_seeds", grids, evidence)
    if min(grid.size for grid in grids) < 2:
        raise SeedbookError(t("compare.error.one_score"))
    terms = (*fixed_split_terms(grids[0]), *fixed_split_terms(grids[1]))
    return Gap("welch", grids, Evidence((Uncertainty(terms),)))


def _gap_over_splits(a: RunTable, b: RunTable, rows_of_b: list[int]) -> Gap:
    sizes = {(s.splits.n_train, s.splits.n_test) for s in (a, b)} - {(None, None)}
    if not sizes:
        raise SeedbookError(t("compare.error.sizes_unknown"))
    (n_train, n_test), *others = sizes
    assert n_train and n_test
    if others:
        raise SeedbookError(t("compare.error.sizes_differ"))
    in_a, in_b = (set(complete_levels(sweep.scores)[0]) for sweep in (a, b))
    shared = [row for row in sorted(in_a) if rows_of_b[row] in in_b]
    if len(shared) < 2:
        raise SeedbookError(t("compare.error.few_splits", count=len(shared)))
    models = scores_of(a, shared), scores_of(b, [rows_of_b[row] for row in shared])
    evidence = evidence_over_splits(models, n_train, n_test, groups_of(a, b))
    return Gap("corrected_t", (models[0].grid, models[1].grid), evidence, why_withheld(*models))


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
