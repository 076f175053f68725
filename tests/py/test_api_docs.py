"""The Python examples in the API pages run, in order, and print what the page says they print.

A `text` block straight after a `python` block is its output; "..." in it stands for anything.
"""

import doctest
from itertools import pairwise
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

import seedbook as sb

DOCS = Path(__file__).parents[2] / "docs"
PAGES = [*sorted(DOCS.glob("api*.md")), DOCS / "tables.md"]


def examples(page):
    """(code, expected output or None). Blank lines in front keep tracebacks' line numbers right."""
    for block, after in pairwise([*MarkdownIt().parse(page.read_text("utf-8")), None]):
        if block.type == "fence" and block.info == "python":
            shows_output = after is not None and after.type == "fence" and after.info == "text"
            yield "\n" * (block.map[0] + 1) + block.content, after.content if shows_output else None


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    namespace = {"__name__": "__main__"}
    found = list(examples(page))
    assert found
    for code, expected in found:
        exec(compile(code, str(page), "exec"), namespace)
        printed = capsys.readouterr().out
        flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
        if expected is not None and not doctest.OutputChecker().check_output(
            expected, printed, flags
        ):
            assert printed == expected


def test_every_public_name_is_documented():
    manual = "".join(page.read_text("utf-8") for page in DOCS.glob("*.md"))
    assert [name for name in sb.__all__ if name not in manual] == []
