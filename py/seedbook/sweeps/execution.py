"""The one way in which fits are run: through joblib, whose backend decides where."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, TypeVar
from warnings import catch_warnings, filterwarnings

from joblib import Parallel, delayed
from joblib.parallel import get_active_backend

from seedbook.charts.dots import live_dot_plot, run_rows
from seedbook.errors import SeedbookError
from seedbook.i18n import t
from seedbook.progress import Progress
from seedbook.sweeps import on_dask
from seedbook.sweeps.isolation import IN_BROWSER
from seedbook.sweeps.parts import Run, RunKey
from seedbook.sweeps.seeding import is_integer
from seedbook.sweeps.sweep import Sweep

T = TypeVar("T")


class AllRunsFailed(SeedbookError):
    """No run of a sweep gave a score."""


class SweepInterrupted(KeyboardInterrupt):
    """Ctrl-C during a sweep. `partial` is a sweep of the runs that had finished."""

    def __init__(self, partial: Sweep) -> None:
        super().__init__(t("sweep.interrupted", done=len(partial.runs), total=partial.scores.size))
        self.partial = partial


@contextmanager
def results_of(
    function: Callable[..., T], tasks: Iterable[tuple[Any, ...]], n_jobs: int | None
) -> Iterator[Iterator[T]]:
    """`function(*task)` for each task, as each finishes. Leaving the block cancels the rest."""
    if n_jobs is not None and (not is_integer(n_jobs) or n_jobs == 0):
        raise SeedbookError(t("sweep.error.n_jobs", value=repr(n_jobs)))
    workers = -1 if n_jobs is None and IN_BROWSER else n_jobs
    backend = None
    if workers != 1 and on_dask.is_dask(active := get_active_backend()[0]):
        backend = on_dask.reporting(active)
        function, tasks = on_dask.recoverable(active.client, function, tasks)
    parallel = Parallel(n_jobs=workers, backend=backend, return_as="generator_unordered")
    # A list, so that a backend can tell whether the work is worth starting a worker for.
    results = parallel([delayed(function)(*task) for task in tasks])
    try:
        yield results
    finally:
        with catch_warnings():
            # joblib takes cancelled tasks for a programmer's mistake.
            filterwarnings("ignore", category=UserWarning, module="joblib")
            results.close()


def complete(
    sweep: Sweep,
    function: Callable[..., Run],
    arguments: Callable[[RunKey], tuple[Any, ...]],
    n_jobs: int | None,
    on_run: Callable[[Run], object] | None = None,
) -> Sweep:
    """`sweep` with the runs that it lacks, each made by `function(*arguments(key))`."""
    runs = {run.key: run for run in sweep.runs}
    tasks = map(arguments, [key for key in sweep.keys() if key not in runs])  # noqa: SIM118
    rows = run_rows(sweep, sweep.runs)
    progress = Progress(sweep.scores.size, lambda: live_dot_plot(sweep), done=len(runs), rows=rows)
    try:
        with results_of(function, tasks, n_jobs) as results:
            for run in results:
                runs[run.key] = run
                if on_run:
                    on_run(run)
                progress.advance(run_rows(sweep, [run]))
    except KeyboardInterrupt:
        raise SweepInterrupted(replace(sweep, runs=tuple(runs.values()))) from None
    finished = replace(sweep, runs=tuple(runs.values()))
    if not finished.scored:
        raise AllRunsFailed(t("sweep.error.all_failed", reason=finished.runs[0].error))
    return finished
