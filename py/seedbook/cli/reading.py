"""What the commands share: the options that say how a table is read, and printing."""

import json
import math
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from seedbook.tables.options import DATE_ORDERS, DECIMAL_MARKS, ReadOptions

if TYPE_CHECKING:
    from seedbook.lab.datasets import Dataset

Command = TypeVar("Command", bound=Callable[..., Any])

SEPARATOR_NAMES = {"comma": ",", "semicolon": ";", "tab": "\t", "\\t": "\t", "space": " "}

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON instead of text.")

_READ_OPTIONS = [
    click.option("--encoding", help="Such as utf-8, cp932, cp1254 or cp1256."),
    click.option("--separator", help="One character, or comma, semicolon, tab or space."),
    click.option("--sheet", help="The sheet of a workbook."),
    click.option("--header-row", type=int, metavar="N", help="Counted from 1; 0 for no header."),
    click.option("--footer-rows", type=int, metavar="N", help="Rows to leave out at the end."),
    click.option("--decimal", type=click.Choice(DECIMAL_MARKS), help="The decimal mark."),
    click.option("--dates", type=click.Choice(DATE_ORDERS), help="How to read 01/02/2024."),
    click.option(
        "--missing",
        multiple=True,
        metavar="MARK",
        help="What stands for a missing value, in place of NA, NULL and the like. Repeatable.",
    ),
    click.option("--text", multiple=True, metavar="COLUMN", help="Keep it as text. Repeatable."),
    click.option(
        "--numbers", multiple=True, metavar="COLUMN", help="Read it as numbers. Repeatable."
    ),
]


def read_options(command: Command) -> Command:
    for option in reversed(_READ_OPTIONS):
        command = option(command)
    return command


def take_read_options(options: dict[str, Any]) -> ReadOptions:
    """Removes from a command's arguments those that `read_options` added."""
    given = {name: options.pop(name) for name in ReadOptions.__dataclass_fields__}
    given["separator"] = SEPARATOR_NAMES.get(given["separator"], given["separator"])
    return ReadOptions(**{name: value for name, value in given.items() if value != ()})


def open_table(table: str, options: ReadOptions) -> "Dataset":
    """`table` is a file, "-" for standard input, or the name of a bundled data set."""
    from seedbook.lab.datasets import BUNDLED, Dataset

    is_bundled = table in BUNDLED and not Path(table).is_file()
    source = sys.stdin.buffer if table == "-" else table
    return Dataset.open(None if is_bundled else source, table, options)


def echo_json(value: Any) -> None:
    click.echo(json.dumps(_finite(value), indent=2, ensure_ascii=False, allow_nan=False))


def _finite(value: Any) -> Any:
    """JSON has no NaN and no infinity, so they become null."""
    if isinstance(value, Mapping):
        return {key: _finite(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(each) for each in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
