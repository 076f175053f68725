"""Tables and experiments for the tests of the Lab and the command line."""

import numpy as np
import pandas as pd

from seedbook import inspect_table
from seedbook.lab.datasets import Dataset
from seedbook.lab.experiment import Experiment
from seedbook.lab.setup import Model, Setup


def orchard(rows=120):
    """A clean table in which `kind` and `price` can be learned, but not perfectly."""
    random = np.random.default_rng(0)
    weight, sugar = random.normal(150, 30, rows).round(1), random.normal(12, 2, rows).round(2)
    soil = random.choice(["clay", "loam", "sand"], rows)
    merit = weight / 30 + sugar / 2 + (soil == "loam") + random.normal(0, 0.7, rows)
    kind = np.where(merit > np.median(merit), "table", "juice")
    price = (1000 * (merit + random.normal(0, 0.5, rows))).round()
    return pd.DataFrame(
        {"weight": weight, "sugar": sugar, "soil": soil, "kind": kind, "price": price}
    )


def dataset(frame):
    return Dataset.from_reading(inspect_table(frame.to_csv(index=False).encode()))


def experiment(frame, target="kind", models=("tree",), **setup):
    models = [Model(each) if isinstance(each, str) else each for each in models]
    setup = {"model_seeds": 2, "split_seeds": 3, **setup}
    return Experiment(dataset(frame), Setup(target=target, models=models, **setup))


def run_log():
    """Three methods on nine data sets, with three seeds each. "ours" is the better one."""
    random = np.random.default_rng(0)
    return pd.DataFrame(
        {"model": model, "dataset": f"set {n}", "seed": seed, "test_acc": random.normal(mean, 0.01)}
        for n in range(9)
        for model, edge in [("forest", 0), ("linear", 0), ("ours", 0.04)]
        for mean in [0.6 + n / 30 + edge]
        for seed in range(3)
    )
