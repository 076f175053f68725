"""What the reader has to say about a file."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, Literal

from seedbook.i18n import t

EXAMPLES = 5
LONGEST_QUOTE = 40


@dataclass(frozen=True)
class Remark:
    """A sentence that is translated when it is shown.

    A "question" must be answered before its column is used, a "warning" means that something in
    the file is not in the table, and a "note" only informs.
    """

    level: Literal["question", "warning", "note"]
    key: str
    values: Mapping[str, Any]
    #: The field of `ReadOptions` that answers or undoes it.
    option: str | None = None
    column: str | None = None
    #: Every row concerned, counted from 1 as a spreadsheet shows them.
    rows: Sequence[int] = ()
    #: The same remark about other columns.
    alike: Sequence["Remark"] = ()

    @property
    def columns(self) -> list[str]:
        return [each.column for each in (self, *self.alike) if each.column is not None]

    @property
    def message(self) -> str:
        message = t(self.key, column=self.column, **self.values)
        if not self.alike:
            return message
        others = [f"{e.column} ({some(e.rows, 3)})" if e.rows else e.column for e in self.alike]
        return t("table.alike", message=message, count=len(others), columns=some(others, 10))

    def to_dict(self) -> dict[str, Any]:
        return {
            "level": self.level,
            "message": self.message,
            "option": self.option,
            "column": self.column,
            "columns": self.columns,
            "rows": sorted({row for each in (self, *self.alike) for row in each.rows}),
        }


def merged(remarks: Sequence[Remark]) -> tuple[Remark, ...]:
    """One remark for all the columns of which it says the same."""
    kinds: dict[object, list[Remark]] = {}
    for at, remark in enumerate(remarks):
        kind = remark.key, remark.values.get("unit"), remark.values.get("word")
        kinds.setdefault(at if remark.column is None else kind, []).append(remark)
    return tuple(replace(first, alike=others) for first, *others in kinds.values())


def shortened(text: object) -> str:
    line = " ".join(str(text).split())
    return line if len(line) <= LONGEST_QUOTE else f"{line[: LONGEST_QUOTE - 1]}…"


def some(items: Iterable[object], most: int = EXAMPLES) -> str:
    """The first few items, for a sentence."""
    first = [shortened(item) for item in islice(items, most + 1)]
    return t("report.separator").join(first if len(first) <= most else [*first[:most], "…"])
