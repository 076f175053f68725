"""Rewrites code so that each call shows its function to a watcher first.

`f(x)` becomes `__seen__(site, f)(x)`. The watcher meets the real function, whatever it is called
here, and no library is patched. Loops count their turns, which tells their scores apart.
"""

import ast
import re
from dataclasses import dataclass, field

HOOKS = ("__seen__", "__read__", "__equal__", "__turns__", "__count__")
SEEN, READ, EQUAL, TURNS, COUNT = HOOKS
#: In a module of the notebook: what its sites call it.
FILE = "__site_file__"
SCORE_ATTRIBUTES = ("best_score_", "oob_score_")

#: Called most often, and never of interest.
_PLAIN = frozenset("abs float int isinstance len max min range round str super".split())  # noqa: SIM905
_WEIGHTS = re.compile(r"(?i)(^|_)([wb]\d*|weights?|theta|bias(es)?|coefs?|cent(er|roid)s?)(_|$)")


@dataclass(frozen=True)
class Site:
    """A call as it is written."""

    id: str
    line: int
    #: Its value is thrown away, or only printed.
    is_discarded: bool = False
    is_shown: bool = False
    #: As in `rand(n) < 0.8`.
    is_compared: bool = False
    #: It has `inplace=True` or `out=`.
    writes_in_place: bool = False
    is_in_class: bool = False
    #: Its value goes to a name such as `weights`.
    sets_weights: bool = False


@dataclass
class Sites:
    by_id: dict[str, Site] = field(default_factory=dict)
    #: By file name: each loop's id, first line and last line.
    loops: dict[str, list[tuple[str, int, int]]] = field(default_factory=dict)

    def watched(self, tree: ast.Module, file_name: str) -> ast.Module:
        """`tree` is changed in place."""
        _Rewriter(self, file_name).visit(tree)
        return ast.fix_missing_locations(tree)

    def loops_around(self, file_name: str, line: int) -> list[str]:
        return [id for id, first, last in self.loops.get(file_name, ()) if first <= line <= last]


class _Rewriter(ast.NodeTransformer):
    def __init__(self, sites: Sites, file_name: str) -> None:
        self._sites, self._file_name = sites, file_name
        self._parents: list[ast.AST] = []

    def generic_visit(self, node: ast.AST) -> ast.AST:
        self._parents.append(node)
        super().generic_visit(node)
        self._parents.pop()
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        if isinstance(node.func, ast.Name) and node.func.id in _PLAIN:
            return self.generic_visit(node)
        parent = self._parents[-1]
        is_printed = getattr(getattr(parent, "func", None), "id", None) in ("print", "display")
        options = {each.arg: getattr(each.value, "value", True) for each in node.keywords}
        site = self._site(
            node.func,
            is_discarded=isinstance(parent, ast.Expr),
            is_shown=isinstance(parent, ast.Expr) or is_printed,
            is_compared=isinstance(parent, ast.Compare),
            writes_in_place=bool(options.get("inplace") or options.get("out")),
            is_in_class=any(isinstance(each, ast.ClassDef) for each in self._parents),
            sets_weights=any(map(_sets_weights, self._parents)),
        )
        self.generic_visit(node)
        node.func = _hook(SEEN, node.func, site, node.func)
        return node

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        self.generic_visit(node)
        if node.attr in SCORE_ATTRIBUTES and isinstance(node.ctx, ast.Load):
            return _hook(READ, node, self._site(node), node.value, ast.Constant(node.attr))
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        self.generic_visit(node)
        if [type(op) for op in node.ops] == [ast.Eq] and self._is_made_a_share():
            return _hook(EQUAL, node, self._site(node), node.left, *node.comparators)
        return node

    def _is_made_a_share(self) -> bool:
        """As in `np.mean(...)`, `(...).float().mean()` and `sum(...) / n`."""
        names = set()
        for node in self._parents[::-1]:
            if not isinstance(node, ast.Call | ast.Attribute):
                is_divided = isinstance(getattr(node, "op", None), ast.Div | ast.Mult)
                return "mean" in names or ("sum" in names and is_divided)
            called = getattr(node, "func", node)
            names.add(getattr(called, "attr", None) or getattr(called, "id", None))
        return False

    def visit_For(self, node: ast.For) -> ast.AST:
        self.generic_visit(node)
        loop = f"{self._file_name}:{node.lineno}"
        extent = loop, node.body[0].lineno, node.body[-1].end_lineno or node.lineno
        if extent not in (known := self._sites.loops.setdefault(self._file_name, [])):
            known.append(extent)
        turn = ast.Subscript(ast.Name(TURNS, ast.Load()), ast.Constant(loop), ast.Store())
        node.target = ast.Tuple([turn, node.target], ast.Store())
        node.iter = _hook(COUNT, node.iter, node.iter)
        return node

    def _site(self, node: ast.expr, **facts: bool) -> ast.expr:
        line = node.end_lineno or node.lineno
        site = Site(f"{self._file_name}:{line}:{node.end_col_offset}", line, **facts)
        self._sites.by_id[site.id] = site
        return ast.Constant(site.id)


def _hook(name: str, place: ast.expr, *arguments: ast.expr) -> ast.expr:
    return ast.copy_location(ast.Call(ast.Name(name, ast.Load()), [*arguments], []), place)


def _sets_weights(node: ast.AST) -> bool:
    names = (each for target in getattr(node, "targets", ()) for each in ast.walk(target))
    return any(_WEIGHTS.search(getattr(name, "id", "")) for name in names)
