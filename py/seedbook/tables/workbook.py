"""Writes a sheet of an xlsx file as CSV, so that both kinds of file are read by the same rules."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, time
from itertools import islice
from typing import Any

import openpyxl

from seedbook.errors import SeedbookError
from seedbook.i18n import grouped, t
from seedbook.tables.options import MAX_CELLS, MAX_UNPACKED_BYTES, MEGABYTE
from seedbook.tables.remarks import some
from seedbook.tables.sources import as_csv

SAMPLE_ROWS = 30
LAST_EXCEL_ROW = 1_048_576
LIKE_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")


@dataclass(frozen=True)
class Sheet:
    text: bytes
    name: str
    #: Every sheet of the file.
    names: tuple[str, ...]


def read_sheet(data: bytes, name: str | None) -> Sheet:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            # zipfile stops at a member's declared size, so the sum cannot be understated.
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                limit = MAX_UNPACKED_BYTES // MEGABYTE
                raise SeedbookError(t("table.unpacks_too_large", limit=limit))
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # They concern styles and extensions, not values.
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            sheet = _choose(book.worksheets, name)
            names = tuple(each.title for each in book.worksheets)
            return Sheet(as_csv(_rows(sheet)), sheet.title, names)
    except (SeedbookError, MemoryError):
        raise
    except Exception as error:  # A damaged file fails in zip, XML or openpyxl, in any way.
        raise SeedbookError(t("table.damaged_workbook")) from error


def _choose(sheets: list[Any], name: str | None) -> Any:
    if name is not None:
        for sheet in sheets:
            if sheet.title == name:
                return sheet
        known = some((sheet.title for sheet in sheets), 20)
        raise SeedbookError(t("table.unknown_sheet", value=name, known=known))
    shown = [sheet for sheet in sheets if sheet.sheet_state == "visible"] or sheets
    if len(shown) == 1:
        return shown[0]
    # The first sheet, unless it is a cover or a page of notes beside a much fuller one.
    sizes = [_filled_cells(sheet) for sheet in shown]
    return next(sheet for sheet, size in zip(shown, sizes, strict=True) if 2 * size >= max(sizes))


def _filled_cells(sheet: Any) -> int:
    counts = (sum(map(bool, row)) for row in islice(_rows(sheet), SAMPLE_ROWS))
    return sum(min(count, 4) for count in counts if count > 1)


def _rows(sheet: Any) -> Iterator[list[str]]:
    """Each row up to its last cell in use. A sheet's stated size is often wrong."""
    sheet.reset_dimensions()
    cells = 0
    for number, values in enumerate(sheet.iter_rows(values_only=True)):
        row = [_as_text(value) for value in values]
        while row and not row[-1]:
            row.pop()
        cells += len(row)
        if cells > MAX_CELLS or number > LAST_EXCEL_ROW:
            raise SeedbookError(t("table.too_many_cells", limit=grouped(MAX_CELLS)))
        yield row


def _as_text(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, float):
        text = repr(value)
        # A stored 1.234 is no thousand, and a fourth decimal says so.
        return f"{text}0" if LIKE_THOUSANDS.fullmatch(text) else text
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return str(value)
