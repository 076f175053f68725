"""The notebook's own modules, such as those in `src/`, watched as its cells are."""

import ast
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import ModuleType

from seedbook.lucky import sites
from seedbook.lucky.watcher import Watcher


class OwnModules:
    """A finder for `sys.meta_path`. It looks beside the notebook, and where the notebook says."""

    def __init__(self, folder: str, watcher: Watcher, names: set[str]) -> None:
        self._folder, self._watcher = folder, watcher
        self._usual_path = list(sys.path)
        self.names = names

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: object = None
    ) -> ModuleSpec | None:
        scratch = self._watcher.scratch
        if path is None:
            added = [entry for entry in sys.path if entry not in self._usual_path]
            real = [scratch.real(entry) for entry in (self._folder, *added)]
            # A cell may have written the module.
            spec = PathFinder.find_spec(name, [*map(scratch.to_read, real), *real])
            is_bare_folder = spec is not None and spec.origin is None
            if name == "seedbook" or (is_bare_folder and PathFinder.find_spec(name)):
                return None
        else:
            spec = PathFinder.find_spec(name, path) if name.split(".")[0] in self.names else None
        if spec is None or "site-packages" in (spec.origin or ""):
            return None
        self.names.add(name)
        if spec.origin is None:
            spec.submodule_search_locations = list(spec.submodule_search_locations or [])
        elif isinstance(spec.loader, SourceFileLoader):
            spec.loader = _Loader(name, spec.origin, self._watcher)
        return spec

    def already_imported(self) -> set[str]:
        """Those that this Python has without a watcher, from the student's own run."""

        def is_beside(name: str, module: ModuleType) -> bool:
            home = str(Path(self._folder, name.split(".")[0]))
            places = [vars(module).get("__file__") or "", *vars(module).get("__path__", ())]
            return any(place.startswith(home) for place in places if isinstance(place, str))

        beside = {path.stem for path in Path(self._folder).iterdir()} - {"seedbook"}
        known = list(sys.modules.items())
        return {n for n, m in known if n.split(".")[0] in beside and m and is_beside(n, m)}


class _Loader(SourceFileLoader):
    def __init__(self, name: str, path: str, watcher: Watcher) -> None:
        super().__init__(name, path)
        self._watcher = watcher

    def exec_module(self, module: ModuleType) -> None:
        label = f"{self.name.replace('.', '/')}.py"
        tree = self._watcher.sites.watched(
            ast.parse(Path(self.path).read_bytes(), self.path), label
        )
        vars(module).update(self._watcher.hooks, **{sites.FILE: label})
        exec(compile(tree, self.path, "exec", dont_inherit=True), vars(module))
