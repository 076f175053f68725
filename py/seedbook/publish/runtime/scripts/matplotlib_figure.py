"""The files that this reads make one download."""

import io

import matplotlib

matplotlib.use("svg")

from matplotlib import pyplot

pyplot.plot([1, 2], label="line")
pyplot.legend()
pyplot.savefig(io.StringIO(), format="svg", bbox_inches="tight")
