"""What a reader can decide about a file, and the limits on a file."""

import re
import sys
from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields, replace
from typing import Any, Self

from seedbook.errors import SeedbookError
from seedbook.i18n import t

MEGABYTE = 1_000_000
# A browser's Python has a 32-bit address space.
MAX_FILE_BYTES = (250 if sys.platform == "emscripten" else 2000) * MEGABYTE
MAX_UNPACKED_BYTES = 500 * MEGABYTE
MAX_COLUMNS = 20_000
MAX_CELLS = MAX_FILE_BYTES // 5

ENCODINGS = ("utf-8", "utf-16", "cp932", "cp1252", "cp1254", "cp1256")
SEPARATORS = (",", ";", "\t", "|", "،", "؛", "，")
SEPARATOR_NAMES = {",": "comma", ";": "semicolon", "\t": "tab", " ": "space"}
DECIMAL_MARKS = (".", ",")
DATE_ORDERS = ("day-first", "month-first")
MISSING_MARKS = ("?", "؟", "NA", "N/A", "n/a", "NULL", "null", "NaN", "nan", "<NA>", "#N/A")
#: Missing among numbers, but perhaps a real answer among words.
MISSING_AMONG_NUMBERS = ("None", "none", "na", "Null", "-", "--", "–", "—", "－", ".", "..", "…")


@dataclass(frozen=True)
class ReadOptions:
    """`None` leaves a choice to the reader. Rows count from 1, as a spreadsheet shows them."""

    encoding: str | None = None
    separator: str | None = None
    sheet: str | None = None
    #: 0 for a table with no header.
    header_row: int | None = None
    #: How many rows at the end are totals or remarks.
    footer_rows: int | None = None
    decimal: str | None = None
    dates: str | None = None
    #: What stands for a missing value, besides an empty cell.
    missing: tuple[str, ...] | None = None
    #: Columns to keep as text, and columns to read as numbers however many cells are not.
    text: tuple[str, ...] = ()
    numbers: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        for name in ("missing", "text", "numbers"):
            value = getattr(self, name)
            if isinstance(value, str | list):
                object.__setattr__(self, name, (value,) if isinstance(value, str) else tuple(value))
        for name, valid in self._checks().items():
            if not valid:
                value = repr(getattr(self, name))[:60]
                raise SeedbookError(t(f"table.option.{name}", value=value))

    def _checks(self) -> dict[str, bool]:
        return {
            "encoding": isinstance(self.encoding, str | None),
            "separator": self.separator is None or _is_separator(self.separator),
            "sheet": isinstance(self.sheet, str | None),
            "header_row": self.header_row is None or _is_count(self.header_row),
            "footer_rows": self.footer_rows is None or _is_count(self.footer_rows),
            "decimal": self.decimal in (None, *DECIMAL_MARKS),
            "dates": self.dates in (None, *DATE_ORDERS),
            "missing": self.missing is None or _are_words(self.missing),
            "text": _are_words(self.text),
            "numbers": _are_words(self.numbers),
        }

    @classmethod
    def from_dict(cls, values: Mapping[str, Any]) -> Self:
        known = [field.name for field in fields(cls)]
        for name in values:
            if name not in known:
                raise SeedbookError(t("table.option.unknown", value=name, known=", ".join(known)))
        return cls(**values)

    def to_dict(self) -> dict[str, Any]:
        """The choices that are made, as JSON."""
        return {
            name: list(value) if isinstance(value, tuple) else value
            for name, value in asdict(self).items()
            if value != getattr(ReadOptions, name)
        }

    def overridden_by(self, other: "ReadOptions") -> Self:
        return replace(self, **other.to_dict())


def _is_separator(value: object) -> bool:
    return isinstance(value, str) and re.fullmatch(r'[^\w"\r\n\0]', value) is not None


def _is_count(value: object) -> bool:
    return type(value) is int and value >= 0


def _are_words(value: object) -> bool:
    return isinstance(value, tuple) and all(isinstance(word, str) for word in value)
