"""The adapter for a function that trains a model in any way, and returns its score."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from seedbook.core.data import Splits
from seedbook.core.design import Design, Seeds, read_seeds
from seedbook.core.limits import MAX_METRICS
from seedbook.core.runs import Metric, Run, as_score
from seedbook.errors import SeedbookError
from seedbook.estimators.isolation import error_line, isolated
from seedbook.estimators.versions import library_versions
from seedbook.i18n import t
from seedbook.provenance import capture
from seedbook.sweeps.copying import copy_of
from seedbook.sweeps.drawn_splits import noticing_splits
from seedbook.sweeps.execution import AllRunsFailed, Kind, Plan
from seedbook.sweeps.scores import read_sizes

_USUAL_SEEDS = 10


def run_function(
    kind: type[Kind],
    func: Callable[..., Any],
    seeds: Seeds | None,
    factors: Mapping[str, Seeds | None],
    *,
    sizes: tuple[Any, Any],
    metric: str | None,
    greater_is_better: bool | None,
    name: str | None,
    n_jobs: int | None,
) -> Kind:
    if not callable(func):
        raise SeedbookError(t("sweep.error.function", value=repr(func)))
    named = {f: read_seeds(f"{f}_seeds", each) for f, each in factors.items() if each is not None}
    if named and seeds is not None:
        raise SeedbookError(t("sweep.error.seeds_and_factors"))
    levels = named or {"model": read_seeds("seeds", _USUAL_SEEDS if seeds is None else seeds)}
    own_name = getattr(func, "__name__", "")
    table = kind(
        name=(own_name if own_name.isidentifier() else "") if name is None else name,
        metric=Metric.named(metric or "score", greater_is_better),
        design=Design({"split": (0,), "model": (0,), **levels}),
        splits=Splits("labelled" if "split" in named else "function", (), *read_sizes(*sizes)),
        versions=library_versions(),
        provenance=capture(),
    )
    workers = 1 if n_jobs is None else n_jobs
    shared = func, tuple(named), metric, workers != 1
    try:
        table = Plan(table, _run_once, lambda levels: (*shared, levels)).run(workers)
    except AllRunsFailed as failure:
        # A worker sends back only the message. One more call shows the line in the user's code.
        try:
            first = table.design.named(table.keys()[0])
            with isolated(first["model"]):
                _call(func if workers == 1 else copy_of(func), tuple(named), first)
        except Exception as error:
            raise failure from error
        raise
    return _with_drawn_sizes(_with_metrics(table, metric, greater_is_better))


def _call(func: Callable[..., Any], factors: tuple[str, ...], levels: Mapping[str, int]) -> Any:
    if not factors:
        return func(levels["model"])
    return func(**{f"{factor}_seed": levels[factor] for factor in factors})


def _run_once(
    func: Callable[..., Any],
    factors: tuple[str, ...],
    metric: str | None,
    on_a_copy: bool,
    levels: Mapping[str, int],
) -> Run:
    scores = {}
    try:
        with isolated(levels["model"]) as warned, noticing_splits() as drawn:
            value = _call(copy_of(func) if on_a_copy else func, factors, levels)
        if isinstance(value, Mapping) and value:
            if (main := metric or next(iter(value))) not in value:
                known = ", ".join(map(str, value))
                raise SeedbookError(t("sweep.error.metric", value=repr(main), known=known))
            for name in [main, *value][:MAX_METRICS]:
                with suppress(SeedbookError, TypeError):  # Such as the model itself.
                    scores[str(name)] = as_score(value[name])
            value = value[main]
        score = as_score(value)
    except Exception as error:
        return Run(levels, error=error_line(error))
    return Run(levels, score, None, warned.converged, tuple(warned.messages), scores, drawn)


def _with_metrics(table: Kind, metric: str | None, greater_is_better: bool | None) -> Kind:
    """The names of a function's metrics are known only once it has returned them."""
    names = list(dict.fromkeys(name for run in table.runs for name in run.other_scores))
    if not names:
        return table
    main, *others = names[:MAX_METRICS]
    if metric is None and any(next(iter(r.other_scores), None) != main for r in table.scored):
        raise SeedbookError(t("sweep.error.metric", value=None, known=", ".join(names)))
    runs = (
        replace(run, other_scores={k: v for k, v in run.other_scores.items() if k in others})
        for run in table.runs
    )
    metrics = Metric.named(main, greater_is_better), tuple(map(Metric.named, others))
    return replace(table, metric=metrics[0], other_metrics=metrics[1], runs=tuple(runs))


def _with_drawn_sizes(table: Kind) -> Kind:
    drawn = [run.extras for run in table.scored]
    if table.splits.n_train or any(each.get("n_splits") != 1 for each in drawn):
        return table
    n_train, n_test = (
        sum(each[size] for each in drawn) / len(drawn) for size in ("n_train", "n_test")
    )
    return replace(table, splits=replace(table.splits, n_train=n_train, n_test=n_test))
