"""Which runs an experiment plans: the levels of each named factor."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, product
from typing import Any

from seedbook.core.limits import MAX_FITS, MAX_SEED, check_fit_count, is_integer
from seedbook.errors import SeedbookError
from seedbook.frozen import FrozenDict
from seedbook.i18n import t

#: A run's level of each factor, in the design's order.
RunKey = tuple[Any, ...]
Seeds = int | Iterable[int]

#: The factors of chance, in the order of their axes, and what tables and files call a run's level.
FIELDS = {"split": "split", "model": "model_seed", "order": "order_seed"}
#: What a clustering varies after its one split and its model seeds.
CLUSTER_FACTORS = ("k", "subsampled", "on_reference")
#: How the name of a parameter that takes a model seed ends.
SEED_ENDINGS = ("random_state", "seed")


@dataclass(frozen=True)
class Design:
    """Every design starts with "split" and "model". Its factors are crossed, unless `nested`."""

    levels: Mapping[str, tuple[Any, ...]]
    #: Whether the model seeds are dealt out among the splits, in order, so that none is shared.
    nested: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "levels", FrozenDict(self.levels))
        seeds, splits = len(self.levels["model"]), len(self.levels["split"])
        if self.nested and seeds % splits:
            raise SeedbookError(t("sweep.error.uneven_seeds", seeds=seeds, splits=splits))
        check_fit_count(self.size)

    @classmethod
    def of(cls, *, nested: bool = False, **levels: Iterable[Any] | None) -> "Design":
        """A factor that is None is left out."""
        return cls({name: tuple(each) for name, each in levels.items() if each is not None}, nested)

    @property
    def factors(self) -> tuple[str, ...]:
        return tuple(self.levels)

    @cached_property
    def shape(self) -> tuple[int, ...]:
        splits, seeds, *others = map(len, self.levels.values())
        return splits, seeds // splits if self.nested else seeds, *others

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def varied(self) -> tuple[str, ...]:
        """The factors whose axes are longer than one."""
        return tuple(name for name, size in zip(self.levels, self.shape, strict=True) if size > 1)

    def seeds_of(self, position: int) -> tuple[Any, ...]:
        """The model seeds of the split at that position."""
        start = position * self.shape[1] if self.nested else 0
        return self.levels["model"][start : start + self.shape[1]]

    @cached_property
    def positions(self) -> Mapping[RunKey, int]:
        """Every planned run, with its place in a flattened array of `shape`."""
        splits, _, *others = self.levels.values()
        keys = (
            key
            for position, split in enumerate(splits)
            for key in product([split], self.seeds_of(position), *others)
        )
        return {key: position for position, key in enumerate(keys)}

    def named(self, key: RunKey) -> dict[str, Any]:
        return dict(zip(self.levels, key, strict=True))


def read_seeds(argument: str, value: Any) -> tuple[int, ...]:
    """A count n as seeds 0..n-1, or a list as those seeds."""
    if is_integer(value) and value > 0:
        check_fit_count(int(value))
        return tuple(range(value))
    if isinstance(value, range):
        # `len` of a range overflows at 2**31 in the browser.
        check_fit_count(-((value.start - value.stop) // value.step))
    listed = isinstance(value, Iterable) and not isinstance(value, str | bytes)
    seeds = list(islice(value, MAX_FITS + 1)) if listed else []
    check_fit_count(len(seeds))
    if not seeds:
        raise SeedbookError(t("sweep.error.seeds", argument=argument, value=repr(value)))
    seen = set()
    for seed in seeds:
        if not is_integer(seed) or not 0 <= seed <= MAX_SEED:
            raise SeedbookError(
                t("sweep.error.seed", argument=argument, value=repr(seed), limit=MAX_SEED)
            )
        if seed in seen:
            raise SeedbookError(t("sweep.error.repeated_seed", argument=argument, value=seed))
        seen.add(seed)
    return tuple(map(int, seeds))
