"""Joins joblib's plain loop, the only kind that Pyodide has.

There is no backend: libraries would see more than one worker, and divide their work differently.
"""

import gc
import inspect
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import product
from types import GeneratorType
from typing import Any

import joblib
from joblib.parallel import SequentialBackend, get_active_backend

from seedbook.kernel import host
from seedbook.kernel.pool import ENTRY_POINTS, is_marked

_ITERATORS: tuple[type, ...] = (
    enumerate,
    product,
    zip,
    type(iter([])),
    type(iter(())),
    type(iter(range(0))),
)
_plain_loop = joblib.Parallel._get_sequential_output
_is_open = False


def install() -> None:
    joblib.Parallel._get_sequential_output = _loop


def _loop(parallel: Any, source: Iterable[Any]) -> Any:
    wanted, available = parallel.n_jobs, host.current.workers
    workers = min(wanted, available) if wanted > 0 else available + 1 + wanted
    if workers < 2 or _is_open or not host.current.can_wait() or _asks_for_order(parallel):
        return _plain_loop(parallel, source)
    if _is_seedbooks(source):
        return _pooled_loop(parallel, source, workers, None)
    parts = list(_parts(source))
    makers = [part for part in parts if isinstance(part, GeneratorType)]
    if all(map(_is_sklearns, makers)) and any(
        ENTRY_POINTS.intersection(maker.gi_code.co_names) for maker in makers
    ):
        inputs = [part for part in parts if not isinstance(part, GeneratorType)]
        return _pooled_loop(parallel, source, workers, inputs)
    return _plain_loop(parallel, source)


def _pooled_loop(
    parallel: Any, source: Iterable[Any], workers: int, inputs: list[Any] | None
) -> Iterator[Any]:
    from seedbook.kernel.pool.group import Group

    global _is_open
    _is_open = True
    try:
        with closing(Group(source, inputs, workers, parallel.n_tasks).turns()) as turns:
            yield from _plain_loop(parallel, turns)
    finally:
        _is_open = False


def _asks_for_order(parallel: Any) -> bool:
    """Or for something that a loop inside a task would not have in a helper."""
    is_sequential = isinstance(get_active_backend()[0], SequentialBackend)
    return bool(is_sequential or parallel.batch_size != "auto" or joblib.Parallel().verbose)


def _is_seedbooks(source: Any) -> bool:
    if isinstance(source, GeneratorType):
        return _module(source).startswith("seedbook.")
    first = source[0] if type(source) is list and len(source) > 1 else None
    return type(first) is tuple and len(first) == 3 and is_marked(first[0])


def _is_sklearns(generator: Any) -> bool:
    return _module(generator).startswith("sklearn.")


def _module(generator: Any) -> str:
    return str(generator.gi_frame.f_globals.get("__name__")) if generator.gi_frame else ""


def _parts(value: Any) -> Iterator[Any]:
    """The generators behind a source of tasks, and everything that they read."""
    if isinstance(value, GeneratorType):
        yield value
        if _is_sklearns(value):
            for part in inspect.getgeneratorlocals(value).values():
                yield from _parts(part)
    elif type(value) in _ITERATORS:
        for held in gc.get_referents(value):
            # `zip` keeps its iterators in a tuple.
            for part in held if type(value) is zip and type(held) is tuple else [held]:
                yield from () if part is type(value) else _parts(part)
    else:
        yield value
