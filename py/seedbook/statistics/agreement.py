"""The adjusted Rand index, for thousands of pairs of clusterings.

scikit-learn's gives the same number, but spends a millisecond checking each pair.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

#: The label of a row that a subsample left out. Clusters are numbered from 1.
ABSENT = 0


def adjusted_rand(first: NDArray[Any], second: NDArray[Any]) -> float:
    """On the rows that both have: 1 for the same grouping, and about 0 for unrelated ones."""
    shared = (first != ABSENT) & (second != ABSENT)
    a, b = first[shared].astype(np.int64), second[shared].astype(np.int64)
    cells = a * (int(b.max(initial=0)) + 1) + b
    together, in_a, in_b = _pairs(cells), _pairs(a), _pairs(b)
    if together == in_a == in_b:
        return 1.0
    expected = in_a * in_b / (len(a) * (len(a) - 1) / 2)
    return (together - expected) / ((in_a + in_b) / 2 - expected)


def _pairs(labels: NDArray[np.int64]) -> int:
    """How many pairs of rows share a label."""
    if labels.max(initial=0) <= 4 * len(labels):
        sizes = np.bincount(labels.astype(np.intp)).astype(np.int64)
    else:
        sizes = np.unique(labels, return_counts=True)[1].astype(np.int64)
    return int(sizes @ (sizes - 1)) // 2
