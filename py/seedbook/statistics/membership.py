"""Which of many clusterings speaks for them all, and how firmly it holds each row.

A clustering counts its clusters from 1, and has 0 for a row that it did not see.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Labels = NDArray[Any]


def most_typical(fits: Sequence[Labels]) -> int:
    """The position of the one that shares the most placings with the others."""
    shared = np.zeros(len(fits))
    for at, fit in enumerate(fits):
        for other in range(at):
            shared[[at, other]] += np.count_nonzero(matched(fits[other], fit) == fit)
    return int(shared.argmax())


def by_size(labels: Labels) -> Labels:
    """Numbered afresh, with the largest cluster as 1. Every row must have been seen."""
    _, codes, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    return np.asarray(np.argsort(np.argsort(-sizes, kind="stable"))[codes] + 1)


def matched(labels: Labels, reference: Labels) -> Labels:
    """`labels` in the numbers of `reference`, paired one to one so that most rows agree."""
    from scipy.optimize import linear_sum_assignment

    size = int(max(labels.max(), reference.max())) + 1
    cells = np.bincount(labels.astype(np.intp) * size + reference, minlength=size * size)
    pairs = linear_sum_assignment(cells.reshape(size, size)[1:, 1:], maximize=True)[1]
    return np.asarray(np.concatenate([[0], pairs + 1])[labels])


def firmness(reference: Labels, others: Sequence[Labels]) -> NDArray[np.float64]:
    """For each row, the share of those `others` that saw it which agree with `reference`."""
    agreeing = sum(matched(each, reference) == reference for each in others)
    return np.asarray(agreeing / sum(each > 0 for each in others))
