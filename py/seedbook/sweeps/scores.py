"""Scores that were made elsewhere, as a grid or as a long table."""

import re
from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any

import numpy as np

from seedbook._version import __version__
from seedbook.core.data import Method, Splits
from seedbook.core.design import FIELDS, Design, RunKey
from seedbook.core.limits import MAX_METRICS, check_fit_count
from seedbook.core.runs import Metric, Run, as_score
from seedbook.errors import SeedbookError
from seedbook.estimators.versions import is_pandas
from seedbook.i18n import t
from seedbook.present.wording import some
from seedbook.provenance import capture
from seedbook.sweeps.execution import Kind

#: The words by which an axis says which factor it is. "split_seed" is a split.
_FACTOR_WORDS = {
    "split": {"split", "splits", "fold", "folds"},
    "order": {"order"},
    "model": {"seed", "seeds", "run", "runs", "model", "init", "trial", "state"},
}


def table_of_grid(
    kind: type[Kind], grid: Any, sizes: tuple[Any, Any], metric: Metric, name: str
) -> Kind:
    if is_pandas(grid):
        return _table_of_labelled_grid(kind, grid, sizes, metric, name)
    try:
        scores = np.ma.array(grid, dtype=np.float64, ndmin=2).filled(np.nan)
    except (TypeError, ValueError) as error:
        raise SeedbookError(t("sweep.error.grid", reason=error)) from None
    if scores.ndim > 3 or not scores.size:
        raise SeedbookError(t("sweep.error.grid_shape", shape=np.shape(grid)))
    check_fit_count(scores.size)
    design = Design({f: tuple(range(n)) for f, n in zip(FIELDS, scores.shape, strict=False)})
    rows = {key: [score] for key, score in zip(design.positions, scores.flat, strict=True)}
    return _table(kind, design, "unknown", rows, sizes, [metric], name)


def _table_of_labelled_grid(
    kind: type[Kind], grid: Any, sizes: tuple[Any, Any], metric: Metric, name: str
) -> Kind:
    """A DataFrame is splits by seeds and a Series is seeds, unless the axes' names say not."""
    check_fit_count(grid.size)
    if grid.ndim == 2 and (columns := _columns_of_labels(grid)):
        raise SeedbookError(t("sweep.error.long_table", columns=some(columns)))
    axes = [axis.get_level_values(at) for axis in grid.axes for at in range(axis.nlevels)]
    said = [_factor_named(axis.name) or _factor_named(*axis[:1], numbered=True) for axis in axes]
    usual = ["model"] if len(axes) == 1 else list(FIELDS)[: len(axes)]
    unsaid = (factor for factor in usual if factor not in said)
    factors = [factor or next(unsaid, None) for factor in said]
    if None in factors or len(set(factors)) < len(factors):
        raise SeedbookError(t("sweep.error.long_table", columns=some([a.name for a in axes])))
    places = np.indices(grid.shape).reshape(grid.ndim, -1)
    labels = {
        str(factor): axis[places[int(at >= grid.index.nlevels)]].tolist()
        for at, (factor, axis) in enumerate(zip(factors, axes, strict=True))
    }
    values = _numbers(grid, metric.name).ravel()
    return _table_of_rows(kind, labels, [values], sizes, [metric], name, in_order=True)


def _columns_of_labels(grid: Any) -> list[str]:
    """Columns such as `seed` or `loss`, or of whole numbers beside fractions: they are no runs."""
    numbers = grid.select_dtypes("number")
    whole = [
        name
        for name, column in numbers.items()
        if column.dtype.kind in "iu" or ((column % 1 == 0).all() and 1 < column.max() != 100)
    ]
    counted = [name for name in whole if len(whole) < numbers.shape[1] and len(grid) > 1]
    losses = [name for name in grid.columns if not Metric.named(str(name)).greater_is_better]
    named = counted + losses * (len(losses) < grid.shape[1])
    return [str(name) for name in grid.columns if name in named or _factor_named(name)]


def _factor_named(name: Any = None, *, numbered: bool = False) -> str | None:
    """With `numbered`, of a label such as "fold 3". Otherwise of a name such as "Fold"."""
    if not isinstance(name, str) or any(map(str.isdigit, name)) != numbered:
        return None
    words = set(re.findall("[a-z]+", name.lower()))
    return next((factor for factor, known in _FACTOR_WORDS.items() if words & known), None)


def table_of_frame(
    kind: type[Kind],
    frame: Any,
    columns: Mapping[str, Any],
    metrics: Mapping[Any, Metric],
    sizes: tuple[Any, Any],
    name: str,
) -> Kind:
    """`columns` names the column of each factor, and `metrics` are by column."""
    if not (is_pandas(frame) and frame.ndim == 2):
        raise SeedbookError(t("sweep.error.frame", type=type(frame).__name__))
    check_fit_count(len(frame))
    named = {factor: column for factor, column in columns.items() if column is not None}
    wanted = [*metrics, *named.values()]
    frame = frame.reset_index([n for n in frame.index.names if n in wanted and n not in frame])
    for column in wanted:
        if list(frame.columns).count(column) != 1 or wanted.count(column) > 1:
            known = some(list(frame.columns))
            raise SeedbookError(t("sweep.error.frame_column", value=repr(column), known=known))
    if not 0 < len(metrics) <= MAX_METRICS:
        raise SeedbookError(t("sweep.error.scoring_type", value=repr(list(metrics))))
    for column in named.values():
        if len(empty := np.flatnonzero(frame[column].isna())):
            raise SeedbookError(t("sweep.error.frame_label", column=column, row=empty[0]))
    labels = {factor: frame[column].tolist() for factor, column in named.items()}
    values = [_numbers(frame[column], column) for column in metrics]
    labels = labels or {"model": list(range(len(frame)))}
    return _table_of_rows(kind, labels, values, sizes, list(metrics.values()), name)


def _numbers(scores: Any, name: Any) -> Any:
    try:
        return scores.to_numpy(dtype=np.float64, na_value=np.nan)
    except (TypeError, ValueError) as error:
        raise SeedbookError(t("sweep.error.grid", reason=f"{name}: {error}")) from None


def _table_of_rows(
    kind: type[Kind],
    labels: Mapping[str, list[Any]],
    values: Sequence[Any],
    sizes: tuple[Any, Any],
    metrics: list[Metric],
    name: str,
    *,
    in_order: bool = False,
) -> Kind:
    if not (count := len(values[0])):
        raise SeedbookError(t("sweep.error.grid_shape", shape=(0,)))
    factors = [factor for factor in FIELDS if factor != "order" or factor in labels]
    by_factor = {f: [_level(label) for label in labels.get(f, [0] * count)] for f in factors}
    rows: dict[RunKey, Any] = {}
    for at, key in enumerate(zip(*by_factor.values(), strict=True)):
        if key in rows:
            shown = ", ".join(f"{FIELDS[f]}={by_factor[f][at]!r}" for f in labels)
            raise SeedbookError(t("sweep.error.repeated_run", levels=shown))
        rows[key] = [column[at] for column in values]
    levels = {f: list(dict.fromkeys(each)) for f, each in by_factor.items()}
    if not in_order:
        levels = {f: sorted(each, key=_natural) for f, each in levels.items()}
    pairs = sorted({key[:2] for key in rows}, key=lambda pair: _natural(pair[1]))
    if nested := len(levels["split"]) > 1 and len(pairs) == len(levels["model"]) > 1:
        own: dict[Any, list[Any]] = {split: [] for split in levels["split"]}
        for split, seed in pairs:
            own[split].append(seed)
        check_fit_count(len(own) * (most := max(map(len, own.values()))))
        levels["model"] = [
            seeds[at] if at < len(seeds) else f"? {split} {at + 1}"
            for split, seeds in own.items()
            for at in range(most)
        ]
    method: Method = "labelled" if "split" in labels else "unknown"
    return _table(kind, Design.of(**levels, nested=nested), method, rows, sizes, metrics, name)


def _level(label: Any) -> Any:
    """A label as a JSON value. Spreadsheets turn 3 into 3.0."""
    if isinstance(label, float) and np.isfinite(label):
        return int(label) if label.is_integer() else label
    return label if isinstance(label, int | str) else str(label)


def _natural(label: Any) -> tuple[Any, ...]:
    """Numbers before words, and "fold2" before "fold10"."""
    if not isinstance(label, str):
        return 0, label
    return 1, re.sub("[0-9]+", lambda digits: digits[0].zfill(20), label), label


def _table(
    kind: type[Kind],
    design: Design,
    method: Method,
    rows: Mapping[RunKey, Sequence[float]],
    sizes: tuple[Any, Any],
    metrics: list[Metric],
    name: str,
) -> Kind:
    def run(key: RunKey) -> Run:
        if key not in rows:
            return Run(design.named(key), error=t("sweep.no_row"))
        scores, errors = {}, {}
        for metric, value in zip(metrics, rows[key], strict=True):
            try:
                scores[metric.name] = as_score(value)
            except SeedbookError as error:
                errors[metric.name] = str(error)
        main = scores.pop(metrics[0].name, None), errors.get(metrics[0].name)
        return Run(design.named(key), *main, other_scores=scores)

    table = kind(
        name=name,
        metric=metrics[0],
        other_metrics=tuple(metrics[1:]),
        design=design,
        splits=Splits(method, (), *read_sizes(*sizes)),
        runs=tuple(map(run, design.positions)),
        # The libraries that are here now did not make these scores.
        versions={"seedbook": __version__},
        provenance=capture(),
    )
    if not table.scored:
        raise SeedbookError(t("sweep.error.grid_shape", shape=design.shape))
    return table


def read_sizes(n_train: Any, n_test: Any) -> tuple[float | None, float | None]:
    if n_train is None and n_test is None:
        return None, None
    for argument, value in {"n_train": n_train, "n_test": n_test}.items():
        if not isinstance(value, Real) or not 0 < float(value) < np.inf:
            raise SeedbookError(t("sweep.error.size", argument=argument, value=repr(value)))
    return float(n_train), float(n_test)
