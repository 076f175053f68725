"""What the snapshot has imported. It never runs a student's code, or Seedbook's own."""

import gc
import sys
from importlib import import_module

# Each addition lengthens the first download, which must stay below stock Pyodide's.
MODULES = """
    numpy.random numpy.ma sklearn.datasets sklearn.linear_model sklearn.metrics
    sklearn.model_selection sklearn.neural_network sklearn.pipeline sklearn.preprocessing
    joblib.externals.cloudpickle asyncio fractions html importlib.metadata importlib.readers
    importlib.resources pyodide.webloop
"""

# This archive is empty, and importlib.metadata would hold it open.
sys.path.remove("/lib/python314.zip")

# scikit-learn imports pandas where it can, and then makes no use of it.
sys.modules["pandas"] = None  # type: ignore[assignment]
for name in MODULES.split():
    import_module(name)
del sys.modules["pandas"]

gc.collect()
# These objects live for good, so later collections need not walk them.
gc.freeze()
