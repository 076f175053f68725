"""Notices the splits that a user's function draws with scikit-learn."""

import hashlib
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from types import FrameType
from typing import Any

from sklearn.model_selection import BaseCrossValidator, BaseShuffleSplit

from seedbook.core.data import Split


@contextmanager
def noticing_splits() -> Iterator[dict[str, Any]]:
    """Gives a run's extras, filled in when the block ends. Use it inside `isolated`."""
    extras: dict[str, Any] = {}
    by_rows: dict[int, dict[str, tuple[int, int]]] = {}

    def noticing(split: Callable[..., Iterator[Any]]) -> Callable[..., Iterator[Any]]:
        @wraps(split)
        def noticed(*arguments: Any, **options: Any) -> Iterator[Any]:
            for train, test in split(*arguments, **options):
                if not _is_inside_a_fit(sys._getframe()):
                    sizes = len(train), len(test)
                    by_rows.setdefault(sum(sizes), {})[Split.of(train, test).digest] = sizes
                yield train, test

        return noticed

    originals = {kind: kind.split for kind in (BaseCrossValidator, BaseShuffleSplit)}
    try:
        for kind, split in originals.items():
            kind.split = noticing(split)
        yield extras
    finally:
        for kind, split in originals.items():
            kind.split = split
    if by_rows:
        # A split of fewer rows is one of the training rows, for validation.
        outer = by_rows[max(by_rows)]
        extras["split_digest"] = hashlib.sha256("".join(outer).encode()).hexdigest()[:16]
        extras["n_splits"] = len(outer)
        extras["n_train"], extras["n_test"] = next(iter(outer.values()))


def _is_inside_a_fit(frame: FrameType | None) -> bool:
    """As for early stopping, or in a search."""
    while frame is not None and frame.f_code.co_name != "_run_once":
        in_library = frame.f_globals.get("__name__", "").startswith("sklearn.")
        if in_library and frame.f_code.co_name in ("fit", "fit_transform"):
            return True
        frame = frame.f_back
    return False
