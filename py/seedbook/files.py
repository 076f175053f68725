"""Reading and writing the files that Seedbook stores, with errors that name the file."""

import os
from os import PathLike
from pathlib import Path

from seedbook.errors import SeedbookError
from seedbook.i18n import t

FilePath = str | PathLike[str]


def read_file(path: FilePath, limit: int) -> bytes:
    try:
        check_size(Path(path).stat().st_size, limit)
        return Path(path).read_bytes()
    except OSError as error:
        raise SeedbookError(t("files.unreadable", path=path, reason=error.strerror)) from error


def write_file(path: FilePath, content: bytes) -> None:
    """A failure part of the way leaves the earlier file as it was."""
    target = Path(path).resolve()
    draft = target.parent / f".seedbook-{os.urandom(4).hex()}.part"
    try:
        if target.exists() and not target.is_file():  # Such as /dev/stdout.
            target.write_bytes(content)
            return
        try:
            draft.write_bytes(content)
            if target.exists():
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise SeedbookError(t("files.unwritable", path=path, reason=error.strerror)) from error


def check_size(size: int, limit: int) -> None:
    if size > limit:
        raise SeedbookError(t("files.too_large", size=-(-size // 10**6), limit=limit // 10**6))
