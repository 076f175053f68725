"""Removed forms that only their error gives away, because the same text may be right elsewhere."""

import ast
import re
import sys
from collections.abc import Iterator
from importlib import import_module
from types import FrameType

from seedbook.i18n import t
from seedbook.notebooks.removed import Finding, called_name
from seedbook.notebooks.source import Edit, Source

#: The error's message, the form that is gone, and the nearest one that is left.
NO_EXACT_HEIR = (
    (r"'(DataFrame|Series)' object has no attribute 'append'", "append", "pd.concat([a, b])"),
    (r"'(DataFrame|Series)' object has no attribute 'ix'", ".ix", ".loc, .iloc"),
    (r"no attribute 'get_feature_names'", "get_feature_names()", "get_feature_names_out()"),
    (r"`load_boston` has been removed", "load_boston", "load_diabetes"),
    (r"No module named 'distutils'", "distutils", "packaging.version, shutil"),
    (r"cannot import name 'Imputer'", "Imputer", "sklearn.impute.SimpleImputer"),
    (r"sklearn\.(cross_validation|grid_search)'", "sklearn.{0}", "sklearn.model_selection"),
    (r"name '(cross_validation|grid_search)' from", "sklearn.{0}", "sklearn.model_selection"),
    (r"keyword argument 'multi_class'", "multi_class", "LogisticRegression(), OneVsRestClassifier"),
    (r"__init__\(\) got an unexpected keyword argument 'normalize'", "normalize", "StandardScaler"),
    (
        r"AdaBoost.*'algorithm'|'algorithm' for estimator AdaBoost",
        "algorithm=",
        "AdaBoostClassifier()",
    ),
    (
        r"'liblinear' solver does not support multi",
        "solver='liblinear' (n_classes ≥ 3)",
        "OneVsRestClassifier",
    ),
    (r"'max_features' parameter .* Got 'auto'", "max_features='auto'", "'sqrt', 1.0"),
    (r"'seaborn' has no attribute 'factorplot'", "factorplot", "catplot(kind='point')"),
    (
        r"keyword argument '(verbose_eval|early_stopping_rounds)'",
        "{0}",
        "callbacks=[…]",
    ),
)
#: Before pandas 2, these left out the columns that are not numbers.
SUMMARIES = ("corr", "cov", "mean", "median", "std", "var", "skew", "kurt", "quantile")
TEXT_AMONG_NUMBERS = re.compile(
    r"could not convert string to float|(Could not|Cannot) convert .* to numeric"
    r"|does not support operation|Cannot perform reduction|agg function failed",
    re.DOTALL,
)
#: Anything but text for a column of text, and fractions for a column of whole numbers.
UNFIT_VALUE = re.compile(
    r"Invalid value (?:.*(?=for dtype 'str')|'[^a-df-zA-Z]*\.[^a-df-zA-Z]*' )for dtype '(str|int)",
    re.DOTALL,
)
ALIASES = {"np": "numpy", "pd": "pandas", "plt": "matplotlib.pyplot", "sns": "seaborn"}
TOOLBOXES = ("sklearn.metrics", "sklearn.model_selection", "sklearn.preprocessing")


def findings(source: Source, error: BaseException, line: int) -> Iterator[Finding]:
    """For an error that was raised from this line, or with 0 from other code that ran later."""
    if wants_numeric_dummies(error):
        for node in ast.walk(source.tree):
            if isinstance(node, ast.Call) and called_name(node) == "get_dummies":
                yield from _with_keyword(source, node, "dtype='uint8'", t("notebook.dummies"))
    nodes = [
        node
        for node in ast.walk(source.tree)
        if isinstance(node, ast.stmt | ast.Call) and node.lineno <= line <= (node.end_lineno or 0)
    ]
    if not nodes:
        return
    for pattern, old, new in NO_EXACT_HEIR:
        if found := re.search(pattern, str(error)):
            message = t("notebook.no_exact_heir", old=old.format(*found.groups()), new=new)
            yield Finding(nodes[-1], message)
    entry = _pandas_entry(error, "DataFrame", "DataFrameGroupBy")
    if entry and TEXT_AMONG_NUMBERS.search(str(error)):
        for call in nodes:
            if (
                isinstance(call, ast.Call)
                and (name := called_name(call)) in SUMMARIES
                and name == entry.f_code.co_name
            ):
                message = t("notebook.numeric_only", name=name)
                yield from _with_keyword(source, call, "numeric_only=True", message)
    if unfit := UNFIT_VALUE.match(str(error)):
        for node in nodes:
            yield from _wider_column(source, node, "object" if unfit[1] == "str" else "float")
    if isinstance(error, NameError) and error.name:
        yield from _forgotten_import(source, source.statement(nodes[-1]), error.name)
    if isinstance(error, KeyError):
        yield from _positions(source, line, error)


def wants_numeric_dummies(error: BaseException) -> bool:
    """Before pandas 2, `get_dummies` gave 0 and 1, not False and True."""
    return bool(re.search("numpy boolean subtract|Pandas data cast to numpy dtype", str(error)))


def _pandas_entry(error: BaseException, *classes: str) -> FrameType | None:
    """The first method of one of these classes that the failed call entered."""
    step = error.__traceback__
    while step:
        frame, step = step.tb_frame, step.tb_next
        if type(frame.f_locals.get("self")).__name__ in classes:
            return frame
    return None


def _with_keyword(source: Source, call: ast.Call, keyword: str, message: str) -> Iterator[Finding]:
    if all(each.arg != keyword.partition("=")[0] for each in call.keywords):
        end = source.span(call)[1] - 1
        comma = "" if source.code[:end].rstrip().endswith(("(", ",")) else ", "
        yield Finding(call, message, [Edit(end, end, comma + keyword)])


def _wider_column(source: Source, node: ast.AST, kind: str) -> Iterator[Finding]:
    """Before pandas 3, a column changed its type to take a value that did not fit."""
    match node:
        case ast.Assign(
            targets=[
                ast.Subscript(
                    value=ast.Attribute(
                        value=ast.Name(id=table), attr="loc" | "iloc" | "at" as way
                    ),
                    slice=ast.Tuple(elts=[_, ast.Constant() | ast.Name() | ast.UnaryOp() as key]),
                )
            ]
        ):
            column = f"{table}.columns[{ast.unparse(key)}]" if way == "iloc" else ast.unparse(key)
            widening = f"{table}[{column}] = {table}[{column}].astype({kind}); "
            yield Finding(node, t("notebook.strict_column"), [source.before(node, widening)])


def _forgotten_import(source: Source, node: ast.stmt, name: str) -> Iterator[Finding]:
    """The cell that had it was deleted, while its author's Python went on knowing the name."""
    imports = [f"import {ALIASES[name]} as {name}"] if name in ALIASES else []
    for module in TOOLBOXES if "sklearn" in sys.modules else ():
        imports += [f"from {module} import {name}"] * (name in import_module(module).__all__)
    if imports:
        edits = [] if hasattr(node, "body") else [source.before(node, f"{imports[0]}; ")]
        yield Finding(node, t("notebook.not_imported", name=name, code=imports[0]), edits)


def _positions(source: Source, line: int, error: KeyError) -> Iterator[Finding]:
    """Before pandas 3, `series[0]` meant the first value, unless the labels were numbers."""
    frame = _pandas_entry(error, "Series")
    if not frame or frame.f_code.co_name != "__getitem__":
        return
    key, labels = frame.f_locals["key"], frame.f_locals["self"].index
    if isinstance(key, int) and labels.inferred_type in ("string", "boolean"):
        nodes = [
            node
            for node in ast.walk(source.tree)
            if isinstance(node, ast.Subscript) and node.lineno == line
            if not ast.unparse(node.value).endswith(("loc", "shape", "index", "columns", "values"))
            if isinstance(node.slice, ast.Name) or ast.unparse(node.slice) == str(key)
        ]
        if nodes:
            edits = [source.after(nodes[0].value, ".iloc")] if len(nodes) == 1 else []
            yield Finding(nodes[0], t("notebook.by_position"), edits)
