"""The cells' variables, described without running any of the student's code."""

from itertools import islice
from types import BuiltinFunctionType, FunctionType, ModuleType
from typing import Any

from seedbook.kernel.execute import NAMESPACE

MOST_VARIABLES = 1000
VALUE_CHARACTERS = 60
NOT_DATA = (ModuleType, FunctionType, BuiltinFunctionType, type)
ARRAY_LIBRARIES = ("numpy", "pandas", "scipy")
SIZED = (list, tuple, dict, set, frozenset, str, bytes)


def listed() -> list[dict[str, str]]:
    """Each `Variable` of `site/src/protocol/workbook.ts`, in the order of their first use."""
    variables = (
        (name, value)
        for name, value in list(NAMESPACE.items())
        if not name.startswith("_") and not issubclass(type(value), NOT_DATA)
    )
    return [
        {
            "name": name,
            "type": type(value).__name__,
            "module": str(type(value).__module__),
            "shape": _shape(value),
            "value": _shortened(_value(value)),
        }
        for name, value in islice(variables, MOST_VARIABLES)
    ]


def _has_shape(value: object) -> bool:
    kind = type(value)
    return str(kind.__module__).partition(".")[0] in ARRAY_LIBRARIES and hasattr(kind, "shape")


def _shape(value: Any) -> str:
    if _has_shape(value):
        return str(value.shape or "")
    sizes = (kind.__len__(value) for kind in SIZED if issubclass(type(value), kind))
    return str(next(sizes, ""))


def _value(value: Any) -> str:
    """A small value itself, a table's columns, or what an array holds."""
    kind = type(value)
    if kind is str:
        return repr(value[:VALUE_CHARACTERS])
    if kind in (bool, float, complex, range, type(None)) or (kind is int and abs(value) < 1e100):
        return repr(value)
    if not _has_shape(value):
        return ""
    if kind.__name__ == "DataFrame":
        return ", ".join(map(str, value.columns[:VALUE_CHARACTERS]))
    return str(getattr(value, "dtype", "") if value.shape else value)


def _shortened(text: str) -> str:
    return text if len(text) <= VALUE_CHARACTERS else text[: VALUE_CHARACTERS - 1] + "…"
