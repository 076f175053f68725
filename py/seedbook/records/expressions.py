"""A description, checked against the catalogue, as an object or as Python source.

`read` is the only way in, so what is built and what is written have passed the same checks.
"""

import inspect
import keyword
import math
import os
from dataclasses import dataclass, field
from typing import Any

from seedbook import catalogue
from seedbook.errors import SeedbookError
from seedbook.i18n import t
from seedbook.records.describing import describe

_CALLABLE = catalogue.ESTIMATORS | catalogue.PARTS | catalogue.MAKERS
_NAMEABLE = catalogue.FUNCTIONS | catalogue.TYPES | catalogue.CONSTANTS
_LINE_WIDTH = 96
_INDENT = "    "


class NotListedError(SeedbookError):
    """A record names something that is not rebuilt from records."""


@dataclass(frozen=True)
class Name:
    path: str


@dataclass(frozen=True)
class Call:
    path: str
    args: list[Any]
    params: dict[str, Any]
    output: str | None


def read(described: Any) -> Any:
    """Plain values and containers, with a `Name` or a `Call` for everything else."""
    try:
        return _read(described)
    except (TypeError, KeyError, AttributeError, RecursionError) as error:
        raise SeedbookError(t("record.error.damaged", place="model")) from error


def read_estimator(described: Any) -> Call:
    expression = read(described)
    if not (isinstance(expression, Call) and expression.path in catalogue.ESTIMATORS):
        raise SeedbookError(t("record.error.damaged", place="model"))
    return expression


def _read(node: Any) -> Any:
    match node:
        case None | bool() | int() | float() | str():
            return node
        case list():
            return [_read(item) for item in node]
        case {"tuple": list(items)}:
            return tuple(_read(items))
        case {"set": list(items)}:
            return set(_read(items))
        case {"dict": list(pairs)} if all(isinstance(p, list) and len(p) == 2 for p in pairs):
            return _checked(dict(_read(pairs)))
        case {"float": "nan" | "inf" | "-inf" as word}:
            return float(word)
        case {"name": str(path)} if path in _NAMEABLE:
            return Name(path)
        case {"class": str(path), "params": dict()} if path in _CALLABLE:
            return _read_call(node)
        case {"class": str(path)} | {"name": str(path)} | {"unknown": str(path)}:
            raise NotListedError(t("record.error.not_listed", name=path[:200]))
    raise TypeError


def _read_call(node: dict[str, Any]) -> Call:
    params = _checked({name: _read(value) for name, value in node["params"].items()})
    args, output = _read(list(node.get("args", []))), node.get("output")
    names_are_plain = all(
        name.isascii() and name.isidentifier() and not keyword.iskeyword(name) for name in params
    )
    # By position, an argument would get past the checks of its name.
    positional = 1 if node["class"].endswith(("make_scorer", "array")) else 4
    too_many = len(args) > (positional if node["class"] in catalogue.MAKERS else 0)
    if too_many or not names_are_plain or output not in (None, "default", "pandas", "polars"):
        raise TypeError
    if node["class"] == "numpy.array" and not isinstance(params["dtype"], Name):
        raise TypeError
    return Call(node["class"], args, params, output)


def _checked(parameters: dict[Any, Any]) -> dict[Any, Any]:
    for name, value in parameters.items():
        if catalogue.refusal(name, value):
            raise NotListedError(t("record.error.unsafe_parameter", name=name))
    return parameters


def build(expression: Any) -> Any:
    """The object that a `read` expression stands for."""
    try:
        return _build(expression)
    except Exception as error:  # Constructors may reject a damaged record's values in any way.
        raise SeedbookError(t("record.error.cannot_build", reason=error)) from error


def _build(node: Any) -> Any:
    match node:
        case Name(path):
            return catalogue.resolve(path)
        case Call(path, args, params, output):
            maker = catalogue.resolve(path)
            if path in catalogue.ESTIMATORS:
                # Another version may lack a parameter. Replay then names it as a change.
                known = inspect.signature(maker).parameters
                params = {name: value for name, value in params.items() if name in known}
            if isinstance(params.get("n_jobs"), int):
                params = {**params, "n_jobs": min(params["n_jobs"], os.cpu_count() or 1)}
            made = maker(*_build(args), **_build(params))
            return made.set_output(transform=output) if output else made
        case dict():
            return {_build(key): _build(value) for key, value in node.items()}
        case list() | tuple() | set():
            return type(node)(map(_build, node))
    return node


@dataclass
class Writer:
    """Writes `read` expressions as Python, and collects the imports that they need."""

    #: Whether to leave out parameters that are at the defaults of the installed scikit-learn.
    brief: bool = False
    _imports: dict[str, set[str]] = field(default_factory=dict)

    def name(self, path: str) -> str:
        module, _, name = path.rpartition(".")
        if module == "builtins":
            return name
        if module in ("numpy", "pandas"):
            return f"{'np' if module == 'numpy' else 'pd'}.{name}"
        for enabler in catalogue.modules_for(path)[:-1]:
            self.name(enabler)
        self._imports.setdefault(module, set()).add(name)
        return name

    def imports(self) -> list[str]:
        modules = sorted(self._imports, key=lambda name: ("experimental" not in name, name))
        return [f"from {m} import {', '.join(sorted(self._imports[m]))}" for m in modules]

    def write(self, node: Any, depth: int = 0) -> str:
        def inner(item: Any) -> str:
            return self.write(item, depth + 1)

        match node:
            case Name(path):
                return self.name(path)
            case Call(path, args, _, output):
                named = [f"{name}={inner(value)}" for name, value in self._shown(node).items()]
                call = _wrapped(f"{self.name(path)}(", [*map(inner, args), *named], ")", depth)
                return call + (f".set_output(transform={output!r})" if output else "")
            case dict():
                return _wrapped(
                    "{", [f"{inner(k)}: {inner(v)}" for k, v in node.items()], "}", depth
                )
            case list():
                return _wrapped("[", [*map(inner, node)], "]", depth)
            case (only,):
                return f"({self.write(only, depth)},)"
            case tuple():
                return _wrapped("(", [*map(inner, node)], ")", depth)
            case set():
                return _wrapped("set([", sorted(map(inner, node)), "])", depth)
            case float() if not math.isfinite(node):
                return f"float('{node}')"
        return repr(node)

    def _shown(self, call: Call) -> dict[str, Any]:
        params = {name: value for name, value in call.params.items() if name != "n_jobs"}
        if not self.brief or call.path in catalogue.MAKERS:
            return params
        signature = inspect.signature(catalogue.resolve(call.path)).parameters
        defaults = {name: describe(parameter.default) for name, parameter in signature.items()}
        return {
            name: value
            for name, value in params.items()
            if name not in defaults or not _is_default(value, defaults[name])
        }


def _is_default(value: Any, default: Any) -> bool:
    try:
        return repr(value) == repr(_read(default))
    except NotListedError:
        return False


def _wrapped(opening: str, items: list[str], closing: str, depth: int) -> str:
    line = f"{opening}{', '.join(items)}{closing}"
    if "\n" not in line and len(line) + len(_INDENT) * (depth + 3) <= _LINE_WIDTH:
        return line
    indent = _INDENT * (depth + 1)
    rows = [""]
    simple = not any(bracket in item for item in items for bracket in "([{=")
    for item in items:
        if rows[-1] and not (simple and len(indent + rows[-1] + item) < _LINE_WIDTH):
            rows.append("")
        rows[-1] += f"{item}, "
    body = "".join(f"{indent}{row.rstrip()}\n" for row in rows)
    return f"{opening}\n{body}{_INDENT * depth}{closing}"
