"""Turns a folder into packs: gzipped runs of files, with an index of where each file is.

The formats are in `site/src/protocol/image.ts`.
"""

import gzip
import hashlib
import json
import re
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import reduce
from itertools import groupby
from operator import getitem
from pathlib import Path
from typing import Any, TypedDict

#: For files that nothing asks for: few enough packs, and little waste when one file is wanted.
PACK_BYTES = 1_200_000


class Asset(TypedDict):
    name: str
    bytes: int
    crc32: int


class Packed(TypedDict):
    index: Asset
    at_start: dict[str, Asset]


def write_gzip_asset(out: Path, label: str, content: bytes) -> Asset:
    packed = gzip.compress(content, mtime=0)
    # Not ".gz": some hosts would unpack that on the way, and others would not.
    name = f"{label}-{hashlib.sha256(packed).hexdigest()[:12]}.bin"
    (out / name).write_bytes(packed)
    return {"name": name, "bytes": len(packed), "crc32": zlib.crc32(packed)}


def write_packs(
    folder: Path,
    out: Path,
    at_start: Mapping[str, Sequence[str]],
    together: Sequence[Sequence[str]] = (),
    listed_later: str = "",
) -> Packed:
    """Each list in `at_start` makes one pack, and each in `together` one for each package.

    A file goes into the first pack that asks for it. What the folders in `listed_later` hold is
    kept out of the index, which every start downloads.
    """
    unplaced = {path: (folder / path).stat().st_size for path in list_files(folder)}
    plans: list[tuple[str, list[str]]] = []
    root: dict[str, Any] = {}

    def plan(label: str, wanted: Iterable[str]) -> None:
        members = [path for path in wanted if path in unplaced]
        offset = 0
        for path in members:
            *parents, file_name = path.split("/")
            parent = root
            for part in parents:
                parent = parent.setdefault(part, {})
            parent[file_name] = [len(plans), offset, unplaced[path]]
            offset += unplaced.pop(path)
        plans.append((label, members))

    def write_pack(label: str, members: list[str]) -> Asset:
        return write_gzip_asset(out, label, b"".join((folder / m).read_bytes() for m in members))

    for label, paths in at_start.items():
        plan(label, paths)
    for paths in together:
        for package, members in groupby(sorted(unplaced.keys() & paths, key=_order), _package):
            plan(package, members)
    for package, neighbours in list(_by_neighbourhood(unplaced)):
        plan(package, neighbours)

    with ThreadPoolExecutor() as threads:
        assets = list(threads.map(lambda planned: write_pack(*planned), plans))
    packs = [{**asset, "label": label} for asset, (label, _) in zip(assets, plans, strict=True)]
    if listed_later:
        listings = _take_listings(reduce(getitem, listed_later.split("/"), root), len(packs))
        packs.append({**write_gzip_asset(out, "listings", listings), "label": "python"})
    index = json.dumps({"packs": packs, "root": root}, separators=(",", ":")).encode()
    return {
        "index": write_gzip_asset(out, "index", index),
        "at_start": dict(zip(at_start, assets, strict=False)),
    }


def _take_listings(parent: dict[str, Any], pack: int) -> bytes:
    listings = b""
    for name, entry in parent.items():
        if isinstance(entry, dict):
            listing = json.dumps(entry, separators=(",", ":")).encode()
            parent[name] = {"": [pack, len(listings), len(listing)]}
            listings += listing
    return listings


def list_files(folder: Path) -> list[str]:
    return sorted(f.relative_to(folder).as_posix() for f in folder.rglob("*") if f.is_file())


def _package(path: str) -> str:
    package = re.search(r"site-packages/(?:__pycache__/)?(\w+)", path)
    return package[1] if package else "python"


def _order(path: str) -> tuple[str, str]:
    return _package(path), path


def _by_neighbourhood(sizes: Mapping[str, int]) -> Iterator[tuple[str, list[str]]]:
    """Source, native libraries and the rest are wanted at different times, so they stay apart."""

    def kind(path: str) -> tuple[str, bool, bool]:
        return _package(path), path.endswith(".py"), path.endswith(".so")

    for (label, *_), paths in groupby(sorted(sizes, key=kind), kind):
        members: list[str] = []
        size = 0
        for path in paths:
            if members and size + sizes[path] > PACK_BYTES:
                yield label, members
                members, size = [], 0
            members.append(path)
            size += sizes[path]
        yield label, members
