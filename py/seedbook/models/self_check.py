"""A model's answers on made-up rows, kept with it and asked for again when it loads.

The rows come from the model itself, by exact arithmetic. None is stored, and none is a user's.
"""

from collections.abc import Iterator
from contextlib import suppress
from importlib import import_module
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from seedbook.estimators.isolation import isolated
from seedbook.models.budget import Budget, TooCostlyError, TooLargeError

ROWS = 32
MAX_FEATURES = 2_000_000
_MAX_CELLS = 4_000_000
_MAX_ANSWERS = 2048
_METHODS = ("predict", "predict_proba", "decision_function")
#: Relative to the largest answer. Sums differ in their last bits between platforms.
_TOLERANCE = {"float32": 1e-3, "float64": 1e-6}


def answers(model: Any, budget: Budget) -> dict[str, Any]:
    """Empty for a model that gives no answer on made-up rows within the budget."""
    for kind in ("signed", "positive", "binary"):
        try:
            found = _answers(model, kind, budget)
            return {"rows": kind, "answers": found} if found else {}
        except TooCostlyError:
            break
        except Exception:  # Such as the logarithm of a negative number.
            continue
    return {}


def passes(model: Any, stored: dict[str, Any], budget: Budget) -> bool:
    if not stored:
        return True
    expected = stored["answers"]
    try:
        with suppress(TooLargeError):
            found = _answers(model, stored["rows"], budget)
            return all(_agree(expected[method], found[method]) for method in expected)
        # An honest model can be far wider inside than its file is large. One row may still fit.
        found = _answers(model, stored["rows"], budget, first_row=True)
        if all(_starts_with(expected[method], found[method]) for method in expected):
            return True
    except Exception:
        return False
    raise TooLargeError


def _starts_with(expected: dict[str, Any], found: dict[str, Any]) -> bool:
    start = expected["values"][: len(found["values"])]
    return bool(start) and _agree({**expected, "values": start}, found)


def _agree(expected: dict[str, Any], found: dict[str, Any]) -> bool:
    if expected["dtype"] not in _TOLERANCE or len(expected["values"]) != len(found["values"]):
        return bool(expected["values"] == found["values"])
    old, new = (np.array(side["values"], dtype=np.float64) for side in (expected, found))
    limit = _TOLERANCE[expected["dtype"]] * np.abs(old[np.isfinite(old)]).max(initial=0)
    return bool(np.allclose(new, old, rtol=0, atol=limit, equal_nan=True))


def _methods(model: Any) -> list[str]:
    predicting = [name for name in _METHODS if hasattr(model, name)]
    return predicting or ["transform"] * hasattr(model, "transform")


def _answers(model: Any, kind: str, budget: Budget, *, first_row: bool = False) -> dict[str, Any]:
    if hasattr(model, "feature_names_in_"):
        import_module("pandas")  # It imports slowly while memory is being traced.
    with isolated(0), budget.enforced():
        if not (methods := _methods(model)):
            return {}
        X = _Rows(kind).for_model(model)
        X, share = (X[:1], len(X)) if first_row else (X, 1)
        return {name: _summary(getattr(model, name)(X), share) for name in methods}


def _summary(output: Any, share: int) -> dict[str, Any]:
    """Evenly spaced values of the whole output, of which this is the first of `share` parts."""
    if sparse.issparse(output):
        output = output.tocsr().sorted_indices().data
    values = np.concatenate(output, axis=None) if isinstance(output, list) else np.ravel(output)
    values = values[:: -(-max(1, len(values) * share) // _MAX_ANSWERS)]
    if values.dtype.kind == "f":
        return {"dtype": values.dtype.name, "values": [repr(value) for value in values.tolist()]}
    # Numbers among text, as from a ColumnTransformer, are rounded.
    labels = [f"{v:.4g}" if isinstance(v, float) else str(v) for v in values.tolist()]
    return {"dtype": "label", "values": labels}


class _Rows:
    def __init__(self, kind: str) -> None:
        self.kind = kind
        self.random = np.random.RandomState(0)
        self.count = ROWS

    def for_model(self, model: Any) -> Any:
        first = next(_steps(model))
        if hasattr(first, "build_analyzer"):
            return self._texts(first)
        if hasattr(first, "separator"):  # DictVectorizer.
            return [{name: 1.0} for name in first.feature_names_[:ROWS]]
        if (width := int(model.n_features_in_)) > MAX_FEATURES:
            raise ValueError(width)
        self.count = min(ROWS, _MAX_CELLS // width)
        numbers = self._numbers(width)
        special = self._special_columns(model, numbers)
        names = getattr(model, "feature_names_in_", None)
        if names is not None:
            import pandas as pd

            table = pd.DataFrame(numbers)
            for place, values in special.items():
                table[place] = values
            return table.set_axis(names, axis=1)
        has_text = any(values.dtype.kind not in "biuf" for values in special.values())
        rows = numbers.astype(object) if has_text else numbers
        for place, values in special.items():
            rows[:, place] = values
        # KMeans wants rows as wide in bits as its centres.
        return rows.astype(first.cluster_centers_.dtype) if hasattr(first, "inertia_") else rows

    def _numbers(self, width: int) -> Any:
        draws = self.random.random_sample((self.count, width))
        if self.kind == "binary":
            return np.round(draws)
        # Rows of several sizes, since the model may not say what size it expects.
        sizes = np.resize([1.0, 8.0, 0.125, 32.0, 2.0, 1024.0, 16.0, 4.0], self.count)[:, None]
        return (2 * draws - 0.5 if self.kind == "signed" else draws + 0.5) * sizes

    def _special_columns(self, model: Any, numbers: NDArray[Any]) -> dict[int, NDArray[Any]]:
        """Columns whose first reader knows its categories. A scaler's are fitted in `numbers`."""
        for step in _steps(model):
            if hasattr(step, "transformers_"):
                return self._by_column(step, numbers)
            if getattr(step, "_preprocessor", None) is not None:
                return self._by_column(step._preprocessor, numbers)
            if hasattr(step, "build_analyzer"):
                return {0: self._texts(step)}
            if getattr(step, "n_features_in_", None) != numbers.shape[1]:
                break
            if hasattr(step, "categories_"):
                return dict(enumerate(map(self._among, step.categories_)))
            if getattr(step, "mean_", None) is not None and hasattr(step, "var_"):
                spread = 2 * self.random.random_sample(numbers.shape) - 1
                if self.kind == "signed" and step.scale_ is not None:
                    numbers[:] = np.nan_to_num(step.mean_ + 1.5 * step.scale_ * spread)
                break
        return {}

    def _by_column(self, transformer: Any, numbers: NDArray[Any]) -> dict[int, NDArray[Any]]:
        special: dict[int, NDArray[Any]] = {}
        for name, part, _ in transformer.transformers_:
            places = list(transformer._transformer_to_input_indices[name])
            if places and not isinstance(part, str):
                own = numbers[:, places]
                special |= {places[n]: v for n, v in self._special_columns(part, own).items()}
                numbers[:, places] = own
        return special

    def _among(self, known: NDArray[Any]) -> Any:
        return known[(self.random.random_sample(self.count) * len(known)).astype(int)]

    def _texts(self, vectorizer: Any) -> NDArray[Any]:
        words = sorted(islice(getattr(vectorizer, "vocabulary_", ["seed", "book"]), 10_000))
        drawn = [self._among(np.array(words, dtype=object)) for _ in range(8)]
        return np.array([" ".join(row) for row in zip(*drawn, strict=True)], dtype=object)


def _steps(model: Any) -> Iterator[Any]:
    """The estimators that X passes through, inside whatever wraps them."""
    if isinstance(model, str) or model is None:
        return
    if hasattr(model, "steps"):
        for _, step in model.steps:
            yield from _steps(step)
        return
    for name in ("best_estimator_", "regressor_", "estimator_", "estimators_"):
        inner = vars(model).get(name)
        inner = inner[0] if isinstance(inner, list) and inner else inner
        if hasattr(inner, "steps") or hasattr(inner, "n_features_in_"):
            yield from _steps(inner)
            return
    if calibrated := getattr(model, "calibrated_classifiers_", None):
        yield from _steps(calibrated[0].estimator)
    else:
        yield model
