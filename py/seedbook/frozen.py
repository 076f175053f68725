"""Read-only containers, which keep results immutable all the way down."""

from typing import Any, NoReturn, TypeVar

import numpy as np
from numpy.typing import NDArray

K = TypeVar("K")
V = TypeVar("V")


class FrozenDict(dict[K, V]):
    """Unlike `MappingProxyType`, this can be pickled and written as JSON."""

    def _refuse(self, *args: object, **kwargs: object) -> NoReturn:
        raise TypeError(f"{type(self).__name__} is read-only")

    __setitem__ = __delitem__ = __ior__ = _refuse
    clear = pop = popitem = setdefault = update = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (dict(self),)


def read_only(array: NDArray[Any]) -> NDArray[Any]:
    view = array.view()
    view.flags.writeable = False
    return view


def freeze_fields(owner: object, *names: str) -> None:
    """Makes these arrays and mappings of a frozen dataclass read-only."""
    for name in names:
        if (value := getattr(owner, name)) is not None:
            frozen = read_only(value) if isinstance(value, np.ndarray) else FrozenDict(value)
            object.__setattr__(owner, name, frozen)
