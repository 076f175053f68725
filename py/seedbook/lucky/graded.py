"""Each of a notebook's scores over all runs, and the verdict between its models."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from seedbook.analyses.comparison import compare
from seedbook.api import Sweep
from seedbook.core.data import Splits
from seedbook.core.design import Design
from seedbook.core.runs import Metric, Run
from seedbook.errors import SeedbookError
from seedbook.frozen import read_only
from seedbook.i18n import t
from seedbook.lucky.survey import Score

_MOST_COMPARED = 8


@dataclass(frozen=True, eq=False)
class NotebookScore:
    score: Score
    #: Its model, and what tells it from others of that class.
    name: str
    #: The runs, with every score among their `other_scores`, and the seeds that were asked for.
    table: Sweep
    asked: Design

    @property
    def cell(self) -> int:
        return self.score.spot.cell

    @property
    def line(self) -> int:
        return self.score.spot.line

    @property
    def metric(self) -> str:
        return self.score.metric

    @property
    def held_out(self) -> bool | None:
        return self.score.held_out

    @property
    def as_written(self) -> float:
        return self.score.value

    @property
    def label(self) -> str:
        return t("lucky.label", name=self.name, cell=self.cell, line=self.line)

    @cached_property
    def grid(self) -> NDArray[np.float64]:
        """Splits by model seeds, with NaN where a run did not reach it. Seeds that no place takes
        change nothing, so one run stands for them all."""
        has_chance = self.table.design.size > 1 or self.table.runs
        values = self._of(self.score.key).scores if has_chance else self.as_written
        return read_only(np.broadcast_to(values, self.asked.shape).copy())

    @cached_property
    def sweep(self) -> Sweep:
        """For the library's questions. A mean over folds has no split's sizes."""
        sweep, score = self._of(self.score.key), self.score
        if score.parts or not (score.n_train and score.n_test and score.held_out):
            return sweep
        return replace(sweep, splits=Splits("labelled", (), score.n_train, score.n_test))

    def by_folds(self) -> Sweep:
        """With each fold as a split, which is what a test between models needs."""
        score, table = self.score, self.table
        if not score.parts:
            return self.sweep
        # Folds that do not follow the split seed would count five times.
        scores = np.array([self._of(key).scores for key in score.parts])
        distinct = 1 if (scores == scores[:, :1]).all() else len(table.split_seeds)
        grid = scores[:, :distinct].reshape(-1, scores.shape[-1])
        sizes: dict[str, Any] = {"n_train": score.n_train, "n_test": score.n_test}
        return Sweep.from_scores(grid, metric=score.metric, name=self.name, **sizes)

    def _of(self, key: str) -> Sweep:
        def judged(run: Run) -> Run:
            value = run.other_scores.get(key)
            error = None if value is not None else run.error or t("lucky.not_reached")
            return replace(run, score=value, error=error, other_scores={})

        runs = tuple(map(judged, self.table.runs))
        return replace(self.table, name=self.name, metric=Metric.named(self.metric), runs=runs)


def names_of(scores: Sequence[Score]) -> list[str]:
    """Two models of one class are told apart by their parameters, or else by their order."""
    kinds: dict[str, dict[str, set[str]]] = {}
    for score in scores:
        for parameter, value in score.params:
            kinds.setdefault(score.model, {}).setdefault(parameter, set()).add(value)
    names = []
    for score in scores:
        own = [f"{k}={v}" for k, v in score.params if len(kinds[score.model][k]) > 1][:3]
        name = (score.model or t("report.the_model")) + (f"({', '.join(own)})" if own else "")
        if score.combines:
            name = t(f"lucky.name.{score.combines}", name=name, count=len(score.parts))
        names.append(score.variable or name)
    places = [(name, s.spot, s.metric, s.held_out) for name, s in zip(names, scores, strict=True)]
    counts, order = Counter(places), Counter[Any]()
    for at in sorted(range(len(scores)), key=lambda at: scores[at].order):
        order[places[at]] += 1
        names[at] += f" #{order[places[at]]}" if counts[places[at]] > 1 else ""
    return names


def rivals(scores: Sequence[NotebookScore]) -> list[NotebookScore]:
    """The models that the notebook scores as it does the headline's, its best one first."""
    lead = scores[0].score
    inside = {key for each in scores for key in each.score.parts}
    by_model: dict[Any, NotebookScore] = {}
    for each in sorted(scores, key=lambda each: each is scores[0]):
        score = each.score
        is_alike = (score.metric, bool(score.parts)) == (lead.metric, bool(lead.parts))
        is_result = score.held_out and score.model and not (score.attribute or score.variable)
        if is_alike and is_result and score.key not in inside and score.combines != "best":
            by_model[score.model, score.params, None if score.parts else score.fit] = each
    sign = -1 if Metric.named(lead.metric).greater_is_better else 1
    ranked = sorted(by_model.values(), key=lambda each: sign * each.as_written)
    if len(ranked) > _MOST_COMPARED:  # Such as thirty values of k: the best of each class.
        best = {each.score.model: each for each in ranked[::-1]}
        ranked = [each for each in ranked if each in best.values()] + ranked[1:2] * (len(best) == 1)
    return ranked[:_MOST_COMPARED]


def verdict(ranked: Sequence[NotebookScore]) -> Any:
    """Between those that share their rows with the best one. None if there are no two."""
    paired = [
        each for each in ranked if each.score.rows and each.score.rows == ranked[0].score.rows
    ]
    names = [each.name for each in paired]
    names = names if len(set(names)) == len(names) else [each.label for each in paired]
    if len(paired) < 2 or any(each.table.unfinished for each in paired):
        return None
    try:
        sweeps = [each.by_folds() for each in paired]
        # One model's folds may follow the split seed where another's scores happen not to move.
        splits = {len(sweep.split_seeds) for sweep in sweeps}
        return compare(*sweeps, names=names) if len(splits) == 1 else None
    except SeedbookError:
        return None
