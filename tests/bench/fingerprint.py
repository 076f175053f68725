"""Fingerprinting a million rows by 20 columns, beside pandas' own row hashes."""

from functools import partial

import numpy as np
import pandas as pd

from bench.ratios import Ratio, best_times
from seedbook import fingerprint

ROWS = 1_000_000


def tables():
    random = np.random.default_rng(0)
    numbers = random.normal(size=(ROWS, 20))
    yield "floats", pd.DataFrame(numbers).add_prefix("x")
    yield "floats in an array", numbers
    yield "integers", pd.DataFrame(random.integers(-1000, 1000, (ROWS, 20))).add_prefix("x")
    words = pd.Series([f"word {number}" for number in range(50)])
    text = words.sample(ROWS, replace=True, random_state=0, ignore_index=True)
    mixed = pd.DataFrame(numbers[:, :12]).add_prefix("x")
    yield (
        "numbers, text, ids and dates",
        mixed.assign(
            id=[f"row-{number}" for number in range(ROWS)],
            day=pd.date_range("2020", periods=ROWS, freq="min"),
            flag=numbers[:, 0] > 0,
            count=pd.Series(range(ROWS), dtype="Int64").mask(numbers[:, 1] > 1),
            kind=text.astype("category"),
            town=text,
            street=text.mask(numbers[:, 2] > 1),
            note=text.astype(object),
        ),
    )
    yield "text", pd.DataFrame({f"x{number}": text for number in range(20)})


def measure():
    for name, table in tables():
        rows = partial(pd.util.hash_pandas_object, pd.DataFrame(table, copy=False))
        ours, baseline = best_times(partial(fingerprint, table), rows)
        yield Ratio(f"Fingerprint 1,000,000 x 20 {name}", ours, baseline, at_most=3)
