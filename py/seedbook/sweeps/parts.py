"""The plain, immutable pieces of a sweep. None of them needs an estimator or the features."""

import hashlib
from base64 import b64decode, b64encode
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray

from seedbook.errors import SeedbookError
from seedbook.frozen import read_only
from seedbook.i18n import t

Label = str | int | float | bool
RunKey = tuple[int, int, int | None]

_PACKED_TYPES = ("|u1", "<u2", "<u4", "|i1", "<i2", "<i4", "<f4", "<f8")


@dataclass(frozen=True)
class Metric:
    #: As people say it: "accuracy", "mean_absolute_error".
    name: str
    greater_is_better: bool = True
    #: scikit-learn's name for the scorer. None for a callable, and for scores made elsewhere.
    scoring: str | None = None


@dataclass(frozen=True, eq=False)
class Split:
    """Row positions, in the order in which the model saw them."""

    test: NDArray[np.int32]
    n_train: int
    #: Identifies both sides, so that a record can leave out a `train` that its seed makes again.
    digest: str
    train: NDArray[np.int32] | None = None

    def __post_init__(self) -> None:
        _freeze_arrays(self, "test", "train")

    @classmethod
    def of(cls, train: NDArray[Any], test: NDArray[Any]) -> Self:
        train, test = (np.array(side, dtype="<i4") for side in (train, test))
        digest = hashlib.sha256(train.tobytes() + b"\xff" * 4 + test.tobytes()).hexdigest()[:16]
        return cls(test, len(train), digest, train)


@dataclass(frozen=True, eq=False)
class Splits:
    """The rows of the grid, and how they were made."""

    #: "unknown" is for `from_scores` and `sweep_function`, which have no `indices`.
    method: Literal["train_test_split", "GroupShuffleSplit", "cv", "unknown"]
    #: Split seeds for the first two methods; otherwise 0, 1, 2...
    labels: tuple[int, ...]
    indices: tuple[Split, ...] = ()
    #: Means over the splits.
    n_train: float | None = None
    n_test: float | None = None
    test_size: float | int | None = None
    stratify: bool = False
    #: The seeded copy of a `cv` splitter. None for index pairs, and in a loaded record.
    splitter: Any = None

    @property
    def seeded(self) -> bool:
        return self.method in ("train_test_split", "GroupShuffleSplit")


@dataclass(frozen=True, eq=False)
class Data:
    """What a sweep remembers of X and y."""

    #: None for data that has no fingerprint, such as a list of arbitrary objects.
    x_fingerprint: str | None
    y_fingerprint: str | None
    n_rows: int
    #: A classifier's labels, sorted. `truth` and predictions are positions in it.
    classes: tuple[Label, ...] | None
    #: For every row: a class position, or a float64 target. None for several targets.
    truth: NDArray[Any] | None
    #: The share of test rows with an identical row in training, over all splits.
    overlap: float = 0.0
    #: For every row, its group's position among the sorted groups. These split as the groups do.
    groups: NDArray[Any] | None = None

    def __post_init__(self) -> None:
        _freeze_arrays(self, "truth", "groups")


@dataclass(frozen=True, eq=False)
class Run:
    """One finished fit: it has a score, or an error."""

    #: One of `Splits.labels`.
    split: int
    model_seed: int
    order_seed: int | None = None
    score: float | None = None
    error: str | None = None
    converged: bool = True
    #: Distinct warnings, other than those about convergence.
    warnings: tuple[str, ...] = ()
    #: For each of the split's test rows, encoded like `Data.truth`.
    predictions: NDArray[Any] | None = None
    #: The probabilities or decision values that the metric read. Kept when there is one split.
    responses: NDArray[Any] | None = None

    def __post_init__(self) -> None:
        _freeze_arrays(self, "predictions", "responses")

    @property
    def key(self) -> RunKey:
        return self.split, self.model_seed, self.order_seed

    def to_dict(self) -> dict[str, Any]:
        """JSON values only. Fields at their defaults are left out."""
        fields = {
            "split": self.split,
            "model_seed": self.model_seed,
            "order_seed": self.order_seed,
            "score": self.score,
            "error": self.error,
            "converged": None if self.converged else False,
            "warnings": list(self.warnings) or None,
            "predictions": None if self.predictions is None else pack(self.predictions),
            "responses": None if self.responses is None else pack(self.responses),
        }
        return {name: value for name, value in fields.items() if value is not None}

    @classmethod
    def from_dict(cls, fields: Mapping[str, Any]) -> Self:
        try:
            arrays = {n: unpack(fields[n]) for n in ("predictions", "responses") if n in fields}
            return cls(**{**fields, **arrays, "warnings": tuple(fields.get("warnings", ()))})
        except (KeyError, TypeError, ValueError) as error:
            raise SeedbookError(t("sweep.error.damaged_run", reason=error)) from error


def pack(array: NDArray[Any]) -> dict[str, Any]:
    """An array as JSON values, exactly."""
    data = b64encode(array.tobytes()).decode()
    return {"dtype": array.dtype.str, "shape": list(array.shape), "base64": data}


def unpack(packed: Mapping[str, Any]) -> NDArray[Any]:
    if packed["dtype"] not in _PACKED_TYPES:
        raise ValueError(packed["dtype"])
    data = b64decode(packed["base64"], validate=True)
    return np.frombuffer(data, dtype=packed["dtype"]).reshape(packed["shape"])


def _freeze_arrays(owner: object, *names: str) -> None:
    for name in names:
        if (array := getattr(owner, name)) is not None:
            object.__setattr__(owner, name, read_only(array))
