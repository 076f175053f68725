"""What a cell can set for the libraries without patching them. A helper takes it all over."""

import os
import pickle
import random
import sys
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import reduce
from importlib.util import find_spec
from operator import getitem
from typing import Any

import numpy as np
import sklearn
from scipy import special

from seedbook import i18n

#: The libraries use these where they find them, and micropip installs only in the main Python.
OPTIONAL_PACKAGES = ("bottleneck", "numexpr", "polars", "pyarrow")


def can_be_carried() -> bool:
    """NumPy's other ways to report a division by zero go past `warnings`."""
    return set(np.geterr().values()) <= {"ignore", "warn", "raise"} and not any(
        name in sys.modules or find_spec(name) for name in OPTIONAL_PACKAGES
    )


def current() -> dict[str, Any]:
    return {
        "buffer": np.getbufsize(),
        "environment": dict(os.environ),
        "errors": np.geterr(),
        "filters": list(warnings.filters),
        "generators": generators(),
        "language": i18n.get_language(),
        "pandas": _changed_pandas_options(),
        "printing": np.get_printoptions(),
        "recursion": sys.getrecursionlimit(),
        "sklearn": sklearn.get_config(),
        "special": special.geterr(),
    }


@contextmanager
def applied(settings: dict[str, Any]) -> Iterator[None]:
    """What is not put back afterwards is set anew for each group."""
    os.environ.clear()
    os.environ.update(settings["environment"])
    set_generators(settings["generators"])
    i18n.set_language(settings["language"])
    sys.setrecursionlimit(settings["recursion"])
    with ExitStack() as stack:
        stack.enter_context(np.errstate(**settings["errors"]))
        np.setbufsize(settings["buffer"])
        stack.enter_context(np.printoptions(**settings["printing"]))
        stack.enter_context(sklearn.config_context(**settings["sklearn"]))
        stack.enter_context(special.errstate(**settings["special"]))
        if settings["pandas"]:
            import pandas

            stack.enter_context(pandas.option_context(settings["pandas"]))
        stack.enter_context(warnings.catch_warnings())
        warnings.filters = settings["filters"]
        yield


def generators() -> bytes:
    """The state of the global generators."""
    return pickle.dumps((np.random.get_state(legacy=False), random.getstate()))


def set_generators(state: bytes) -> None:
    numpys, pythons = pickle.loads(state)
    np.random.set_state(numpys)
    random.setstate(pythons)


def _changed_pandas_options() -> dict[str, Any]:
    if (config := sys.modules.get("pandas._config.config")) is None:
        return {}
    return {
        name: value
        for name, option in config._registered_options.items()
        if (value := reduce(getitem, name.split("."), config._global_config)) != option.defval
    }
