"""A record that holds its set-up needs only the table to be replayed or extended."""

from dataclasses import replace
from typing import Any

from seedbook.api import Sweep
from seedbook.codec.finished import Entry, entry_of
from seedbook.core.identity import Identity, shared_splits
from seedbook.errors import SeedbookError
from seedbook.i18n import t
from seedbook.lab.datasets import BUNDLED, Dataset, cells, propose_target
from seedbook.lab.experiment import Experiment
from seedbook.lab.setup import Setup
from seedbook.rebuild.changes import data_changes
from seedbook.rebuild.replaying import Replay
from seedbook.records import Record, is_of_notebook, replay, table_of


def setup_of(record: Record) -> Setup | None:
    """None for a record that was made in code, or of a notebook."""
    stored = (table := table_of(record)).provenance.get("setup")
    return None if stored is None or is_of_notebook(table) else Setup.from_dict(stored)


def replay_on(record: Record, data: Dataset, target: str | None = None, **options: Any) -> Replay:
    """`data` is read with the set-up's `reading`. `options` are those of `replay`."""
    return replay(record, *_inputs(table_of(record), data, target), **options)


def was_made_from(record: Record, data: Dataset) -> bool:
    """By the fingerprints, since many tables have a column of the same name."""
    if (record := table_of(record)).data is None:
        return False
    return not any(change.decisive for change in data_changes(record, *_inputs(record, data)))


def _inputs(record: Sweep, data: Dataset, target: str | None = None) -> tuple[Any, Any]:
    """A record that was made in code gets the columns that it names, or else all but the target."""
    if setup := setup_of(record):
        experiment = Experiment(data, setup)
        # An earlier version may have left out a column that it could not read.
        names = record.provenance.get("form", {}).get("columns")
        if setup.rules == 1 and names and set(names) < set(getattr(experiment.X, "columns", ())):
            return experiment.X[names], experiment.y
        return experiment.X, experiment.y
    form = record.provenance.get("form", {})
    if record.data is None:
        raise SeedbookError(t("record.error.no_model"))
    if record.is_clustering:
        target = data.name and BUNDLED[data.name].target
        frame = data.reading.frame.drop(columns=[target] if target else [])
        names = form["columns"]
        return (frame[list(map(data.find, names))] if names else frame.to_numpy()), None
    if (target := target or (propose_target(data) if data.name else form.get("target"))) is None:
        raise SeedbookError(t("lab.error.replay_target"))
    frame, target = data.reading.frame, data.find(target)
    y = frame[target]
    if data.name and not any(isinstance(label, str) for label in record.data.classes or ()):
        y = cells(
            replace(data.columns[target], kind="number")
        )  # As scikit-learn's loaders give it.
    if (names := form.get("columns")) is None:
        return frame.drop(columns=target).to_numpy(), y
    X = frame[[data.find(name) for name in names]].set_axis(names, axis="columns")
    return X, y


def finished_in(record: Record, experiment: Experiment) -> list[Entry]:
    """The runs of a record that `experiment` would repeat to the last bit, as `finished`."""
    record = table_of(record)
    for plan, key in zip(experiment.plans, experiment.keys, strict=True):
        if Identity.of(plan.table) == Identity.of(record):
            shared = shared_splits(plan.table, record)
            return [
                entry_of(key, run)
                for run in record.runs
                if (record.is_clustering or run.split in shared)
                and plan.table.seeds.get(run.model_seed) in (None, record.seeds[run.model_seed])
            ]
    return []
