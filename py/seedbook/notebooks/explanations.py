"""Removed forms that only their error gives away, because the same text may be right elsewhere."""

import ast
import re
from collections.abc import Iterator

from seedbook.i18n import t
from seedbook.notebooks.removed import Finding, called_name
from seedbook.notebooks.source import Edit, Source

#: The error's message, the form that is gone, and the nearest one that is left.
NO_EXACT_HEIR = (
    (r"'(DataFrame|Series)' object has no attribute 'append'", "append", "pd.concat([a, b])"),
    (r"'(DataFrame|Series)' object has no attribute 'ix'", ".ix", ".loc, .iloc"),
    (r"no attribute 'get_feature_names'", "get_feature_names()", "get_feature_names_out()"),
    (r"`load_boston` has been removed", "load_boston", "load_diabetes"),
    (r"cannot import name 'Imputer'", "Imputer", "sklearn.impute.SimpleImputer"),
    (r"sklearn\.(cross_validation|grid_search)'", "sklearn.{0}", "sklearn.model_selection"),
    (r"name '(cross_validation|grid_search)' from", "sklearn.{0}", "sklearn.model_selection"),
    (r"keyword argument 'multi_class'", "multi_class", "LogisticRegression(), OneVsRestClassifier"),
    (r"__init__\(\) got an unexpected keyword argument 'normalize'", "normalize", "StandardScaler"),
    (r"AdaBoost.* keyword argument 'algorithm'", "algorithm='SAMME.R'", "AdaBoostClassifier()"),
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


def findings(source: Source, error: BaseException, line: int) -> Iterator[Finding]:
    """For an error that was raised from this line."""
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
    if TEXT_AMONG_NUMBERS.search(str(error)):
        for call in nodes:
            if isinstance(call, ast.Call) and called_name(call) == _pandas_entry(error):
                yield from _numeric_only(source, call)


def _pandas_entry(error: BaseException) -> str | None:
    """The method of a table, or of its groups, by which the failed call entered pandas."""
    step = error.__traceback__
    while step:
        frame, step = step.tb_frame, step.tb_next
        if type(frame.f_locals.get("self")).__name__ in ("DataFrame", "DataFrameGroupBy"):
            return frame.f_code.co_name
    return None


def _numeric_only(source: Source, call: ast.Call) -> Iterator[Finding]:
    name = called_name(call)
    if name in SUMMARIES and all(keyword.arg != "numeric_only" for keyword in call.keywords):
        end = source.span(call)[1] - 1
        comma = "" if source.code[:end].rstrip().endswith(("(", ",")) else ", "
        edit = Edit(end, end, f"{comma}numeric_only=True")
        yield Finding(call, t("notebook.numeric_only", name=name), [edit])
