"""What code can change in its process, apart from its variables and its files."""

import os
import sys
from collections.abc import Callable
from typing import Any

import numpy as np
import sklearn

from seedbook.lucky import generators


def saved_settings() -> Callable[[], None]:
    """Gives a function that brings them back to how they are now."""
    path, environment, config, errors = (
        list(sys.path),
        dict(os.environ),
        sklearn.get_config(),
        np.geterr(),
    )
    states = [(each, generators.get_state(each)) for each in generators.global_generators()]
    options = {key: place[name] for key, place, name, _ in _pandas_options()}
    figures = _figures()

    def restore() -> None:
        sys.path[:] = path
        for name in os.environ.keys() - environment.keys():
            del os.environ[name]
        os.environ.update({k: v for k, v in environment.items() if os.environ.get(k) != v})
        sklearn.set_config(**config)
        np.seterr(**errors)
        for generator, state in states:
            generators.set_state(generator, state)
        for key, place, name, default in _pandas_options():
            place[name] = options.get(key, default)
        for number in _figures() - figures:
            sys.modules["matplotlib.pyplot"].close(number)

    return restore


def _pandas_options() -> list[tuple[str, dict[str, Any], str, Any]]:
    """`get_option` would warn about each one that is deprecated."""
    config = sys.modules.get("pandas._config.config")
    known = config._registered_options.items() if config else ()
    return [(key, *config._get_root(key), option.defval) for key, option in known]  # type: ignore[union-attr]


def _figures() -> set[int]:
    pyplot = sys.modules.get("matplotlib.pyplot")
    return set(pyplot.get_fignums()) if pyplot else set()
