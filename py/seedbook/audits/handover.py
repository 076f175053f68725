"""Follows an unseeded estimator through the code, to see whether something else seeds it."""

import ast

from seedbook.audits.names import Names
from seedbook.audits.rules import SEED_THEIR_ESTIMATOR

#: Seedbook's own calls set every seed of what they are given, or fit nothing.
_SEEDING_CALLS = ("seed_sweep", "cluster_stability", "audit", "replay")
_HARMLESS_CALLS = ("print", "display", "repr", "type")
_CONTAINERS = (ast.List, ast.Tuple, ast.Dict, ast.keyword, ast.Starred, ast.IfExp, ast.ListComp)
_MAX_DEPTH = 30


def seeded_later(node: ast.expr, names: Names) -> bool:
    """Whether the estimator or splitter made at `node` is used only after it gets a seed."""
    name = names.dotted(node.func).rpartition(".")[2] if isinstance(node, ast.Call) else "Passed"
    return name[:1].isupper() and _follow(node, names, {}, 0) is True


def _follow(
    node: ast.AST, names: Names, seen: dict[ast.AST, bool | None], depth: int
) -> bool | None:
    """True if it gets a seed, False if it may draw without one, None if nothing happens to it."""
    if node not in seen:
        seen[node] = False
        if depth < _MAX_DEPTH:
            seen[node] = _step(node, names, seen, depth + 1)
    return seen[node]


def _step(node: ast.AST, names: Names, seen: dict[ast.AST, bool | None], depth: int) -> bool | None:
    parent = names.parent[node]
    if isinstance(parent, _CONTAINERS) or (
        isinstance(parent, ast.Subscript) and parent.value is node
    ):
        return _follow(parent, names, seen, depth)
    if isinstance(parent, ast.Expr):
        return None
    if isinstance(parent, ast.Attribute):
        if _sets_seed(parent, names):
            return True
        if parent.attr in ("items", "values", "set_params", "set_output"):
            return _follow(names.parent[parent], names, seen, depth)
        return None if parent.attr == "get_params" else False
    if isinstance(parent, ast.Call):
        callee = getattr(parent.func, "attr", getattr(parent.func, "id", ""))
        if (
            callee in _SEEDING_CALLS
            or callee in SEED_THEIR_ESTIMATOR
            or _searches_seed(parent, names)
        ):
            return True
        if callee[:1].isupper() or callee.startswith("make_") or callee in ("clone", "partial"):
            return _follow(parent, names, seen, depth)
        return None if callee in _HARMLESS_CALLS else False
    uses = sorted(
        (use for target in _targets(parent) for use in names.uses(target)),
        key=lambda use: (use.lineno, use.col_offset),
    )
    outcomes = []
    for use in uses:
        outcomes.append(_follow(use, names, seen, depth))
        if _sets_seed(names.parent[use], names):
            break
    return False not in outcomes and True in outcomes


def _targets(statement: ast.AST) -> list[ast.Name]:
    """The names that receive the value. Of `for name, model in ...`, the last is the model."""
    if isinstance(statement, ast.Assign):
        targets = statement.targets
    elif isinstance(statement, ast.AnnAssign | ast.For | ast.comprehension):
        target = statement.target
        targets = target.elts[-1:] if isinstance(target, ast.Tuple) else [target]
    else:
        targets = []
    return [node for target in targets for node in ast.walk(target) if isinstance(node, ast.Name)]


def _sets_seed(node: ast.AST, names: Names) -> bool:
    """`model.random_state = ...` or `model.set_params(random_state=...)`."""
    if not isinstance(node, ast.Attribute):
        return False
    if node.attr == "random_state":
        return isinstance(node.ctx, ast.Store)
    keywords = getattr(names.parent[node], "keywords", []) if node.attr == "set_params" else []
    return any((keyword.arg or "random_state").endswith("random_state") for keyword in keywords)


def _searches_seed(call: ast.Call, names: Names) -> bool:
    """A search whose grid holds a seed sets it."""
    if not names.dotted(call.func).endswith("SearchCV"):
        return False
    grids = [
        *call.args[1:2],
        *(k.value for k in call.keywords if (k.arg or "").startswith("param")),
    ]
    return any(
        isinstance(part, ast.Constant) and str(part.value).endswith("random_state")
        for grid in grids
        for part in ast.walk(names.resolve(grid))
    )
