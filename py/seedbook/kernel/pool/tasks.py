"""Decides, before they run, which tasks are self-contained. `pickling` checks what they hold."""

import inspect
from functools import partial
from types import FunctionType
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, clone

from seedbook.kernel.pool import ENTRY_POINTS, is_marked, pickling

Task = tuple[Any, tuple[Any, ...], dict[str, Any]]

#: These have a `random_state`, but only use it with the listed choices.
DRAW_ONLY_WITH = {
    "LogisticRegression": ("solver", ("liblinear", "sag", "saga")),
    "Ridge": ("solver", ("sag", "saga")),
    "RidgeClassifier": ("solver", ("sag", "saga")),
    "PCA": ("svd_solver", ("arpack", "randomized")),
    "DummyClassifier": ("strategy", ("stratified", "uniform")),
}
#: With a seed, these give one to each member.
SEED_THEIR_MEMBERS = ("AdaBoost", "Bagging")


def can_be_read_ahead(inputs: list[Any]) -> bool:
    """Whether scikit-learn makes its tasks from these with its own code, and with no chance."""
    # `permutation_test_score` makes a generator from its seed.
    inputs = [
        value
        for value in inputs
        if type(value) is not np.random.RandomState or value is np.random.mtrand._rand
    ]
    try:
        pickling.check(inputs)
    except Exception:
        return False
    return all(_is_fixed(value) for value in inputs if hasattr(value, "get_n_splits"))


def is_self_contained(task: Task, *, from_sklearn: bool) -> bool:
    function, arguments, options = task
    if not from_sklearn:
        return is_marked(function)
    function = function.function
    if function.__name__ not in ENTRY_POINTS:
        return False
    given = dict(zip(inspect.signature(function).parameters, arguments, strict=False)) | options
    estimator = given["estimator"]
    if parameters := given.get("parameters"):
        estimator = clone(estimator).set_params(**clone(parameters, safe=False))
    return (
        not given.get("return_estimator")
        # A slice gives a view of the data, and other arguments of `fit` are not copied at all.
        and not any(isinstance(given.get(rows), slice | tuple) for rows in ("train", "test"))
        and all(name.endswith(("sample_weight", "groups")) for name in given["fit_params"] or ())
        and _is_fixed([estimator, given.get("cv")])
    )


def _is_fixed(value: Any) -> bool:
    """Whether nothing in a model, its parameters or a splitter is left to chance."""
    if isinstance(value, list | tuple):
        return all(map(_is_fixed, value))
    if isinstance(value, dict):
        return all(map(_is_fixed, value.values()))
    if isinstance(value, partial):
        return _is_seed(value.keywords.get("random_state")) or _is_fixed(value.func)
    if isinstance(value, FunctionType):
        return "random_state" not in inspect.signature(value).parameters
    name = type(value).__name__
    if _is_seed(seed := getattr(value, "__dict__", {}).get("random_state", 0)):
        if name.startswith(SEED_THEIR_MEMBERS):
            return True
    elif seed is not None or _draws(value):
        return False
    if isinstance(value, BaseEstimator):
        return not pickling.reaches_outside(value) and _is_fixed(value.get_params(deep=False))
    return True


def _draws(value: Any) -> bool:
    if hasattr(value, "get_n_splits"):
        return bool(getattr(value, "shuffle", True))
    parameter, choices = DRAW_ONLY_WITH.get(type(value).__name__, (None, ()))
    return parameter is None or getattr(value, parameter) in choices


def _is_seed(value: object) -> bool:
    return isinstance(value, int | np.integer)
