"""A table of runs as the JSON text of a record. docs/formats.md describes each field."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import numpy as np

from seedbook.codec.arrays import ArrayWriter, check_expansion
from seedbook.codec.runs import encode_run
from seedbook.core.data import Data, Split
from seedbook.core.design import FIELDS
from seedbook.core.table import RunTable
from seedbook.files import FilePath, check_size, write_file

FORMAT = "seedbook-record"
VERSION = 2
MAX_BYTES = 500_000_000
_LINE_WIDTH = 100


def save_record(table: RunTable, path: FilePath) -> None:
    write_file(path, encode_record(table).encode())


def encode_record(table: RunTable, setup: Mapping[str, Any] | None = None) -> str:
    arrays, kept = ArrayWriter(), table.provenance
    scorers = kept.get("other_scorers", {})
    record = {
        "format": FORMAT,
        "version": VERSION,
        "name": table.name,
        "metric": {**asdict(table.metric), "scorer": kept.get("scorer")},
        "other_metrics": [
            {**asdict(m), "scorer": scorers.get(m.name)} for m in table.other_metrics
        ],
        "scores": np.where(np.isnan(table.scores), np.array(None), table.scores).tolist(),
        **{f"{factor}_seeds": table.levels.get(factor) for factor in FIELDS},
        "other_factors": {name: each for name, each in table.levels.items() if name not in FIELDS},
        "nested": table.design.nested,
        "versions": table.versions,
        "platform": kept.get("platform"),
        "source_sha256": kept.get("source_sha256"),
        "data": table.data and _data(table.data, kept.get("form"), arrays),
        "setup": kept.get("setup") if setup is None else setup,
        "model": kept.get("model"),
        "model_sha256": kept.get("model_sha256", model_digest(kept.get("model"))),
        "params": kept.get("params"),
        "transform_output": kept.get("transform_output"),
        "seeds": [table.seeds[seed] for seed in table.model_seeds] if table.seeds else [],
        "searched_seeds": table.searched_seeds,
        "unreached": table.unreached,
        "frozen": table.frozen,
        "shuffles_batches": table.shuffles_batches,
        "splits": _splits(table, arrays),
        "runs": [encode_run(run, arrays) for run in table.runs],
        "arrays": arrays.packed,
    }
    # A lone surrogate cannot be written as UTF-8, but its JSON escape can.
    encoded = (_layout(record, "") + "\n").encode("utf-8", "backslashreplace")
    check_size(len(encoded), MAX_BYTES)
    check_expansion(arrays.values_used, len(text := encoded.decode()))
    return text


def model_digest(model: Any) -> str:
    """Lets a replay tell that the parameters were edited after the scores were made."""
    text = json.dumps(model, sort_keys=True)
    # Other writers of JSON turn 1.0 into 1.
    plain = json.loads(text, parse_int=float)
    return hashlib.sha256(json.dumps(plain).encode()).hexdigest()


def _data(data: Data, form: Any, arrays: ArrayWriter) -> dict[str, Any]:
    by_row = {name: arrays.add(getattr(data, name)) for name in ("truth", "groups")}
    return {**vars(data), "form": form, **by_row}


def _splits(table: RunTable, arrays: ArrayWriter) -> dict[str, Any]:
    splits = table.splits

    def rows(split: Split) -> dict[str, Any]:
        entry = {"n_train": split.n_train, "digest": split.digest, "test": arrays.add(split.test)}
        if splits.seeded or split.train is None or table.data is None:
            return entry
        implied = np.array_equal(split.train, split.other_rows(table.data.n_rows))
        return entry if implied else {**entry, "train": arrays.add(split.train)}

    how = {name: value for name, value in vars(splits).items() if name != "indices"}
    splitter = table.provenance.get("splitter")
    return {**how, "splitter": splitter, "rows": [rows(split) for split in splits.indices]}


def _layout(value: Any, indent: str) -> str:
    """JSON with a line for each row of scores, each run and each array."""
    is_object = isinstance(value, Mapping)
    items = list(value.values()) if is_object else value if isinstance(value, list | tuple) else []
    nested = any(isinstance(item, Mapping | list | tuple) for item in items)
    if indent and (not nested or len(items) < 20):
        line = json.dumps(value, ensure_ascii=False, allow_nan=False)
        one_row = not nested if not is_object else "zlib" in value
        if one_row or not items or len(indent + line) <= _LINE_WIDTH:
            return line
    inner = indent + "  "
    keys = [f"{json.dumps(str(key), ensure_ascii=False)}: " for key in value] if is_object else None
    lines = [
        inner + (keys[number] if keys else "") + _layout(item, inner)
        for number, item in enumerate(items)
    ]
    opening, closing = "{}" if is_object else "[]"
    return f"{opening}\n" + ",\n".join(lines) + f"\n{indent}{closing}"
