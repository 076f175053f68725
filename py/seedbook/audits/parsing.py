"""Parses code that may be half typed, by leaving out the lines that are not Python."""

import ast
import re
import warnings
from dataclasses import dataclass

MAX_REPAIRS = 100
# Each repair parses again, so long code gets fewer.
MAX_PARSED_CHARACTERS = 2_000_000

_OPENS_BLOCK = re.compile(r"(async|class|def|elif|else|except|finally|for|if|try|while|with)\b")
_NOTEBOOK_COMMAND = re.compile(r"^([ \t]*)(?:%%?[a-z]+\b|![a-z]).*")


@dataclass(frozen=True)
class Parsed:
    tree: ast.Module
    lines: list[str]
    skipped_lines: tuple[int, ...]

    def column(self, line: int, byte_offset: int) -> int:
        """`ast` counts UTF-8 bytes, and editors count characters."""
        return len(self.lines[line - 1].encode()[:byte_offset].decode())


def parse(source: str) -> Parsed:
    text = re.sub(r"[\0\ud800-\udfff]", "?", source.removeprefix("\ufeff"))
    typed = re.split(r"\r\n?|\n", text)
    lines = list(typed)
    for _ in range(max(1, min(MAX_REPAIRS, MAX_PARSED_CHARACTERS // (len(text) + 1)))):
        try:
            with warnings.catch_warnings(action="ignore"):
                tree = ast.parse("\n".join(lines))
        except SyntaxError as error:
            _repair(lines, error)
        except (RecursionError, MemoryError):
            break
        else:
            return Parsed(tree, lines, _skipped(typed, lines))
    return Parsed(ast.Module([], []), lines, _skipped(typed, [""] * len(typed)))


def _skipped(typed: list[str], kept: list[str]) -> tuple[int, ...]:
    return tuple(
        number
        for number, (before, after) in enumerate(zip(typed, kept, strict=True), 1)
        if before.strip() and before.strip() not in after and not _NOTEBOOK_COMMAND.match(before)
    )


def _repair(lines: list[str], error: SyntaxError) -> None:
    """Makes one line simpler. Lines keep their numbers."""
    index = min(error.lineno or 1, len(lines)) - 1
    if block := re.search(r"expected an indented block .* on line (\d+)", error.msg):
        index = int(block[1]) - 1
        if lines[index].rstrip().endswith(":"):
            lines[index] += " pass"
            return
    elif "expected 'except'" in error.msg:
        opened = [n for n in range(index + 1) if lines[n].lstrip().startswith("try")]
        index = opened[-1] if opened else index
    while index and not lines[index].strip():
        index -= 1
    code = lines[index].lstrip()
    indent = lines[index].removesuffix(code)
    if code == "pass" or isinstance(error, IndentationError):
        lines[index] = ""
    elif _OPENS_BLOCK.match(code) and not code.startswith("if 1:"):
        lines[index] = indent + "if 1:"
    else:
        lines[index] = indent + "pass"
