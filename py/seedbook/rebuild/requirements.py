"""A short, pinned requirements.txt for a record."""

import re

from seedbook.core.table import RunTable
from seedbook.errors import SeedbookError
from seedbook.i18n import t

#: A stranger's record must not choose what gets installed.
_LIBRARIES = ("numpy", "pandas", "scikit-learn", "scipy")
_VERSION = re.compile(
    r"(\d+(?:\.\d+)*(?:(?:a|b|rc)\d+)?(?:\.post\d+)?(?:\.dev\d+)?)(?:\+[\w.]*)?", re.ASCII
)


def requirements_of(table: RunTable) -> str:
    versions = {name.lower(): version for name, version in table.versions.items()}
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
