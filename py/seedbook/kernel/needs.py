"""Which of the cells that a cell builds on must run before it."""

import ast
from collections.abc import Sequence
from functools import lru_cache
from typing import TypedDict


class Cell(TypedDict):
    id: str
    code: str


class Run(Cell):
    succeeded: bool


def cells_to_run(code: str, needs: Sequence[Cell], history: Sequence[Run]) -> list[str]:
    """The needed cells that have not run as they now stand, or whose variables were replaced.

    Lessons reuse names such as `model`. Without the second rule, going back to an earlier cell
    would silently run it on a later cell's variables.
    """
    ran_at = {run["id"]: position for position, run in enumerate(history)}
    last_writer = {name: run["id"] for run in history for name in _names(run["code"]).written}
    chosen = {
        cell["id"]
        for cell in needs
        if cell["id"] not in ran_at or history[ran_at[cell["id"]]] != {**cell, "succeeded": True}
    }
    target = Cell(id="", code=code)
    chosen.add(target["id"])

    count = 0
    while count < len(chosen):
        count = len(chosen)
        rightful: dict[str, str] = {}
        actual = dict(last_writer)
        for cell in [*needs, target]:
            names = _names(cell["code"])
            sources = {name: rightful[name] for name in names.read if name in rightful}
            if any(
                source in chosen or ran_at[source] > ran_at.get(cell["id"], -1)
                for source in sources.values()
            ):
                chosen.add(cell["id"])
            if cell["id"] in chosen:
                chosen.update(
                    source for name, source in sources.items() if actual.get(name) != source
                )
                actual.update(dict.fromkeys(names.written, cell["id"]))
            rightful.update(dict.fromkeys(names.written, cell["id"]))
    return [cell["id"] for cell in needs if cell["id"] in chosen]


def sources_of(code: str, earlier: Sequence[str]) -> list[int]:
    """The positions of the `earlier` runs, oldest first, that made the values that `code` reads."""
    sought, found = set(_names(code).read), []
    for position in reversed(range(len(earlier))):
        names = _names(earlier[position])
        if sought & (names.written | names.altered):
            found.append(position)
        sought -= names.written
    return found[::-1]


class _Names(ast.NodeVisitor):
    """The variables that code sets, and those that it reads before setting them.

    Imports are left out: many cells import the same thing, and that replaces nothing.
    """

    def __init__(self) -> None:
        self.read: set[str] = set()
        self.written: set[str] = set()
        #: Those that may have changed in place, as by `model.fit(X, y)` or `table["a"] = 1`.
        self.altered: set[str] = set()

    def visit_Name(self, node: ast.Name) -> None:
        if not isinstance(node.ctx, ast.Load):
            self.written.add(node.id)
        elif node.id not in self.written:
            self.read.add(node.id)

    def visit_arg(self, node: ast.arg) -> None:
        self.written.add(node.arg)

    def generic_visit(self, node: ast.AST) -> None:
        children = list(ast.iter_child_nodes(node))
        outer = set(self.written)
        match node:
            case (
                ast.Expr(value=ast.Call(func=ast.Attribute(value=owner)))
                | ast.Attribute(value=owner, ctx=ast.Store() | ast.Del())
                | ast.Subscript(value=owner, ctx=ast.Store() | ast.Del())
            ):
                while isinstance(owner, ast.Attribute | ast.Subscript):
                    owner = owner.value
                if isinstance(owner, ast.Name):
                    self.altered.add(owner.id)
            case ast.AugAssign(target=ast.Name(id=name)) if name not in self.written:
                self.read.add(name)
            case ast.Assign() | ast.AnnAssign() | ast.NamedExpr():
                children.reverse()
            case ast.For() | ast.comprehension():
                children.sort(key=lambda child: child is not node.iter)
            case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
                children.sort(key=lambda child: not isinstance(child, ast.comprehension))
        for child in children:
            self.visit(child)
        match node:
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                self.written = outer | {node.name}
            case (
                ast.Lambda() | ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp()
            ):
                self.written = outer


@lru_cache(maxsize=2048)
def _names(code: str) -> _Names:
    names = _Names()
    try:
        names.visit(ast.parse(code))
    except (SyntaxError, RecursionError):  # Running the code reports it.
        return _Names()
    return names
