"""Copies a function with the variables that it uses, as a worker process would receive it."""

import io
import pickle
from typing import Any, TypeVar

try:
    import cloudpickle
except ImportError:  # joblib has its own up to 1.5, and depends on the package from 1.6.
    from joblib.externals import cloudpickle

T = TypeVar("T")


class _Copier(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, value: object) -> Any:
        recipe = super().reducer_override(value)
        if isinstance(value, type) and recipe is not NotImplemented and len(recipe) > 2:
            # With its tracking id, loading would find the original class and overwrite its methods.
            build, (*arguments, _, extra), *state = recipe
            return build, (*arguments, None, extra), *state
        return recipe


def copy_of(function: T) -> T:
    """What holds an open file or a generator has no copy, and stands for itself."""
    file = io.BytesIO()
    try:
        _Copier(file).dump(function)
    except (TypeError, pickle.PicklingError):
        return function
    copy: T = pickle.loads(file.getvalue())
    return copy
