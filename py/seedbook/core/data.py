"""What a table of runs remembers of the data and its splits. It never holds the features."""

import hashlib
from dataclasses import dataclass
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray

from seedbook.frozen import freeze_fields

Label = str | int | float | bool
#: The first three have `indices`. The others are for scores made elsewhere: splits known by their
#: labels, splits known only by their order, and a function that may do anything with its seed.
Method = Literal["train_test_split", "GroupShuffleSplit", "cv", "labelled", "unknown", "function"]


@dataclass(frozen=True, eq=False)
class Split:
    """Row positions, in the order in which the model saw them."""

    test: NDArray[np.int32]
    n_train: int
    #: Identifies both sides, so that a record can leave out a `train` that its seed makes again.
    digest: str
    train: NDArray[np.int32] | None = None

    def __post_init__(self) -> None:
        freeze_fields(self, "test", "train")

    @classmethod
    def of(cls, train: NDArray[Any], test: NDArray[Any]) -> Self:
        train, test = (np.array(side, dtype="<i4") for side in (train, test))
        digest = hashlib.sha256(train.tobytes() + b"\xff" * 4 + test.tobytes()).hexdigest()[:16]
        return cls(test, len(train), digest, train)

    def other_rows(self, n_rows: int) -> NDArray[Any]:
        """All that are not tested, in order. A record leaves out a `cv` split's `train` if so."""
        return np.delete(np.arange(n_rows), self.test)


@dataclass(frozen=True, eq=False)
class Splits:
    """How the levels of the factor "split" were made."""

    method: Method
    indices: tuple[Split, ...] = ()
    #: Means over the splits.
    n_train: float | None = None
    n_test: float | None = None
    test_size: float | int | None = None
    stratify: bool = False

    @property
    def seeded(self) -> bool:
        """Whether each level is the seed that makes its split."""
        return self.method in ("train_test_split", "GroupShuffleSplit")


@dataclass(frozen=True, eq=False)
class Data:
    #: None for data that has no fingerprint, such as a list of arbitrary objects.
    x_fingerprint: str | None
    y_fingerprint: str | None
    n_rows: int
    #: A classifier's labels, sorted. `truth` and predictions are positions in it.
    classes: tuple[Label, ...] | None = None
    #: For every row: a class position, or a float64 target. None for several targets, or none.
    truth: NDArray[Any] | None = None
    #: The share of test rows with an identical row in training, over all splits.
    overlap: float = 0.0
    #: For every row, its group's position among the sorted groups. These split as the groups do.
    groups: NDArray[Any] | None = None
    #: The further share whose twin in training differs only in letter case or spacing.
    text_overlap: float = 0.0

    def __post_init__(self) -> None:
        freeze_fields(self, "truth", "groups")
