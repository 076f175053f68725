"""Finds the table in a file's first rows: the separator, the header and the column names."""

import csv
import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from itertools import dropwhile, islice, pairwise

from seedbook.errors import SeedbookError
from seedbook.i18n import grouped, t
from seedbook.tables.dates import is_date
from seedbook.tables.names import names_from_many, names_from_two
from seedbook.tables.numbers import UNITS, is_number
from seedbook.tables.options import MAX_COLUMNS, MISSING_AMONG_NUMBERS, MISSING_MARKS, SEPARATORS
from seedbook.tables.sources import records

SAMPLE_ROWS = 200
SAMPLE_COLUMNS = 300
SAMPLE_CELLS = 20_000
FEWEST_SAMPLE_ROWS = 30
LONGEST_HEADER = 8
#: A separator that no file has.
ONE_COLUMN = "\x1f"

Row = list[str]

_NOTHING = {"", *MISSING_MARKS, *MISSING_AMONG_NUMBERS}
_UNIT = re.compile(rf"[-–%]|[(\[（].*[)\]）]|\S{{1,3}}/\S{{1,3}}|{'|'.join(map(re.escape, UNITS))}")


@dataclass(frozen=True)
class Layout:
    #: Counted from 1, and 0 where there is none.
    header_row: int
    #: How many rows come before the data.
    start: int
    #: One for each cell of the header. "" where the header gives none.
    names: tuple[str, ...]


def clean(cell: str) -> str:
    text = cell.strip()
    if text.isascii():
        return text
    text = text.strip("\ufeff\u200b\u200e\u200f").strip().replace("\u00a0", " ")
    return unicodedata.normalize("NFC", text)


def first_rows(text: bytes, separator: str, at_least: int = 0) -> list[Row]:
    rows: list[Row] = []
    filled = cells = 0
    for row in records(text, separator):
        if len(row) > MAX_COLUMNS:
            raise SeedbookError(t("table.too_many_columns", limit=grouped(MAX_COLUMNS)))
        rows.append([clean(cell) for cell in row])
        if len(rows) > at_least:
            filled += any(rows[-1])
            cells += len(row) + 1
        if filled >= SAMPLE_ROWS or cells > SAMPLE_CELLS * (
            1 if filled > FEWEST_SAMPLE_ROWS else 50
        ):
            break
    return rows


def find_separator(text: bytes) -> str:
    if told := re.match(rb'"?sep=([,;\t|])', text):
        return told[1].decode()
    if not re.search(rb'[^\s,;"]', text):
        raise SeedbookError(t("table.empty"))
    head = text[: 2**20].decode(errors="ignore")
    present = [separator for separator in SEPARATORS if separator in head]
    if len(present) < 2 and present != [","]:
        present.insert(0, ",")
    scores = {separator: _evenness(head.encode(), separator) for separator in present}
    best = max(scores, key=scores.__getitem__)
    if scores[best][0]:
        return best
    # One column: its commas, if any, are decimal marks or part of the text.
    return "," if "," not in present or not _any_unquoted_comma(head) else ONE_COLUMN


def _any_unquoted_comma(head: str) -> bool:
    try:
        return any(len(row) > 1 for row in records(head.encode(), ","))
    except csv.Error:
        return False


def _evenness(text: bytes, separator: str) -> tuple[float, int, int]:
    """How well `separator` cuts the lines into rows of one length, with no separators left."""
    try:
        rows = [row for row in islice(records(text, separator), 60) if "".join(row).strip()]
    except csv.Error:
        return (0, 0, 0)
    lengths = Counter(len(row) for row in rows if len(row) > 1)
    if not lengths:
        return (0, 0, 0)
    width = max(lengths, key=lambda length: (lengths[length], length))
    # A spreadsheet that did not see the real separator pads a line with its own.
    even = [r for r in rows if len(r) == width and (any(r[1:]) or not re.search("[;\t]", r[0]))]
    if len(rows[0]) == 1 and _are_decimals(even, separator):
        return (0, 0, 0)
    if 2 * lengths.total() < len(rows) - 5 or (len(rows[0]) == 1 and len(even) == 1 < len(rows)):
        return (0, 0, 0)
    torn = sum(";" in cell or "\t" in cell or '"' in cell for row in even for cell in row)
    return (len(even) / len(rows), -torn, width if separator != "," else 2)


def _are_decimals(rows: list[Row], separator: str) -> bool:
    return separator == "," and all(is_number(",".join(row)) and len(row) == 2 for row in rows)


def find_layout(rows: list[Row], header_row: int | None) -> Layout:
    filled = [number for number, row in enumerate(rows) if any(row)]
    if not filled:
        raise SeedbookError(t("table.empty"))
    if header_row:
        if header_row - 1 not in filled:
            raise SeedbookError(t("table.no_such_header", row=header_row))
        return Layout(header_row, header_row, tuple(rows[header_row - 1]))
    sample = _Sample([rows[number] for number in filled])
    numbers = _without_preamble(rows, filled, sample)
    top, below = rows[numbers[0]], [rows[number] for number in numbers[1:]]
    if header_row == 0 or not (header := _header_rows(rows, numbers, sample)):
        return Layout(0, numbers[0], ("",) * max(map(len, [top, *below])))
    named = [number for number in header if not _is_units(rows[number])] or header
    if len(named) == 2 and len({*rows[named[1]]} - {""}) == 1 and all(rows[named[0]]):
        named.pop()  # One word under every name tells none apart.
    if len(named) > 2:
        main, names = names_from_many([rows[number] for number in named])
    else:
        main, above = -1, rows[named[-1] - 1] if named[-1] else []
        groups = above if len(named) > 1 or sum(map(bool, above)) > 1 else []
        names = names_from_two(rows[named[-1]], groups)
    if len(header) == 1 and _lacks_row_names(top, below):
        names = ("", *names)
    return Layout(named[main] + 1, header[-1] + 1, (*names[:-1], names[-1].rstrip(",")))


def _lacks_row_names(header: Row, below: list[Row]) -> bool:
    """R writes a name at the start of each row, and no heading for them."""
    longer = all(len(row) == len(header) + 1 for row in below) and any(row[-1] for row in below)
    return longer and 2 < len({row[0] for row in below}) == len(below) and _are_names(below)


def _are_names(rows: list[Row]) -> bool:
    """Words, or the numbers of the rows that a filter kept."""
    firsts = [row[0] for row in rows]
    counts = all(map(str.isdecimal, firsts)) and _are_in_order(firsts)
    return counts or not any(map(is_number, firsts))


class _Sample:
    """What the lower rows say about the columns."""

    def __init__(self, rows: list[Row]) -> None:
        self._lower = rows[min(len(rows) // 2, 20) :]
        if len(rows) <= LONGEST_HEADER and sum(map(_is_value, rows[-1])) > 1:
            # The header may be most of so short a file.
            self._lower = list(dropwhile(lambda row: not any(map(_is_value, row)), self._lower))
        self.width = len({at for row in self._lower for at, cell in enumerate(row) if cell})
        self._columns = [
            [row[at] for row in self._lower[:20] if at < len(row) and row[at] not in _NOTHING]
            for at in range(min(SAMPLE_COLUMNS, max(map(len, rows))))
        ]
        #: Whether every row begins with its label, which upper header rows leave blank.
        self.has_stub = all(row[0] for row in self._lower)
        self._numeric = [
            at
            for at, cells in enumerate(self._columns)
            if cells and 2 * sum(map(_is_value, cells)) >= len(cells)
        ]

    def words(self, row: Row) -> list[str]:
        """The words that `row` has where the table has numbers."""
        cells = (row[at] for at in self._numeric if at < len(row))
        return [cell for cell in cells if cell not in _NOTHING and not _is_value(cell)]

    def values(self, row: Row) -> int:
        return sum(at < len(row) and _is_value(row[at]) for at in self._numeric)

    def is_header(self, row: Row, below: list[Row]) -> bool:
        if not below:
            return not any(map(is_number, row))
        if self._numeric and len(self.words(row)) >= max(1, self.values(row) / 3):
            return True
        if _counts_up(row) and not _counts_up(below[0]):
            return True
        # A name does not come back in its own column, as a category would.
        recurring = strange = 0
        for at, cell in enumerate(row[:SAMPLE_COLUMNS]):
            if at in self._numeric or cell in _NOTHING:
                continue
            column = [other[at] for other in below if at < len(other)]
            recurring += cell in column
            strange += cell not in column and 5 * len(set(column)) <= len(column)
        if self.values(row):
            # A first category can be rare. Numbers that are names, such as years, are in order.
            rare = strange if self.values(row) < 2 or _are_in_order(row) else 0
            return rare + len(self.words(row)) > recurring
        return 2 * recurring <= sum(map(bool, row)) and bool(strange or not recurring)

    def recurs(self, row: Row) -> bool:
        """Whether a cell of `row` comes back in its column, as data does and a name does not."""
        found = (cell in column for cell, column in zip(row, self._columns, strict=False))
        return any(found) and row not in self._lower

    def continues_header(self, row: Row, above: Row) -> bool:
        words = self.words(row)
        if self.values(row) > len(words) / 10:
            return False
        if self.recurs(row):
            return False
        if _is_units(row):
            return True
        if self.has_stub and not row[0] and not self.values(row):
            # Under a survey's questions stands a word that is none of their few answers.
            columns = (column for cell, column in zip(row, self._columns, strict=False) if cell)
            return bool(words) or sum(2 * len(set(each)) < len(each) for each in columns) > 1
        incomplete = sum(map(bool, above)) < sum(map(bool, row))
        return len(set(words)) >= (1 if incomplete else 2) and 2 * len(words) >= len(self._numeric)


def _without_preamble(rows: list[Row], filled: list[int], sample: _Sample) -> list[int]:
    """The rows in use, from the first that is not a title or a detail of the export."""
    for place, (number, following) in enumerate(pairwise(filled)):
        row, used = rows[number], sum(map(bool, rows[number]))
        later = [rows[each] for each in filled[place + 1 : place + 12]]
        # A comment, a "name, value" pair or a line with no cells, above a row of names.
        names_follow = any(
            sum(map(bool, each)) >= used and sample.words(each) and not sample.values(each)
            for each in later
        )
        lone = row[0] == "sep=" or (used == 1 < sample.width and not sample.values(row))
        narrow = 2 * used <= sample.width and (names_follow or not sample.words(row))
        remark = names_follow and (
            row[0].startswith(("#", "```")) or row[0].endswith(":") or following > number + 1
        )
        if lone and len(row) == 2 == sample.width and not row[0] and not names_follow:
            lone = narrow = False  # The header of a series, whose index has no name.
        if not (lone or remark or (narrow and (names_follow or not sample.values(row)))):
            return filled[place:]
    return filled[-1:] if sum(map(bool, rows[filled[-1]])) > 1 else filled


def _header_rows(rows: list[Row], numbers: list[int], sample: _Sample) -> list[int]:
    """No rows if the first row is data."""
    top = [rows[number] for number in numbers[: LONGEST_HEADER + 1]]
    # Codes and labels of the columns stand above the row that also names the labels of the rows.
    stub = next((at for at, row in enumerate(top) if row[0]), 0) if sample.has_stub else 0
    if stub < 2 or len(sample.words(top[stub])) < 1 or sample.recurs(top[stub]):
        stub = 0
        if not sample.is_header(top[0], [rows[number] for number in numbers[1:]]):
            return []
    header = numbers[: stub + 1]
    for number in numbers[stub + 1 : LONGEST_HEADER]:
        if not sample.continues_header(rows[number], rows[header[-1]]):
            break
        header.append(number)
    return header


def _are_in_order(row: Row) -> bool:
    values = [cell for cell in row if _is_value(cell)]
    if len(set(map(len, values))) > 1 and all(map(str.isdecimal, values)):
        values = [cell.zfill(20) for cell in values]
    steps = {(a < b) - (a > b) for a, b in pairwise(values)}
    return steps in ({1}, {-1}) and not any("." in cell and is_number(cell) for cell in values)


def _is_value(cell: str) -> bool:
    return is_number(cell) or is_date(cell)


def _is_units(row: Row) -> bool:
    cells = [cell for cell in row if cell]
    units = [cell for cell in cells if _UNIT.fullmatch(cell)]
    return 2 * len(units) > len(cells) and not all(cell in _NOTHING for cell in cells)


def _counts_up(row: Row) -> bool:
    """Whether the numbers in `row` are names: years in a row, or 0, 1, 2 as pandas writes them."""
    numbers = [int(cell) for cell in row if cell.isascii() and cell.isdigit() and len(cell) < 9]
    steps = {second - first for first, second in pairwise(numbers)}
    if len(steps) != 1 or min(steps) < 1 or len(numbers) < sum(map(is_number, row)):
        return False
    from_zero = numbers[:2] == [0, 1] and (len(numbers) > 2 or len(row) > 2)
    return len(numbers) > 4 or from_zero or all(1900 <= each <= 2100 for each in numbers)
