"""A sweep as the JSON text of a record. docs/formats.md describes each field."""

import hashlib
import json
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from seedbook.files import FilePath, check_size, write_file
from seedbook.records.arrays import ArrayWriter
from seedbook.records.describing import describe
from seedbook.sweeps.parts import Data, Run, Split, Splits
from seedbook.sweeps.sweep import Sweep

FORMAT = "seedbook-record"
VERSION = 1
MAX_BYTES = 500_000_000
_LINE_WIDTH = 100


def save_sweep(sweep: Sweep, path: FilePath, *, setup: Mapping[str, Any] | None = None) -> None:
    write_file(path, dump_sweep(sweep, setup=setup).encode())


def dump_sweep(sweep: Sweep, *, setup: Mapping[str, Any] | None = None) -> str:
    """`setup` is any JSON object. It comes back as `sweep.provenance["setup"]`."""
    arrays, kept, metric = ArrayWriter(), sweep.provenance, sweep.metric
    model = described_model(sweep)
    record = {
        "format": FORMAT,
        "version": VERSION,
        "name": sweep.name,
        "metric": {
            "name": metric.name,
            "greater_is_better": metric.greater_is_better,
            "scoring": metric.scoring,
            "scorer": kept.get("scorer"),
        },
        "scores": np.where(np.isnan(sweep.scores), np.array(None), sweep.scores).tolist(),
        "split_seeds": sweep.splits.labels,
        "model_seeds": sweep.model_seeds,
        "order_seeds": sweep.order_seeds,
        "versions": sweep.versions,
        "platform": kept.get("platform"),
        "source_sha256": kept.get("source_sha256"),
        "data": sweep.data and _data(sweep.data, kept.get("form"), arrays),
        "setup": kept.get("setup") if setup is None else setup,
        "model": model,
        "model_sha256": kept.get("model_sha256", model_digest(model)),
        "transform_output": kept.get("transform_output"),
        "seeds": [sweep.seeds.get(seed, {}) for seed in sweep.model_seeds] if sweep.seeds else [],
        "searched_seeds": sweep.searched_seeds,
        "shuffles_batches": sweep.shuffles_batches,
        "splits": _splits(sweep, arrays),
        "runs": [_run(run, arrays) for run in sweep.runs],
        "arrays": arrays.packed,
    }
    # A lone surrogate cannot be written as UTF-8, but its JSON escape can.
    encoded = (_layout(record, "") + "\n").encode("utf-8", "backslashreplace")
    check_size(len(encoded), MAX_BYTES)
    return encoded.decode()


def described_model(sweep: Sweep) -> Any:
    """The JSON description of a sweep's estimator, or None if it had none."""
    return sweep.provenance.get("model") if sweep.estimator is None else describe(sweep.estimator)


def described_splitter(sweep: Sweep) -> Any:
    splitter = sweep.splits.splitter
    return sweep.provenance.get("splitter") if splitter is None else describe(splitter)


def model_digest(model: Any) -> str:
    """Lets a replay tell that the parameters were edited after the scores were made."""
    text = json.dumps(model, sort_keys=True)
    # Other writers of JSON turn 1.0 into 1.
    plain = json.loads(text, parse_int=float)
    return hashlib.sha256(json.dumps(plain).encode()).hexdigest()


def training_rows(split: Split, n_rows: int) -> NDArray[Any]:
    """Of a `cv` split. A record leaves them out when they are all the other rows, in order."""
    return _other_rows(split, n_rows) if split.train is None else split.train


def _other_rows(split: Split, n_rows: int) -> NDArray[Any]:
    return np.delete(np.arange(n_rows), split.test)


def _data(data: Data, form: Any, arrays: ArrayWriter) -> dict[str, Any]:
    return {
        "x_fingerprint": data.x_fingerprint,
        "y_fingerprint": data.y_fingerprint,
        "n_rows": data.n_rows,
        "form": form,
        "classes": data.classes,
        "overlap": data.overlap,
        "truth": arrays.add(data.truth),
        "groups": arrays.add(data.groups),
    }


def _splits(sweep: Sweep, arrays: ArrayWriter) -> dict[str, Any]:
    splits: Splits = sweep.splits

    def rows(split: Split) -> dict[str, Any]:
        entry = {"n_train": split.n_train, "digest": split.digest, "test": arrays.add(split.test)}
        if splits.seeded or split.train is None or sweep.data is None:
            return entry
        implied = np.array_equal(split.train, _other_rows(split, sweep.data.n_rows))
        return entry if implied else {**entry, "train": arrays.add(split.train)}

    return {
        "method": splits.method,
        "test_size": splits.test_size,
        "stratify": splits.stratify,
        "splitter": described_splitter(sweep),
        "n_train": splits.n_train,
        "n_test": splits.n_test,
        "rows": [rows(split) for split in splits.indices],
    }


def _run(run: Run, arrays: ArrayWriter) -> dict[str, Any]:
    fields = {
        "split": run.split,
        "model_seed": run.model_seed,
        "order_seed": run.order_seed,
        "error": run.error,
        "converged": None if run.converged else False,
        "warnings": run.warnings or None,
        "predictions": arrays.add(run.predictions),
        "responses": arrays.add(run.responses),
    }
    return {name: value for name, value in fields.items() if value is not None}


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
