"""Writes a sheet of a workbook as CSV, so that all kinds of file are read by the same rules."""

import io
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

from seedbook.errors import SeedbookError
from seedbook.i18n import grouped, t
from seedbook.tables.options import MAX_CELLS, MAX_UNPACKED_BYTES, MEGABYTE
from seedbook.tables.remarks import some
from seedbook.tables.sources import ZIP_SIGNATURE, as_csv, cell_text

SAMPLE_ROWS = 30
LAST_EXCEL_ROW = 1_048_576


@dataclass(frozen=True)
class Sheet:
    text: bytes
    name: str
    #: Every sheet of the file.
    names: tuple[str, ...]


class _Page(NamedTuple):
    title: str
    visible: bool
    values: Callable[[], Iterable[Iterable[object]]]


def read_sheet(data: bytes, name: str | None) -> Sheet:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # They concern styles and extensions, not values.
            pages = _xlsx_pages(data) if data.startswith(ZIP_SIGNATURE) else _xls_pages(data)
            page = _choose(pages, name)
            return Sheet(as_csv(_rows(page)), page.title, tuple(each.title for each in pages))
    except (SeedbookError, MemoryError):
        raise
    except Exception as error:  # A damaged file fails in zip, XML or the library, in any way.
        raise SeedbookError(t("table.damaged_workbook")) from error


def _xlsx_pages(data: bytes) -> list[_Page]:
    import openpyxl

    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        # zipfile stops at a member's declared size, so the sum cannot be understated.
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise SeedbookError(t("table.unpacks_too_large", limit=MAX_UNPACKED_BYTES // MEGABYTE))

    def values(sheet: Any) -> Any:
        sheet.reset_dimensions()  # Its stated size is often wrong.
        return sheet.iter_rows(values_only=True)

    sheets = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets
    return [_Page(s.title, s.sheet_state == "visible", partial(values, s)) for s in sheets]


def _xls_pages(data: bytes) -> list[_Page]:
    import xlrd

    book = xlrd.open_workbook(file_contents=data, logfile=io.StringIO(), ragged_rows=True)

    def value(cell: Any) -> object:
        if cell.ctype == xlrd.XL_CELL_DATE:
            moment = xlrd.xldate_as_datetime(cell.value, book.datemode)
            return moment.time() if cell.value < 1 else moment
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return xlrd.error_text_from_code[cell.value]
        return bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value

    def values(sheet: Any) -> Any:
        return (map(value, row) for row in sheet.get_rows())

    return [_Page(s.name, not s.visibility, partial(values, s)) for s in book.sheets()]


def _choose(sheets: list[_Page], name: str | None) -> _Page:
    if name is not None:
        for sheet in sheets:
            if sheet.title == name:
                return sheet
        known = some((sheet.title for sheet in sheets), 20)
        raise SeedbookError(t("table.unknown_sheet", value=name, known=known))
    shown = [sheet for sheet in sheets if sheet.visible] or sheets
    if len(shown) == 1:
        return shown[0]
    # The first sheet, unless it is a cover or a page of notes beside a much fuller one.
    sizes = [_filled_cells(sheet) for sheet in shown]
    return next(sheet for sheet, size in zip(shown, sizes, strict=True) if 2 * size >= max(sizes))


def _filled_cells(sheet: _Page) -> int:
    counts = (sum(map(bool, row)) for row in islice(_rows(sheet), SAMPLE_ROWS))
    return sum(min(count, 4) for count in counts if count > 1)


def _rows(sheet: _Page) -> Iterator[list[str]]:
    """Each row up to its last cell in use."""
    cells = 0
    for number, values in enumerate(sheet.values()):
        row = [cell_text(value) for value in values]
        while row and not row[-1]:
            row.pop()
        cells += len(row)
        if cells > MAX_CELLS or number > LAST_EXCEL_ROW:
            raise SeedbookError(t("table.too_many_cells", limit=grouped(MAX_CELLS)))
        yield row
