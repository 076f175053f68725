"""A record that holds its set-up needs only the table to be replayed or extended."""

from dataclasses import replace
from typing import Any

from seedbook.errors import SeedbookError
from seedbook.i18n import t
from seedbook.lab.datasets import Dataset, cells, propose_target
from seedbook.lab.experiment import Experiment
from seedbook.lab.fitting import Entry, entry_of
from seedbook.lab.setup import Setup
from seedbook.provenance import current_platform
from seedbook.records.changes import data_changes
from seedbook.records.replaying import Replay, replay
from seedbook.records.writing import described_model
from seedbook.sweeps.sweep import Sweep


def setup_of(record: Sweep) -> Setup | None:
    """None for a record that was made in code."""
    stored = record.provenance.get("setup")
    return None if stored is None else Setup.from_dict(stored)


def replay_on(record: Sweep, data: Dataset, target: str | None = None, **options: Any) -> Replay:
    """`data` is read with the set-up's `reading`. `options` are those of `replay`."""
    return replay(record, *_inputs(record, data, target), **options)


def was_made_from(record: Sweep, data: Dataset) -> bool:
    """By the fingerprints, since many tables have a column of the same name."""
    if record.data is None:
        return False
    return not any(change.decisive for change in data_changes(record, *_inputs(record, data)))


def _inputs(record: Sweep, data: Dataset, target: str | None = None) -> tuple[Any, Any]:
    """A record that was made in code gets the columns that it names, or else all but the target."""
    if setup := setup_of(record):
        experiment = Experiment(data, setup)
        return experiment.X, experiment.y
    form = record.provenance.get("form", {})
    if record.data is None:
        raise SeedbookError(t("record.error.no_model"))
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


def finished_in(record: Sweep, experiment: Experiment) -> list[Entry]:
    """The runs of a record that `experiment` would repeat to the last bit, as `finished`."""

    def facts(sweep: Sweep) -> list[Any]:
        data = sweep.data and (sweep.data.x_fingerprint, sweep.data.y_fingerprint)
        return [data, described_model(sweep), sweep.metric, dict(sweep.versions)]

    def splits(sweep: Sweep) -> set[tuple[int, str]]:
        digests = (split.digest for split in sweep.splits.indices)
        return set(zip(sweep.splits.labels, digests, strict=True))

    if record.provenance.get("platform") != current_platform():
        return []
    for plan, key in zip(experiment.plans, experiment.keys, strict=False):
        if facts(plan.sweep) == facts(record):
            shared = {label for label, _ in splits(plan.sweep) & splits(record)}
            return [entry_of(key, run) for run in record.runs if run.split in shared]
    return []
