"""Stands in for `google.colab`: the user's own files are the drive, and are already uploaded."""

import sys
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from types import ModuleType

from seedbook.notebooks.search import Search

UPLOAD = "files.upload()"
CODE_AND_NOTES = (".ipynb", ".py", ".md")


class Uploaded(Mapping[str, bytes]):
    """Any file by its name. Code that takes whichever was uploaded needs there to be just one."""

    def __init__(self, search: Search) -> None:
        self._search = search

    def __getitem__(self, name: str) -> bytes:
        return self._search.file(name).read_bytes()

    def __iter__(self) -> Iterator[str]:
        search = self._search
        files = [path for path in search.files() if path.suffix not in CODE_AND_NOTES]
        files = [path for path in files if search.name(path) == search.chosen.get(UPLOAD)] or files
        return iter([search.name(search.one(UPLOAD, files))])

    def __len__(self) -> int:
        return 1

    def __repr__(self) -> str:
        return repr([self._search.name(path) for path in self._search.files()])


def fill(colab: ModuleType, current: Callable[[], Search]) -> None:
    def mount(mountpoint: str, *_: object, **__: object) -> None:
        current().tell(mountpoint, current().folder)

    def download(filename: str | Path) -> None:
        """The file is among the user's own already. A missing one is still an error."""
        Path(filename).open("rb").close()

    members: dict[str, dict[str, object]] = {
        "drive": {"mount": mount, "flush_and_unmount": lambda *_, **__: None},
        "files": {"upload": lambda *_, **__: Uploaded(current()), "download": download},
    }
    for name, functions in members.items():
        module = sys.modules[f"{colab.__name__}.{name}"] = ModuleType(f"{colab.__name__}.{name}")
        vars(module).update(functions)
        setattr(colab, name, module)
