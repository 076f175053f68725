"""What one sweep says: its mean and how sure that is, its spread, and what to beware of."""

import math
from dataclasses import dataclass, replace

from seedbook.analyses import facts
from seedbook.analyses.evidence import groups_of, scores_of, why_withheld
from seedbook.analyses.extras import SearchChoices, extra_notes, extra_tables
from seedbook.core.limits import is_integer
from seedbook.core.runs import Run
from seedbook.core.spread import defined
from seedbook.core.table import RunTable
from seedbook.errors import SeedbookError
from seedbook.i18n import t
from seedbook.present.charts.dots import dot_plot
from seedbook.present.view import Result, Table, View
from seedbook.present.wording import amount, between, metric_name, number, percent, versions_used
from seedbook.statistics.influence import commonest_class_score
from seedbook.statistics.resampling import Scores, evidence_over_splits, share_of_rows
from seedbook.statistics.spread import expected_maximum
from seedbook.statistics.uncertainty import Evidence, Uncertainty, fixed_split_terms

#: How many tries the table imagines someone making before they report the best.
_USUAL_TRIES = 5
#: A score is near the baseline if it leads by no more than this, or than its interval reaches.
_NEAR_BASELINE = 0.05
#: The least and the most that metrics can be, by how their names start.
_BOUNDS = {
    ("accuracy", "balanced_accuracy", "average_precision", "roc_auc"): (0.0, 1.0),
    ("f1", "jaccard", "precision", "recall", "top_k_accuracy"): (0.0, 1.0),
    ("r2", "d2_", "explained_variance", "matthews_corrcoef"): (-math.inf, 1.0),
    ("brier_", "log_loss", "max_error", "mean_absolute_", "mean_squared_"): (0.0, math.inf),
    ("median_absolute_error", "root_mean_squared_"): (0.0, math.inf),
}


@dataclass(frozen=True, repr=False)
class Summary(Result):
    sweep: RunTable
    #: The runs that have a score.
    n: int
    mean: float
    min: float
    max: float
    median: float
    std: float
    #: The 95% interval for the mean. None for one run, and where it is `withheld`.
    low: float | None
    high: float | None
    #: Why several runs give no interval, if they give none.
    withheld: str | None
    #: The score of always answering the commonest class, for a metric of predicted classes.
    baseline: float | None
    #: The chance that one more run falls between min and max. None if several things vary.
    range_coverage: float | None
    outliers: tuple[Run, ...]
    seed_had_no_effect: bool

    @property
    def search(self) -> SearchChoices | None:
        """What a swept search chose, and how far its `best_score_` flatters."""
        return SearchChoices.of(self.sweep)

    def best_of(self, k: int) -> float:
        """The score to expect from someone who makes k runs and reports the best."""
        if not is_integer(k) or not 1 <= k <= self.n:
            raise SeedbookError(t("summary.error.k", value=repr(k), runs=self.n))
        sign = 1 if self.sweep.metric.greater_is_better else -1
        return sign * expected_maximum(sign * defined(self.sweep.scores), k)

    def optimism(self, k: int) -> float:
        """How much better than the mean `best_of(k)` is. It is positive for a loss too."""
        return abs(self.best_of(k) - self.mean) if k > 1 and self.min < self.max else 0.0

    def view(self) -> View:
        sweep = self.sweep
        if not self.n:
            return View(t("summary.sentence.empty"), facts.run_notes(sweep))
        cautions = [*facts.run_notes(sweep), *facts.outlier_notes(sweep, self.outliers)]
        notes = [
            *cautions,
            *self._baseline_notes(),
            *facts.seed_notes(sweep),
            *facts.data_notes(sweep),
        ]
        notes += extra_notes(sweep)
        versions = versions_used(sweep.versions)
        view = View(
            self._sentence(),
            [*notes, *filter(None, [self.withheld, versions])],
            [dot_plot(sweep)],
            [self._table(), *extra_tables(sweep)],
        )
        return view.quotable(self._interval_sentence(), *self._reported_cautions(), versions)

    def _sentence(self) -> str:
        sweep = self.sweep
        counts = {f"{name}s": n for name, n in zip(sweep.levels, sweep.scores.shape, strict=True)}
        return t(
            f"summary.sentence.{self._design()}",
            name=sweep.name or t("report.the_model"),
            metric=metric_name(sweep.metric.name),
            runs=self.n,
            total=sweep.scores.size,
            shape=" × ".join(map(str, sweep.scores.shape)),
            mean=number(self.mean),
            min=number(self.min),
            max=number(self.max),
            sd=amount(self.std),
            **counts,
        )

    def _design(self) -> str:
        sweep = self.sweep
        if self.n == 1:
            return "single"
        if self.n < sweep.scores.size:
            return "partial"
        if sweep.design.nested:
            return "nested"
        if "order" in sweep.varied:
            return "order" if sweep.varied == ("order",) else "three"
        if sweep.varied == ("model",):
            return "seeds" if sweep.data is None else "model"
        return "split" if sweep.varied == ("split",) else "crossed"

    def _interval_sentence(self) -> str:
        if self.low is None:
            return self.withheld or ""
        fixed = "split" not in self.sweep.varied
        key = "summary.interval.fixed_split" if fixed else "summary.interval"
        key = "summary.interval.seeds" if facts.has_unknown_rows(self.sweep) else key
        return t(key, low=number(self.low), high=number(self.high))

    def _baseline_notes(self) -> list[str]:
        reach = 0.0 if self.low is None else self.mean - self.low
        if self.baseline is None or self.mean - self.baseline > max(_NEAR_BASELINE, reach):
            return []
        metric = metric_name(self.sweep.metric.name)
        return [t("summary.note.baseline", metric=metric, baseline=number(self.baseline))]

    def _reported_cautions(self) -> list[str]:
        """What a reader of the report must be told, without the advice to its writer."""
        sweep = self.sweep
        counts = {
            "summary.report.failed": len(sweep.failed),
            "summary.report.unconverged": len(sweep.unconverged),
            "summary.report.outliers": len(self.outliers),
        }
        said = [t(key, count=count) for key, count in counts.items() if count]
        said += [t("summary.report.no_effect")] * self.seed_had_no_effect
        return said + self._baseline_notes()

    def _table(self) -> Table:
        rows = [[t("summary.row.runs"), str(self.n)], [t("summary.row.mean"), number(self.mean)]]
        if self.n > 1:
            # The best of all n runs would only repeat the table's min or max.
            k = min(_USUAL_TRIES, self.n // 2 + 1)
            rows += [
                [t("summary.row.interval"), between(self.low, self.high)],
                [t("summary.row.sd"), amount(self.std)],
                [t("summary.row.min"), number(self.min)],
                [t("summary.row.median"), number(self.median)],
                [t("summary.row.max"), number(self.max)],
                [t("summary.row.best_of", k=k), number(self.best_of(k))],
                [t("summary.row.optimism", k=k), amount(self.optimism(k))],
            ]
        notes = facts.network_notes(self.sweep)
        if self.range_coverage is not None and self.min < self.max:
            notes.insert(0, t("summary.table.range", chance=percent(self.range_coverage)))
        metric = facts.metric_title(self.sweep)
        header = [t("summary.table.statistic"), metric]
        return Table(t("summary.table.caption"), header, rows, " ".join(notes) or None)


def summarize(sweep: RunTable) -> Summary:
    sweep = facts.as_drawn(sweep)
    n = len(sweep.scored)
    model = scores_of(sweep) if n else None
    evidence = _evidence(sweep, model) if model and n > 1 else None
    low = high = None
    if isinstance(evidence, Evidence):
        low, high = _possible(sweep, *evidence.interval(sweep.mean))
    return Summary(
        sweep,
        n,
        sweep.mean,
        sweep.min,
        sweep.max,
        sweep.median,
        sweep.std,
        low,
        high,
        withheld=evidence if isinstance(evidence, str) else None,
        baseline=commonest_class_score(model.answers) if model and model.answers else None,
        range_coverage=(n - 1) / (n + 1) if len(sweep.varied) == 1 and n > 1 else None,
        outliers=facts.outlying_runs(sweep),
        seed_had_no_effect=facts.seed_had_no_effect(sweep),
    )


def _possible(sweep: RunTable, low: float, high: float) -> tuple[float, float]:
    """The interval without values that the metric cannot take, such as an accuracy above 1."""
    for names, (least, most) in _BOUNDS.items():
        # Scores from elsewhere may be percentages, or have their sign turned.
        if sweep.metric.name.startswith(names) and least <= sweep.min and sweep.max <= most:
            return max(low, least), min(high, most)
    return low, high


def _evidence(sweep: RunTable, model: Scores) -> Evidence | str:
    """Or why there is too little of it for an interval."""
    over_splits = "split" in sweep.varied
    n_train, n_test = sweep.splits.n_train, sweep.splits.n_test
    if (len(model.grid) if over_splits else model.grid.size) < 2:
        return t("summary.withheld.few_runs")
    if not over_splits:
        of_seeds = Uncertainty(tuple(fixed_split_terms(model.grid)))
        return Evidence((of_seeds,)) if of_seeds.standard_error else t("summary.withheld.no_spread")
    if not (n_train and n_test):
        return t("summary.note.sizes_unknown")
    if reason := why_withheld(model):
        return reason
    evidence = evidence_over_splits([model], n_train, n_test, groups_of(sweep))
    is_share = sweep.metric.name == "accuracy" and 0 <= sweep.min <= sweep.max <= 1
    if is_share and model.answers is None:
        of_rows = share_of_rows(sweep.mean, n_train + n_test)
        return replace(evidence, accounts=(*evidence.accounts, of_rows))
    return evidence
