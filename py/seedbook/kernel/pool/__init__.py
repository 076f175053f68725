"""Runs tasks of joblib's plain loop ahead of their turn, in other workers, without a trace.

The page holds the queue: see `site/src/runtime/pool.ts`.
"""

#: The packages whose code is alike in every worker.
LIBRARIES = frozenset({"joblib", "numpy", "pandas", "scipy", "seedbook", "sklearn"})
#: scikit-learn's tasks that fit a clone on a copy of some rows, and return numbers.
ENTRY_POINTS = frozenset({"_fit_and_predict", "_fit_and_score", "_permutation_test_score"})


def is_library(module: str) -> bool:
    """The kernel is not one: it holds what belongs to this Python alone."""
    return module.partition(".")[0] in LIBRARIES and not module.startswith("seedbook.kernel")


def is_marked(function: object) -> bool:
    """See `self_contained` in the library."""
    module = getattr(function, "__module__", None) or ""
    return is_library(module) and getattr(function, "is_self_contained", False) is True
