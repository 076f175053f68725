"""A short, pinned requirements.txt for a record."""

import re

from seedbook.errors import SeedbookError
from seedbook.files import FilePath
from seedbook.i18n import t
from seedbook.records.reading import as_sweep
from seedbook.sweeps.sweep import Sweep

#: A stranger's record must not choose what gets installed.
_LIBRARIES = ("numpy", "pandas", "scikit-learn", "scipy")
_VERSION = re.compile(
    r"(\d+(?:\.\d+)*(?:(?:a|b|rc)\d+)?(?:\.post\d+)?(?:\.dev\d+)?)(?:\+[\w.]*)?", re.ASCII
)


def make_requirements(record: Sweep | FilePath) -> str:
    """The libraries that decide a sweep's numbers, at the versions that it ran with."""
    versions = {name.lower(): version for name, version in as_sweep(record).versions.items()}
    pins = [f"{name}=={_valid(name, versions[name])}\n" for name in _LIBRARIES if name in versions]
    if not pins:
        raise SeedbookError(t("record.error.no_versions"))
    python = f"# Python {_valid('Python', versions['python'])}\n" if "python" in versions else ""
    return python + "".join(pins)


def _valid(name: str, version: str) -> str:
    """Without any local part, which no package index would have."""
    if not (match := _VERSION.fullmatch(version)):
        raise SeedbookError(t("record.error.version", name=name, version=repr(version[:40])))
    return match[1]
