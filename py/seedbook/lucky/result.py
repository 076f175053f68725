"""`NotebookSweep`: what a notebook's scores are worth."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

from seedbook.analyses.variance import VarianceSources, variance_sources
from seedbook.api import Sweep
from seedbook.codec.writing import encode_record
from seedbook.core.design import Design
from seedbook.core.limits import MAX_METRICS
from seedbook.core.runs import Metric, Run
from seedbook.errors import SeedbookError
from seedbook.files import FilePath, write_file
from seedbook.i18n import t
from seedbook.lucky import wording
from seedbook.lucky.graded import NotebookScore, names_of, rivals, verdict
from seedbook.lucky.program import Edit
from seedbook.lucky.survey import Chance, Pitfall, Survey
from seedbook.present.view import Result, Section, View


@dataclass(frozen=True, eq=False, repr=False)
class NotebookSweep(Result):
    table: Sweep
    asked: Design
    survey: Survey
    edits: tuple[Edit, ...]
    #: The lines that ran as written, and did nothing.
    silent: tuple[Edit, ...]
    #: Whether a second run with the notebook's own seeds gave the first one's scores.
    is_repeatable: bool

    def with_runs(self, runs: Iterable[Run]) -> Self:
        return replace(self, table=self.table.with_runs(runs))

    @cached_property
    def scores(self) -> tuple[NotebookScore, ...]:
        """The headline first."""
        named = zip(self.survey.scores, names_of(self.survey.scores), strict=True)
        return tuple(NotebookScore(score, name, self.table, self.asked) for score, name in named)

    @property
    def chances(self) -> tuple[Chance, ...]:
        return self.survey.chances

    @property
    def pitfalls(self) -> tuple[Pitfall, ...]:
        return self.survey.pitfalls

    @property
    def sweep(self) -> Sweep:
        """The headline score's."""
        return self.scores[0].sweep

    @cached_property
    def sources(self) -> VarianceSources | None:
        """None unless both the split and the model seed vary."""
        with suppress(SeedbookError):
            return variance_sources(self.sweep)
        return None

    @cached_property
    def comparison(self) -> Any:
        """What `compare` says of the models that share the best one's splits, or None."""
        return verdict(rivals(self.scores))

    def seeds(self, split: int, model: int) -> list[tuple[Chance, tuple[int, ...]]]:
        """What to type at each place to redo a run by hand. A loop lists a seed for each turn."""
        for run in self.table.runs:
            levels = zip(self.table.levels.values(), run.key, (split, model), strict=True)
            if all(own == wanted or len(axis) == 1 for axis, own, wanted in levels):
                given = run.extras.get("seeds", {})
                return [(chance, given[chance.id]) for chance in self.chances if chance.id in given]
        raise SeedbookError(t("lucky.error.no_run", split=split, model=model))

    def view(self) -> View:
        answer = wording.answer(self.scores, self.survey, self.sources, self.is_repeatable)
        notes = [*answer.notes, *wording.edit_notes(self.edits, self.silent, self.survey)]
        tables = [wording.scores_table(self.scores), wording.chances_table(self.chances)]
        tables += wording.seeds_tables(self.table, self.chances)
        said = [wording.pitfall_note(pitfall) for pitfall in self.pitfalls]
        said += [self.comparison.view().sentence] if self.comparison else []
        return replace(answer, notes=notes, tables=tables).quotable(*said, *answer.notes[-1:])

    def sections(self) -> list[Section]:
        """The answer, and then the library's usual views of the headline score."""
        name, summary = self.scores[0].name, self.sweep.view() if self.sweep.scored else None
        views = {
            "verdict": self.comparison and self.comparison.view(),
            "sources": self.sources and self.sources.view(),
            "scores": summary and replace(summary, charts=()),
        }
        usual = [Section(kind, view, name=name) for kind, view in views.items() if view]
        return [Section("answer", self.view()), *usual]

    def to_dict(self) -> dict[str, Any]:
        """Plain values. A score that a run did not reach is NaN."""
        fields = ("label", "cell", "line", "metric", "held_out", "as_written")
        view = self.view()
        return {
            "sentence": view.sentence,
            "scores": [
                {name: getattr(score, name) for name in fields} | {"grid": score.grid.tolist()}
                for score in self.scores
            ],
            "chances": [
                {**vars(each.spot), "call": each.call, "role": each.role, "written": each.written}
                | {"id": each.id}
                for each in self.chances
            ],
            "pitfalls": [
                {**vars(each.spot), "kind": each.kind, "message": wording.pitfall_note(each)}
                for each in self.pitfalls
            ],
            "split_seeds": self.asked.levels["split"],
            "model_seeds": self.asked.levels["model"],
            "runs": [
                {"split": run.split, "model_seed": run.model_seed, "error": run.error, **run.extras}
                for run in self.table.runs
            ],
            "notes": list(view.notes),
        }

    def record(self) -> bytes:
        """The headline's sweep, with the other scores as its further metrics."""
        if not self.table.runs:
            raise SeedbookError(t("lucky.error.no_record"))
        others = {f"{s.metric}: {s.label}": s.score for s in self.scores[1:MAX_METRICS]}

        def labelled(run: Run, own: Run) -> Run:
            known = run.other_scores
            return replace(
                own, other_scores={n: known[s.key] for n, s in others.items() if s.key in known}
            )

        metrics = (replace(Metric.named(score.metric), name=name) for name, score in others.items())
        runs = tuple(map(labelled, self.table.runs, self.sweep.runs))
        return encode_record(replace(self.sweep, other_metrics=tuple(metrics), runs=runs)).encode()

    def save(self, path: FilePath) -> None:
        """Write a record that `Sweep.load` and `replay` read."""
        write_file(path, self.record())
