"""The main Python's side: it offers every task to the pool, and works through them too."""

import sys
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from importlib.util import find_spec
from itertools import count
from typing import Any

from joblib._parallel_backends import AutoBatchingMixin, ParallelBackendBase, SequentialBackend

from seedbook.kernel import host
from seedbook.kernel.pool import pickling

_ids = count(1)


@dataclass
class Job:
    batch: Callable[[], list[Any]]
    on_done: Callable[[], None]
    definitions: list[object] = field(default_factory=list)
    results: list[Any] | None = None


class WorkerPool(AutoBatchingMixin, ParallelBackendBase):  # type: ignore[misc]
    """A task that cannot be sent, or that fails or dies elsewhere, is run here instead.

    So the pool changes when results come, never which, and errors have their real tracebacks.
    """

    supports_return_generator = True

    def effective_n_jobs(self, n_jobs: int | None) -> int:
        if n_jobs == 0:
            raise ValueError("n_jobs == 0 in Parallel has no meaning")
        available = host.current.workers if host.current.can_wait() else 1
        wanted = n_jobs or 1
        return min(wanted, available) if wanted > 0 else max(available + 1 + wanted, 1)

    def configure(self, n_jobs: int = 1, parallel: Any = None, **_: object) -> int:
        self.parallel = parallel
        # For unordered results joblib sleeps until another thread has some, and there is none.
        parallel.return_ordered = True
        self._workers = self.effective_n_jobs(n_jobs)
        return self._workers

    def get_nested_backend(self) -> tuple[Any, None]:
        return SequentialBackend(nesting_level=(self.nesting_level or 0) + 1), None

    def start_call(self) -> None:
        self._group = next(_ids)
        self._shared: list[object] | None = None
        self._is_serial = False
        self._offered: dict[int, Job] = {}
        self._own: deque[Job] = deque()

    def stop_call(self) -> None:
        host.current.send("closeGroup", self._group)
        self._shared = None
        self.reset_batch_stats()

    def submit(self, func: Callable[[], list[Any]], callback: Callable[[], None]) -> Job:
        job = Job(func, callback)
        if self._is_serial or not self._offer(job):
            self._own.append(job)
        return job

    def retrieve_result(self, out: Job, timeout: float | None = None) -> list[Any]:
        while out.results is None:
            if self._own:
                self._run_here(self._own.popleft())
            else:
                for turn in host.current.ask("nextTurns", self._group):
                    self._take_turn(self._offered.pop(turn["id"]), turn["result"])
        return out.results

    def _offer(self, job: Job) -> bool:
        try:
            if self._shared is None:
                self._shared, pickle = pickling.split_off_data(job.batch)
                size = {"workers": self._workers, "calls": self.parallel.n_tasks}
                host.current.send("openGroup", {"id": self._group, **size, "shared": pickle})
            job.definitions = pickling.cell_definitions(job.batch, self._shared)
            pickle = pickling.dumps((job.batch, job.definitions), self._shared)
        except Exception:
            return False
        self._offered[task_id := next(_ids)] = job
        host.current.send("offer", self._group, {"id": task_id, "pickle": pickle})
        return True

    def _run_here(self, job: Job) -> None:
        results, is_changed = pickling.run_watching(job.batch, job.definitions, self._shared or [])
        if is_changed and not self._is_serial:
            # Such as a list of results or a generator: other workers would use stale copies.
            self._is_serial = True
            host.current.send("closeGroup", self._group)
            self._own.extend(self._offered.values())
        _finish(job, results)

    def _take_turn(self, job: Job, pickle: bytes | None) -> None:
        if pickle is not None:
            results, stdout, stderr, missed_imports = pickling.loads(pickle, self._shared or [])
            # What micropip installed, or a cell wrote, exists only here.
            if not any(name in sys.modules or find_spec(name) for name in missed_imports):
                sys.stdout.write(stdout)
                sys.stderr.write(stderr)
                _finish(job, results)
                return
        self._own.append(job)


def _finish(job: Job, results: list[Any]) -> None:
    job.results = results
    job.on_done()
