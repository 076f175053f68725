"""Rewrites as CSV the text formats that a CSV parser would misread."""

import re
from collections import Counter
from collections.abc import Callable

from seedbook.errors import SeedbookError
from seedbook.i18n import t
from seedbook.tables.numbers import is_number
from seedbook.tables.sources import as_csv, cell_text

SAMPLE_BYTES, SAMPLE_LINES = 2**16, 60

_ARFF = re.compile(rb"(?:\s*+%[^\n]*+\n)*+\s*+@relation\s", re.IGNORECASE)
_DATE_ATTRIBUTE = re.compile(r"(?im)^(\s*@attribute\s+(?:'.*?'|\".*?\"|\S+)\s+)date\b.*")
_QUOTED = r'"(?:[^"\n]|"")*+"'
_STRAY_QUOTE = re.compile(rf'"(?<![^\t\n]")(?!{_QUOTED[1:]} *(?:[\t\n]|$))'.encode())
_WORDS = re.compile(rf"{_QUOTED}(?!\S)|\S+").findall
_PHRASES = re.compile(r"\S+(?: \S+)*").findall


def is_arff(text: bytes) -> bool:
    return _ARFF.match(text) is not None


def from_arff(text: bytes) -> bytes:
    # SciPy's reader takes neither text attributes, nor sparse rows, nor letters outside ASCII.
    from sklearn.externals import _arff

    try:
        found = _arff.loads(_DATE_ATTRIBUTE.sub(r"\1string", text.decode()))
    except (_arff.ArffException, ValueError, IndexError) as error:
        raise SeedbookError(t("table.damaged_arff", row=getattr(error, "line", "?"))) from None
    rows = [[name for name, _ in found["attributes"]], *found["data"]]
    return as_csv([cell_text(cell) for cell in row] for row in rows)


def from_unquoted_tabs(text: bytes) -> bytes | None:
    """Where every line is a whole row, a quotation mark that stays open is part of the text."""
    if b"\t" not in text[:SAMPLE_BYTES].partition(b"\n")[0] or not _STRAY_QUOTE.search(text):
        return None
    rows = [line.split("\t") for line in text.decode().split("\n")]
    if len({len(row) for row in rows if row != [""]}) > 1:
        return None
    return as_csv([_unquoted(cell) for cell in row] for row in rows)


def from_spaces(text: bytes) -> bytes:
    split = _splitter(_sample(text)) or _WORDS
    return as_csv([_unquoted(cell) for cell in split(line)] for line in text.decode().split("\n"))


def is_spaced(text: bytes, separator: str) -> bool:
    """Whether spaces part the columns, rather than `separator`, the best of the other marks."""
    lines = _sample(text)
    if (split := _splitter(lines)) is None:
        return False
    lower = lines[len(lines) // 2 :]
    cells = [cell for line in lower for cell in line.split(separator)]
    spaced = [cell for line in lower for cell in split(line)]
    if separator != "\t" and len(cells) >= 2 * len(lower):
        # Only decimal commas leave every number whole between spaces.
        return separator == "," and all(map(is_number, spaced)) and not all(map(is_number, cells))
    if all(map(is_number, cells)) or len(split(lines[0])) <= len(lines[0].split(separator)):
        return False
    # Names and addresses have spaces too, but neither wide gaps nor several numbers.
    named = len(cells) == len(lower) and not any(map(is_number, split(lines[0])))
    parted = [
        sum(map(is_number, split(cell))) >= (1 if named or "  " in cell.strip() else 2)
        for cell in cells
    ]
    return sum(parted) >= len(lower)


def _sample(text: bytes) -> list[str]:
    lines = text[:SAMPLE_BYTES].decode(errors="ignore").split("\n")
    whole = lines if len(text) <= SAMPLE_BYTES else lines[:-1]
    return [line for line in whole if line.strip() and not line.startswith("#")][:SAMPLE_LINES]


def _splitter(lines: list[str]) -> Callable[[str], list[str]] | None:
    """What cuts the lower lines evenly: wide gaps, which leave New York whole, or any space."""
    lower = lines[len(lines) // 2 :]
    widths = {split: Counter(len(split(line)) for line in lower) for split in (_PHRASES, _WORDS)}
    even = [split for split, found in widths.items() if len(found) == 1 and min(found) > 1]
    # Wide gaps must also leave no two numbers in a cell.
    if len(even) > 1 and any(_are_numbers(cell) for cell in _PHRASES(lower[0])):
        return _WORDS
    return next(iter(even), None)


def _are_numbers(cell: str) -> bool:
    return " " in cell and is_number(cell.split()[0]) | is_number(cell.split()[-1])


def _unquoted(cell: str) -> str:
    is_quoted = cell.startswith('"') and re.fullmatch(_QUOTED, cell)
    return cell[1:-1].replace('""', '"') if is_quoted else cell
