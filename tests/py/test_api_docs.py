"""The Python examples in the API pages run, in order, and print what the page says they print.

A `text` block straight after a `python` block is its output; "..." in it stands for anything.
A `python torch` block runs only where Torch is installed.
"""

import ast
import doctest
import inspect
import re
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

import seedbook as sb

DOCS = Path(__file__).parents[2] / "docs"
PAGES = [*sorted(DOCS.glob("api*.md")), DOCS / "tables.md", DOCS / "lucky.md"]


def examples(page):
    """(code, expected output or None). Blank lines in front keep tracebacks' line numbers right."""
    for block, after in pairwise([*MarkdownIt().parse(page.read_text("utf-8")), None]):
        language, *needs = block.info.split() or [""]
        if block.type == "fence" and language == "python" and all(map(find_spec, needs)):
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


def test_every_public_name_has_a_heading_or_an_example():
    found = set()
    for page in PAGES:
        for before, block in pairwise(MarkdownIt().parse(page.read_text("utf-8"))):
            if before.type == "heading_open":
                found.update(re.findall(r"\w+", block.content))
            elif block.type == "fence" and block.info == "python":
                nodes = ast.walk(ast.parse(block.content))
                used = (node for node in nodes if isinstance(node, ast.Attribute))
                found.update(node.attr for node in used if ast.unparse(node.value) == "sb")
    assert set(sb.__all__) - found == set()


@pytest.mark.parametrize("name", [name for name in sb.__all__ if name.islower()])
def test_every_option_is_named_as_code(name):
    blocks = [block for page in PAGES for block in MarkdownIt().parse(page.read_text("utf-8"))]
    spans = [*blocks, *(child for block in blocks for child in block.children or [])]
    code = " ".join(span.content for span in spans if span.type in ("fence", "code_inline"))
    options = inspect.signature(getattr(sb, name)).parameters.values()
    keywords = {option.name for option in options if option.kind is option.KEYWORD_ONLY}
    assert keywords - set(re.findall(r"\w+", code)) == set()
