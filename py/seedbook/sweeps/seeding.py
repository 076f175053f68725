"""Finding every seed parameter inside an estimator, and giving each its own value."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping
from numbers import Integral
from typing import Any

from numpy.random import Generator, RandomState
from sklearn.base import clone

from seedbook.errors import SeedbookError
from seedbook.i18n import t

MAX_SEED = 2**32 - 1
MAX_FITS = 100_000
_SPLITTER_SUFFIX = ".random_state"


def read_seeds(argument: str, value: Any) -> tuple[int, ...]:
    """A count n as seeds 0..n-1, or a list as those seeds."""
    if is_integer(value) and value > 0:
        check_fit_count(int(value))
        return tuple(range(value))
    if isinstance(value, range):
        # `len` of a range overflows at 2**31 in the browser.
        check_fit_count(-((value.start - value.stop) // value.step))
    listed = isinstance(value, Iterable) and not isinstance(value, str | bytes)
    seeds = list(value) if listed else []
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


def is_integer(value: Any) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool)


def check_fit_count(count: int) -> None:
    if count > MAX_FITS:
        raise SeedbookError(t("sweep.error.too_many_fits", count=count, limit=MAX_FITS))


def final_step(estimator: Any) -> tuple[str, Any]:
    """The estimator that ends a Pipeline, and the prefix of its parameters."""
    prefix = ""
    while isinstance(getattr(estimator, "steps", None), list | tuple) and estimator.steps:
        name, estimator = estimator.steps[-1]
        prefix += f"{name}__"
    return prefix, estimator


def seed_owners(estimator: Any) -> dict[str, Any]:
    """By path, each estimator or splitter, at any depth, whose `random_state` is a seed."""
    parameters = estimator.get_params(deep=True)
    owners = {}
    for name, value in sorted(parameters.items()):
        if _is_seed_name(name):
            owners[name] = parameters.get(name.rpartition("__")[0], estimator)
        elif shuffles(value):  # `get_params` cannot see inside a splitter.
            owners[name + _SPLITTER_SUFFIX] = value
    return owners


def shuffles(value: Any) -> bool:
    """Whether `value` is a splitter that draws on its `random_state`."""
    is_splitter = hasattr(value, "get_n_splits") and hasattr(value, "random_state")
    return is_splitter and bool(getattr(value, "shuffle", True))


def assign_seeds(estimator: Any, model_seeds: Iterable[int]) -> dict[int, dict[str, int]]:
    """The model itself gets the seed. One seed for all would make an ensemble's members equal."""
    own = final_step(estimator)[0] + "random_state"
    paths = seed_owners(estimator)
    return {
        seed: {path: seed if path == own else _derived_seed(seed, path) for path in paths}
        for seed in model_seeds
    }


def apply_seeds(estimator: Any, seeds: Mapping[str, int | None]) -> Any:
    """An unfitted copy of `estimator` with these seeds."""
    seeded = clone(estimator)
    parameters = {}
    for path, seed in seeds.items():
        if path.endswith(_SPLITTER_SUFFIX):
            # `clone` has copied the splitter, so the caller's own is untouched.
            seeded.get_params()[path.removesuffix(_SPLITTER_SUFFIX)].random_state = seed
        else:
            parameters[path] = seed
    return seeded.set_params(**parameters) if parameters else seeded


def template_of(estimator: Any) -> Any:
    """An unfitted copy that later changes to `estimator` cannot reach, holding no generator."""
    if isinstance(estimator, type):
        raise SeedbookError(t("sweep.error.class", name=estimator.__name__))
    if not (hasattr(estimator, "fit") and hasattr(estimator, "get_params")):
        raise SeedbookError(t("sweep.error.estimator", type=type(estimator).__name__))
    generators = [
        path
        for path, owner in seed_owners(estimator).items()
        if isinstance(getattr(owner, "random_state", None), RandomState | Generator)
    ]
    return apply_seeds(estimator, dict.fromkeys(generators))


def without_caches(estimator: Any) -> Any:
    """A cached step that draws on a global generator would give every seed the first one's fit."""
    parameters = estimator.get_params(deep=True)
    caches = [
        name
        for name, value in parameters.items()
        if name.rpartition("__")[2] == "memory"
        and value is not None
        and name.removesuffix("memory") + "steps" in parameters
    ]
    return clone(estimator).set_params(**dict.fromkeys(caches)) if caches else estimator


def searched_seeds(estimator: Any) -> tuple[str, ...]:
    """Seeds that a search's grid sets, by name or inside its candidate estimators."""
    return tuple(
        sorted(
            {
                f"{name}[{key}]"
                for name, _, grid in search_grids(estimator.get_params(deep=True))
                for key in _seeds_in_grid(grid)
            }
        )
    )


def search_grids(parameters: Mapping[str, Any]) -> Iterator[tuple[str, str, Mapping[str, Any]]]:
    """Each search's grids, with the parameter's name and the prefix of the search's own."""
    for name, value in parameters.items():
        if (last := name.rpartition("__")[2]) in ("param_grid", "param_distributions"):
            for grid in value if isinstance(value, list | tuple) else [value]:
                if isinstance(grid, Mapping):
                    yield name, name.removesuffix(last), grid


def _seeds_in_grid(grid: Mapping[str, Any]) -> Iterator[str]:
    for key, candidates in grid.items():
        if _is_seed_name(key):
            yield key
        elif isinstance(candidates, list | tuple):
            for candidate in candidates:
                inner = candidate.get_params() if hasattr(candidate, "get_params") else {}
                yield from (
                    f"{key}__{name}"
                    for name, value in inner.items()
                    if _is_seed_name(name) and value is not None
                )


def _is_seed_name(name: str) -> bool:
    return name.rpartition("__")[2] == "random_state"


def _derived_seed(seed: int, path: str) -> int:
    # 31 bits, because compiled estimators keep their seed in a C int.
    return int.from_bytes(hashlib.sha256(f"{seed}:{path}".encode()).digest()[:4]) >> 1
