"""`read_table` beside `pandas.read_csv` with the right options, and its growth with the rows."""

import io
import tracemalloc
import warnings
from functools import partial

import numpy as np
import pandas as pd

from bench.ratios import Ratio, best_times
from seedbook import read_table

ROWS = 100_000
TOWNS = ["İzmir", "Muğla", "Iğdır", "Şanlıurfa", "Çorum"]


def mixed(rows):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(50, 30, (rows, 30)).round(2)).add_prefix("x")
    frame = frame.mask(random.random(frame.shape) < 0.02)
    return frame.assign(
        id=[f"row-{number}" for number in range(rows)],
        day=pd.date_range("2020", periods=rows, freq="h").strftime("%Y-%m-%d"),
        **{f"n{number}": random.integers(0, 10_000, rows) for number in range(10)},
        **{f"şehir{number}": random.choice(TOWNS, rows) for number in range(8)},
    )


def files(rows):
    """A name, the bytes, and the options with which pandas reads them rightly."""
    floats = pd.DataFrame(np.random.default_rng(0).normal(size=(rows, 50))).add_prefix("x")
    yield "floats", floats.to_csv(index=False).encode(), {}
    yield "small integers", (floats * 5).astype(int).to_csv(index=False).encode(), {}
    table = mixed(rows)
    yield "numbers, text and dates", table.to_csv(index=False, na_rep="NA").encode(), {}
    yield "every text quoted", table.to_csv(index=False, quoting=2).encode(), {}
    turkish = {"sep": ";", "decimal": ",", "encoding": "cp1254"}
    text = table.to_csv(index=False, sep=";", decimal=",", lineterminator="\r\n")
    yield "as Turkish Excel saves it", text.encode("cp1254"), turkish
    prices = {
        f"x{number}": (table[f"n{number}"] * 1.37).map("{:,.2f}".format) for number in range(5)
    }
    text = table.assign(**prices).to_csv(index=False)
    yield "with thousands marks", text.encode(), {"thousands": ","}
    late = table.astype({"x0": object})
    late.loc[rows - 2, "x0"] = "broken"
    yield "with a late dirty cell", late.to_csv(index=False).encode(), {"na_values": ["broken"]}


def peak_megabytes(function):
    tracemalloc.start()
    function()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def plain_pandas(data, options):
    return pd.read_csv(io.BytesIO(data), **options)


def speeds():
    for name, data, options in files(ROWS):
        ours, baseline = best_times(partial(read_table, data), partial(plain_pandas, data, options))
        yield Ratio(f"Read 100,000 x 50, {name}", ours, baseline, at_most=3)


def growth():
    small, large = (
        partial(read_table, mixed(rows).to_csv(index=False).encode()) for rows in (ROWS // 10, ROWS)
    )
    yield Ratio("Read ten times the rows", *best_times(large, small), at_most=12)
    peaks = peak_megabytes(large), peak_megabytes(small)
    yield Ratio("Read ten times the rows, memory", *peaks, unit="MB", at_most=12)


def measure():
    with warnings.catch_warnings(action="ignore"):  # The dirty cell's.
        yield from speeds()
    yield from growth()
