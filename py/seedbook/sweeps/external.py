"""Sweeps of scores that scikit-learn did not make: `sweep_function` and `Sweep.from_scores`."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from seedbook.errors import SeedbookError
from seedbook.i18n import t
from seedbook.provenance import capture
from seedbook.sweeps.copying import copy_of
from seedbook.sweeps.execution import AllRunsFailed, complete
from seedbook.sweeps.isolation import describe, isolated
from seedbook.sweeps.parts import Metric, Run, RunKey, Splits
from seedbook.sweeps.scoring import MAX_SCORE, as_score
from seedbook.sweeps.seeding import read_seeds
from seedbook.sweeps.sweep import Sweep
from seedbook.sweeps.versions import library_versions


def sweep_function(
    func: Callable[[int], float],
    *,
    seeds: int | Iterable[int] = 10,
    greater_is_better: bool = True,
    metric: str = "score",
    name: str | None = None,
    n_jobs: int | None = None,
) -> Sweep:
    """Call `func(seed)` for each seed, and report on the scores that it returns.

    The global generators of NumPy and Python are seeded for each call, and restored after it.
    The calls run in order. With `n_jobs` other than 1, each works on its own copy of `func`.
    """
    if not callable(func):
        raise SeedbookError(t("sweep.error.function", value=repr(func)))
    own_name = getattr(func, "__name__", "")
    sweep = Sweep(
        name=(own_name if own_name.isidentifier() else "") if name is None else name,
        metric=Metric(metric, greater_is_better),
        splits=Splits("unknown", (0,)),
        model_seeds=read_seeds("seeds", seeds),
        versions=library_versions(),
        provenance=capture(),
    )
    workers = 1 if n_jobs is None else n_jobs
    try:
        return complete(sweep, _call, lambda key: (func, key, workers != 1), workers)
    except AllRunsFailed as failure:
        # A worker sends back only the message. One more call shows the line in the user's code.
        try:
            with isolated(sweep.model_seeds[0]):
                (func if workers == 1 else copy_of(func))(sweep.model_seeds[0])
        except Exception as error:
            raise failure from error
        raise


def _call(func: Callable[[int], float], key: RunKey, on_a_copy: bool) -> Run:
    try:
        with isolated(key[1]) as warned:
            score = as_score((copy_of(func) if on_a_copy else func)(key[1]))
    except Exception as error:
        return Run(*key, error=describe(error))
    return Run(*key, score=score, converged=warned.converged, warnings=tuple(warned.messages))


def sweep_of_scores(grid: ArrayLike, n_train: Any, n_test: Any, metric: Metric, name: str) -> Sweep:
    try:
        scores = np.array(grid, dtype=np.float64, ndmin=2)
    except (TypeError, ValueError) as error:
        raise SeedbookError(t("sweep.error.grid", reason=error)) from None
    if scores.ndim > 3 or not (np.abs(scores) <= MAX_SCORE).any():
        raise SeedbookError(t("sweep.error.grid_shape", shape=np.shape(grid)))
    if n_train is not None or n_test is not None:
        n_train, n_test = _read_size("n_train", n_train), _read_size("n_test", n_test)
    splits, models, *orders = (tuple(range(length)) for length in scores.shape)
    sweep = Sweep(
        name=name,
        metric=metric,
        splits=Splits("unknown", splits, n_train=n_train, n_test=n_test),
        model_seeds=models,
        order_seeds=orders[0] if orders else None,
        # The libraries that are here now did not make these scores.
        versions={"seedbook": library_versions()["seedbook"]},
        provenance=capture(),
    )
    runs = map(_run_of, sweep.keys(), scores.ravel().tolist())
    return replace(sweep, runs=tuple(runs))


def _run_of(key: RunKey, score: float) -> Run:
    try:
        return Run(*key, score=as_score(score))
    except SeedbookError as error:
        return Run(*key, error=str(error))


def _read_size(argument: str, value: Any) -> float:
    if not isinstance(value, Real) or not 0 < float(value) < np.inf:
        raise SeedbookError(t("sweep.error.size", argument=argument, value=repr(value)))
    return float(value)
