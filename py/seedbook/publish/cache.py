"""Build results kept between runs. An entry is complete or absent."""

import hashlib
import os
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    return Path(os.environ.get("SEEDBOOK_CACHE") or platformdirs.user_cache_path("seedbook"))


def digest_files(paths: Iterable[Path], *extra: str) -> str:
    """A key that changes with any of these files, the files in these folders, or `extra`."""
    digest = hashlib.sha256("\0".join(extra).encode())
    for path in paths:
        for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
            if file.is_file() and "__pycache__" not in file.parts:
                digest.update(file.relative_to(path.parent).as_posix().encode())
                digest.update(hashlib.sha256(file.read_bytes()).digest())
    return digest.hexdigest()[:16]


def cached_folder(kind: str, key: str, fill: Callable[[Path], None], title: str) -> Path:
    """The folder that `fill` wrote for this key, now or in an earlier run."""
    folder = cache_folder() / kind / key
    if not folder.is_dir():
        print(f"{title}...", file=sys.stderr, flush=True)
        folder.parent.mkdir(parents=True, exist_ok=True)
        draft = Path(tempfile.mkdtemp(dir=folder.parent, prefix="unfinished-"))
        try:
            fill(draft)
            if not folder.is_dir():  # Another build may have finished first.
                draft.rename(folder)
        finally:
            shutil.rmtree(draft, ignore_errors=True)
    return folder
