"""A set-up that meets a table again: another version of it, or a sheet that was open before."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from seedbook.fingerprints import fingerprint
from seedbook.lab.datasets import Dataset
from seedbook.lab.setup import Setup
from seedbook.tables.options import ReadOptions

#: Enough to notice an edit, and too little to work any cells out from.
MARK_LENGTH = 8


def table_mark(data: Dataset) -> str | None:
    """For `Setup.table`. It follows the cells, so saving the file in another form keeps it."""
    return fingerprint(data.own.frame)[-MARK_LENGTH:] if data.own else None


def resumed(
    setup: Setup, left: Sequence[tuple[list[str], Setup]], read: Callable[[ReadOptions], Dataset]
) -> Setup:
    """For a file that is now read in another way: the set-up that was `left` with these columns."""
    setup = setup.fitted_to(read)
    columns = list(read(setup.reading).columns)
    for names, earlier in left:
        if names == columns:
            kinds = earlier.reading
            reading = replace(setup.reading, text=kinds.text, numbers=kinds.numbers)
            return replace(earlier, reading=reading)
    return setup
