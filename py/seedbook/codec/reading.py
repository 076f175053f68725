"""A record as a table of runs. Every field is checked."""

import json
import math
from typing import Any, NoReturn, get_args

from seedbook.codec.arrays import ArrayReader, check_expansion
from seedbook.codec.fields import Fields
from seedbook.codec.runs import decode_run, levels_in
from seedbook.codec.writing import FORMAT, MAX_BYTES, VERSION
from seedbook.core.data import Data, Method, Split, Splits
from seedbook.core.design import CLUSTER_FACTORS, FIELDS, SEED_ENDINGS, Design
from seedbook.core.limits import MAX_CLUSTER_SEEDS, MAX_METRICS, MAX_POSITIONS, MAX_SEED
from seedbook.core.runs import Metric, Run
from seedbook.core.table import RunTable
from seedbook.errors import SeedbookError
from seedbook.files import check_size
from seedbook.i18n import t

_MAX_DEPTH = 100


def decode_record(content: str | bytes) -> RunTable:
    """Version 1 lacks some fields of version 2, and is otherwise the same."""
    check_size(len(content), MAX_BYTES)
    try:
        text = content.removeprefix("\ufeff") if isinstance(content, str) else content
        values = json.loads(text, parse_constant=_refuse, parse_float=_finite)
    except json.JSONDecodeError as error:
        started = FORMAT in error.doc[:200]
        raise SeedbookError(
            t("record.error.cut", line=error.lineno) if started else t("record.error.not_a_record")
        ) from error
    except SeedbookError:
        raise
    except (ValueError, RecursionError) as error:
        raise SeedbookError(t("record.error.not_a_record")) from error
    if not isinstance(values, dict) or values.get("format") != FORMAT:
        raise SeedbookError(t("record.error.not_a_record"))
    record = Fields(values)
    if (version := record.get("version", int)) > VERSION:
        raise SeedbookError(t("record.error.newer", version=version, known=VERSION))
    record.require("version", version >= 1)
    arrays = ArrayReader(record.sections("arrays"))
    planned = _planned(record, arrays)
    runs = _runs(record, planned, arrays)
    check_expansion(arrays.values_used, len(content))
    return planned.with_runs(runs)


def _refuse(word: str) -> NoReturn:
    raise SeedbookError(t("record.error.not_finite", value=word[:40]))


def _finite(digits: str) -> float:
    return number if math.isfinite(number := float(digits)) else _refuse(digits)


def _planned(record: Fields, arrays: ArrayReader) -> RunTable:
    """The table without its runs."""
    data = _data(record.section("data"), arrays) if record.optional("data", dict) else None
    design = _design(record, labelled=data is None)
    table = RunTable(
        name=record.get("name", str),
        metric=_metric(record.section("metric")),
        other_metrics=tuple(map(_metric, record.sections("other_metrics"))),
        design=design,
        splits=_splits(record.section("splits"), design, data, arrays),
        seeds=_seed_values(record, design.levels["model"] if data else ()),
        searched_seeds=tuple(record.each("searched_seeds", str)),
        unreached=tuple(record.each("unreached", str)),
        frozen=tuple(record.each("frozen", str)),
        shuffles_batches=record.get("shuffles_batches", bool),
        data=data,
        versions=record.mapping("versions", str),
        provenance=_provenance(record, has_data=data is not None),
    )
    record.require("other_metrics", len(set(table.metrics)) == len(table.metrics) <= MAX_METRICS)
    return table


def _metric(metric: Fields) -> Metric:
    direction = metric.get("greater_is_better", bool)
    return Metric(metric.get("name", str), direction, metric.optional("scoring", str))


def _design(record: Fields, *, labelled: bool) -> Design:
    """Scores made elsewhere may have any labels. All other levels of chance are seeds."""
    levels = {}
    for factor in FIELDS:
        if factor != "order" or record.optional("order_seeds", list) is not None:
            levels[factor] = _levels(record, name := f"{factor}_seeds")
            if not labelled:
                record.require(name, all(0 <= seed <= MAX_SEED for seed in record.each(name, int)))
    nested = bool(record.optional("nested", bool))
    if record.optional("other_factors", dict):
        others = record.section("other_factors")
        levels |= {name: _levels(others, name) for name in CLUSTER_FACTORS}
        others.require("k", levels["k"] == (None,) or min(others.each("k", int)) > 1)
        others.require("subsampled", others.each("subsampled", bool) == [False, True])
        others.require("on_reference", others.each("on_reference", bool)[0] is False)
        record.require("model_seeds", 2 <= len(levels["model"]) <= MAX_CLUSTER_SEEDS)
        plain = levels["split"] == (0,) and not (labelled or nested or "order" in levels)
        record.require("other_factors", plain)
    return Design(levels, nested)


def _levels(owner: Fields, name: str) -> tuple[Any, ...]:
    levels = tuple(Fields({name: level}).level(name) for level in owner.get(name, list))
    owner.require(name, levels and len(set(levels)) == len(levels))
    return levels


def _seed_values(record: Fields, models: tuple[int, ...]) -> dict[int, dict[str, int]]:
    entries = record.sections("seeds")
    record.require("seeds", len(entries) == len(models))
    for entry in entries:
        record.require("seeds", entry.values.keys() == entries[0].values.keys())
        for path in entry.values:
            entry.require(path, path.endswith(SEED_ENDINGS))
            entry.require(path, 0 <= entry.get(path, int) <= MAX_SEED)
    return {seed: entry.values for seed, entry in zip(models, entries, strict=True)}


def _runs(record: Fields, planned: RunTable, arrays: ArrayReader) -> list[Run]:
    cells = [record.get("scores", list)]
    for length in planned.design.shape:
        record.require("scores", all(type(row) is list and len(row) == length for row in cells))
        cells = [cell for row in cells for cell in row]
    scores = {
        key: Fields({"scores": cell}).optional("scores", float)
        for key, cell in zip(planned.keys(), cells, strict=True)
    }
    runs = []
    for entry in record.sections("runs"):
        entry.require("model_seed", (key := tuple(levels_in(entry, planned).values())) in scores)
        runs.append(decode_run(entry, scores.pop(key), planned, arrays))
    record.require("runs", all(score is None for score in scores.values()))
    record.require("runs", not (scores and planned.is_clustering))
    return runs


def _data(data: Fields, arrays: ArrayReader) -> Data:
    n_rows = data.get("n_rows", int)
    data.require("n_rows", 2 <= n_rows <= MAX_POSITIONS)
    shares = data.get("overlap", float), data.optional("text_overlap", float) or 0.0
    data.require("overlap", all(0 <= share <= 1 for share in shares))
    listed = data.optional("classes", list)
    classes = None if listed is None else tuple(listed)
    if classes is not None:
        plain = all(isinstance(label, str | int | float) for label in classes)
        data.require("classes", plain and len(set(classes)) == len(classes) > 1)
    truth = arrays.targets(data, "truth", n_rows, classes)
    data.require("truth", classes is None or truth is not None)
    groups = arrays.positions(data, "groups", n_rows)
    data.require("groups", groups is None or len(groups) == n_rows)
    of_x, of_y = (data.optional(name, str) for name in ("x_fingerprint", "y_fingerprint"))
    return Data(of_x, of_y, n_rows, classes, truth, shares[0], groups, shares[1])


def _splits(fields: Fields, design: Design, data: Data | None, arrays: ArrayReader) -> Splits:
    method, entries = fields.choice("method", get_args(Method)), fields.sections("rows")
    labels, n_rows = design.levels["split"], data.n_rows if data else 0
    has_rows = data is not None and "k" not in design.levels
    fields.require("method", has_rows == (method in get_args(Method)[:3]))
    fields.require("method", method != "cv" or labels == tuple(range(len(labels))))
    fields.require("rows", len(entries) == has_rows * len(labels))
    fields.require("rows", len(entries) * n_rows <= MAX_POSITIONS)
    n_train, n_test = sizes = [fields.optional(name, float) for name in ("n_train", "n_test")]
    unknown = not has_rows and sizes == [None, None]
    fields.require("n_train", unknown or all(size and size > 0 for size in sizes))
    indices = tuple(_split(entry, n_rows, arrays) for entry in entries)
    test_size, stratify = fields.values.get("test_size"), fields.get("stratify", bool)
    splits = Splits(method, indices, n_train, n_test, test_size, stratify)
    sized = fields.get("test_size", float) > 0 if splits.seeded else test_size is None
    fields.require("test_size", sized)
    return splits


def _split(entry: Fields, n_rows: int, arrays: ArrayReader) -> Split:
    test, train = (arrays.positions(entry, side, n_rows) for side in ("test", "train"))
    n_train = entry.get("n_train", int)
    if test is None:
        raise entry.damaged("test")
    # Without `train`, the rest of the rows are it. A row may be tested twice.
    rest = n_rows - len(test) <= n_train < n_rows
    entry.require("n_train", n_train > 0 and (rest if train is None else len(train) == n_train))
    return Split(test, n_train, entry.get("digest", str), train)


def _provenance(record: Fields, *, has_data: bool) -> dict[str, Any]:
    others = record.sections("other_metrics")
    kept = {
        "platform": record.optional("platform", str),
        "source_sha256": record.optional("source_sha256", str),
        "model_sha256": record.get("model_sha256", str),
        "model": record.optional("model", dict),
        "params": record.optional("params", dict),
        "scorer": record.section("metric").optional("scorer", dict),
        "other_scorers": {m.get("name", str): m.optional("scorer", dict) for m in others} or None,
        "splitter": record.section("splits").optional("splitter", dict),
        "setup": record.optional("setup", dict),
        "transform_output": record.optional("transform_output", str),
        "form": _form(record.section("data").section("form")) if has_data else None,
    }
    record.require("model", (kept["model"] is not None) == has_data)
    record.require("transform_output", kept["transform_output"] in (None, "pandas", "polars"))
    for name, value in kept.items():
        record.require(name, _is_shallow(value))
    return {name: value for name, value in kept.items() if value is not None}


def _form(form: Fields) -> dict[str, Any]:
    named = form.optional("columns", list) is not None
    return {
        "shape": form.each("shape", int),
        "columns": form.each("columns", str) if named else None,
        "dtypes": form.each("dtypes", str),
        "target": form.optional("target", str),
        "sparse": form.get("sparse", bool),
    }


def _is_shallow(value: Any) -> bool:
    """Later steps recurse into these values."""
    level = [value]
    for _ in range(_MAX_DEPTH):
        level = [
            item
            for node in level
            if isinstance(node, dict | list)
            for item in (node.values() if isinstance(node, dict) else node)
        ]
    return not level
