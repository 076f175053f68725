"""A record as a script in plain scikit-learn. Whatever comes from the record is a literal."""

import inspect
import re
from textwrap import indent
from typing import Any

import sklearn
from sklearn.metrics import get_scorer_names

from seedbook.errors import SeedbookError
from seedbook.files import FilePath
from seedbook.i18n import t
from seedbook.records import expressions
from seedbook.records.expressions import Writer
from seedbook.records.reading import as_sweep
from seedbook.records.script_data import has_text_labels, loading_code
from seedbook.records.writing import described_model, described_splitter, training_rows
from seedbook.sweeps.order import TwoStreams
from seedbook.sweeps.sweep import Sweep


def make_script(record: Sweep | FilePath, *, load_data: str | None = None) -> str:
    """Python that prints the record's scores and needs no Seedbook.

    `load_data` is your own code that defines X and y. Without it, the script loads one of
    scikit-learn's data sets if that is what the record used, or else files named as its arguments.
    """
    sweep = as_sweep(record)
    if sweep.data is None:
        raise SeedbookError(t("record.error.no_model"))
    # Defaults can go unsaid only if they are the ones that the record was made with.
    writer = Writer(brief=sweep.versions.get("scikit-learn") == sklearn.__version__)
    try:
        parts = [
            *([inspect.getsource(TwoStreams).strip()] if sweep.order_seeds else []),
            _model(sweep, writer),
            _splits(sweep, writer),
            _scores(sweep, writer),
            _main(sweep, loading_code(sweep, writer) if load_data is None else load_data),
        ]
    except expressions.NotListedError as error:
        raise SeedbookError(t("record.error.no_script", reason=error)) from None
    body = "\n\n\n".join(parts)
    return f"{_heading(sweep, writer, body)}\n\n{_seeds(sweep, writer)}\n\n\n{body}\n"


def _heading(sweep: Sweep, writer: Writer, body: str) -> str:
    lines = ['"""Prints the score of every run of a sweep, in plain scikit-learn."""', ""]
    lines += ["import random", "import sys", "from contextlib import nullcontext"]
    lines += ["from typing import Any"] * bool(sweep.order_seeds)
    lines += ["", "import numpy as np", *["import pandas as pd"] * bool(re.search(r"\bpd\.", body))]
    return "\n".join([*lines, *writer.imports()])


def _seeds(sweep: Sweep, writer: Writer) -> str:
    seeds = {seed: dict(paths) for seed, paths in sweep.seeds.items()}
    lines = ["# What each model seed sets.", f"MODEL_SEEDS = {writer.write(seeds)}"]
    if sweep.order_seeds:
        lines.append(f"ORDER_SEEDS = {writer.write(list(sweep.order_seeds))}")
    if sweep.data and sweep.data.groups is not None:
        lines.append(f"GROUPS = np.array({writer.write(sweep.data.groups.tolist())})")
    return "\n".join(lines)


def _model(sweep: Sweep, writer: Writer) -> str:
    model = expressions.read_estimator(described_model(sweep))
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


def _splits(sweep: Sweep, writer: Writer) -> str:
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
        lines += [f"for seed in {writer.write(list(splits.labels), 1)}:", f"    yield seed, {pair}"]
    elif splitter:
        lines += [f"splitter = {writer.write(splitter, 1)}"]
        lines += [f"return enumerate(splitter.split(X, y{groups}))"]
    else:
        pairs = [(training_rows(s, data.n_rows).tolist(), s.test.tolist()) for s in splits.indices]
        lines += [f"return enumerate({writer.write(pairs, 1)})"]
    return "def make_splits(X, y):\n    " + "\n    ".join(lines)


def _listed_splitter(sweep: Sweep) -> Any:
    try:
        return expressions.read(described_splitter(sweep))
    except expressions.NotListedError:
        return None  # Its rows are written out instead.


def _scores(sweep: Sweep, writer: Writer) -> str:
    loops, key, order = "", "split, seed", ""
    if sweep.order_seeds:
        loops, key = "for order in ORDER_SEEDS:", "split, seed, order"
        network = "model" + "[-1]" * len(_last_step(sweep)[0])
        order = f"{network}.random_state = TwoStreams(seed, order)\n"
    fit = f"""\
# Some steps draw from the global generators.
np.random.seed(seed)
random.seed(seed)
model = make_model(seed)
{order}model.fit(X_train, y[train]{_group_argument(sweep, writer)})
yield {key}, {_scoring(sweep, writer)}"""
    fit = f"{loops}\n{indent(fit, '    ')}" if loops else fit
    return f"""\
def take(X, rows):
    if isinstance(X, list):
        return [X[row] for row in rows]
    return X.iloc[rows] if hasattr(X, "iloc") else X[rows]


def scores(X, y):
{indent(_preparation(sweep, writer), "    ")}
    for split, (train, test) in make_splits(X, y):
        X_train, X_test = take(X, train), take(X, test){_pairwise(sweep, writer)}
        for seed in MODEL_SEEDS:
{indent(fit, " " * 12)}"""


def _last_step(sweep: Sweep) -> tuple[list[Any], Any]:
    """The names that lead through Pipelines to the model itself, and its expression."""
    names, node = [], expressions.read_estimator(described_model(sweep))
    while isinstance(node, expressions.Call) and (steps := _pipeline_steps(node)):
        names.append(steps[-1][0])
        node = steps[-1][-1]
    return names, node


def _group_argument(sweep: Sweep, writer: Writer) -> str:
    """For a search that splits by group."""
    names, model = _last_step(sweep)
    cv = model.params.get("cv") if isinstance(model, expressions.Call) else None
    grouped = sweep.data is not None and sweep.data.groups is not None
    if not (grouped and isinstance(cv, expressions.Call) and "Group" in cv.path):
        return ""
    argument = "__".join(map(str, [*names, "groups"]))
    return f", **{{{writer.write(argument)}: GROUPS[train]}}"


def _pipeline_steps(node: expressions.Call) -> Any:
    steps = node.params.get("steps")
    well_formed = isinstance(steps, list | tuple) and steps and isinstance(steps[-1], list | tuple)
    return steps if well_formed and steps[-1] else None  # type: ignore[index]


def _preparation(sweep: Sweep, writer: Writer) -> str:
    assert sweep.data is not None
    lines = ["y = np.asarray(y)"]
    if sweep.data.truth is not None:
        lines = ["y = np.ravel(y)"]
    if has_text_labels(sweep) and _stops_early(described_model(sweep)):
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


def _pairwise(sweep: Sweep, writer: Writer) -> str:
    shape = sweep.provenance["form"]["shape"]
    if len(shape) != 2 or shape[0] != shape[1]:
        return ""
    get_tags = writer.name("sklearn.utils.get_tags")
    return f"""
        if {get_tags}(make_model(min(MODEL_SEEDS))).input_tags.pairwise:
            X_train, X_test = X_train[:, train], X_test[:, train]"""


def _scoring(sweep: Sweep, writer: Writer) -> str:
    metric, arguments = sweep.metric, "X_test, y[test]"
    if (described := sweep.provenance.get("scorer")) is not None:
        scorer = writer.write(expressions.read(described))
    elif metric.scoring is None:
        return f"model.score({arguments})"
    elif metric.scoring in get_scorer_names():
        scorer = f"{writer.name('sklearn.metrics.get_scorer')}({metric.scoring!r})"
    else:
        raise SeedbookError(t("record.error.damaged", place="metric.scoring"))
    return f"{'' if metric.greater_is_better else '-'}{scorer}(model, {arguments})"


def _main(sweep: Sweep, loading: str) -> str:
    columns = ["split", "model_seed", *["order_seed"] * bool(sweep.order_seeds), "score"]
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
        for run in scores(X, y):
            print(*run)"""
