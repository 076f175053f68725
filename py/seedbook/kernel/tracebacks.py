"""Reports an exception with the student's lines and the libraries', but not Seedbook's."""

import re
import unicodedata
from pathlib import Path
from traceback import FrameSummary, StackSummary, TracebackException
from typing import Any

from seedbook.errors import SeedbookError
from seedbook.i18n import t
from seedbook.kernel import missing_packages
from seedbook.kernel.execute import SOURCES

SEEDBOOK = str(Path(__file__).parents[1])
PLUMBING = (SEEDBOOK, "<frozen importlib")
MAX_CHARACTERS = 20_000
INVALID_CHARACTER = re.compile(r"invalid (?:non-printable )?character .*U\+([0-9A-F]{4,6})")
#: What Persian, Arabic and Japanese keyboards, and phones, type in place of Python's signs.
LOOKALIKES = dict(zip("،؛٫٪×÷−–—“”„«»「」‘’、。", ',;.%*/---"""""""\'\',.', strict=True))


def error_report(error: BaseException) -> dict[str, Any]:
    """`PythonError` in `site/src/protocol/messages.ts`."""
    if isinstance(error, MemoryError):
        error.add_note(t("kernel.out_of_memory"))
    # Lines are looked up late: each library file that is shown costs a download.
    report = TracebackException.from_exception(error, lookup_lines=False)
    _trim(report, own_lines_only=isinstance(error, SeedbookError | SyntaxError | FileNotFoundError))
    own_frames = [frame for frame in report.stack if frame.filename in SOURCES]
    line = own_frames[0].lineno if own_frames else None
    if line is None and isinstance(error, SyntaxError) and error.filename in SOURCES:
        line = error.lineno
    return {
        "type": type(error).__name__,
        "message": _keyboard_advice(error)
        or missing_packages.advice(error)
        or _shorten(str(report)),
        "traceback": _shorten("".join(report.format(chain=not isinstance(error, SeedbookError)))),
        "line": line,
    }


def _keyboard_advice(error: BaseException) -> str | None:
    """Python only names the code point of a Persian digit or a curly quote."""
    found = isinstance(error, SyntaxError) and INVALID_CHARACTER.match(str(error))
    if not found:
        return None
    typed = chr(int(found[1], 16))
    if not typed.isprintable():
        return t("kernel.invisible_character")
    plain = LOOKALIKES.get(typed) or unicodedata.normalize("NFKC", typed)
    plain = str(unicodedata.decimal(typed, plain))
    return t("kernel.lookalike", typed=typed, plain=plain) if plain.isascii() else None


def _trim(report: TracebackException, *, own_lines_only: bool) -> None:
    def is_shown(frame: FrameSummary) -> bool:
        is_own = frame.filename in SOURCES
        return is_own or not (own_lines_only or frame.filename.startswith(PLUMBING))

    report.stack = StackSummary.from_list([frame for frame in report.stack if is_shown(frame)])
    for other in (report.__cause__, report.__context__, *(report.exceptions or ())):
        if other:
            _trim(other, own_lines_only=own_lines_only)


def _shorten(text: str) -> str:
    half = MAX_CHARACTERS // 2
    return text.rstrip() if len(text) <= MAX_CHARACTERS else f"{text[:half]}\n…\n{text[-half:]}"
