"""Makes joblib's Dask backend survive a lost worker, and report what it cannot survive.

By itself it scatters each large argument to one worker. The data dies with that worker, and joblib
then waits for ever, because it never hears of a task that Dask itself has failed.
"""

import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from functools import partial
from typing import Any

from seedbook.errors import SeedbookError
from seedbook.estimators.isolation import error_line
from seedbook.i18n import t

#: An argument of this many bytes is sent once, not with every task.
SHARED_BYTES = 10_000


def is_dask(backend: Any) -> bool:
    return type(backend).__name__ == "DaskDistributedBackend"


def reporting(backend: Any) -> Any:
    """A backend on the same cluster that passes Dask's own failures on to joblib."""

    class Reporting(type(backend)):  # type: ignore[misc]
        def effective_n_jobs(self, n_jobs: int) -> int:
            # With one worker left, joblib would run everything in this process instead.
            return max(2, int(super().effective_n_jobs(n_jobs)))

        def submit(self, func: Any, callback: Callable[[Any], object]) -> Any:
            def report(done: Any) -> None:
                if (error := done.exception()) is not None:
                    callback(_failure(error))

            future = super().submit(func, callback)
            future.add_done_callback(report)
            return future

        def retrieve_result_callback(self, out: Any) -> Any:
            if isinstance(out, CancelledError):  # The scheduler has gone.
                raise _failure(out)
            return super().retrieve_result_callback(out)

    patience = backend.wait_for_workers_timeout
    return Reporting(
        client=backend.client, wait_for_workers_timeout=patience, **backend.submit_kwargs
    )


def recoverable(
    client: Any, function: Callable[..., Any], tasks: Iterable[tuple[Any, ...]]
) -> tuple[Callable[..., Any], Iterator[tuple[Any, ...]]]:
    """The same work, with each large argument as the result of a task, which Dask can run again."""
    from dask.sizeof import sizeof

    sent: dict[int, tuple[Any, Any]] = {}

    def handle(value: Any) -> Any:
        if id(value) not in sent:
            if sizeof(value) < SHARED_BYTES:
                return partial(_same, value)  # Dask would look inside a bare tuple or dataclass.
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "Sending large graph")
                # Holding `value` keeps its id from being used again.
                sent[id(value)] = value, client.submit(partial, _same, value, pure=False)
        return sent[id(value)][1]

    # joblib scatters no list.
    return partial(_call, function), (([handle(value) for value in task],) for task in tasks)


def _failure(error: BaseException) -> SeedbookError:
    return SeedbookError(t("sweep.error.cluster", reason=error_line(error)))


def _same(value: Any) -> Any:
    return value


def _call(function: Callable[..., Any], arguments: list[Callable[[], Any]]) -> Any:
    return function(*(argument() for argument in arguments))
