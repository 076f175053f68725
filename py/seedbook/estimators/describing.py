"""Estimators, splitters and scorers as JSON, with every parameter, defaults too.

Plain values stand for themselves. The rest are objects with one of these keys:
`class` (with `params`, and perhaps `args` and `output`), `name`, `tuple`, `set`, `dict`, `float`,
and `unknown` for what can only be named.
"""

import inspect
import json
import math
import sys
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

import numpy as np

from seedbook.core.design import SEED_ENDINGS
from seedbook.estimators.allow_list import PARTS, path_of

#: These never change a sweep's numbers: it sets seeds and workers itself.
_WITHOUT_EFFECT = ("n_jobs", "verbose")
_MOST_SPELLED_OUT = 100_000
ABSENT = object()


def describe(value: Any) -> Any:
    if isinstance(value, np.generic) and value.dtype.kind in "biufU":
        value = value.item()
    if value is None or type(value) in (bool, int, str):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else {"float": str(value)}
    if isinstance(value, range) and value[_MOST_SPELLED_OUT:]:
        return _call("builtins.range", value.start, value.stop, value.step)
    if isinstance(value, list | range):
        return [describe(item) for item in value]
    if isinstance(value, tuple):
        return {"tuple": describe(list(value))}
    if isinstance(value, set | frozenset):
        return {"set": sorted(map(describe, value), key=json.dumps)}
    if isinstance(value, Mapping):
        return {"dict": [describe(list(pair)) for pair in value.items()]}
    return _describe_library_value(value) or _describe_object(value)


def _call(path: str, *args: Any, **params: Any) -> dict[str, Any]:
    positional = {"args": describe(list(args))} if args else {}
    return {"class": path, **positional, "params": {k: describe(v) for k, v in params.items()}}


def _describe_library_value(value: Any) -> Any:
    pandas = sys.modules.get("pandas")
    if pandas and isinstance(value, pandas.Index | pandas.Series):
        return describe(value.tolist())
    if pandas and value is pandas.NA:
        return {"name": "pandas.NA"}
    if isinstance(value, np.ndarray) and value.dtype.kind in "biufUO":
        # The width of an integer depends on the platform, and must not count as a change.
        dtype = int if value.dtype.kind in "iu" else value.dtype.type
        return _call("numpy.array", value.tolist(), dtype=dtype)
    if isinstance(value, np.dtype):
        return describe(value.type)
    if isinstance(value, slice):
        return _call("builtins.slice", value.start, value.stop, value.step)
    if isinstance(value, partial):
        return _call("functools.partial", value.func, *value.args, **value.keywords)
    module = type(value).__module__
    if module.startswith("scipy.stats") and hasattr(value, "dist"):
        return _call(f"scipy.stats.{value.dist.name}", *value.args, **value.kwds)
    if module.startswith("sklearn.metrics") and hasattr(value, "_score_func"):
        how = {"response_method": value._response_method, "greater_is_better": value._sign > 0}
        return _call("sklearn.metrics.make_scorer", value._score_func, **how, **value._kwargs)
    return None


def _describe_object(value: Any) -> dict[str, Any]:
    if isinstance(value, type) or (callable(value) and hasattr(value, "__name__")):
        return {"name": path_of(value)}
    path = path_of(type(value))
    if hasattr(value, "get_params"):
        described = _call(path)
        described["params"] = {k: describe(v) for k, v in value.get_params(deep=False).items()}
        output = getattr(value, "_sklearn_output_config", {}).get("transform")
        return described | ({"output": output} if output else {})
    if path in PARTS:
        held = {**getattr(value, "cvargs", {}), **vars(value)}
        names = inspect.signature(type(value)).parameters
        return _call(path, **{name: held[name] for name in names if name in held})
    return {"unknown": path}


def differences(before: Any, after: Any, path: str = "") -> Iterator[tuple[str, Any, Any]]:
    """(parameter, before, after) where two descriptions differ in a way that can matter."""
    if _is_call(before) and _is_call(after) and _same_call(before, after):
        for name in {**before["params"], **after["params"]}:
            if name not in _WITHOUT_EFFECT and not name.endswith(SEED_ENDINGS):
                sides = (side["params"].get(name, ABSENT) for side in (before, after))
                yield from differences(*sides, f"{path}__{name}" if path else name)  # type: ignore[call-arg]
    elif (steps := _steps(before)) and list(steps) == list(others := _steps(after)):
        owner = path.rpartition("__")[0]
        for name, step in steps.items():
            for part, other in zip(step, others[name], strict=False):
                yield from differences(part, other, f"{owner}__{name}" if owner else name)
    elif before != after:
        yield path, before, after


def final_path(model: Any) -> tuple[list[str], Any]:
    """The names that lead through a described Pipeline to its last step, and that step."""
    names = []
    while _is_call(model) and (steps := _steps(model["params"].get("steps"))):
        names.append(name := list(steps)[-1])
        model = steps[name][-1]
    return names, model


def final_parameters(model: Any) -> dict[str, Any]:
    last = final_path(model)[1]
    return dict(last["params"]) if _is_call(last) else {}


def _is_call(node: Any) -> bool:
    return isinstance(node, dict) and "class" in node and isinstance(node.get("params"), dict)


def _same_call(one: dict[str, Any], other: dict[str, Any]) -> bool:
    return all(one.get(key) == other.get(key) for key in ("class", "args", "output"))


def _steps(node: Any) -> dict[str, list[Any]]:
    """The members of a Pipeline or an ensemble, by name."""
    steps = {}
    listed = node.get("tuple") if isinstance(node, dict) else node
    for item in listed if isinstance(listed, list) else []:
        step = item.get("tuple") if isinstance(item, dict) else None
        if not (isinstance(step, list) and len(step) > 1 and isinstance(step[0], str)):
            return {}
        steps[step[0]] = step[1:]
    return steps
