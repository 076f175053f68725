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


def slips(column: Column, rules: int) -> dict[int, int]:
    """For each rarer spelling's code, that of the usual one."""
    counts = _counts(column)

    def is_meant(*codes: int) -> bool:
        """A few m among many M are slips, but a and A, or hid and hId, in like numbers are not."""
        labels = [column.labels[code] for code in codes]
        inside = rules > 1 and any(map(_has_inner_capital, labels))
        return (len(labels[0]) == 1 or inside) and 4 * counts[codes[0]] >= counts[codes[1]]

    return {
        rare: usual
        for rare, usual in _joined(column, spelling_key).items()
        if not is_meant(rare, usual)
    }


def _has_inner_capital(label: str) -> bool:
    return label[:1].islower() and not label.islower()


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
