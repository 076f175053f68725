"""Forms that raise no error in pandas 3, but no longer do what they did."""

import ast
import sys
from collections.abc import Iterator, Mapping
from typing import Any

from seedbook.i18n import t
from seedbook.notebooks.removed import Finding, called_name
from seedbook.notebooks.source import Edit, Source

#: With `inplace=True`, these changed the table that the column came from.
IN_PLACE = ("fillna", "replace", "ffill", "bfill", "interpolate", "clip", "mask", "where")
OBJECT = ("object", "'object'", "'O'", "np.object_", "np.dtype('O')")
AGGREGATING = ("agg", "aggregate", "transform", "pivot_table", "crosstab")
#: pandas used to put its own in their place, which skip missing values and divide by n - 1.
NOT_AS_PANDAS = ("np.median", "np.std", "np.var")

Variables = Mapping[str, Any]


def findings(source: Source, variables: Variables) -> Iterator[Finding]:
    for node in ast.walk(source.tree):
        match node:
            case ast.Expr(value=ast.Call(func=ast.Attribute(value=column, attr=method)) as call):
                table = _table_of(column, variables, if_unknown=True)
                if table and method in IN_PLACE and (in_place := _in_place(call)):
                    edits = [
                        source.before(node, f"{ast.unparse(column)} = "),
                        source.remove(in_place),
                    ]
                    if _puts_numbers_for_text(call, variables):
                        edits.append(source.after(call, ".infer_objects()"))
                    message = t("notebook.chained", call=f"{method}(inplace=True)", table=table)
                    yield Finding(node, message, edits, is_silent=True)
            case ast.Assign(
                targets=[ast.Subscript(value=ast.Subscript(slice=ast.Constant() as name) as column)]
            ) if table := _table_of(column, variables, if_unknown=False):
                form = f"{table}.loc[…, {ast.unparse(name)}] = …"
                yield Finding(node, t("notebook.chained_assignment", form=form), is_silent=True)
            case ast.Call() if _puts_numbers_for_text(node, variables):
                if edit := _inferring(source, node, variables):
                    yield Finding(node, t("notebook.not_inferred"), [edit], is_silent=True)
            case ast.Call() if called_name(node) in AGGREGATING:
                for part in (
                    part for given in (*node.args, *node.keywords) for part in _items(given)
                ):
                    if (old := ast.unparse(part)) in NOT_AS_PANDAS:
                        new = repr(old.partition(".")[2])
                        message = t("notebook.aggregate", old=old, new=new)
                        yield Finding(part, message, [source.replace(part, new)], is_silent=True)
            case ast.Compare(
                left=ast.Attribute(attr="dtype" | "dtypes"), ops=[ast.Eq() | ast.NotEq() as sign]
            ) if ast.unparse(node.comparators[0]) in OBJECT:
                if "'str'" not in ast.unparse(source.parent(node)).partition("\n")[0]:
                    join, test = ("|", "==") if isinstance(sign, ast.Eq) else ("&", "!=")
                    also = f") {join} ({ast.unparse(node.left)} {test} 'str'))"
                    edits = [source.before(node, "(("), source.after(node, also)]
                    yield Finding(node, t("notebook.text_type"), edits, is_silent=True)


def _items(node: ast.AST) -> list[ast.AST]:
    match node:
        case ast.keyword():
            return _items(node.value)
        case ast.List(elts=items) | ast.Tuple(elts=items) | ast.Dict(values=items):
            return [each for item in items for each in _items(item)]
    return [node]


def _table_of(column: ast.expr, variables: Variables, *, if_unknown: bool) -> str | None:
    match column:
        case (
            ast.Subscript(value=ast.Name(id=name), slice=ast.Constant() | ast.Name())
            | ast.Attribute(value=ast.Name(id=name))
        ):
            if name in variables:
                return name if type(variables[name]).__name__ == "DataFrame" else None
            return name if if_unknown and name != "self" else None
    return None


def _in_place(call: ast.Call) -> ast.keyword | None:
    return next((each for each in call.keywords if ast.unparse(each) == "inplace=True"), None)


def _puts_numbers_for_text(call: ast.Call, variables: Variables) -> bool:
    given = [*call.args, *(k.value for k in call.keywords if k.arg in ("to_replace", "value"))]
    is_method = called_name(call) == "replace" and isinstance(call.func, ast.Attribute)
    if not is_method or len(given) not in (1, 2):
        return False
    if isinstance(given[0], ast.Name) and len(given) == 1:
        return isinstance(variables.get(given[0].id, {}), dict)
    old, new = (
        {type(node.value) for node in ast.walk(each) if isinstance(node, ast.Constant)}
        for each in (given[0], given[-1])
    )
    return str in old and bool(new & {int, float})


def _inferring(source: Source, call: ast.Call, variables: Variables) -> Edit | None:
    parent = source.parent(call)
    names = [node.id for node in ast.walk(call.func) if isinstance(node, ast.Name)]
    if _in_place(call):
        # A new table takes the old one's name. In a function or a loop, others would keep the old.
        is_whole_table = [ast.unparse(call.func)] == [f"{name}.replace" for name in names]
        text = f"; {names[0]} = {names[0]}.infer_objects()" if is_whole_table else ""
        if not text or parent not in source.tree.body or text in source.code:
            return None
    elif isinstance(parent, ast.Assign):
        text = ".infer_objects()"
        names = [node.id for node in ast.walk(parent.targets[0]) if isinstance(node, ast.Name)]
    else:
        return None
    # Without the variables, only a literal mapping shows that this is pandas' `replace`.
    is_known = bool(names) and names[0] in variables
    is_literal = not isinstance(call.args[0] if call.args else None, ast.Name)
    is_needed = _has_numbers_as_objects(variables[names[0]]) if is_known else is_literal
    return source.after(call, text) if is_needed else None


def _has_numbers_as_objects(value: Any) -> bool:
    if type(value).__name__ not in ("DataFrame", "Series"):
        return False
    objects = sys.modules["pandas"].DataFrame(value)
    objects = objects.loc[:, [kind.name == "object" for kind in objects.dtypes]]
    return any(kind.kind in "iuf" for kind in objects.infer_objects().dtypes)
