"""Runs set-up when a package is first imported, so that unused packages are never loaded."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType

_pending: dict[str, Callable[[], AbstractContextManager[None]]] = {}


def when_imported(name: str, callback: Callable[[], object]) -> None:
    @contextmanager
    def afterwards() -> Iterator[None]:
        yield
        callback()

    if sys.modules.get(name):
        callback()
    else:
        around_import(name, afterwards)


@contextmanager
def while_watching(name: str, callback: Callable[[], None]) -> Iterator[None]:
    """`when_imported`, for the length of a block."""
    when_imported(name, callback)
    try:
        yield
    finally:
        _pending.pop(name, None)


def around_import(name: str, context: Callable[[], AbstractContextManager[None]]) -> None:
    """Run the module's own code inside `context()`."""
    _pending[name] = context
    if _Finder not in sys.meta_path:
        sys.meta_path.insert(0, _Finder)


class _Finder:
    @staticmethod
    def find_spec(
        name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name in _pending else None
        if spec and spec.loader:
            run_module = spec.loader.exec_module

            def exec_module(module: ModuleType) -> None:
                with _pending.get(name, nullcontext)():
                    run_module(module)
                _pending.pop(name, None)
                del vars(spec.loader)["exec_module"]

            vars(spec.loader)["exec_module"] = exec_module
        return spec
