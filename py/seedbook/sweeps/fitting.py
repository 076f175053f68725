"""One fit: the unit of work that a sweep hands to joblib."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn import config_context
from sklearn.metrics import accuracy_score

from seedbook.sweeps.inputs import take_block, take_rows
from seedbook.sweeps.isolation import describe, isolated, self_contained
from seedbook.sweeps.order import TwoStreams, networks
from seedbook.sweeps.parts import Run, RunKey
from seedbook.sweeps.scoring import Scoring, as_score
from seedbook.sweeps.seeding import apply_seeds, final_step


@dataclass(frozen=True, eq=False)
class Recipe:
    """What the fits of one sweep share, apart from X and y."""

    estimator: Any
    scoring: Scoring
    #: A classifier's sorted labels.
    classes: NDArray[Any] | None
    #: Whether X is a precomputed kernel or distance matrix.
    pairwise: bool
    keeps_predictions: bool
    keeps_responses: bool
    #: scikit-learn's settings, which a worker would not otherwise have.
    config: dict[str, Any]
    #: The argument of `fit` that takes the groups, for a search that splits by them, and theirs.
    groups: Mapping[str, NDArray[Any]]


@self_contained
def run_one(
    recipe: Recipe,
    X: Any,
    y: NDArray[Any],
    train: NDArray[Any],
    test: NDArray[Any],
    key: RunKey,
    seeds: Mapping[str, int],
) -> Run:
    def features(rows: NDArray[Any]) -> Any:
        return take_block(X, rows, train) if recipe.pairwise else take_rows(X, rows)

    try:
        with isolated(key[1]) as warned, config_context(**recipe.config):
            model = train_model(recipe, features(train), y, train, seeds, *key[1:])
            X_test = features(test)
            predicted = model.predict(X_test) if recipe.keeps_predictions else None
            score, responses = recipe.scoring.evaluate(model, X_test, y[test], predicted)
            return Run(
                *key,
                score=as_score(score),
                converged=warned.converged,
                warnings=tuple(warned.messages),
                predictions=_encoded(predicted, recipe.classes, len(test)),
                responses=_kept(responses) if recipe.keeps_responses else None,
            )
    except Exception as error:
        return Run(*key, error=describe(error))


def train_model(
    recipe: Recipe,
    X: Any,
    y: NDArray[Any],
    rows: NDArray[Any] | slice,
    seeds: Mapping[str, int],
    model_seed: int,
    order_seed: int | None,
) -> Any:
    """A fresh, seeded copy, fitted to X and those `rows` of y. Call it inside `isolated`."""
    model = apply_seeds(recipe.estimator, seeds)
    network = final_step(model)[1]
    if order_seed is not None:
        # Set after cloning, which would turn it into a plain RandomState.
        network.random_state = TwoStreams(model_seed, order_seed)
    with _early_stopping_on_text(y):
        model.fit(X, y[rows], **{name: groups[rows] for name, groups in recipe.groups.items()})
    if order_seed is not None:
        network.random_state = model_seed
    return model


@contextmanager
def _early_stopping_on_text(y: NDArray[Any]) -> Iterator[None]:
    """scikit-learn 1.8's MLPClassifier calls `isnan` on its labels when it stops early.

    Its validation score is replaced by the same accuracy without that call. Fitting on numbered
    labels instead would break parameters and scorers that name a class.
    """
    if y.dtype.kind not in "OSU" or networks() is None:
        yield
        return

    def accuracy(self: Any, X: Any, y: Any, sample_weight: Any = None) -> Any:
        return accuracy_score(y, self._predict(X, check_input=False), sample_weight=sample_weight)

    classifier = networks().MLPClassifier
    original, classifier._score = classifier._score, accuracy
    try:
        yield
    finally:
        classifier._score = original


def _encoded(predicted: Any, classes: NDArray[Any] | None, n_rows: int) -> NDArray[Any] | None:
    """Predictions in the form of `Data.truth`, if they are one known class or number a row."""
    if predicted is None or (values := np.asarray(predicted).ravel()).size != n_rows:
        return None
    if classes is None:
        return values.astype(np.float64)
    codes = np.searchsorted(classes, values).clip(max=len(classes) - 1)
    known = np.array_equal(classes[codes], values)
    return codes.astype(np.min_scalar_type(len(classes))) if known else None


def _kept(responses: Any) -> NDArray[Any] | None:
    return responses if isinstance(responses, np.ndarray) and responses.dtype.kind == "f" else None
