"""What sets some rows apart from the whole table, in words."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from seedbook.i18n import t
from seedbook.present.wording import percent
from seedbook.tables.profile import Column
from seedbook.tables.remarks import shortened

MOST_TRAITS = 3
#: In standard deviations of the column. By Cohen's convention, less is not even a small effect.
SMALLEST_GAP = 0.2


def traits_of(features: Sequence[Column], inside: NDArray[np.bool_]) -> str:
    found = [trait for column in features for trait in _trait(column, inside)]
    found.sort(key=lambda trait: -trait[0])
    words = [text for gap, text in found[:MOST_TRAITS] if gap >= SMALLEST_GAP]
    return t("clusters.members.separator").join(words) or t("clusters.members.plain")


def _trait(column: Column, inside: NDArray[np.bool_]) -> Iterator[tuple[float, str]]:
    """How far the rows lie from the column's mean, or from its share of one value."""
    everyone, members = column.present, column.only(inside).present
    if len(column.levels) < 2 or not len(members):
        return
    if column.kind in ("text", "boolean"):
        usual, own = (
            np.bincount(np.searchsorted(column.levels, each), minlength=len(column.levels))
            / len(each)
            for each in (everyone, members)
        )
        gaps = (own - usual) / np.sqrt(usual * (1 - usual))
        at = (own - usual).argmax()  # Not by `gaps`, which a value of one row would win.
        shares = {"own": percent(own[at]), "usual": percent(usual[at])}
        value = shortened(column.label(column.levels[at]))
        yield gaps[at], t("clusters.members.often", column=column.name, value=value, **shares)
        return
    gap = (members.mean() - everyone.mean()) / everyone.std()
    # To a hundredth of the spread, so that the two means differ in print too.
    digits = 0 if column.kind == "date" else max(0, 2 - int(np.ceil(np.log10(everyone.std()))))
    mean, overall = (column.label(round(each.mean(), digits)) for each in (members, everyone))
    key = "clusters.members.high" if gap > 0 else "clusters.members.low"
    yield abs(gap), t(key, column=column.name, own=mean, usual=overall)
