"""Checking X, y and groups, and encoding what a sweep remembers of them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.utils import _safe_indexing

from seedbook.core.data import Label
from seedbook.errors import SeedbookError
from seedbook.fingerprints import fingerprint
from seedbook.i18n import t


def read_features(X: Any) -> Any:
    """X in a form whose rows can be picked."""
    if sparse.issparse(X):
        return X.tocsr()
    if isinstance(X, str | bytes | dict) or not (
        getattr(X, "shape", ()) or isinstance(X, Sequence)
    ):
        raise SeedbookError(t("sweep.error.features", type=type(X).__name__))
    return X


def count_rows(X: Any) -> int:
    return int(X.shape[0]) if hasattr(X, "shape") else len(X)


def take_rows(data: Any, rows: NDArray[Any]) -> Any:
    return data[rows] if isinstance(data, np.ndarray) else _safe_indexing(data, rows)


def take_block(X: Any, rows: NDArray[Any], columns: NDArray[Any]) -> Any:
    """Part of a precomputed kernel or distance matrix."""
    return _safe_indexing(take_rows(X, rows), columns, axis=1)


def read_column(argument: str, values: Any, n_rows: int) -> NDArray[Any]:
    """y or groups as an array with one entry for each row and none missing."""
    array = np.asarray(values.toarray() if sparse.issparse(values) else values)
    if array.dtype.kind == "U" and isinstance(values, list | tuple):
        array = np.array(values, dtype=object)  # Or a NaN among words becomes the word "nan".
    if array.ndim == 0:
        raise SeedbookError(t("sweep.error.column", argument=argument, value=repr(values)))
    if len(array) != n_rows:
        raise SeedbookError(
            t("sweep.error.lengths", argument=argument, rows=n_rows, length=len(array))
        )
    if array.ndim == 2 and array.shape[1] == 1:
        array = array[:, 0]
    if array.dtype.kind in "fO" and array.size:
        absent = np.vectorize(_is_missing)(array) if array.dtype == object else ~np.isfinite(array)
        if len(rows := np.flatnonzero(absent.reshape(n_rows, -1).any(axis=1))):
            raise SeedbookError(
                t("sweep.error.missing", argument=argument, count=len(rows), row=rows[0])
            )
    if array.dtype == object and not any(isinstance(value, str) for value in array.flat):
        # scikit-learn takes numbers held as objects for an unknown kind of target.
        array = np.array(array.tolist())
    return array


def encode(argument: str, values: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    """The sorted distinct values, and each row's position among them in the fewest bytes."""
    try:
        distinct, codes = np.unique(values, return_inverse=True)
    except TypeError:
        raise SeedbookError(t("sweep.error.mixed_labels", argument=argument)) from None
    return distinct, codes.astype(np.min_scalar_type(len(distinct)))


def read_classes(y: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    if y.dtype.kind == "f" and len(fractions := y[y != np.round(y)]):
        raise SeedbookError(t("sweep.error.continuous", value=fractions[0]))
    classes, codes = encode("y", y)
    if len(classes) == 1:
        raise SeedbookError(t("sweep.error.one_class", label=classes[0]))
    return classes, codes


def read_targets(y: NDArray[Any]) -> NDArray[np.float64]:
    try:
        return y.astype(np.float64)
    except (TypeError, ValueError) as error:
        raise SeedbookError(t("sweep.error.text_target", reason=error)) from None


def plain_labels(classes: NDArray[Any]) -> tuple[Label, ...]:
    plain = classes.tolist() if classes.dtype.kind in "biuf" else map(str, classes)
    return tuple(plain)


def fingerprint_if_possible(data: Any) -> str | None:
    try:
        return fingerprint(data)
    except SeedbookError:
        return None


def _is_missing(value: Any) -> bool:
    # NaN is unequal to itself, and pandas' NA answers the comparison with NA.
    same = value == value
    return value is None or (same is not True and same is not np.True_)
