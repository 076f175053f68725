"""Common work beyond the snapshot. The files that it reads make one download for each package."""

import io
from importlib import import_module

import matplotlib
import pandas as pd
from matplotlib import pyplot

for name in ("cluster", "compose", "dummy", "ensemble", "impute", "neighbors", "tree"):
    import_module(f"sklearn.{name}")

table = pd.read_csv(io.StringIO("a,b\n1,x\n2,y"))
repr(table), table.describe()._repr_html_(), table.groupby("b").mean().to_csv()

matplotlib.use("agg")
pyplot.plot([1, 2], label="line")
pyplot.legend()
pyplot.savefig(io.StringIO(), format="svg", bbox_inches="tight")
