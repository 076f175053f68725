"""Making every split before any fit, exactly as a student would by hand."""

from collections.abc import Callable, Iterable
from copy import deepcopy
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn import get_config
from sklearn.model_selection import (
    GroupKFold,
    GroupShuffleSplit,
    StratifiedGroupKFold,
    check_cv,
    train_test_split,
)

from seedbook.core.data import Split, Splits
from seedbook.core.limits import MAX_POSITIONS, check_fit_count, is_integer
from seedbook.errors import SeedbookError
from seedbook.estimators.seeding import final_step, shuffles
from seedbook.i18n import t
from seedbook.present.wording import some


@dataclass(frozen=True)
class Rows:
    """What a splitter may look at."""

    X: Any
    y: NDArray[Any]
    #: A classifier's sorted labels, and each row's position among them.
    classes: NDArray[Any] | None
    truth: NDArray[Any] | None
    groups: NDArray[Any] | None


def random_splits(rows: Rows, seeds: tuple[int, ...], test_size: Any, stratify: Any) -> Splits:
    _check_size(len(seeds), len(rows.y))
    test_size = _read_test_size(test_size)
    stratify = _read_stratify(stratify, rows)
    positions = np.arange(len(rows.y))

    def pair(seed: int) -> Any:
        if rows.groups is not None:
            splitter = GroupShuffleSplit(1, test_size=test_size, random_state=seed)
            return next(splitter.split(positions, groups=rows.groups))
        strata = (rows.y if rows.truth is None else rows.truth) if stratify else None
        return train_test_split(positions, test_size=test_size, random_state=seed, stratify=strata)

    indices = _made(lambda: (Split.of(*pair(seed)) for seed in seeds), len(rows.y))
    method = "train_test_split" if rows.groups is None else "GroupShuffleSplit"
    return _splits(method, indices, test_size=test_size, stratify=stratify)


def given_splits(rows: Rows, cv: Any, stratify: Any) -> tuple[Splits, Any]:
    """From a number of folds, a splitter or (train, test) pairs. Also the seeded splitter."""
    if stratify is not False and stratify is not None:
        raise SeedbookError(t("sweep.error.stratify_with_cv"))
    splitter = _read_splitter(cv, rows)

    def pairs() -> Iterable[Any]:
        if splitter is None:
            return cv  # type: ignore[no-any-return]
        seen = rows.X, rows.y, *([] if rows.groups is None else [rows.groups])
        if type(splitter).__module__.startswith("sklearn."):
            _check_size(splitter.get_n_splits(*seen), len(rows.y))
        return splitter.split(*seen)  # type: ignore[no-any-return]

    indices = _made(lambda: (_read_pair(*item, rows) for item in enumerate(pairs())), len(rows.y))
    if not indices:
        raise SeedbookError(t("sweep.error.no_splits"))
    return _splits("cv", indices), splitter


def group_arguments(estimator: Any) -> list[str]:
    """The name under which `fit` takes groups, if the model is a search that splits by them."""
    prefix, model = final_step(estimator)
    routing = getattr(getattr(model, "cv", None), "get_metadata_routing", None)
    if routing is None or not routing().consumes("split", ["groups"]):
        return []
    return ["groups" if get_config()["enable_metadata_routing"] else f"{prefix}groups"]


def _splits(method: Any, indices: list[Split], **how: Any) -> Splits:
    n_train = sum(split.n_train for split in indices) / len(indices)
    n_test = sum(len(split.test) for split in indices) / len(indices)
    return Splits(method, tuple(indices), n_train, n_test, **how)


def _made(make: Callable[[], Iterable[Split]], n_rows: int) -> list[Split]:
    made = []
    try:
        for split in make():
            made.append(split)
            _check_size(len(made), n_rows)
    except SeedbookError:
        raise
    except ValueError as error:
        raise SeedbookError(t("sweep.error.split", rows=n_rows, reason=error)) from None
    return made


def _check_size(n_splits: int, n_rows: int) -> None:
    check_fit_count(n_splits)
    if n_splits * n_rows > MAX_POSITIONS:
        raise SeedbookError(
            t("sweep.error.too_many_splits", rows=n_rows, limit=MAX_POSITIONS // n_rows)
        )


def _read_test_size(test_size: Any) -> float | int:
    if is_integer(test_size) and test_size > 0:
        return int(test_size)
    if isinstance(test_size, Real) and 0 < float(test_size) < 1:
        return float(test_size)
    raise SeedbookError(t("sweep.error.test_size", value=repr(test_size)))


def _read_stratify(stratify: Any, rows: Rows) -> bool:
    if stratify is None or isinstance(stratify, bool | np.bool_):
        if not stratify:
            return False
    elif not np.array_equal(np.ravel(stratify), rows.y.ravel()):  # `stratify=y` is a habit.
        raise SeedbookError(t("sweep.error.stratify_value"))
    if rows.groups is not None:
        raise SeedbookError(t("sweep.error.stratify_with_groups"))
    if rows.classes is None:
        if rows.truth is not None:
            raise SeedbookError(t("sweep.error.stratify_regression"))
    elif rows.truth is not None and len(lone := rows.classes[np.bincount(rows.truth) == 1]):
        labels = some([repr(label) for label in lone.tolist()])
        raise SeedbookError(t("sweep.error.lone_class", count=len(lone), labels=labels))
    return True


def _read_splitter(cv: Any, rows: Rows) -> Any:
    """A copy of the splitter that gives the same splits every time, or None for index pairs."""
    classifies = rows.classes is not None
    if is_integer(cv) and cv > 1:
        if rows.groups is None:
            return check_cv(int(cv), rows.y, classifier=classifies)
        return (StratifiedGroupKFold if classifies else GroupKFold)(int(cv))
    if isinstance(cv, str | type) or not (hasattr(cv, "split") or isinstance(cv, Iterable)):
        raise SeedbookError(t("sweep.error.cv", value=repr(cv)))
    if not hasattr(cv, "split"):
        return None
    splitter = deepcopy(cv)
    if shuffles(splitter) and not is_integer(splitter.random_state):
        splitter.random_state = 0
    return splitter


def _read_pair(number: int, pair: Any, rows: Rows) -> Split:
    positions = np.arange(len(rows.y))
    try:
        train, test = (positions[np.asarray(side)] for side in pair)
        usable = train.ndim == test.ndim == 1 and len(train) > 0 and len(test) > 0
    except (IndexError, TypeError, ValueError):
        usable = False
    if not usable:
        raise SeedbookError(t("sweep.error.pair", split=number, last=len(positions) - 1))
    if len(both := test[np.isin(test, train, kind="table")]):
        raise SeedbookError(t("sweep.error.row_on_both_sides", split=number, row=both[0]))
    if rows.groups is not None and np.isin(rows.groups[test], rows.groups[train]).any():
        raise SeedbookError(t("sweep.error.group_on_both_sides", split=number))
    return Split.of(train, test)
