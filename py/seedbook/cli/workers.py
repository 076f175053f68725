"""Where the fits run, and the progress bar that follows them."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from typing import TYPE_CHECKING, Any

import click

from seedbook.errors import SeedbookError
from seedbook.i18n import t
from seedbook.progress import listening

if TYPE_CHECKING:
    from seedbook.lab.experiment import Experiment

CONNECT_SECONDS = 10
#: Each worker imports scikit-learn, which takes longer than a small sweep.
WORKER_START_SECONDS = 3
MOST_CELLS_ALONE = 200_000
#: Without a terminal, progress is one line for each of this many parts of the work.
LOG_LINES = 10

jobs_option = click.option(
    "--jobs",
    "-j",
    type=click.IntRange(min=1),
    metavar="N",
    help="Processes; by default all cores, unless the work is small. It changes no number.",
)
scheduler_option = click.option(
    "--scheduler",
    metavar="ADDRESS",
    help="Run on this Dask cluster, such as tcp://127.0.0.1:8786. The table is sent to it.",
)
quiet_option = click.option("--quiet", "-q", is_flag=True, help="Show no progress.")


class _WorthWorkers(Exception):
    pass


def try_alone(experiment: "Experiment", finished: list[Any], keep: Callable[[Any], None]) -> None:
    """Fits in this process, until it shows that starting workers would take less time.

    The new runs are added to `finished`.
    """
    if experiment.X.size > MOST_CELLS_ALONE:
        return
    from joblib import cpu_count

    left = experiment.total_fits - experiment.count_finished(finished)
    saved_share = 1 - 1 / cpu_count()
    ends = [time.perf_counter()]

    def on_run(entry: Any) -> None:
        keep(entry)
        finished.append(entry)
        ends.append(time.perf_counter())
        done = len(ends) - 1
        # The first fit also pays for imports, so it speaks for the others only if it is long.
        first = 0 if done == 1 else 1
        spent = ends[-1] - ends[first]
        telling = spent > WORKER_START_SECONDS / (2 if done == 1 else 5)
        if telling and spent / (done - first) * (left - done) * saved_share > WORKER_START_SECONDS:
            raise _WorthWorkers

    with suppress(_WorthWorkers):
        experiment.run(n_jobs=1, finished=list(finished), on_run=on_run)


@contextmanager
def workers(jobs: int | None, scheduler: str | None) -> Iterator[int]:
    """Gives the `n_jobs` to run with."""
    if scheduler is None:
        yield jobs or -1
        return
    import joblib

    try:
        from distributed import Client
    except ImportError:
        raise SeedbookError(t("cli.no_dask")) from None
    try:
        client = Client(scheduler, timeout=CONNECT_SECONDS)
    except (OSError, ValueError):
        raise SeedbookError(t("cli.no_scheduler", address=scheduler)) from None
    with client, joblib.parallel_config(backend="dask"):
        yield -1


@contextmanager
def progress_bar(total: int | None, *, quiet: bool) -> Iterator[None]:
    """One bar on standard error for all the sweeps inside. Without `total`, the first one's."""
    if quiet:
        yield
        return
    from rich import progress
    from rich.console import Console

    console = Console(stderr=True)
    columns = progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeRemainingColumn()
    bar = progress.Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    )
    task = bar.add_task("", total=total)
    done: dict[int, int] = {}
    logged = 0

    def advance(event: dict[str, Any]) -> None:
        nonlocal logged
        done[event["id"]] = event["done"]
        count, whole = sum(done.values()), total or event["total"]
        bar.update(task, completed=count, total=whole)
        if bar.disable and (part := count * LOG_LINES // max(1, whole)) > logged:
            logged = part
            click.echo(t("cli.progress", done=count, total=whole), err=True)

    with listening(advance), bar if console.is_terminal else nullcontext():
        yield
