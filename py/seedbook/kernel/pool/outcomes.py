"""Runs tasks out of turn, keeping what they print and warn of until their turn comes."""

import io
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any

from seedbook.kernel.pool import settings
from seedbook.kernel.pool.tasks import Task

#: ("stdout", text), ("stderr", text) or ("warning", the arguments of `showwarning`).
Event = tuple[str, Any]
Outcome = tuple[list[Event], Any]


class _Stream(io.TextIOBase):
    def __init__(self, name: str, events: list[Event]) -> None:
        self._name, self._events = name, events

    def write(self, text: str) -> int:
        self._events.append((self._name, text))
        return len(text)


@contextmanager
def held_back(events: list[Event]) -> Iterator[None]:
    """The filters act as usual, so a warning is kept only if it would be shown.

    Which have been shown once need not be shared: every self-contained task starts that anew.
    """
    with (
        redirect_stdout(_Stream("stdout", events)),
        redirect_stderr(_Stream("stderr", events)),
        warnings.catch_warnings(),
    ):
        warnings.showwarning = lambda *warning: events.append(("warning", warning))
        yield


def replay(events: list[Event], result: Any = None) -> Any:
    for kind, content in events:
        if kind == "warning":
            warnings.showwarning(*content)
        else:
            getattr(sys, kind).write(content)
    return result


def run_ahead(tasks: list[Task]) -> list[Outcome] | None:
    """None if the tasks must be run in their turn, and then nothing is left of the attempt.

    An error needs its real traceback. And some models draw on the global generator though they
    have no seed to set, so that what follows them depends on them.
    """
    outcomes: list[Outcome] = []
    generators = settings.generators()
    try:
        for function, arguments, options in tasks:
            events: list[Event] = []
            with held_back(events):
                outcomes.append((events, function(*arguments, **options)))
        if settings.generators() == generators:
            return outcomes
    except Exception:
        pass
    settings.set_generators(generators)
    return None
