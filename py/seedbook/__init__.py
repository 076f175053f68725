"""Is this score real, or a lucky seed?

Names are imported on first use, so that `import seedbook` does not wait for scikit-learn.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from seedbook._version import __version__ as __version__

if TYPE_CHECKING:
    from seedbook.analyses.comparison import compare as compare
    from seedbook.analyses.confusion import confusion_spread as confusion_spread
    from seedbook.analyses.variance import variance_sources as variance_sources
    from seedbook.api import Sweep as Sweep
    from seedbook.api import cluster_stability as cluster_stability
    from seedbook.api import compare_models as compare_models
    from seedbook.api import seed_sweep as seed_sweep
    from seedbook.api import sweep_function as sweep_function
    from seedbook.audits import audit as audit
    from seedbook.errors import SeedbookError as SeedbookError
    from seedbook.fingerprints import fingerprint as fingerprint
    from seedbook.i18n import set_language as set_language
    from seedbook.lab.experiment import prepare_table as prepare_table
    from seedbook.lucky.sweeping import sweep_notebook as sweep_notebook
    from seedbook.models import load_model as load_model
    from seedbook.models import save_model as save_model
    from seedbook.records import make_requirements as make_requirements
    from seedbook.records import make_script as make_script
    from seedbook.records import replay as replay
    from seedbook.results import compare_results as compare_results
    from seedbook.sweeps.execution import SweepInterrupted as SweepInterrupted
    from seedbook.tables.reading import inspect_table as inspect_table
    from seedbook.tables.reading import read_table as read_table

_MODULES = {
    "SeedbookError": "errors",
    "Sweep": "api",
    "SweepInterrupted": "sweeps.execution",
    "audit": "audits",
    "cluster_stability": "api",
    "compare": "analyses.comparison",
    "compare_models": "api",
    "confusion_spread": "analyses.confusion",
    "fingerprint": "fingerprints",
    "inspect_table": "tables.reading",
    "load_model": "models",
    "make_requirements": "records",
    "make_script": "records",
    "prepare_table": "lab.experiment",
    "read_table": "tables.reading",
    "replay": "records",
    "save_model": "models",
    "compare_results": "results",
    "sweep_notebook": "lucky.sweeping",
    "seed_sweep": "api",
    "set_language": "i18n",
    "sweep_function": "api",
    "variance_sources": "analyses.variance",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'seedbook' has no attribute {name!r}", name=name)
    return getattr(import_module(f"seedbook.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
