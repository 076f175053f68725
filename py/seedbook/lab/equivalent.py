"""An experiment as Python that gives the same scores, for the user to read and change."""

from dataclasses import replace
from typing import Any

import numpy as np

from seedbook.estimators.describing import describe
from seedbook.lab.datasets import cells
from seedbook.lab.prepared import Prepared
from seedbook.lab.splitting import Scheme, sort_in_time
from seedbook.rebuild.expressions import read
from seedbook.rebuild.source import Code, Writer

_X, _Y = Code("X"), Code("y")


def equivalent_python(
    experiment: Prepared, file_name: str, models: list[int], *, compares: bool
) -> str:
    writer = Writer()
    if experiment.data.name:
        blocks = [_bundled(experiment, writer)]
    else:
        blocks = [_rows(experiment, writer, file_name), _columns(experiment, writer)]
    names = {at: experiment.tags[at].replace("-", "_") for at in models}
    blocks += [_model(experiment.estimator(at), name, writer) for at, name in names.items()]
    if experiment.scheme:
        sweeps = ["sweep"] if len(names) == 1 else [f"{name}_sweep" for name in names.values()]
        lines = _sweeps(
            experiment, experiment.scheme, dict(zip(sweeps, names.items(), strict=True)), writer
        )
        if compares and len(sweeps) > 1:
            margin = {"margin": experiment.setup.margin} if experiment.setup.margin else {}
            lines.append(writer.call("seedbook.compare", *map(Code, sweeps), to="result", **margin))
            sweeps = ["result"]
        blocks.append([*lines, *map(_shown, sweeps)])
    else:
        blocks.append(_clusters(experiment, list(names.values()), writer))
    return "\n\n".join("\n".join(block) for block in [writer.imports(), *blocks]) + "\n"


def _bundled(experiment: Prepared, writer: Writer) -> list[str]:
    data, setup = experiment.data, experiment.setup
    loader = writer.name(f"sklearn.datasets.load_{data.name}")
    *features, target = data.columns
    labels = "data.target_names[data.target]" if data.columns[target].labels else "data.target"
    used = [column.name for column in experiment.screening.features]
    if used == features and setup.target in (target, None) and experiment.screening.rows.all():
        return [f"data = {loader}()", f"X, y = data.data, {labels}"]
    lines = [f"data = {loader}(as_frame=True)", f"table = data.data.assign({target}={labels})"]
    lines += [*_kept_rows(experiment), *_columns(experiment, writer)]
    return lines if experiment.encoding.by_name else [*lines, "X = X.to_numpy()"]


def _rows(experiment: Prepared, writer: Writer, file_name: str) -> list[str]:
    unused = [name for question in experiment.data.reading.questions for name in question.columns]
    reading = experiment.setup.reading
    if experiment.reads_as_written:
        reading = replace(reading, footer_rows=experiment.data.reading.decisions.footer_rows or 0)
    options = replace(reading, text=(*reading.text, *unused)).to_dict()
    lines = [writer.call("seedbook.read_table", file_name, to="table", **options)]
    for name, changes in experiment.screening.spellings.items():
        lines.append(f"table[{name!r}] = table[{name!r}].replace({changes!r})")
    for name, codes in _codes_found(experiment).items():
        lines.append(f"table[{name!r}] = table[{name!r}].mask(table[{name!r}].isin({codes!r}))")
    return [*lines, *_kept_rows(experiment)]


def _codes_found(experiment: Prepared) -> dict[str, list[float]]:
    columns = experiment.data.columns
    return {
        name: found
        for name, codes in experiment.screening.codes.items()
        if (
            found := [
                code if code % 1 else int(code) for code in codes if code in columns[name].values
            ]
        )
    }


def _kept_rows(experiment: Prepared) -> list[str]:
    setup, columns, lines = experiment.setup, experiment.data.columns, []
    for name in filter(None, (setup.target, setup.split_column)):
        if limits := experiment.screening.ranges.get(name):
            lines.append(f"table = table[table[{name!r}].between{limits!r}]")
        elif np.isinf(columns[name].values).any():
            lines.append(f"table = table[table[{name!r}].abs() < float('inf')]")
        elif columns[name].missing or name in _codes_found(experiment):
            lines.append(f"table = table.dropna(subset=[{name!r}])")
    if (rare := experiment.screening.rare_classes) and setup.target:
        classes = cells(replace(columns[setup.target], values=np.array(rare))).tolist()
        lines.append(f"table = table[~table[{setup.target!r}].isin({classes!r})]")
    return lines


def _columns(experiment: Prepared, writer: Writer) -> list[str]:
    encoding, screening = experiment.encoding, experiment.screening
    groups = {"numbers": encoding.numbers, "words": encoding.words, "texts": encoding.prose}
    lines = [writer.assign(name, columns) for name, columns in groups.items() if columns]
    lines.append(f"X = table[{' + '.join(name for name in groups if groups[name])}].copy()")
    for column in screening.features:
        cell = f"X[{column.name!r}]"
        if column.name in encoding.prose:
            lines.append(f"{cell} = {cell}.fillna('')")
        elif column.kind == "boolean":
            lines.append(f"{cell} = {cell}.astype(float)")
        elif column.kind == "date":
            start, day = (writer.name(f"pandas.{name}") for name in ("Timestamp", "Timedelta"))
            lines.append(f"{cell} = ({cell} - {start}(0)) / {day}(days=1)")
        elif column.name in screening.ranges:
            lines.append(f"{cell} = {cell}.where({cell}.between{screening.ranges[column.name]!r})")
    if (target := experiment.setup.target) is not None:
        as_text = experiment.y.dtype == object and screening.column(target).kind == "number"
        lines.append(f"y = table[{target!r}]{'.astype(str)' if as_text else ''}")
    return lines


def _model(estimator: Any, name: str, writer: Writer) -> list[str]:
    """The preprocessing is built up in named parts, which the models share where they can."""
    parts = {}
    if prepare := getattr(estimator, "named_steps", {}).get("prepare"):
        scaled = "scaled" if "numbers__scale" in prepare.get_params() else "unscaled"
        steps = {role: step for role, step, _ in prepare.transformers if step != "passthrough"}
        parts = {
            scaled: steps.get("numbers"),
            "encoded": steps.get("words"),
            "pieces": steps.get("text1"),
            f"prepare_{scaled}": prepare,
        }
    nodes = {label: read(describe(part)) for label, part in parts.items() if part}
    new = {label: node for label, node in nodes.items() if not writer.variable_for(node)}
    return [writer.assign(*each) for each in {**new, name: read(describe(estimator))}.items()]


def _sweeps(
    experiment: Prepared, scheme: Scheme, models: dict[str, tuple[int, str]], writer: Writer
) -> list[str]:
    setup, lines = experiment.setup, []
    options: dict[str, Any] = {"fresh_seeds": True} if setup.fresh_seeds else {}
    if scheme.units is not None and setup.split_column is not None:
        lines.append(f"units = {_units(experiment, setup.split_column, writer)}")
    elif scheme.units is not None:
        twins = writer.call("seedbook.sweeps.overlap.row_identities", _X, _Y, to="units")
        lines.append(f"{twins}  # Identical rows stay together.")
    if scheme.by_seed:
        options |= {"split_seeds": setup.split_seeds, "test_size": setup.test_size}
        options |= {"stratify": True} if setup.split == "stratified" else {}
    else:
        kind, keywords = scheme.splitter()
        path = f"sklearn.model_selection.{kind.__name__}"
        if setup.split == "stratified":
            splitter = writer.call(path, **keywords, random_state=Code("seed"))
            splitter += f" for seed in range({setup.split_seeds})"
        else:
            splitter = writer.call(path, **keywords)
        if scheme.units is None:
            lines.append(f"splits = {splitter}")
        else:
            lines.append(f"splitters = [\n    {splitter}\n]")
            lines.append(
                f"splits = {writer.name('seedbook.lab.splitting.split_units')}(splitters, units, y)"
            )
        options["cv"] = Code("splits")
    if scheme.units is not None and setup.split != "time":
        options["groups"] = Code("units")
    options["scoring"] = scoring = experiment.scoring
    if isinstance(scoring, dict):
        options["scoring"] = {name: read(describe(each)) for name, each in scoring.items()}
    for sweep, (at, name) in models.items():
        own = {"model_seeds": experiment.seed_counts[at], **options}
        if wrapped := experiment.seed_parameters[at]:
            own["seed_parameter"] = wrapped
        lines.append(writer.call("seedbook.seed_sweep", Code(name), _X, _Y, to=sweep, **own))
    return lines


def _units(experiment: Prepared, name: str, writer: Writer) -> str:
    cell, screening = f"table[{name!r}]", experiment.screening
    if screening.front:
        return f"{cell}.astype(object).str.extract({screening.front!r})[0]"
    if experiment.setup.split == "time" and not sort_in_time(screening.column(name).labels):
        return f"{writer.name('seedbook.lab.splitting.in_time_order')}({cell})"
    return cell


def _clusters(experiment: Prepared, names: list[str], writer: Writer) -> list[str]:
    lines = []
    for name, model in zip(names, experiment.setup.models, strict=True):
        options = {"k": experiment.cluster_counts(model), "seeds": experiment.setup.model_seeds}
        lines += [writer.call("seedbook.cluster_stability", Code(name), _X, to="result", **options)]
        lines += [_shown("result")]
    return lines


def _shown(name: str) -> str:
    return f"print({name})  # In a notebook, display({name}) also draws the charts."
