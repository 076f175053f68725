"""Writes estimators and plain values as Python source, laid out for reading."""

from collections import defaultdict
from dataclasses import dataclass
from inspect import signature
from typing import Any

LINE = 88


@dataclass(frozen=True, repr=False)
class Code:
    text: str

    def __repr__(self) -> str:
        return self.text


class SourceWriter:
    """Notes what the source needs imported. Text only ever becomes a string literal."""

    def __init__(self) -> None:
        self.imports: defaultdict[str, set[str]] = defaultdict(set)
        self._variables: dict[str, str] = {}

    def assign(self, name: str, value: Any) -> str:
        """From here on, `value` is written as `name`."""
        line = f"{name} = {self.source(value, used=len(name) + 3)}"
        self._variables[_spelled_out(value)] = name
        return line

    def call(self, start: str, arguments: list[str], keywords: dict[str, Any]) -> str:
        """`arguments` are source already."""
        items = [("", Code(each)) for each in arguments]
        items += [(f"{name}=", value) for name, value in keywords.items()]
        return self._group(f"{start}(", items, ")", 0, 0)

    def knows(self, value: Any) -> bool:
        return _spelled_out(value) in self._variables

    def header(self) -> str:
        names = [f"from {m} import {', '.join(sorted(n))}" for m, n in sorted(self.imports.items())]
        return "\n".join(["import seedbook as sb", *names])

    def name(self, kind: Any) -> str:
        self.imports[kind.__module__.partition("._")[0]].add(kind.__name__)
        return str(kind.__name__)

    def source(self, value: Any, indent: int = 0, used: int = 0) -> str:
        if self._variables and (name := self._variables.get(_spelled_out(value))):
            return name
        if hasattr(value, "get_params"):
            parameters = value.get_params(deep=False)
            chosen = [
                ("" if name in ("steps", "transformers") else f"{name}=", each)
                for name, each in parameters.items()
                if repr(each) != repr(signature(type(value)).parameters[name].default)
            ]
            return self._group(f"{self.name(type(value))}(", chosen, ")", indent, used)
        if isinstance(value, list):
            return self._group("[", [("", each) for each in value], "]", indent, used)
        if isinstance(value, tuple) and len(value) > 1:
            return self._group("(", [("", each) for each in value], ")", indent, used)
        return repr(value)

    def _group(
        self, start: str, items: list[tuple[str, Any]], end: str, indent: int, used: int
    ) -> str:
        parts = [key + self.source(value, indent + 4, len(key)) for key, value in items]
        line = start + ", ".join(parts) + end
        if "\n" not in line and indent + used + len(line) <= LINE:
            return line
        packed = "\n" not in line and not any(isinstance(value, tuple) for _, value in items)
        lines = [""]
        for part in parts:
            if lines[-1] and not (packed and indent + len(lines[-1]) + len(part) + 6 <= LINE):
                lines.append("")
            lines[-1] += f"{part}, "
        inner = "".join(f"{' ' * (indent + 4)}{each.rstrip()}\n" for each in lines)
        return f"{start}\n{inner}{' ' * indent}{end}"


def _spelled_out(value: Any) -> str:
    return SourceWriter().source(value)
