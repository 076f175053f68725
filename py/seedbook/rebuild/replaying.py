"""`replay`: refit what a record describes, and say whether the scores come back."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any, Literal

import numpy as np
from sklearn import config_context

from seedbook.core.design import FIELDS
from seedbook.core.runs import Run
from seedbook.core.table import RunTable
from seedbook.errors import SeedbookError
from seedbook.i18n import t
from seedbook.present.view import Result, Table, View
from seedbook.rebuild import expressions
from seedbook.rebuild.changes import Change, data_changes, environment_changes, identity_changes
from seedbook.statistics.agreement import adjusted_rand
from seedbook.sweeps.clusterer import plan_clusterer
from seedbook.sweeps.estimator import plan_estimator
from seedbook.sweeps.execution import AllRunsFailed, Plan
from seedbook.sweeps.inputs import count_rows, read_features

Status = Literal["exact", "close", "different"]
#: Of the largest recorded score: at an accuracy of 0.9, one test row in about 220.
TOLERANCE = 0.005
_MAX_ROWS = 20


@dataclass(frozen=True, repr=False, eq=False)
class Replay(Result):
    status: Status
    changes: tuple[Change, ...]
    recorded: RunTable
    #: None if nothing could be fitted, and `failure` then says why.
    replayed: RunTable | None
    #: The largest gap between scores that still counts as close.
    tolerance: float
    failure: str | None = None

    @property
    def changed(self) -> tuple[str, ...]:
        """Some of "data", "parameters", "splits", "versions" and "platform"."""
        return tuple(dict.fromkeys(change.kind for change in self.changes))

    @property
    def reasons(self) -> tuple[str, ...]:
        return tuple(change.message for change in self.changes)

    @property
    def largest_difference(self) -> float:
        """Infinite if a run has a score on one side only."""
        return max((_gap(*pair) for pair in self._pairs()), default=np.inf)

    def _pairs(self) -> list[tuple[Run, Run]]:
        runs = self.replayed.runs if self.replayed else ()
        return list(zip(self.recorded.runs, runs, strict=False))

    def view(self) -> View:
        moved = sorted((p for p in self._pairs() if _gap(*p)), key=lambda pair: -_gap(*pair))
        notes = list(self.reasons)
        if self.failure:
            notes.append(t("replay.failure", reason=self.failure))
        if self.status != "exact" and not self.changes:
            notes.append(t("replay.unexplained"))
        tables = [_table(moved)] if moved else []
        return View(self._sentence(len(moved)), notes, tables=tables).quotable(*notes)

    def _sentence(self, moved: int) -> str:
        total, gap = len(self.recorded.runs), self.largest_difference
        if self.status == "exact":
            return t("replay.exact", count=total)
        if self.replayed is None:
            return t("replay.not_fitted")
        if not moved:
            return t("replay.same_scores" if self.status == "close" else "replay.other_data")
        if np.isinf(gap):
            return t("replay.other_failures", moved=moved, total=total)
        limit = f"{self.tolerance:.2g}"
        return t(f"replay.{self.status}", moved=moved, total=total, gap=f"{gap:.2g}", limit=limit)


def replay_table(
    recorded: RunTable, X: Any, y: Any, given: Mapping[str, Any], tolerance: Any, n_jobs: int | None
) -> Replay:
    """`given` has the caller's own "estimator", "scoring" and "params", or None for each."""
    if recorded.data is None:
        raise SeedbookError(t("record.error.no_model"))
    if not (isinstance(tolerance, Real) and float(tolerance) >= 0):
        raise SeedbookError(t("replay.error.tolerance", value=repr(tolerance)))
    if not recorded.scored:
        raise SeedbookError(t("replay.error.no_scores"))
    if y is None and not recorded.is_clustering:
        raise SeedbookError(t("sweep.error.column", argument="y", value=None))
    parts = {name: _rebuilt(recorded, name) if own is None else own for name, own in given.items()}
    read_features(X)
    changes = list(data_changes(recorded, X, y))
    replayed = failure = None
    try:
        output = recorded.provenance.get("transform_output", "default")
        with config_context(transform_output=output):
            plan = _plan(recorded, X, y, **parts)
        changes += identity_changes(recorded, plan.table)
        # Only the runs that the record has: a stopped sweep has fewer than its plan.
        replayed = plan.run(n_jobs, only=[run.key for run in recorded.runs])
    except SeedbookError as error:
        data_changed = any(change.kind == "data" for change in changes)
        if not (data_changed or isinstance(error, AllRunsFailed)):
            raise
        failure = str(error)
    return judged(recorded, replayed, changes, float(tolerance), failure, (X, y))


def judged(
    recorded: RunTable,
    replayed: RunTable | None,
    changes: list[Change],
    tolerance: float,
    failure: str | None = None,
    data: tuple[Any, ...] = (),
) -> Replay:
    changed = (*changes, *environment_changes(recorded, *data))
    scale = 1.0 if recorded.is_clustering else float(np.nanmax(np.abs(recorded.scores)))
    result = Replay("different", changed, recorded, replayed, tolerance * scale, failure)
    return replace(result, status=_status(result))


def _status(result: Replay) -> Status:
    if any(change.decisive for change in result.changes):
        return "different"
    gap = result.largest_difference
    if gap == 0 and all(_same_classes(*pair) for pair in result._pairs()):
        return "exact"
    same_experiment = not {"parameters", "splits"} & set(result.changed)
    return "close" if gap <= result.tolerance and same_experiment else "different"


def _same_classes(before: Run, after: Run) -> bool:
    old, new = before.predictions, after.predictions
    has_classes = old is not None and old.dtype.kind != "f" and "k" not in before.levels
    return not has_classes or new is None or np.array_equal(old, new)  # type: ignore[arg-type]


def _gap(before: Run, after: Run) -> float:
    if before.score is None or after.score is None:
        return 0.0 if before.score is after.score else np.inf
    if "k" in before.levels:  # Two clusterings are as far apart as their ARI is from 1.
        old, new = before.predictions, after.predictions
        return 1 - adjusted_rand(old, new) if len(old) == len(new) else np.inf  # type: ignore[arg-type]
    return abs(before.score - after.score)


def _rebuilt(recorded: RunTable, part: str) -> Any:
    kept = recorded.provenance

    def built(described: Any) -> Any:
        return expressions.build(expressions.read(described))

    try:
        if part == "params":
            return {name: built(value) for name, value in kept.get("params", {}).items()}
        if part == "scoring":
            main = recorded.metric.scoring or built(kept.get("scorer"))
            scorers = kept.get("other_scorers", {})
            others = {m.name: m.scoring or built(scorers[m.name]) for m in recorded.other_metrics}
            return {recorded.metric.name: main, **others}
        if recorded.estimator is not None:
            return recorded.estimator
        return expressions.build(expressions.read_estimator(kept["model"]))
    except expressions.NotListedError as error:
        raise SeedbookError(t(f"replay.error.pass_{part}", reason=error)) from None


def _plan(recorded: RunTable, X: Any, y: Any, estimator: Any, **options: Any) -> Plan[Any]:
    splits, data = recorded.splits, recorded.data
    assert data is not None
    if splits.seeded:
        options |= {"test_size": splits.test_size, "stratify": splits.stratify}
    elif (rows := count_rows(X)) < data.n_rows:
        raise SeedbookError(t("replay.change.shape", before=data.n_rows, after=rows))
    else:
        options["cv"] = [
            (split.other_rows(data.n_rows) if split.train is None else split.train, split.test)
            for split in splits.indices
        ]
    try:
        if recorded.is_clustering:
            k = None if recorded.levels["k"] == (None,) else recorded.levels["k"]
            plan = plan_clusterer(estimator, X, k=k, seeds=recorded.model_seeds)
            if plan.table.design != recorded.design:
                raise SeedbookError(t("replay.error.other_clusterer"))
            return plan
        return plan_estimator(
            type(recorded),
            estimator,
            X,
            y,
            split_seeds=recorded.split_seeds,
            model_seeds=recorded.model_seeds,
            order_seeds=recorded.order_seeds,
            fresh_seeds=recorded.design.nested,
            groups=data.groups,
            name=recorded.name,
            recorded_seeds=recorded.seeds,
            **options,
        )
    except (AttributeError, LookupError, RuntimeError, TypeError, ValueError) as error:
        if isinstance(error, SeedbookError):
            raise
        # scikit-learn checks parameters late: a damaged record's first show here.
        raise SeedbookError(t("record.error.cannot_build", reason=error)) from error


def _table(moved: list[tuple[Run, Run]]) -> Table:
    def score(run: Run) -> str:
        return t("replay.failed") if run.score is None else f"{run.score:.6g}"

    factors = list(moved[0][0].levels)
    header = [t(f"replay.column.{FIELDS.get(name, name)}") for name in factors]
    header += [t("replay.column.recorded"), t("replay.column.replayed"), t("replay.column.gap")]
    rows = [
        [
            *(str(before.levels[name]) for name in factors),
            score(before),
            score(after),
            after.error or before.error or f"{_gap(before, after):.2g}",
        ]
        for before, after in moved[:_MAX_ROWS]
    ]
    note = t("replay.largest_only", count=_MAX_ROWS) if len(moved) > _MAX_ROWS else None
    return Table(t("replay.caption"), header, rows, note)
