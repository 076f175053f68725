"""Tells from the rows themselves whether a model was scored on what it learned from."""

import hashlib
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy import sparse

from seedbook.sweeps.overlap import row_keys


@dataclass(frozen=True)
class Rows:
    keys: tuple[Hashable, ...]
    width: int | None

    @classmethod
    def of(cls, data: Any) -> Self | None:
        """The same for a DataFrame and for its array. None for what is no table."""
        try:
            if not sparse.issparse(data):
                try:
                    data = np.asarray(data, dtype=np.float64)
                except ValueError:
                    data = np.asarray(data, dtype=object)
            if not data.ndim or not data.shape[0]:
                return None
            return cls(tuple(row_keys(data)), data.shape[1] if data.ndim > 1 else None)
        except Exception:  # Anything at all may be passed to a method called `fit`.
            return None

    def __len__(self) -> int:
        return len(self.keys)


@dataclass(frozen=True)
class Division:
    """What `train_test_split` made of its first array."""

    whole: Rows
    train: Rows
    test: Rows
    #: The digests of its other arrays' parts, among which are the targets.
    train_targets: tuple[str, ...]
    test_targets: tuple[str, ...]
    #: The earlier division, one of whose parts it divides.
    within: "Division | None" = None

    @property
    def is_of_test_rows(self) -> bool:
        """As when held-out rows are divided into validation and test rows."""
        return self.within is not None and self.within.test == self.whole


def length(data: Any) -> int | None:
    shape = getattr(data, "shape", None)
    return int(shape[0]) if shape else len(data) if isinstance(data, list | tuple) else None


def digest(values: Any) -> str:
    """Of a target, in whatever container."""
    return hashlib.sha256(repr(np.ravel(values).tolist()).encode()).hexdigest()[:16]


def is_held_out(
    count: int,
    targets: str,
    scored: Rows | None,
    fitted: Rows | None,
    divisions: Sequence[Division],
) -> bool | None:
    """`count` is the number of rows that were scored, and `targets` is their digest."""
    if scored and fitted:
        own = (d for d in divisions if d.train == fitted and set(scored.keys) - set(d.test.keys))
        wholes = [fitted, *(d.whole for d in own)]
        # The test rows of another split of the same data are mostly training rows.
        if scored == fitted or any(d.test == scored and d.whole in wholes for d in divisions):
            return False
        fewer, more = sorted([scored.keys, fitted.keys], key=len)
        # Where features take few values, every test row has a twin in training by chance.
        if len(distinct := set(more)) > len(more) / 2 and distinct.issuperset(fewer):
            return False
    for division in divisions[::-1]:
        if targets in (*division.test_targets, *division.train_targets):
            return targets in division.test_targets or division.is_of_test_rows
    if any(
        count == len(d.test) or (d.is_of_test_rows and count == len(d.train)) for d in divisions
    ):
        return True
    if any(count in (len(division.train), len(division.whole)) for division in divisions):
        return False
    return True if scored and fitted else None
