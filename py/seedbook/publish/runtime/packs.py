"""Turns a folder into packs: downloads of deflated files, with an index of where each file is.

The formats are in `site/src/protocol/image.ts`.
"""

import gzip
import hashlib
import json
import re
import zlib
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby
from pathlib import Path
from typing import Any, TypedDict

#: For files that nothing asks for: few enough packs, and little waste when one file is wanted.
PACK_BYTES = 400_000


class Asset(TypedDict):
    name: str
    bytes: int


class Packed(TypedDict):
    index: Asset
    at_start: dict[str, Asset]
    others: list[Asset]


def write_asset(out: Path, label: str, content: bytes) -> Asset:
    # Not ".gz": some hosts would unpack that on the way, and others would not.
    name = f"{label}-{hashlib.sha256(content).hexdigest()[:12]}.bin"
    (out / name).write_bytes(content)
    return {"name": name, "bytes": len(content)}


def write_gzip_asset(out: Path, label: str, content: bytes, level: int = 9) -> Asset:
    return write_asset(out, label, gzip.compress(content, level, mtime=0))


def write_packs(
    folder: Path,
    out: Path,
    at_start: Mapping[str, Sequence[str]],
    together: Sequence[Sequence[str]] = (),
) -> Packed:
    """Each list in `at_start` makes one pack, and each in `together` one for each package.

    A file goes into the first pack that asks for it.
    """
    paths = list_files(folder)
    with ThreadPoolExecutor() as threads:
        contents = threads.map(
            lambda path: zlib.compress((folder / path).read_bytes(), 9, -15), paths
        )
        unplaced = dict(zip(paths, contents, strict=True))
    packs: list[dict[str, Any]] = []
    root: dict[str, Any] = {}

    def write_pack(label: str, members: Sequence[str]) -> Asset:
        content = bytearray()
        for path in members:
            if (deflated := unplaced.pop(path, None)) is not None:
                *parents, file_name = path.split("/")
                parent = root
                for part in parents:
                    parent = parent.setdefault(part, {})
                size = (folder / path).stat().st_size
                parent[file_name] = [len(packs), len(content), len(deflated), size]
                content += deflated
        asset = write_asset(out, label, bytes(content))
        packs.append({**asset, "label": label})
        return asset

    first = {label: write_pack(label, members) for label, members in at_start.items()}
    others = [
        write_pack(package, list(members))
        for paths in together
        for package, members in groupby(sorted(unplaced.keys() & paths, key=_order), _package)
    ]
    others += [write_pack(*pack) for pack in list(_by_neighbourhood(unplaced))]
    index = json.dumps({"packs": packs, "root": root}, separators=(",", ":")).encode()
    return {"index": write_gzip_asset(out, "index", index), "at_start": first, "others": others}


def list_files(folder: Path) -> list[str]:
    return sorted(f.relative_to(folder).as_posix() for f in folder.rglob("*") if f.is_file())


def _package(path: str) -> str:
    package = re.match(r"site-packages/(?:__pycache__/)?(\w+)", path)
    return package[1] if package else "python"


def _order(path: str) -> tuple[str, str]:
    return _package(path), path


def _by_neighbourhood(files: Mapping[str, bytes]) -> Iterator[tuple[str, list[str]]]:
    """Source, native libraries and the rest are wanted at different times, so they stay apart."""

    def kind(path: str) -> tuple[str, bool, bool]:
        return _package(path), path.endswith(".py"), path.endswith(".so")

    for (label, *_), paths in groupby(sorted(files, key=kind), kind):
        members: list[str] = []
        size = 0
        for path in paths:
            if members and size + len(files[path]) > PACK_BYTES:
                yield label, members
                members, size = [], 0
            members.append(path)
            size += len(files[path])
        yield label, members
