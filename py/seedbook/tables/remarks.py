"""What the reader has to say about a file."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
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

    @property
    def message(self) -> str:
        return t(self.key, column=self.column, **self.values)

    def to_dict(self) -> dict[str, Any]:
        return {
            "level": self.level,
            "message": self.message,
            "option": self.option,
            "column": self.column,
            "rows": list(self.rows),
        }


def shortened(text: object) -> str:
    line = " ".join(str(text).split())
    return line if len(line) <= LONGEST_QUOTE else f"{line[: LONGEST_QUOTE - 1]}…"


def some(items: Iterable[object], most: int = EXAMPLES) -> str:
    """The first few items, for a sentence."""
    first = [shortened(item) for item in islice(items, most + 1)]
    return t("report.separator").join(first if len(first) <= most else [*first[:most], "…"])
