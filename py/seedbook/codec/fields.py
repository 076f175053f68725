"""Typed access to JSON from outside. Anything unexpected is an error that names its place."""

from collections.abc import Sequence
from typing import Any, TypeVar

from seedbook.errors import SeedbookError
from seedbook.i18n import t

T = TypeVar("T")
_MAX_INTEGER = 2**63


class Fields:
    def __init__(self, values: dict[str, Any], place: str = "") -> None:
        self.values = values
        self._place = place

    def __contains__(self, name: str) -> bool:
        return name in self.values

    def damaged(self, name: str) -> SeedbookError:
        return SeedbookError(t("record.error.damaged", place=f"{self._place}{name}"[:200]))

    def require(self, name: str, holds: object) -> None:
        if not holds:
            raise self.damaged(name)

    def get(self, name: str, kind: type[T]) -> T:
        return self._typed(name, self.values.get(name), kind)

    def optional(self, name: str, kind: type[T]) -> T | None:
        return None if self.values.get(name) is None else self.get(name, kind)

    def level(self, name: str) -> Any:
        """Any value but a list or an object."""
        self.require(name, not isinstance(value := self.values.get(name), list | dict))
        return value

    def choice(self, name: str, choices: Sequence[str]) -> Any:
        self.require(name, self.get(name, str) in choices)
        return self.values[name]

    def each(self, name: str, kind: type[T]) -> list[T]:
        """A list of values. A missing one is empty."""
        return [self._typed(name, item, kind) for item in self.optional(name, list) or []]

    def mapping(self, name: str, kind: type[T]) -> dict[str, T]:
        return {key: self._typed(name, item, kind) for key, item in self.get(name, dict).items()}

    def section(self, name: str) -> "Fields":
        return Fields(self.get(name, dict), f"{self._place}{name}.")

    def sections(self, name: str) -> list["Fields"]:
        items = enumerate(self.each(name, dict))
        return [Fields(item, f"{self._place}{name}[{number}].") for number, item in items]

    def _typed(self, name: str, value: Any, kind: type[T]) -> T:
        self.require(name, type(value) is not int or abs(value) < _MAX_INTEGER)
        if kind is float and type(value) is int:  # Other writers of JSON turn 1.0 into 1.
            value = float(value)
        self.require(name, type(value) is kind)
        return value  # type: ignore[no-any-return]
