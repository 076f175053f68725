"""Records that hold a set-up, so that the table alone is enough to replay or extend them."""

import tempfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from seedbook.errors import SeedbookError
from seedbook.i18n import t
from seedbook.lab.experiment import Entry, Experiment, entry_of
from seedbook.lab.setup import Setup
from seedbook.sweeps.sweep import Sweep


def lab_record(experiment: Experiment, sweep: Sweep, model: int) -> bytes:
    lab = {"setup": experiment.setup.to_dict(), "key": experiment.keys[model]}
    return file_bytes(replace(sweep, provenance={**sweep.provenance, "lab": lab}).save)


def file_bytes(write: Callable[[Path], Any]) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        write(path := Path(folder, "file"))
        return path.read_bytes()


def setup_of(sweep: Sweep) -> Setup | None:
    """None for a record that was made in code."""
    lab = sweep.provenance.get("lab")
    return Setup.from_dict(lab.get("setup")) if isinstance(lab, dict) else None


def open_lab_record(path: str) -> tuple[Setup, list[Entry]]:
    """The set-up, and the runs as `finished`. They count only on the platform that made them."""
    sweep = Sweep.load(path)
    if (setup := setup_of(sweep)) is None:
        raise SeedbookError(t("lab.error.no_setup"))
    return setup, [entry_of(str(sweep.provenance["lab"].get("key")), run) for run in sweep.runs]
