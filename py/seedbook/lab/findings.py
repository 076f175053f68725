"""`Findings`: the results of an experiment, in the sections that a page or a report shows."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from seedbook.analyses.comparison import compare
from seedbook.analyses.confusion import confusion_spread
from seedbook.analyses.variance import variance_sources
from seedbook.api import ClusterStability, Sweep
from seedbook.errors import SeedbookError
from seedbook.i18n import grouped, t
from seedbook.lab.cluster_members import Members
from seedbook.lab.datasets import BUNDLED
from seedbook.lab.failures import repeats_of, why_unfitted
from seedbook.lab.prediction_errors import errors_view
from seedbook.lab.prepared import Prepared
from seedbook.present.view import Result, Section, Table, View
from seedbook.present.wording import versions_used
from seedbook.tables.remarks import some

#: Measurements seldom leave less than this share unexplained, and a leak usually does.
NEAR_PERFECT = 0.01


@dataclass(frozen=True, repr=False, eq=False)
class Findings(Result):
    """`model` is a position in `experiment.setup.models` throughout."""

    experiment: Prepared
    sweeps: Sequence[Sweep] = ()
    #: By model, those whose fits have all finished.
    clusters: Mapping[int, ClusterStability] = field(default_factory=dict)

    @property
    def failed(self) -> int:
        return sum(len(sweep.failed) for sweep in self.sweeps)

    @property
    def complete(self) -> bool:
        if self.experiment.task == "clustering":
            return len(self.clusters) == len(self.experiment.names)
        return not any(sweep.unfinished for sweep in self.sweeps)

    @property
    def with_results(self) -> list[int]:
        return [*self.clusters, *(at for at, sweep in enumerate(self.sweeps) if sweep.scored)]

    @property
    def failures(self) -> dict[int, str]:
        """For each model whose runs all failed, a sentence that says why."""
        return {
            at: why_unfitted(self.experiment.setup.models[at], sweep)
            for at, sweep in enumerate(self.sweeps)
            if not (sweep.scored or sweep.unfinished)
        }

    @cached_property
    def members(self) -> dict[int, Members]:
        return {
            at: Members.of(self.experiment, at, each.table) for at, each in self.clusters.items()
        }

    @property
    def comparison(self) -> Any:
        """None for one model, for a stopped experiment, and where the runs allow no verdict."""
        return self._verdict if isinstance(self._verdict, Result) else None

    @cached_property
    def _verdict(self) -> Result | SeedbookError | None:
        scored = [sweep for sweep in self.sweeps if sweep.scored]
        if len(scored) < 2 or not self.complete:
            return None
        try:
            return compare(*scored, margin=self.experiment.setup.margin)
        except SeedbookError as refusal:
            return refusal

    @property
    def _caveats(self) -> list[str]:
        """Why the results answer less than was asked."""
        caveats = [*self.failures.values(), *repeats_of(self.experiment)]
        if isinstance(self._verdict, SeedbookError):
            caveats.append(str(self._verdict))
        if self.sweeps and not self.complete:
            key = "lab.unfinished.comparison" if len(self.sweeps) > 1 else "lab.unfinished"
            done = grouped(sum(len(sweep.runs) for sweep in self.sweeps))
            caveats.insert(0, t(key, done=done, total=grouped(self.experiment.total_fits)))
        return caveats

    @cached_property
    def sources(self) -> list[Any]:
        """For each model, `variance_sources`, or None without two seeds on each of two splits."""
        return [_sources_if_possible(sweep) for sweep in self.sweeps]

    def sections(self) -> list[Section]:
        """Questions, the verdict, each model's results, then what was done to the data."""
        setup = self.experiment.setup
        sections = [Section(each.split, each.view(setup)) for each in self.experiment.questions]
        if self.comparison:
            view = self.comparison.view()
            sections.append(Section("verdict", replace(view, notes=[*self._caveats, *view.notes])))
        elif self._caveats and (len(self.sweeps) > 1 or self.experiment.repeated):
            view = View(" ".join(self._caveats), copy={"text": self.sentence})
            sections.append(Section("verdict", view))
        names = self.experiment.names
        for model in self.with_results:
            said: set[str] = set()
            for kind, view in self._views(model).items():
                notes = [note for note in view.notes if note not in said]
                said.update(notes)
                sections.append(Section(kind, replace(view, notes=notes), model, names[model]))
        return [*sections, Section("data", self._data_view())]

    def view(self) -> View:
        """The main answer: the verdict, or else the first scores or clusters that there are."""
        return self._answers[0].view() if self._answers else View(t("lab.error.no_runs"))

    @property
    def _answers(self) -> list[Result]:
        if self.comparison:
            return [self.comparison]
        return [*self.clusters.values(), *(sweep for sweep in self.sweeps if sweep.scored)]

    @property
    def sentence(self) -> str:
        """The paragraph to paste in a report."""
        versions = {versions_used(plan.table.versions) for plan in self.experiment.plans}
        *others, last = [each.to_text() for each in self._answers] or [self.to_text()]
        for repeated in versions:  # Each answer ends with them.
            others = [text.removesuffix(repeated).strip() for text in others]
        return " ".join([*self._caveats, *others, last])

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
        if model in self.clusters:
            return {"clusters": self.clusters[model].view(), "members": self.members[model].view()}
        sweep = self.sweeps[model]
        views = {"scores": sweep.view()}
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
