"""The folder that a build writes. It lists its own files, and replaces or deletes no other."""

import contextlib
import json
import tempfile
import zipfile
from collections.abc import Callable, Iterable
from pathlib import Path

from seedbook.publish.errors import BuildError

LIST_NAME = ".seedbook-files.json"
FORMAT = 1


class OutputFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._keys: dict[str, str] = {}
        self._groups: dict[str, list[str]] = {}
        if (path / LIST_NAME).exists():
            self._read_list()

    def write(self, group: str, files: dict[str, bytes]) -> None:
        """Make `files` the whole of `group`, touching only those that changed."""

        def put(name: str, target: Path) -> None:
            if not target.exists() or target.read_bytes() != files[name]:
                target.write_bytes(files[name])

        self._replace(group, list(files), put, key="")

    def generate(self, group: str, key: str, fill: Callable[[Path], None]) -> None:
        """Make what `fill` writes the whole of `group`, unless it is already there for `key`."""
        if self._keys.get(group) == key and all(
            (self.path / name).is_file() for name in self._groups[group]
        ):
            return
        self.path.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=self.path, prefix=".unfinished-") as folder:
            draft = Path(folder)
            fill(draft)
            names = [p.relative_to(draft).as_posix() for p in draft.rglob("*") if p.is_file()]
            self._replace(group, names, lambda name, target: (draft / name).replace(target), key)

    def names(self, *groups: str) -> list[str]:
        return [name for group in groups for name in self._groups[group]]

    def archive(self, target: Path, top_folder: str) -> None:
        """Zip the site, with any pages that the teacher put beside it."""
        if target.exists() and not _is_our_archive(target):
            raise BuildError(f"{target} was not written by Seedbook. Move it, and build again.")
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".unfinished-") as folder:
            draft = Path(folder, target.name)
            with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as file:
                file.comment = b"Seedbook"
                for path in sorted(self.path.rglob("*")):
                    name = path.relative_to(self.path)
                    if path.is_file() and not any(part[0] == "." for part in name.parts):
                        file.write(path, top_folder / name)
            draft.replace(target)

    def _replace(
        self, group: str, names: list[str], put: Callable[[str, Path], object], key: str
    ) -> None:
        earlier = set(self._groups.get(group, []))
        for name in sorted(set(names) - earlier):
            if (self.path / name).exists():
                raise BuildError(
                    f"{self.path / name} is in the way, and no build of a course put it there. "
                    "Move it, or choose another folder with --out."
                )
        # Listed before they are written, so that an interrupted build still owns them.
        self._write_list(group, earlier.union(names), key="")
        for name in names:
            (self.path / name).parent.mkdir(parents=True, exist_ok=True)
            put(name, self.path / name)
        for name in earlier.difference(names):
            self._delete(name)
        self._write_list(group, names, key)

    def _delete(self, name: str) -> None:
        if not (self.path / name).resolve().is_relative_to(self.path.resolve()):
            return
        (self.path / name).unlink(missing_ok=True)
        with contextlib.suppress(OSError):  # Stops at the first folder that is not empty.
            for folder in Path(name).parents[:-1]:
                (self.path / folder).rmdir()

    def _read_list(self) -> None:
        try:
            listed = json.loads((self.path / LIST_NAME).read_bytes())
            if listed["format"] > FORMAT:
                raise BuildError(f"A newer Seedbook wrote {self.path}. Upgrade, or move it away.")
            self._groups, self._keys = listed["groups"], listed["keys"]
        except (ValueError, KeyError, TypeError):
            raise BuildError(f"{self.path / LIST_NAME} is damaged. Move its folder away.") from None

    def _write_list(self, group: str, names: Iterable[str], key: str) -> None:
        self._groups[group], self._keys[group] = sorted(names), key
        self.path.mkdir(parents=True, exist_ok=True)
        draft = self.path / f"{LIST_NAME}.new"
        draft.write_text(json.dumps({"format": FORMAT, "keys": self._keys, "groups": self._groups}))
        draft.replace(self.path / LIST_NAME)


def _is_our_archive(path: Path) -> bool:
    if not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as file:
        return file.comment == b"Seedbook"
