"""`replay`: refit what a record describes, and say whether the scores come back."""

from dataclasses import dataclass, replace
from numbers import Real
from typing import Any, Literal

import numpy as np
from sklearn import config_context

from seedbook.errors import SeedbookError
from seedbook.files import FilePath
from seedbook.i18n import t
from seedbook.provenance import current_platform
from seedbook.records import expressions
from seedbook.records.changes import Change, data_changes, environment_changes, setup_changes
from seedbook.records.reading import as_sweep
from seedbook.records.writing import training_rows
from seedbook.sweeps.execution import AllRunsFailed
from seedbook.sweeps.inputs import read_features
from seedbook.sweeps.parts import Run
from seedbook.sweeps.plan import SweepPlan, plan_sweep
from seedbook.sweeps.sweep import Sweep
from seedbook.sweeps.versions import library_versions
from seedbook.view import Result, Table, View

Status = Literal["exact", "close", "different"]
#: Of the largest recorded score: at an accuracy of 0.9, one test row in about 220.
TOLERANCE = 0.005
_MAX_ROWS = 20


@dataclass(frozen=True, repr=False, eq=False)
class Replay(Result):
    status: Status
    changes: tuple[Change, ...]
    recorded: Sweep
    #: None if nothing could be fitted, and `failure` then says why.
    replayed: Sweep | None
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


def replay(
    record: Sweep | FilePath,
    X: Any,
    y: Any,
    *,
    estimator: Any = None,
    scoring: Any = None,
    tolerance: float = TOLERANCE,
    n_jobs: int | None = None,
) -> Replay:
    """Refit every run of a record on X and y.

    "exact": every score is the same number. "close": with the same data and parameters, none is
    off by more than `tolerance` times the largest recorded score. Otherwise "different".

    Only listed classes and functions are rebuilt. Pass your own as `estimator` or `scoring`.
    """
    recorded = as_sweep(record)
    if recorded.data is None:
        raise SeedbookError(t("record.error.no_model"))
    if not (isinstance(tolerance, Real) and tolerance >= 0):
        raise SeedbookError(t("replay.error.tolerance", value=repr(tolerance)))
    if not recorded.scored:
        raise SeedbookError(t("replay.error.no_scores"))
    estimator = _rebuilt(recorded) if estimator is None else estimator
    scoring = _rebuilt_scoring(recorded) if scoring is None else scoring
    read_features(X)
    changes = list(data_changes(recorded, X, y))
    replayed = failure = None
    try:
        with config_context(
            transform_output=recorded.provenance.get("transform_output", "default")
        ):
            plan = _plan(recorded, estimator, X, y, scoring)
        changes += setup_changes(recorded, plan.sweep)
        replayed = _run(plan, recorded, n_jobs)
    except SeedbookError as error:
        data_changed = any(change.kind == "data" for change in changes)
        if not (data_changed or isinstance(error, AllRunsFailed)):
            raise
        failure = str(error)
    changes += environment_changes(recorded, library_versions(X, y), current_platform())
    limit = tolerance * float(np.nanmax(np.abs(recorded.scores)))
    result = Replay("different", tuple(changes), recorded, replayed, limit, failure)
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
    return old is None or new is None or old.dtype.kind == "f" or np.array_equal(old, new)


def _gap(before: Run, after: Run) -> float:
    if before.score is None or after.score is None:
        return 0.0 if before.score is after.score else np.inf
    return abs(before.score - after.score)


def _rebuilt(recorded: Sweep) -> Any:
    if recorded.estimator is not None:
        return recorded.estimator
    try:
        return expressions.build(expressions.read_estimator(recorded.provenance["model"]))
    except expressions.NotListedError as error:
        raise SeedbookError(t("replay.error.pass_estimator", reason=error)) from None


def _rebuilt_scoring(recorded: Sweep) -> Any:
    if (scorer := recorded.provenance.get("scorer")) is None:
        return recorded.metric.scoring
    try:
        return expressions.build(expressions.read(scorer))
    except expressions.NotListedError as error:
        raise SeedbookError(t("replay.error.pass_scoring", reason=error)) from None


def _plan(recorded: Sweep, estimator: Any, X: Any, y: Any, scoring: Any) -> SweepPlan:
    splits, data = recorded.splits, recorded.data
    assert data is not None
    how: dict[str, Any]
    if splits.seeded:
        how = {"split_seeds": splits.labels, "test_size": splits.test_size}
        how["stratify"] = splits.stratify
    else:
        how = {"cv": [(training_rows(split, data.n_rows), split.test) for split in splits.indices]}
    try:
        plan = plan_sweep(
            estimator,
            X,
            y,
            model_seeds=recorded.model_seeds,
            order_seeds=recorded.order_seeds,
            groups=data.groups,
            scoring=scoring,
            name=recorded.name,
            **how,
        )
    except (AttributeError, LookupError, RuntimeError, TypeError, ValueError) as error:
        if isinstance(error, SeedbookError):
            raise
        # scikit-learn checks parameters late: a damaged record's first show here.
        raise SeedbookError(t("record.error.cannot_build", reason=error)) from error
    # The recorded seeds hold, even if a later Seedbook derives others.
    seeds = {
        seed: {path: recorded.seeds[seed].get(path, value) for path, value in paths.items()}
        for seed, paths in plan.sweep.seeds.items()
    }
    return replace(plan, sweep=replace(plan.sweep, seeds=seeds))


def _run(plan: SweepPlan, recorded: Sweep, n_jobs: int | None) -> Sweep:
    """Only the runs that the record has: a stopped sweep has fewer than its plan."""
    wanted = {run.key for run in recorded.runs}
    skipped = [Run(*key, error="") for key in plan.sweep.keys() if key not in wanted]  # noqa: SIM118
    finished = plan.run(n_jobs=n_jobs, finished=skipped)
    return plan.collect(run for run in finished.runs if run.key in wanted)


def _table(moved: list[tuple[Run, Run]]) -> Table:
    def score(run: Run) -> str:
        return t("replay.failed") if run.score is None else f"{run.score:.6g}"

    ordered = moved[0][0].order_seed is not None
    header = [t("replay.column.split"), t("replay.column.model_seed")]
    header += [t("replay.column.order_seed")] * ordered
    header += [t("replay.column.recorded"), t("replay.column.replayed"), t("replay.column.gap")]
    rows = [
        [
            *map(str, before.key[: 2 + ordered]),
            score(before),
            score(after),
            after.error or before.error or f"{_gap(before, after):.2g}",
        ]
        for before, after in moved[:_MAX_ROWS]
    ]
    note = t("replay.largest_only", count=_MAX_ROWS) if len(moved) > _MAX_ROWS else None
    return Table(t("replay.caption"), header, rows, note)
