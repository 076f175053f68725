"""The scorer of a metric. Average precision must be told which class is to be found."""

from typing import Any

import numpy as np
from sklearn.metrics import average_precision_score, get_scorer, make_scorer


def rarer_class(y: Any) -> Any:
    """Of two that are as common, the later, as 1 is for scikit-learn."""
    classes, sizes = np.unique(y, return_counts=True)
    return classes.tolist()[::-1][sizes[::-1].argmin()]


def scorer_of(name: str, y: Any) -> Any:
    if name != "average_precision":
        return get_scorer(name)
    responses = ("decision_function", "predict_proba")
    return make_scorer(average_precision_score, response_method=responses, pos_label=rarer_class(y))


def scoring_of(name: str, y: Any) -> Any:
    """As `seed_sweep` takes it."""
    return {name: scorer_of(name, y)} if name == "average_precision" else name
