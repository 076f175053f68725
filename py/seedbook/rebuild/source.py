"""The one writer of Python source. Text only ever becomes a string literal."""

import inspect
import math
from dataclasses import dataclass, field
from typing import Any

from seedbook.estimators import allow_list
from seedbook.estimators.describing import describe
from seedbook.rebuild.expressions import Call, Name, NotListedError, read

_LINE_WIDTH = 88
_INDENT = "    "
_SHORT_NAMES = {"numpy": "np", "pandas": "pd", "seedbook": "sb"}
#: Everyone writes these without their names.
_POSITIONAL = {"steps", "transformers"}


@dataclass(frozen=True)
class Code:
    """Source that is written as it is."""

    text: str


@dataclass
class Writer:
    """Writes plain values and `read` expressions, and collects the imports that they need."""

    #: Whether to leave out parameters that are at the defaults of the installed scikit-learn.
    brief: bool = True
    _imports: dict[str, set[str]] = field(default_factory=dict)
    _variables: list[tuple[Any, str]] = field(default_factory=list)

    def name(self, path: str) -> str:
        module, _, name = path.rpartition(".")
        if module == "builtins":
            return name
        for enabler in allow_list.modules_for(path)[:-1]:
            self.name(enabler)
        self._imports.setdefault(module, set()).add(name)
        return f"{_SHORT_NAMES[module]}.{name}" if module in _SHORT_NAMES else name

    def imports(self) -> list[str]:
        modules = sorted(
            self._imports, key=lambda m: (m not in _SHORT_NAMES, "experimental" not in m, m)
        )
        return [
            f"import {module} as {_SHORT_NAMES[module]}"
            if module in _SHORT_NAMES
            else f"from {module} import {', '.join(sorted(self._imports[module]))}"
            for module in modules
        ]

    def assign(self, name: str, node: Any) -> str:
        """From here on, `node` is written as `name`."""
        line = f"{name} = {self.write(node, used=len(name) + 3)}"
        self._variables.insert(0, (node, name))
        return line

    def variable_for(self, node: Any) -> str | None:
        return next((name for value, name in self._variables if repr(value) == repr(node)), None)

    def call(self, path: str, *arguments: Any, to: str = "", **keywords: Any) -> str:
        """A statement, which gives its value `to` a variable if one is named."""
        start = f"{to} = " if to else ""
        return start + self._call(Call(path, [*arguments], keywords, None), 0, len(start))

    def write(self, node: Any, depth: int = 0, used: int = 0) -> str:
        """`used` is how much of the first line is taken already."""

        def inner(item: Any) -> str:
            return self.write(item, depth + 1)

        if isinstance(node, Call | list) and (variable := self.variable_for(node)):
            return variable
        match node:
            case Code(text):
                return text
            case Name(path):
                return self.name(path)
            case Call():
                return self._call(self._as_shown(node), depth, used)
            case dict():
                pairs = [f"{inner(key)}: {inner(value)}" for key, value in node.items()]
                return _wrapped("{", pairs, "}", depth, used)
            case list():
                return _wrapped("[", [*map(inner, node)], "]", depth, used)
            case tuple([only]):
                return f"({self.write(only, depth)},)"
            case tuple():
                return _wrapped("(", [*map(inner, node)], ")", depth, used)
            case set():
                return _wrapped("set([", sorted(map(inner, node)), "])", depth, used)
            case float() if not math.isfinite(node):
                return f"float('{node}')"
        return repr(node)

    def _call(self, call: Call, depth: int, used: int) -> str:
        items = [self.write(value, depth + 1) for value in call.args]
        items += [f"{k}={self.write(v, depth + 1, len(k) + 1)}" for k, v in call.params.items()]
        text = _wrapped(f"{self.name(call.path)}(", items, ")", depth, used)
        return text + (f".set_output(transform={call.output!r})" if call.output else "")

    def _as_shown(self, call: Call) -> Call:
        params = {name: value for name, value in call.params.items() if name != "n_jobs"}
        if not self.brief or call.path in allow_list.MAKERS:
            return Call(call.path, call.args, params, call.output)
        taken = inspect.signature(allow_list.resolve(call.path)).parameters
        leading = [params.pop(name) for name in _POSITIONAL & params.keys() & taken.keys()]
        chosen = {
            name: value
            for name, value in params.items()
            if name not in taken or not _is_default(value, taken[name].default)
        }
        return Call(call.path, leading, chosen, call.output)


def _is_default(value: Any, default: Any) -> bool:
    try:
        return repr(value) == repr(read(describe(default)))
    except NotListedError:
        return False


def _wrapped(opening: str, items: list[str], closing: str, depth: int, used: int) -> str:
    line = f"{opening}{', '.join(items)}{closing}"
    if "\n" not in line and len(_INDENT) * depth + used + len(line) <= _LINE_WIDTH:
        return line
    indent = _INDENT * (depth + 1)
    rows = [""]
    packed = not any("\n" in item or item.startswith(("(", "[", "{")) for item in items)
    for item in items:
        if rows[-1] and not (packed and len(indent + rows[-1] + item) < _LINE_WIDTH):
            rows.append("")
        rows[-1] += f"{item}, "
    body = "".join(f"{indent}{row.rstrip()}\n" for row in rows)
    return f"{opening}\n{body}{_INDENT * depth}{closing}"
