"""`Findings`: the results of an experiment, in the sections that a page or a report shows."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from seedbook.analyses.comparison import compare
from seedbook.analyses.confusion import confusion_spread
from seedbook.analyses.variance import variance_sources
from seedbook.api import ClusterStability, Sweep
from seedbook.errors import SeedbookError
from seedbook.i18n import grouped, t
from seedbook.lab.datasets import BUNDLED
from seedbook.lab.prediction_errors import errors_view
from seedbook.lab.prepared import Prepared
from seedbook.present.view import Result, Section, Table, View
from seedbook.tables.remarks import some

#: Measurements seldom leave less than this share unexplained, and a leak usually does.
NEAR_PERFECT = 0.01


@dataclass(frozen=True, repr=False, eq=False)
class Findings(Result):
    """`model` is a position in `experiment.setup.models` throughout."""

    experiment: Prepared
    sweeps: Sequence[Sweep] = ()
    clusters: Sequence[ClusterStability] = ()

    @property
    def failed(self) -> int:
        return sum(len(sweep.failed) for sweep in self.sweeps)

    @property
    def complete(self) -> bool:
        if self.experiment.task == "clustering":
            return len(self.clusters) == len(self.experiment.names)
        return not any(sweep.unfinished for sweep in self.sweeps)

    @property
    def comparison(self) -> Any:
        """None for one model, for a stopped experiment, and where the runs allow no verdict."""
        return self._verdict if isinstance(self._verdict, Result) else None

    @cached_property
    def _verdict(self) -> Result | SeedbookError | None:
        if len(self.sweeps) < 2 or not self.complete:
            return None
        try:
            return compare(*self.sweeps, margin=self.experiment.setup.margin)
        except SeedbookError as refusal:
            return refusal

    @cached_property
    def sources(self) -> list[Any]:
        """For each model, `variance_sources`, or None without two seeds on each of two splits."""
        return [_sources_if_possible(sweep) for sweep in self.sweeps]

    def sections(self) -> list[Section]:
        """Questions, the verdict, each model's results, then what was done to the data."""
        setup = self.experiment.setup
        sections = [Section(each.split, each.view(setup)) for each in self.experiment.questions]
        if (verdict := self._verdict) is not None:
            view = verdict.view() if isinstance(verdict, Result) else View(str(verdict))
            sections.append(Section("verdict", view))
        names = self.experiment.names
        for model in range(len(self.sweeps)):
            said: set[str] = set()
            for kind, view in self._views(model).items():
                notes = [note for note in view.notes if note not in said]
                said.update(notes)
                sections.append(Section(kind, replace(view, notes=notes), model, names[model]))
        for model, stability in enumerate(self.clusters):
            sections.append(Section("clusters", stability.view(), model, names[model]))
        return [*sections, Section("data", self._data_view())]

    def view(self) -> View:
        """The main answer: the verdict, or else the first model's scores or clusters."""
        results = [self.comparison, *self.sweeps, *self.clusters]
        main: Result | None = next((each for each in results if each is not None), None)
        return main.view() if main else View(t("lab.error.no_runs"))

    @property
    def sentence(self) -> str:
        """The paragraph to paste in a report."""
        return self.to_text()

    def title(self, file_name: str) -> str:
        setup = self.experiment.setup
        table = t(f"lab.dataset.{setup.dataset}") if setup.dataset else file_name
        key = "lab.report.title.clustering" if setup.target is None else "lab.report.title"
        return t(key, target=setup.target, table=table)

    def to_dict(self) -> dict[str, Any]:
        """What a page shows."""
        sections = [section.to_dict() for section in self.sections()]
        return {"sentence": self.sentence, "complete": self.complete, "sections": sections}

    def carried_by(self, model: int) -> str | None:
        """For a near-perfect score on the user's own table, a sentence that says what gives it."""
        experiment, sweep = self.experiment, self.sweeps[model]
        if experiment.data.own is None or not sweep.scored:
            return None
        missed = 1 - sweep.mean
        if not sweep.metric.greater_is_better:  # An error, in the target's units.
            missed = (
                (sweep.mean / np.std(experiment.y)) ** 2
                if experiment.task == "regression"
                else sweep.mean
            )
        if missed > NEAR_PERFECT or not experiment.carriers:
            return None
        return t("lab.note.carriers", columns=some(experiment.carriers))

    def _views(self, model: int) -> dict[str, View]:
        sweep = self.sweeps[model]
        views = {"scores": sweep.view()}
        if not sweep.scored:
            return views
        if note := self.carried_by(model):
            views["scores"] = replace(views["scores"], notes=[note, *views["scores"].notes])
        if sources := self.sources[model]:
            views["sources"] = sources.view()
            views["scores"] = replace(views["scores"], charts=views["scores"].charts[:1])
        experiment = self.experiment
        if experiment.task == "classification":
            views["confusion"] = confusion_spread(sweep).view()
        else:
            rows = experiment.data.rows[experiment.screening.rows]
            views["errors"] = errors_view(sweep, experiment.setup.target or "", rows)
        return views

    def _data_view(self) -> View:
        experiment = self.experiment
        data, setup = experiment.data, experiment.setup
        rows = {"rows": grouped(len(experiment.X)), "all_rows": grouped(len(data.rows))}
        sentence = t("lab.data.sentence", features=np.shape(experiment.X)[1], **rows)
        notes = [fix.message for fix in experiment.fixes] + experiment.notes
        used = {None, setup.target, *(column.name for column in experiment.screening.features)}
        for remark in data.own.remarks if data.own else ():
            if used.intersection(remark.columns or [None]) or remark.level != "note":
                notes.append(remark.message)
        if data.name:
            notes.append(t("lab.data.credit", credit=BUNDLED[data.name].credit))
        choices = {
            "target": setup.target,
            "task": t(f"lab.task.{setup.task}"),
            "metric": setup.metric and t(f"lab.metric.{setup.metric}"),
            "split": setup.split and t(f"lab.split.{setup.split}"),
            "split_column": setup.split_column,
        }
        lines = [[t(f"lab.setup.{name}"), value] for name, value in choices.items() if value]
        for name, model in zip(experiment.names, setup.models, strict=True):
            values = model.family.values(experiment.task, model.parameters)
            lines.append([name, ", ".join(f"{key}={value}" for key, value in values.items())])
        header = [t("table.heading.choice"), t("table.heading.value")]
        tables = [Table(t("lab.data.setup"), header, lines)]
        return View(
            sentence, notes, tables=tables + ([data.own.decision_table()] if data.own else [])
        )


def _sources_if_possible(sweep: Sweep) -> Any:
    with suppress(SeedbookError):
        return variance_sources(sweep)
    return None
