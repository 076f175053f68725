"""Which way is better for a user's own scorer, whatever its sign says.

`make_scorer(mean_squared_error)` says that more is better, and would crown the worse model. So the
scorer is shown perfect answers and shuffled ones.
"""

import io
from contextlib import redirect_stdout
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin

from seedbook.estimators.isolation import isolated
from seedbook.estimators.scoring import Scoring
from seedbook.sweeps.copying import copy_of


class _Answers(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    def __init__(self, answers: NDArray[Any]) -> None:
        self.answers = answers
        self.classes_ = np.unique(answers)

    def predict(self, X: Any) -> NDArray[Any]:
        return self.answers

    def predict_proba(self, X: Any) -> NDArray[Any]:
        return np.asarray(self.answers[:, None] == self.classes_, dtype=float)

    def decision_function(self, X: Any) -> NDArray[Any]:
        sides = 2 * self.predict_proba(X) - 1
        return np.asarray(sides[:, 1] if len(self.classes_) == 2 else sides)


def with_true_direction(scoring: Scoring, X: Any, y: NDArray[Any]) -> Scoring:
    if scoring.scorer is None or scoring.metric.scoring is not None:
        return scoring
    shuffled = y[np.random.RandomState(0).permutation(len(y))]
    try:
        # A copy, in silence: some scorers print, or collect what they see.
        with isolated(0), redirect_stdout(io.StringIO()):
            tried = replace(scoring, scorer=copy_of(scoring.scorer))
            best, worse = (float(tried.evaluate(_Answers(a), X, y, None)[0]) for a in (y, shuffled))
    except Exception:  # It reads more of a model than its answers.
        return scoring
    # A measure of being right is 0 or 1 for perfect answers. Of any other, this shows nothing.
    if not np.isclose(best, [0, 1]).any() or not abs(best - worse) > 1e-7:
        return scoring
    return replace(scoring, metric=replace(scoring.metric, greater_is_better=best > worse))
