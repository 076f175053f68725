"""Records of sweeps: versioned JSON that can be read, replayed, and turned into a script."""

from collections.abc import Mapping
from os import PathLike
from typing import Any

from seedbook.api import ClusterStability, Sweep, result_of
from seedbook.codec.reading import decode_record
from seedbook.codec.writing import MAX_BYTES, encode_record
from seedbook.core.table import RunTable
from seedbook.errors import SeedbookError
from seedbook.files import FilePath, read_file
from seedbook.i18n import t
from seedbook.rebuild.replaying import TOLERANCE, Replay, replay_table
from seedbook.rebuild.requirements import requirements_of
from seedbook.rebuild.scripts import script_of

Record = RunTable | ClusterStability | FilePath


def dump_sweep(sweep: RunTable | ClusterStability, setup: Mapping[str, Any] | None = None) -> str:
    """`setup` is any JSON object. It comes back as `sweep.provenance["setup"]`."""
    return encode_record(table_of(sweep), setup)


def parse_sweep(content: str | bytes) -> Any:
    """`Sweep.load` without a file."""
    return result_of(decode_record(content))


def table_of(record: Record) -> Sweep:
    if isinstance(record, str | PathLike):
        record = decode_record(read_file(record, MAX_BYTES))
    if not isinstance(table := getattr(record, "table", record), RunTable):
        raise SeedbookError(t("record.error.argument", kind=type(record).__name__))
    return table if isinstance(table, Sweep) else Sweep.of(table)


def is_of_notebook(table: RunTable) -> bool:
    return table.data is None and "notebook" in table.provenance.get("setup", ())


def replay(
    record: Record,
    X: Any,
    y: Any = None,
    *,
    estimator: Any = None,
    scoring: Any = None,
    params: Mapping[str, Any] | None = None,
    tolerance: float = TOLERANCE,
    n_jobs: int | None = None,
) -> Replay:
    """Refit every run of a record on X and y. A clustering has no y. A notebook's X is its path.

    "exact": every score is the same number. "close": with the same data and parameters, none is
    off by more than `tolerance` times the largest recorded score. Otherwise "different".

    Only listed classes and functions are rebuilt. Pass your own as `estimator`, `scoring` or
    `params`.
    """
    if is_of_notebook(recorded := table_of(record)):
        from seedbook.lucky.replaying import replay_notebook

        if not isinstance(X, str | PathLike):
            raise SeedbookError(t("lucky.error.replay"))
        return replay_notebook(recorded, X, tolerance, n_jobs)
    given = {"estimator": estimator, "scoring": scoring, "params": params}
    return replay_table(recorded, X, y, given, tolerance, n_jobs)


def make_script(record: Record, *, load_data: str | None = None) -> str:
    """Python in plain scikit-learn that prints the record's scores, and fails if it gets others.

    `load_data` is your own code that defines X and y. Without it, the script loads one of
    scikit-learn's data sets if that is what the record used, or else files named as its arguments.
    """
    return script_of(table_of(record), load_data)


def make_requirements(record: Record) -> str:
    """The libraries that decide a sweep's numbers, at the versions that it ran with."""
    return requirements_of(table_of(record))
