"""A record as a script in plain scikit-learn. Whatever comes from the record is a literal."""

import inspect
from textwrap import indent
from typing import Any

import numpy as np
import sklearn
from sklearn.metrics import get_scorer_names

from seedbook.core.table import RunTable
from seedbook.errors import SeedbookError
from seedbook.estimators.describing import final_parameters, final_path
from seedbook.estimators.order import TwoStreams
from seedbook.i18n import t
from seedbook.rebuild import expressions
from seedbook.rebuild.replaying import TOLERANCE
from seedbook.rebuild.script_data import has_text_labels, loading_code
from seedbook.rebuild.source import Code, Writer


def script_of(sweep: RunTable, load_data: str | None) -> str:
    if sweep.data is None:
        raise SeedbookError(t("record.error.no_model"))
    if sweep.is_clustering:
        raise SeedbookError(t("record.error.no_cluster_script"))
    # Defaults can go unsaid only if they are the ones that the record was made with.
    writer = Writer(brief=sweep.versions.get("scikit-learn") == sklearn.__version__)
    writer.name("numpy.array")
    try:
        parts = [
            _seeds(sweep, writer),
            *([inspect.getsource(TwoStreams).strip()] if sweep.order_seeds else []),
            _model(sweep, writer),
            _splits(sweep, writer),
            _scores(sweep, writer),
            _main(sweep, loading_code(sweep, writer) if load_data is None else load_data),
        ]
    except expressions.NotListedError as error:
        raise SeedbookError(t("record.error.no_script", reason=error)) from None
    lines = ['"""Prints the score of every run of a sweep, in plain scikit-learn."""', ""]
    lines += ["import random", "import sys", "from contextlib import nullcontext"]
    lines += ["from typing import Any"] * bool(sweep.order_seeds)
    return "\n".join([*lines, "", *writer.imports(), "", "\n\n\n".join(parts), ""])


def _seeds(sweep: RunTable, writer: Writer) -> str:
    seeds = {seed: dict(paths) for seed, paths in sweep.seeds.items()}
    lines = ["# What each model seed sets.", f"MODEL_SEEDS = {writer.write(seeds)}"]
    if sweep.order_seeds:
        lines.append(f"ORDER_SEEDS = {writer.write(list(sweep.order_seeds))}")
    if sweep.data and sweep.data.groups is not None:
        lines.append(f"GROUPS = np.array({writer.write(sweep.data.groups.tolist())})")
    if params := _params(sweep):
        lines.append(f"PARAMS = {writer.write(params)}")
    recorded = [None if np.isnan(score) else score for score in sweep.scores.ravel().tolist()]
    return "\n".join([*lines, f"RECORDED_SCORES = {writer.write(recorded)}"])


def _model(sweep: RunTable, writer: Writer) -> str:
    model = expressions.read_estimator(sweep.provenance["model"])
    paths = sweep.seeds[sweep.model_seeds[0]]
    lines = [f"model = {writer.write(model, 1)}"]
    if any("." in path for path in paths):
        lines += [
            "for path, value in MODEL_SEEDS[seed].items():",
            '    if path.endswith(".random_state"):  # set_params cannot reach a splitter\'s seed.',
            '        model.get_params()[path.removesuffix(".random_state")].random_state = value',
            "    else:",
            "        model.set_params(**{path: value})",
            "return model",
        ]
    else:
        lines.append("return model.set_params(**MODEL_SEEDS[seed])")
    return "def make_model(seed):\n    " + "\n    ".join(lines)


def _splits(sweep: RunTable, writer: Writer) -> str:
    splits, data = sweep.splits, sweep.data
    assert data is not None
    lines, groups = [], "" if data.groups is None else ", GROUPS"
    splitter = None if splits.seeded else _listed_splitter(sweep)
    options = f"test_size={splits.test_size!r}, random_state=seed"
    if splits.seeded:
        maker = writer.name(f"sklearn.model_selection.{splits.method}")
        pair = (
            f"{maker}(np.arange(len(y)), {options}{', stratify=y' * splits.stratify})"
            if splits.method == "train_test_split"
            else f"next({maker}(1, {options}).split(X, y{groups}))"
        )
        lines += [
            f"for seed in {writer.write(list(sweep.split_seeds), 1)}:",
            f"    yield seed, {pair}",
        ]
    elif splitter:
        lines += [f"splitter = {writer.write(splitter, 1)}"]
        lines += [f"return enumerate(splitter.split(X, y{groups}))"]
    else:
        pairs = [
            (s.train is not None and s.train.tolist(), s.test.tolist()) for s in splits.indices
        ]
        lines += [f"for split, (train, test) in enumerate({writer.write(pairs, 1)}):"]
        lines += ["    yield split, (train or np.delete(np.arange(len(y)), test), test)"]
    return "def make_splits(X, y):\n    " + "\n    ".join(lines)


def _listed_splitter(sweep: RunTable) -> Any:
    try:
        return expressions.read(sweep.provenance.get("splitter"))
    except expressions.NotListedError:
        return None  # Its rows are written out instead.


def _scores(sweep: RunTable, writer: Writer) -> str:
    loops, key, order = "", "split, seed", ""
    if sweep.order_seeds:
        loops, key = "for order in ORDER_SEEDS:", "split, seed, order"
        network = "model" + "[-1]" * len(final_path(sweep.provenance["model"])[0])
        order = f"{network}.random_state = TwoStreams(seed, order)\n"
    fit = f"""\
# Some steps draw from the global generators.
np.random.seed(seed)
random.seed(seed)
model = make_model(seed)
{order}model.fit(X_train, y[train]{_fit_arguments(sweep, writer)})
yield {key}, {_scoring(sweep, writer)}"""
    fit = f"{loops}\n{indent(fit, '    ')}" if loops else fit
    seeds, each = "MODEL_SEEDS", sweep.design.shape[1]
    if sweep.design.nested:
        seeds = f"list(MODEL_SEEDS)[at * {each} : (at + 1) * {each}]"
    return f"""\
def take(X, rows):
    if isinstance(X, list):
        return [X[row] for row in rows]
    return X.iloc[rows] if hasattr(X, "iloc") else X[rows]


def scores(X, y):
{indent(_preparation(sweep, writer), "    ")}
    for at, (split, (train, test)) in enumerate(make_splits(X, y)):
        X_train, X_test = take(X, train), take(X, test){_pairwise(sweep, writer)}
        for seed in {seeds}:
{indent(fit, " " * 12)}"""


def _fit_arguments(sweep: RunTable, writer: Writer) -> str:
    """The record's `params`, and the groups for a search that splits by them."""
    assert sweep.data is not None
    arguments: dict[str, Any] = {}
    names, _ = final_path(model := sweep.provenance["model"])
    cv = expressions.read(final_parameters(model).get("cv"))
    if sweep.data.groups is not None and "Group" in getattr(cv, "path", ""):
        arguments["__".join([*names, "groups"])] = Code("GROUPS[train]")
    for name, value in _params(sweep).items():
        by_row = isinstance(value, expressions.Call) and _length(value) == sweep.data.n_rows
        arguments[name] = Code(f"PARAMS[{name!r}]{'[train]' * by_row}")
    return f", **{writer.write(arguments)}" if arguments else ""


def _params(sweep: RunTable) -> dict[str, Any]:
    return {k: expressions.read(v) for k, v in sweep.provenance.get("params", {}).items()}


def _length(array: expressions.Call) -> int | None:
    return len(array.args[0]) if array.args and isinstance(array.args[0], list) else None


def _preparation(sweep: RunTable, writer: Writer) -> str:
    assert sweep.data is not None
    lines = ["y = np.asarray(y)"]
    if sweep.data.truth is not None:
        lines = ["y = np.ravel(y)"]
    if has_text_labels(sweep) and _stops_early(sweep.provenance["model"]):
        lines += ["# An MLP cannot stop early on text labels."]
        lines += ["y = np.unique(y, return_inverse=True)[1]"]
    if sweep.provenance["form"]["sparse"]:
        lines.append("X = X.tocsr()")
    if output := sweep.provenance.get("transform_output"):
        lines.append(f"{writer.name('sklearn.set_config')}(transform_output={output!r})")
    return "\n".join(lines)


def _stops_early(node: Any) -> bool:
    if not isinstance(node, dict):
        return isinstance(node, list) and any(map(_stops_early, node))
    is_network = node.get("class") == "sklearn.neural_network.MLPClassifier"
    stops = is_network and bool(node["params"].get("early_stopping"))
    return stops or _stops_early(list(node.values()))


def _pairwise(sweep: RunTable, writer: Writer) -> str:
    shape = sweep.provenance["form"]["shape"]
    if len(shape) != 2 or shape[0] != shape[1]:
        return ""
    get_tags = writer.name("sklearn.utils.get_tags")
    return f"""
        if {get_tags}(make_model(min(MODEL_SEEDS))).input_tags.pairwise:
            X_train, X_test = X_train[:, train], X_test[:, train]"""


def _scoring(sweep: RunTable, writer: Writer) -> str:
    metric, arguments = sweep.metric, "X_test, y[test]"
    if (described := sweep.provenance.get("scorer")) is not None:
        scorer = writer.write(expression := expressions.read(described))
        is_negated = getattr(expression, "params", {}).get("greater_is_better") is False
    elif metric.scoring is None:
        return f"model.score({arguments})"
    elif metric.scoring in get_scorer_names():
        scorer = f"{writer.name('sklearn.metrics.get_scorer')}({metric.scoring!r})"
        is_negated = not metric.greater_is_better
    else:
        raise SeedbookError(t("record.error.damaged", place="metric.scoring"))
    return f"{'-' * is_negated}{scorer}(model, {arguments})"


def _main(sweep: RunTable, loading: str) -> str:
    columns = ["split", "model_seed", *["order_seed"] * bool(sweep.order_seeds), "score"]
    limit = TOLERANCE * max((abs(run.score or 0) for run in sweep.runs), default=0.0)
    return f"""\
def one_thread():
    \"\"\"Sums come out differently on several threads. A browser has only one.\"\"\"
    if sys.platform == "emscripten":
        return nullcontext()
    from threadpoolctl import threadpool_limits

    return threadpool_limits(1)


if __name__ == "__main__":
{indent(loading.strip(), "    ")}
    print({", ".join(f'"{name}"' for name in columns)})
    with one_thread():
        moved = 0
        for run, recorded in zip(scores(X, y), RECORDED_SCORES):
            print(*run)
            moved += recorded is not None and not abs(run[-1] - recorded) <= {limit:.3e}
    if moved:
        sys.exit(f"{{moved}} scores are not the record's. Check the data and the versions.")"""
