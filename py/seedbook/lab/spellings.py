"""Finds the labels that are one value written in several ways."""

from collections import defaultdict
from collections.abc import Callable, Hashable

import numpy as np

from seedbook.lab.datasets import folded
from seedbook.tables.profile import Column

#: No pattern in the values says that 1 means yes, so these are known.
_ANSWERS = {
    folded(word): answer
    for answer, words in (
        (True, "1 1.0 yes y true t はい evet doğru بله بلی نعم"),
        (False, "0 0.0 no n false f いいえ hayır yanlış خیر نه لا"),
    )
    for word in words.split()
}


def spelling_key(label: str) -> str:
    # In a short code, such as the genotypes AA, Aa and aa, the case is the meaning.
    return folded(label) if len(label) != 2 or label.lower() == "no" else label


def slips(column: Column) -> dict[int, int]:
    """For each rarer spelling's code, that of the usual one."""
    counts = _counts(column)
    return {
        rare: usual
        for rare, usual in _joined(column, spelling_key).items()
        # A few m among many M are slips, but a and A in like numbers are two values.
        if len(column.labels[rare]) > 1 or 4 * counts[rare] < counts[usual]
    }


def synonyms(target: Column) -> dict[int, int]:
    """The same for classes, as in Y and y, 1 and yes, or M and male."""
    labels = {folded(target.label(level)) for level in target.levels}
    if {_ANSWERS.get(label) for label in labels} == {True, False}:
        return _joined(target, lambda label: _ANSWERS[folded(label)])
    words = {label for label in labels if len(label) > 1}
    initials = {word[0] for word in words}
    # The blood group A is not short for AB.
    if (
        len(initials) == len(words)
        and all(len(w) > 2 for w in words)
        and labels - words <= initials
    ):
        return _joined(target, lambda label: folded(label)[:1])
    return _joined(target, folded) if not words and len(labels) > 1 else {}


def _counts(column: Column) -> list[int]:
    counts = np.bincount(column.present.astype(np.intp), minlength=len(column.labels))
    return list(counts.tolist())


def _joined(column: Column, key: Callable[[str], Hashable]) -> dict[int, int]:
    counts, alike = _counts(column), defaultdict(list)
    commonest = sorted(column.levels.astype(int).tolist(), key=lambda code: -counts[code])
    for code in sorted(commonest, key=lambda code: column.labels[code] in ("0", "1")):
        alike[key(column.labels[code])].append(code)
    return {code: group[0] for group in alike.values() for code in group[1:]}
