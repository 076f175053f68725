"""What an exercise's check can ask about a student's answer."""

import re
import sys
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from numbers import Number
from typing import Any

import numpy as np

NUMBER = re.compile(r"(?<![\w.])-?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")


class MissingVariableError(Exception):
    """The check asked for a variable that the student's code did not set."""


@dataclass(frozen=True)
class Answer:
    """One run of the student's code."""

    code: str
    variables: dict[str, Any]
    value: Any
    printed: str
    #: Runs the code again from a clean start. Keywords replace variables that it was given.
    rerun: Callable[..., Awaitable["Answer"]]

    def __getitem__(self, name: str) -> Any:
        if name not in self.variables:
            raise MissingVariableError(name)
        return self.variables[name]

    def __contains__(self, name: str) -> bool:
        return name in self.variables

    def get(self, name: str, default: Any = None) -> Any:
        return self.variables.get(name, default)

    def reports(self, figure: float, tolerance: float = 5e-4) -> bool:
        """Whether the code printed this number, or ended with a value that shows it."""
        shown = NUMBER.findall(f"{self.printed}\n{self.value}")
        return any(same(float(number), figure, tolerance) for number in shown)


def same(a: Any, b: Any, tolerance: float = 1e-9) -> bool:
    """Equal in content: a list, a tuple, an array and a Series of the same values all agree."""
    a, b = _plain(a), _plain(b)
    if isinstance(a, Mapping) and isinstance(b, Mapping):
        return a.keys() == b.keys() and all(same(a[key], b[key], tolerance) for key in a)
    if isinstance(a, list) and isinstance(b, list):
        return len(a) == len(b) and all(same(x, y, tolerance) for x, y in zip(a, b, strict=True))
    if isinstance(a, Number) and isinstance(b, Number):
        x: Any = a
        both_nan = a != a and b != b
        return bool(a == b or both_nan or abs(x - b) <= tolerance)
    return bool(a == b)


def _plain(value: Any) -> Any:
    pandas = sys.modules.get("pandas")
    if pandas and isinstance(value, pandas.DataFrame | pandas.Series | pandas.Index):
        value = value.to_numpy()
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    return list(value) if isinstance(value, tuple | range) else value
