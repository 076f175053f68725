"""A record as a sweep. Nothing in it is imported, built or run, and every field is checked."""

import json
import math
from os import PathLike
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from seedbook.errors import SeedbookError
from seedbook.files import FilePath, check_size, read_file
from seedbook.i18n import t
from seedbook.records.arrays import read_arrays
from seedbook.records.fields import Fields
from seedbook.records.writing import FORMAT, MAX_BYTES, VERSION
from seedbook.sweeps.parts import Data, Metric, Run, RunKey, Split, Splits
from seedbook.sweeps.scoring import MAX_SCORE
from seedbook.sweeps.seeding import MAX_FITS, MAX_SEED
from seedbook.sweeps.splitting import MAX_POSITIONS
from seedbook.sweeps.sweep import Sweep

_METHODS = ("train_test_split", "GroupShuffleSplit", "cv", "unknown")
_MAX_DEPTH = 100


def load_sweep(path: FilePath) -> Sweep:
    return parse_sweep(read_file(path, MAX_BYTES))


def as_sweep(record: Sweep | FilePath) -> Sweep:
    if not isinstance(record, Sweep | str | PathLike):
        raise SeedbookError(t("record.error.argument", kind=type(record).__name__))
    return record if isinstance(record, Sweep) else load_sweep(record)


def parse_sweep(content: str | bytes) -> Sweep:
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
    record.require("version", version == VERSION)
    return _Reader(record).sweep()


def _refuse(word: str) -> NoReturn:
    raise SeedbookError(t("record.error.not_finite", value=word[:40]))


def _finite(digits: str) -> float:
    return number if math.isfinite(number := float(digits)) else _refuse(digits)


class _Reader:
    def __init__(self, record: Fields) -> None:
        self.record = record
        self.arrays = read_arrays(record.sections("arrays"))
        self._ranges: dict[int, tuple[int, int]] = {}
        self.data = self._data(record.section("data")) if record.optional("data", dict) else None

    def sweep(self) -> Sweep:
        record, metric = self.record, self.record.section("metric")
        labels, models = self._seeds("split_seeds"), self._seeds("model_seeds")
        orders = self._seeds("order_seeds") if record.optional("order_seeds", list) else None
        record.require("scores", len(labels) * len(models) * len(orders or [0]) <= MAX_FITS)
        splits = self._splits(record.section("splits"), labels)
        return Sweep(
            name=record.get("name", str),
            metric=Metric(
                metric.get("name", str),
                metric.get("greater_is_better", bool),
                metric.optional("scoring", str),
            ),
            splits=splits,
            model_seeds=models,
            order_seeds=orders,
            runs=self._runs(splits, self._scores(labels, models, orders)),
            seeds=self._seed_values(models),
            searched_seeds=tuple(record.each("searched_seeds", str)),
            shuffles_batches=record.get("shuffles_batches", bool),
            data=self.data,
            versions=record.mapping("versions", str),
            provenance=self._provenance(),
        )

    def _seeds(self, name: str) -> tuple[int, ...]:
        seeds = self.record.each(name, int)
        distinct = seeds and len(set(seeds)) == len(seeds)
        self.record.require(name, distinct and min(seeds) >= 0 and max(seeds) <= MAX_SEED)
        return tuple(seeds)

    def _seed_values(self, models: tuple[int, ...]) -> dict[int, dict[str, int]]:
        entries = self.record.sections("seeds")
        self.record.require("seeds", len(entries) == (len(models) if self.data else 0))
        for entry in entries:
            self.record.require("seeds", entry.values.keys() == entries[0].values.keys())
            for path in entry.values:
                entry.require(path, path.endswith("random_state"))
                entry.require(path, 0 <= entry.get(path, int) <= MAX_SEED)
        return {seed: entry.values for seed, entry in zip(models, entries, strict=False)}

    def _scores(self, *axes: tuple[int, ...] | None) -> dict[RunKey, float | None]:
        cells: dict[Any, Any] = {(): self.record.get("scores", list)}
        for axis in axes:
            if axis is None:
                cells = {(*key, None): cell for key, cell in cells.items()}
                continue
            fits = all(type(row) is list and len(row) == len(axis) for row in cells.values())
            self.record.require("scores", fits)
            cells = {
                (*key, label): cell
                for key, row in cells.items()
                for label, cell in zip(axis, row, strict=True)
            }
        return {
            key: Fields({"scores": cell}).optional("scores", float) for key, cell in cells.items()
        }

    def _runs(self, splits: Splits, scores: dict[RunKey, float | None]) -> tuple[Run, ...]:
        tested = {a: len(b.test) for a, b in zip(splits.labels, splits.indices, strict=False)}
        runs = []
        for entry in self.record.sections("runs"):
            split, model_seed = entry.get("split", int), entry.get("model_seed", int)
            key = split, model_seed, entry.optional("order_seed", int)
            entry.require("model_seed", key in scores)
            score, error = scores.pop(key), entry.optional("error", str)
            entry.require("error", (score is None) != (error is None))
            self.record.require("scores", abs(score or 0) <= MAX_SCORE)
            responses = self._array(entry, "responses")
            entry.require(
                "responses",
                responses is None
                or (responses.dtype.kind == "f" and len(responses) == tested.get(split)),
            )
            predictions = self._targets(entry, "predictions", tested.get(split), self._classes)
            has_truth = self.data is not None and self.data.truth is not None
            entry.require("predictions", predictions is None or has_truth)
            converged = entry.optional("converged", bool) is not False
            warned = tuple(entry.each("warnings", str))
            runs.append(Run(*key, score, error, converged, warned, predictions, responses))
        self.record.require("runs", all(score is None for score in scores.values()))
        return tuple(runs)

    @property
    def _classes(self) -> tuple[Any, ...] | None:
        return self.data.classes if self.data else None

    def _data(self, data: Fields) -> Data:
        n_rows, overlap = data.get("n_rows", int), data.get("overlap", float)
        data.require("n_rows", 2 <= n_rows <= MAX_POSITIONS)
        data.require("overlap", 0 <= overlap <= 1)
        listed = data.optional("classes", list)
        classes = None if listed is None else tuple(listed)
        if classes is not None:
            plain = all(isinstance(label, str | int | float) for label in classes)
            data.require("classes", plain and len(set(classes)) == len(classes) > 1)
        truth = self._targets(data, "truth", n_rows, classes)
        data.require("truth", classes is None or truth is not None)
        groups = self._positions(data, "groups", n_rows)
        data.require("groups", groups is None or len(groups) == n_rows)
        prints = (data.optional(name, str) for name in ("x_fingerprint", "y_fingerprint"))
        return Data(next(prints), next(prints), n_rows, classes, truth, overlap, groups)

    def _splits(self, splits: Fields, labels: tuple[int, ...]) -> Splits:
        method, entries = splits.choice("method", _METHODS), splits.sections("rows")
        splits.require("method", (method == "unknown") == (self.data is None))
        splits.require("rows", len(entries) == (len(labels) if self.data else 0))
        n_rows = self.data.n_rows if self.data else 0
        splits.require("rows", len(entries) * n_rows <= MAX_POSITIONS)
        splits.require("method", method != "cv" or labels == tuple(range(len(labels))))
        sizes = [splits.optional(name, float) for name in ("n_train", "n_test")]
        unknown = self.data is None and sizes == [None, None]
        splits.require("n_train", unknown or all(size and size > 0 for size in sizes))
        test_size = splits.values.get("test_size")
        if method in ("train_test_split", "GroupShuffleSplit"):
            splits.require("test_size", splits.get("test_size", float) > 0)
        else:
            splits.require("test_size", test_size is None)
        indices = tuple(self._split(entry, n_rows) for entry in entries)
        stratify = splits.get("stratify", bool)
        return Splits(method, labels, indices, sizes[0], sizes[1], test_size, stratify)

    def _split(self, entry: Fields, n_rows: int) -> Split:
        test, train = (self._positions(entry, side, n_rows) for side in ("test", "train"))
        n_train = entry.get("n_train", int)
        if test is None:
            raise entry.damaged("test")
        entry.require("n_train", n_train > 0 and (train is None or len(train) == n_train))
        return Split(test, n_train, entry.get("digest", str), train)

    def _provenance(self) -> dict[str, Any]:
        record = self.record
        kept = {
            "platform": record.optional("platform", str),
            "source_sha256": record.optional("source_sha256", str),
            "model_sha256": record.get("model_sha256", str),
            "model": record.optional("model", dict),
            "scorer": record.section("metric").optional("scorer", dict),
            "splitter": record.section("splits").optional("splitter", dict),
            "setup": record.optional("setup", dict),
            "transform_output": record.optional("transform_output", str),
            "form": self._form(record.section("data")) if self.data else None,
        }
        record.require("model", (kept["model"] is None) == (self.data is None))
        record.require("transform_output", kept["transform_output"] in (None, "pandas", "polars"))
        for name, value in kept.items():
            record.require(name, _is_shallow(value))
        return {name: value for name, value in kept.items() if value is not None}

    def _form(self, data: Fields) -> dict[str, Any]:
        form = data.section("form")
        named = form.optional("columns", list) is not None
        return {
            "shape": form.each("shape", int),
            "columns": form.each("columns", str) if named else None,
            "dtypes": form.each("dtypes", str),
            "target": form.optional("target", str),
            "sparse": form.get("sparse", bool),
        }

    def _array(self, owner: Fields, name: str) -> NDArray[Any] | None:
        if (place := owner.optional(name, int)) is None:
            return None
        owner.require(name, 0 <= place < len(self.arrays))
        return self.arrays[place]

    def _positions(self, owner: Fields, name: str, limit: int) -> NDArray[Any] | None:
        if (array := self._array(owner, name)) is not None:
            owner.require(name, array.dtype.kind in "iu" and array.ndim == 1 and array.size)
            # Many runs may share one array.
            if id(array) not in self._ranges:
                self._ranges[id(array)] = int(array.min()), int(array.max())
            low, high = self._ranges[id(array)]
            owner.require(name, low >= 0 and high < limit)
        return array

    def _targets(
        self, owner: Fields, name: str, length: int | None, classes: tuple[Any, ...] | None
    ) -> NDArray[Any] | None:
        array = self._positions(owner, name, len(classes)) if classes else self._array(owner, name)
        if array is not None:
            owner.require(name, array.shape == (length,) and (classes or array.dtype == np.float64))
        return array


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
