"""Is this score real, or a lucky seed?

Names are imported on first use, so that `import seedbook` does not wait for scikit-learn.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from seedbook._version import __version__ as __version__

if TYPE_CHECKING:
    from seedbook.audits import audit as audit
    from seedbook.fingerprints import fingerprint as fingerprint
    from seedbook.i18n import set_language as set_language
    from seedbook.tables.reading import inspect_table as inspect_table
    from seedbook.tables.reading import read_table as read_table

_MODULES = {
    "audit": "audits",
    "fingerprint": "fingerprints",
    "inspect_table": "tables.reading",
    "read_table": "tables.reading",
    "set_language": "i18n",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'seedbook' has no attribute {name!r}", name=name)
    return getattr(import_module(f"seedbook.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
