"""Replays a notebook's record, which needs the notebook and its files again."""

from dataclasses import replace
from typing import Any

from seedbook.api import Sweep
from seedbook.errors import SeedbookError
from seedbook.files import FilePath
from seedbook.i18n import t
from seedbook.lucky.sweeping import Study
from seedbook.notebooks.cells import read_cells
from seedbook.rebuild.changes import Change
from seedbook.rebuild.replaying import Replay, judged


def replay_notebook(
    recorded: Sweep, path: FilePath, tolerance: float, n_jobs: int | None
) -> Replay:
    choices = recorded.provenance["setup"]["notebook"]
    try:
        roles, variables = dict(choices["roles"]), [str(name) for name in choices["variables"]]
    except (LookupError, TypeError, ValueError) as error:
        raise SeedbookError(t("record.error.damaged", place="setup")) from error
    seeds: dict[str, Any] = {
        "split_seeds": recorded.split_seeds,
        "model_seeds": recorded.model_seeds,
    }
    sweep = (
        Study(read_cells(path), path, roles=roles, variables=variables, **seeds).run(n_jobs).sweep
    )
    is_edited = sweep.provenance["source_sha256"] != recorded.provenance.get("source_sha256")
    changes = [Change("parameters", "replay.change.code")] * is_edited
    wanted = {run.key for run in recorded.runs}
    runs = tuple(run for run in sweep.runs if run.key in wanted)
    replayed = replace(sweep, runs=runs) if len(runs) == len(wanted) else None
    return judged(recorded, replayed, changes, tolerance)
