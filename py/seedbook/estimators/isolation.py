"""What surrounds every fit, so that its result depends on its seed and on nothing else."""

import random
import sys
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, TypeVar

import numpy as np
from joblib import parallel_config
from sklearn.exceptions import ConvergenceWarning

from seedbook.import_hooks import while_watching

Task = TypeVar("Task", bound=Callable[..., Any])

IN_BROWSER = sys.platform == "emscripten"
_MAX_WARNINGS = 3
_MAX_MESSAGE = 400
_NOT_ABOUT_THE_FIT = (DeprecationWarning, PendingDeprecationWarning, ImportWarning, ResourceWarning)

# Global generators and warning filters belong to the process, so its threads take turns.
_process_state = threading.RLock()


@dataclass
class Warned:
    """What a fit warned about."""

    converged: bool = True
    messages: list[str] = field(default_factory=list)

    def add(self, message: Warning | str, category: type[Warning], *location: Any) -> None:
        text = brief(str(message))
        if text.startswith("Training interrupted by user"):
            # An MLP swallows Ctrl-C, and would pass for a trained model.
            raise KeyboardInterrupt
        if issubclass(category, ConvergenceWarning):
            self.converged = False
        elif not issubclass(category, _NOT_ABOUT_THE_FIT) and text not in self.messages:
            self.messages = [*self.messages, text][:_MAX_WARNINGS]


@contextmanager
def isolated(seed: int) -> Iterator[Warned]:
    """Pin the global generators, use one thread, and collect warnings. All is restored after."""
    warned = Warned()
    # Workers that the estimator started itself would escape the pinned generators.
    with (
        _process_state,
        _one_thread(),
        parallel_config("sequential"),
        warnings.catch_warnings(),
        _torch_seeded(seed),
    ):
        warnings.simplefilter("always")
        warnings.showwarning = warned.add  # type: ignore[assignment]
        numpy_state, python_state = np.random.get_state(legacy=False), random.getstate()
        try:
            np.random.seed(seed)
            random.seed(seed)
            yield warned
        finally:
            np.random.set_state(numpy_state)
            random.setstate(python_state)


def self_contained(task: Task) -> Task:
    """Lets the browser's pool run a task in any Python, and ahead of its turn.

    The task must fit inside `isolated`, leave its arguments as they are, and return plain data.
    The pool checks that the arguments hold only data and the libraries' own code.
    """
    vars(task)["is_self_contained"] = True
    return task


def error_line(error: BaseException) -> str:
    return brief(f"{type(error).__name__}: {error}")


def brief(message: str) -> str:
    text = " ".join(message.split())
    return text if len(text) <= _MAX_MESSAGE else text[:_MAX_MESSAGE] + "…"


@contextmanager
def _torch_seeded(seed: int) -> Iterator[None]:
    """Also where the fit itself is the first to import Torch."""
    states = []

    def pin() -> None:
        states.append(sys.modules["torch"].get_rng_state())
        sys.modules["torch"].manual_seed(seed)

    with while_watching("torch", pin):
        try:
            yield
        finally:
            for state in states:
                sys.modules["torch"].set_rng_state(state)


def _one_thread() -> AbstractContextManager[object]:
    """BLAS and OpenMP add up in an order that depends on their number of threads."""
    return nullcontext() if IN_BROWSER else _controller(len(sys.modules)).limit(limits=1)


@lru_cache(maxsize=1)
def _controller(modules_imported: int) -> Any:
    """Finding the libraries takes milliseconds, and only an import can bring a new one."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
