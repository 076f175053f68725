"""The code cells of a notebook file or of a script."""

import json
import tokenize
from dataclasses import dataclass
from pathlib import Path

from seedbook.errors import SeedbookError
from seedbook.files import FilePath, read_file
from seedbook.i18n import t

SUFFIXES = (".ipynb", ".py")
MAX_BYTES = 200_000_000
MAX_CODE_CHARACTERS = 2_000_000


@dataclass(frozen=True)
class Cell:
    #: From 1, among the code cells. A script is one cell.
    number: int
    code: str


def read_cells(path: FilePath) -> list[Cell]:
    content = read_file(path, MAX_BYTES)
    try:
        if Path(path).suffix.lower() == ".py":
            with tokenize.open(path) as file:
                return numbered([file.read()])
        notebook = json.loads(content)
        # Format 3 has one worksheet, and calls a cell's code its input.
        cells = notebook.get("cells") or notebook["worksheets"][0]["cells"]
        code = (cell for cell in cells if cell["cell_type"] == "code")
        sources = ["".join(cell.get("source", cell.get("input", ""))) for cell in code]
    except (
        AttributeError,
        LookupError,
        RecursionError,
        SyntaxError,
        TypeError,
        ValueError,
    ) as error:
        if isinstance(error, SeedbookError):
            raise
        raise SeedbookError(t("lucky.error.not_a_notebook", path=path)) from error
    return numbered(sources)


def numbered(sources: list[str]) -> list[Cell]:
    if sum(map(len, sources)) > MAX_CODE_CHARACTERS:
        raise SeedbookError(t("lucky.error.too_long", limit=MAX_CODE_CHARACTERS))
    return [Cell(number, code.replace("\r\n", "\n")) for number, code in enumerate(sources, 1)]
