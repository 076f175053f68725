"""`variance_sources`: how much of the spread comes from the split, the model seed and the order."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from seedbook.analyses import facts
from seedbook.analyses.evidence import scores_of
from seedbook.core.runs import Run
from seedbook.core.table import RunTable
from seedbook.errors import SeedbookError
from seedbook.estimators.describing import final_path
from seedbook.frozen import FrozenDict, read_only
from seedbook.i18n import t
from seedbook.present.charts.crossed import crossed_heat_map
from seedbook.present.charts.lanes import Lane, lanes_plot
from seedbook.present.charts.parts import BLUE, GREEN, ORANGE
from seedbook.present.view import Chart, Result, Table, View
from seedbook.present.wording import amount, between, metric_name, versions_used
from seedbook.statistics.anova import Anova, Weights
from seedbook.statistics.influence import row_step
from seedbook.statistics.spread import Floats, telling_step
from seedbook.statistics.tails import rests_on_few_rows

_FEWEST_LEVELS = 3
_ENOUGH_LEVELS = 10
_COLOURS = {"split": ORANGE, "model": BLUE, "order": GREEN}


@dataclass(frozen=True)
class Estimate:
    """With its 95% interval, which is None where the result says that it is `withheld`."""

    value: float
    low: float | None
    high: float | None

    def root(self) -> "Estimate":
        low, high = (
            None if end is None else math.sqrt(max(0, end)) for end in (self.low, self.high)
        )
        return Estimate(math.sqrt(max(0, self.value)), low, high)


@dataclass(frozen=True, eq=False, repr=False)
class VarianceSources(Result):
    sweep: RunTable
    #: The SD when only this factor changes. These overlap, so they add up to nothing.
    only: Mapping[str, Estimate]
    #: Variances that do add up: each factor's own, and "combined". An estimate can be negative.
    components: Mapping[str, Estimate]
    #: The parts of "combined", by the factors that make them.
    interactions: Mapping[tuple[str, ...], Estimate]
    #: The factor that a test shows to matter more than each other one, if there is one.
    largest: str | None
    outliers: tuple[Run, ...]
    #: The scores that were analysed: all, unless runs failed or were stopped.
    grid: Floats
    #: Why there are no intervals, if there are none.
    withheld: str | None

    def view(self) -> View:
        sweep = self.sweep
        outliers = facts.outlier_notes(sweep, self.outliers)
        notes = [
            *outliers,
            *self._design_notes(),
            *facts.run_notes(sweep),
            *facts.seed_notes(sweep),
            *facts.network_notes(sweep),
        ]
        versions = versions_used(sweep.versions)
        view = View(
            self._sentence(),
            [*notes, *filter(None, [versions])],
            [self._side_by_side(), crossed_heat_map(sweep)],
            [self._only_table(), self._components_table()],
        )
        runs = t("variance.report.runs", runs=self.grid.size, shape=self._shape())
        return view.quotable(runs, *outliers, versions)

    def _word(self, factor: str) -> str:
        """With order seeds, the model seed sets only the initial weights."""
        return "weights" if factor == "model" and self.sweep.order_seeds else factor

    def _shape(self) -> str:
        return " × ".join(str(length) for length in self.grid.shape if length > 1)

    def _sentence(self) -> str:
        slots = {factor: amount(estimate.value) for factor, estimate in self.only.items()}
        slots["metric"] = metric_name(self.sweep.metric.name)
        if not any(estimate.value for estimate in self.only.values()):
            return t("variance.sentence.nothing", **slots)
        if "order" in self.only:
            figures = t(f"variance.sentence.{'_'.join(self.only)}", **slots)
        elif facts.seed_had_no_effect(self.sweep):
            return t("variance.sentence.no_effect", **slots)
        else:
            figures = t("variance.sentence.split_model", **slots)
        if self.largest:
            return t(f"variance.largest.{self._word(self.largest)}", figures=figures)
        return t("variance.untested" if self.outliers else "variance.undecided", figures=figures)

    def _design_notes(self) -> list[str]:
        notes = []
        if self.grid.size < len(self.sweep.scored):
            notes.append(t("variance.note.incomplete", shape=self._shape()))
        fewest = min(length for length in self.grid.shape if length > 1)
        if self.withheld:
            notes.append(self.withheld)
        elif fewest < _ENOUGH_LEVELS:
            notes.append(t("variance.note.preview", shape=self._shape()))
        return notes

    def _only_table(self) -> Table:
        header = [t("variance.table.change"), t("summary.row.sd"), t("report.interval")]
        rows = [
            [
                t(f"variance.only.{self._word(factor)}"),
                amount(sd.value),
                between(sd.low, sd.high, amount),
            ]
            for factor, sd in self.only.items()
        ]
        return Table(t("variance.table.only"), header, rows, t("variance.table.only_note"))

    def _components_table(self) -> Table:
        def shown(variance: float | None) -> str:
            return f"{max(0, variance or 0):.3g}"

        rows = [
            [
                t(f"variance.source.{self._word(source)}"),
                shown(part.value) if part.value > 0 else t("variance.no_sign"),
                between(part.low, part.high, shown),
            ]
            for source, part in self.components.items()
        ]
        header = [t("variance.table.source"), t("variance.table.variance"), t("report.interval")]
        return Table(t("variance.table.components"), header, rows)

    def _side_by_side(self) -> Chart:
        lanes = []
        for factor, sd in self.only.items():
            moves = self.grid - self.grid.mean(
                axis=self.sweep.design.factors.index(factor), keepdims=True
            )
            change = t(f"variance.only.{self._word(factor)}")
            label = t("variance.chart.lane", change=change, sd=amount(sd.value))
            interval = (-sd.value, 0.0, sd.value)
            lanes.append(Lane(label, moves.ravel().round(12).tolist(), interval, _COLOURS[factor]))
        axis = t("variance.chart.axis", metric=metric_name(self.sweep.metric.name))
        return Chart(
            t("variance.chart.title"),
            t("variance.chart.description"),
            lanes_plot(lanes, axis),
            self._only_table(),
        )


def _seed_is_idle(sweep: RunTable) -> bool:
    """A tree's seed breaks ties, which other splits may have even if these have none."""
    model = final_path(sweep.provenance.get("model"))[1]
    kind = str(model.get("class")) if isinstance(model, dict) else ""
    has_trees = kind.startswith(("sklearn.tree.", "sklearn.ensemble."))
    return sweep.data is not None and facts.seed_had_no_effect(sweep) and not has_trees


def variance_sources(sweep: RunTable) -> VarianceSources:
    """Tell apart the factors of a sweep that crosses at least two. 10 x 10 is a good size."""
    facts.check_sweep(sweep, "variance_sources")
    if (sweep := facts.as_drawn(sweep)).design.nested and sweep.scores.size > 1:
        raise SeedbookError(t("variance.error.nested"))
    if len(sweep.varied) < 2:
        raise SeedbookError(t("variance.error.one_factor", shape=sweep.scores.shape))
    model = scores_of(sweep)
    grid, answers = model.grid, model.answers
    axes = {factor: sweep.design.factors.index(factor) for factor in sweep.varied}
    fewest = min(grid.shape[axis] for axis in axes.values())
    if fewest < 2:
        raise SeedbookError(
            t("variance.error.incomplete", done=len(sweep.scored), total=sweep.scores.size)
        )
    anova, withheld = Anova(grid), None
    if fewest < _FEWEST_LEVELS:
        withheld = t("variance.note.no_intervals")
    elif answers and not answers.n_classes and rests_on_few_rows(answers):
        withheld = t("variance.note.long_tail")
    step = (row_step(answers) if answers else 0.0) or telling_step(grid)

    def estimate(weights: Weights) -> Estimate:
        return Estimate(
            anova.value(weights), *(None, None) if withheld else anova.interval(weights)
        )

    def alone(factor: str, axis: int) -> Estimate:
        is_inert = factor != "split" and _seed_is_idle(sweep)
        ends = (None, None) if withheld else anova.alone_interval(axis, 0.0 if is_inert else step)
        return Estimate(anova.value(anova.alone(axis)), *ends).root()

    joint = [effect for effect in anova.mean_squares if len(effect) > 1]
    components = {factor: estimate(anova.component((axis,))) for factor, axis in axes.items()}
    outliers = facts.outlying_runs(sweep)
    leaders = (
        factor
        for factor, axis in axes.items()
        if all(anova.varies_more(axis, other) for other in axes.values() if other != axis)
    )
    return VarianceSources(
        sweep,
        only=FrozenDict({name: alone(name, axis) for name, axis in axes.items()}),
        components=FrozenDict({**components, "combined": estimate(anova.component(*joint))}),
        interactions=FrozenDict(
            {
                tuple(sweep.design.factors[axis] for axis in effect): estimate(
                    anova.component(effect)
                )
                for effect in joint
            }
        ),
        largest=next(leaders, None) if not (withheld or outliers) else None,
        outliers=outliers,
        grid=read_only(grid),
        withheld=withheld,
    )
