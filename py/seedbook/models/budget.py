"""What opening a model file may cost: a little, and more in proportion to the file's size.

Any number in a file may be a size or a count of steps to some estimator. So the work is measured
while it runs, which needs no list of such numbers and no second process, as a browser has none.
"""

import re
import sys
import time
import tracemalloc
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from types import FrameType
from typing import Any, Self

_LINES_BETWEEN_CLOCK_READINGS = 16
# Other code only checks arguments and passes work on. It has nine in ten of a forest's lines.
_COMPUTING = re.compile(r"sklearn\.(?!utils|_config|base)|numpy|scipy|pandas|seedbook")


class TooCostlyError(BaseException):
    """Not an `Exception`, which the code that it interrupts might catch and go on."""


class TooLargeError(TooCostlyError):
    pass


@dataclass(frozen=True)
class Budget:
    memory: int
    seconds: float

    @classmethod
    def for_file(cls, size: int) -> Self:
        # Zip packs zeros a thousand to one, and a phone is many times slower than a desktop.
        return cls(200_000_000 + 1000 * size, 3 + size / 20_000)

    def check_memory(self, needed: int) -> None:
        if needed > self.memory:
            raise TooLargeError

    @contextmanager
    def enforced(self) -> Iterator[None]:
        """Checks at every line that computes, so a large array is refused before it is filled."""
        was_tracing, earlier_trace = tracemalloc.is_tracing(), sys.gettrace()
        tracemalloc.start()
        try:
            sys.settrace(_Meter(self).enter)
            yield
        except MemoryError:
            raise TooLargeError from None
        finally:
            sys.settrace(earlier_trace)
            if not was_tracing:
                tracemalloc.stop()


@cache
def _computes(module: str | None) -> bool:
    return bool(_COMPUTING.match(module or ""))


class _Meter:
    def __init__(self, budget: Budget) -> None:
        self.most_memory = tracemalloc.get_traced_memory()[0] + budget.memory
        self.deadline = time.process_time() + budget.seconds
        self.lines = 0
        self.import_start: float | None = None

    def enter(self, frame: FrameType, event: str, argument: Any) -> Any:
        if self.import_start is not None:
            return None
        if frame.f_code.co_name == "_find_and_load":
            self.import_start = time.process_time()
            return self.wait_for_import
        return self.check if _computes(frame.f_globals.get("__name__")) else None

    def wait_for_import(self, frame: FrameType, event: str, argument: Any) -> Any:
        """An import is not the model's cost, and a browser may have to download it first."""
        if event == "return" and self.import_start is not None:
            self.deadline += time.process_time() - self.import_start
            self.import_start = None
        return self.wait_for_import

    def check(self, frame: FrameType, event: str, argument: Any) -> Any:
        if tracemalloc.get_traced_memory()[0] > self.most_memory:
            raise TooLargeError
        self.lines += 1
        if not self.lines % _LINES_BETWEEN_CLOCK_READINGS and time.process_time() > self.deadline:
            raise TooCostlyError
        return self.check
