"""Runs a cell's code as a notebook does: with top-level await, and a value at the end."""

import ast
import inspect
import linecache
import re
import sys
from importlib import import_module
from types import CodeType
from typing import Any

from seedbook.provenance import running_source

#: Shared by all cells. It is `__main__`, so that what they define is pickled by value.
NAMESPACE = vars(sys.modules["__main__"])
#: The source of each file name that a cell has run under.
SOURCES: dict[str, str] = {}
IPYTHON_LINE = re.compile(r"(^|=)\s*[%!]|^\s*(\?|pip |conda )|\?\s*$", re.MULTILINE)


async def execute(
    code: str, *, name: str = "cell", namespace: dict[str, Any] | None = None, dedent: bool = False
) -> Any:
    """The value of the last expression, unless a semicolon ends the code.

    With `dedent`, the first line may be indented, as Jupyter allows.
    """
    namespace = NAMESPACE if namespace is None else namespace
    file_name = _register(code, name)
    if dedent:
        # Lessons never download it.
        from seedbook.notebooks.source import dedented

        code = dedented(code)
    python, statements = _parse(code, file_name)
    parts: list[tuple[ast.Module | ast.Expression, str]] = []
    if statements and isinstance(last := statements[-1], ast.Expr) and not _is_muted(last, python):
        parts.append((ast.Expression(last.value), "eval"))
        statements.pop()
    parts.insert(0, (ast.Module(statements, []), "exec"))
    compiled: list[CodeType] = [
        compile(tree, file_name, mode, ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
        for tree, mode in parts
    ]
    with running_source(code):
        for part in compiled:
            value = eval(part, namespace)
            if part.co_flags & inspect.CO_COROUTINE:
                value = await value
    return value


def _parse(code: str, file_name: str) -> tuple[str, list[ast.stmt]]:
    """Plain Python never waits for what IPython's lines need."""
    try:
        if "get_ipython()" not in code:
            return code, ast.parse(code, file_name).body
    except SyntaxError:
        if not IPYTHON_LINE.search(code):
            raise
    python = import_module("seedbook.kernel.jupyter.lines").translated(code)
    return python, ast.parse(python, file_name).body


def _register(code: str, name: str) -> str:
    """Each version of a cell gets its own name, so a function's traceback shows its own lines."""
    file_name, version = f"<{name}>", 1
    while SOURCES.setdefault(file_name, code) != code:
        version += 1
        file_name = f"<{name} ({version})>"
    lines = [line + "\n" for line in code.split("\n")]
    linecache.cache[file_name] = (len(code), None, lines, file_name)
    return file_name


def _is_muted(statement: ast.stmt, code: str) -> bool:
    line = code.encode().splitlines()[(statement.end_lineno or 1) - 1]
    return line[statement.end_col_offset :].lstrip().startswith(b";")
