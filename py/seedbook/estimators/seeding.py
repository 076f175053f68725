"""Finding every seed parameter inside an estimator, and giving each its own value."""

import hashlib
import sys
from collections.abc import Iterable, Iterator, Mapping
from inspect import signature
from typing import Any

from numpy.random import Generator, RandomState
from sklearn.base import BaseEstimator, clone

from seedbook.core.limits import is_integer
from seedbook.errors import SeedbookError
from seedbook.i18n import t

_SPLITTER_SUFFIX = ".random_state"
#: What libraries call a model's own seed. Some take several of these as one.
OWN_SEEDS = ("random_state", "random_seed", "seed")


def final_step(estimator: Any) -> tuple[str, Any]:
    """The estimator that ends a Pipeline, and the prefix of its parameters."""
    prefix = ""
    while isinstance(getattr(estimator, "steps", None), list | tuple) and estimator.steps:
        name, estimator = estimator.steps[-1]
        prefix += f"{name}__"
    return prefix, estimator


def parts_of(estimator: Any) -> dict[str, Any]:
    """The estimator and each one inside it, by the prefix of its parameters."""
    inner = estimator.get_params(deep=True).items()
    return {"": estimator} | {f"{name}__": part for name, part in inner if _is_estimator(part)}


def seed_owners(estimator: Any) -> dict[str, Any]:
    """By the path of its seed, each estimator or splitter, at any depth, that takes one."""
    parameters = estimator.get_params(deep=True)
    owners = {}
    for name, value in parameters.items():
        if _is_seed(name, value):
            owners[name] = parameters.get(name.rpartition("__")[0], estimator)
        elif shuffles(value):  # `get_params` cannot see inside a splitter.
            owners[name + _SPLITTER_SUFFIX] = value
    for prefix, part in parts_of(estimator).items():
        if _is_foreign(part) and not any(prefix + name in owners for name in OWN_SEEDS):
            # CatBoost's `get_params` lists only what was given.
            taken = signature(type(part).__init__).parameters
            if hidden := [n for n in OWN_SEEDS if n in taken and prefix + n not in parameters]:
                owners[prefix + hidden[0]] = part
    return dict(sorted(owners.items(), key=lambda item: item[0]))


def unreached_parts(estimator: Any) -> tuple[str, ...]:
    """Parts whose chance a model seed may not reach: code from elsewhere with no seed parameter,
    and Torch modules, whose weights were drawn when they were made."""
    parts, seeded = parts_of(estimator).values(), list(map(id, seed_owners(estimator).values()))
    unseeded = [part for part in parts if _is_foreign(part) and id(part) not in seeded]
    made = [value for value in estimator.get_params().values() if _has_weights(value)]
    return tuple(dict.fromkeys(type(part).__name__ for part in (*unseeded, *made)))


def may_draw(estimator: Any) -> bool:
    """Whether any part has a seed, or is code from elsewhere that may hold chance."""
    return bool(seed_owners(estimator) or unreached_parts(estimator))


def frozen_parts(estimator: Any) -> tuple[str, ...]:
    """Parts that keep their earlier fit when they are cloned."""
    frozen = (part for part in parts_of(estimator).values() if _keeps_its_fit(part))
    return tuple(type(getattr(part, "estimator", part)).__name__ for part in frozen)


def _keeps_its_fit(part: Any) -> bool:
    own_way = getattr(type(part), "__sklearn_clone__", BaseEstimator.__sklearn_clone__)
    return own_way is not BaseEstimator.__sklearn_clone__ and clone(part) is part


def shuffles(value: Any) -> bool:
    """Whether `value` is a splitter that draws on its `random_state`."""
    is_splitter = hasattr(value, "get_n_splits") and hasattr(value, "random_state")
    return is_splitter and bool(getattr(value, "shuffle", True))


def assign_seeds(
    estimator: Any,
    model_seeds: Iterable[int],
    recorded: Mapping[int, Mapping[str, int]] | None = None,
    main: str | None = None,
) -> dict[int, dict[str, int]]:
    """The model itself gets the seed. One seed for all would make an ensemble's members equal.

    `main` is the path of the model's seed, for a model inside a wrapper.
    `recorded` values hold, and a seed by another name that the record did not set stays as it is.
    """
    own = [final_step(estimator)[0] + name for name in OWN_SEEDS]
    paths = seed_owners(estimator)
    if main is not None:
        if not isinstance(main, str) or main not in paths:
            known = ", ".join(paths) or "–"
            raise SeedbookError(t("sweep.error.seed_parameter", value=repr(main), known=known))
        own = [main]

    def values(seed: int) -> dict[str, int]:
        made = {path: seed if path in own else derived_seed(seed, path) for path in paths}
        if recorded is None:
            return made
        kept = (path for path in made if path in recorded[seed] or _last(path) == "random_state")
        return {path: recorded[seed].get(path, made[path]) for path in kept}

    return {seed: values(seed) for seed in model_seeds}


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
    if not _is_estimator(estimator):
        raise SeedbookError(t("sweep.error.estimator", type=type(estimator).__name__))
    generators = [
        path
        for path, owner in seed_owners(estimator).items()
        if isinstance(getattr(owner, _last(path), None), RandomState | Generator)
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
        if _is_seed(key, None):
            yield key
        elif isinstance(candidates, list | tuple):
            for candidate in candidates:
                inner = candidate.get_params() if hasattr(candidate, "get_params") else {}
                yield from (
                    f"{key}__{name}"
                    for name, value in inner.items()
                    if _is_seed(name, value) and value is not None
                )


def _last(path: str) -> str:
    return path.rpartition("__")[2].rpartition(".")[2]


def _is_seed(path: str, value: Any) -> bool:
    name = _last(path)
    takes_one = value is None or is_integer(value) or isinstance(value, RandomState | Generator)
    return name == "random_state" or (takes_one and (name == "seed" or name.endswith("_seed")))


def _is_estimator(value: Any) -> bool:
    return hasattr(value, "fit") and hasattr(value, "get_params") and not isinstance(value, type)


def _is_foreign(part: Any) -> bool:
    """A Pipeline of any library only passes its data on."""
    return not type(part).__module__.startswith("sklearn.") and not hasattr(part, "steps")


def _has_weights(value: Any) -> bool:
    torch = sys.modules.get("torch")
    return torch is not None and isinstance(value, torch.nn.Module) and bool(value.state_dict())


def derived_seed(seed: int, path: str) -> int:
    # 31 bits, because compiled estimators keep their seed in a C int.
    return int.from_bytes(hashlib.sha256(f"{seed}:{path}".encode()).digest()[:4]) >> 1
