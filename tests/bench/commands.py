"""`seedbook sweep`, from start to exit, beside a plain script that makes the same 25 fits."""

import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from bench.ratios import Ratio, best_times
from bench.tables import mixed
from support.lab import orchard

PLAIN = """
import sys
import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestRegressor
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Ridge
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

path, target, kind = sys.argv[1:]
X = pd.read_csv(path).drop(columns=["id", "day"], errors="ignore")
y = X.pop(target)
numbers = list(X.select_dtypes("number"))
for split in range(5):
    X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=split)
    for seed in range(5):
        prepare = make_column_transformer(
            (make_pipeline(SimpleImputer(strategy="median"), StandardScaler()), numbers),
            remainder=OneHotEncoder(handle_unknown="ignore", sparse_output=False),
        )
        model = (RandomForestRegressor if kind == "forest" else Ridge)(random_state=seed)
        print(make_pipeline(prepare, model).fit(X_train, y_train).score(X_test, y_test))
"""


def measure():
    work = [
        ("300 x 5, ridge", orchard(300), "price", "linear"),
        ("2,000 x 5, forest", orchard(2000), "price", "forest"),
        ("100,000 x 50, ridge", mixed(100_000), "n0", "linear"),
    ]
    with tempfile.TemporaryDirectory() as folder:
        path, environment = Path(folder, "table.csv"), {**os.environ, "SEEDBOOK_CACHE": folder}
        run = partial(subprocess.run, check=True, capture_output=True, env=environment)
        for name, table, target, model in work:
            table.to_csv(path, index=False)
            ours = [sys.executable, "-m", "seedbook", "sweep", path, "-t", target, "-m", model]
            plain = [sys.executable, "-c", PLAIN, path, target, model]
            times = best_times(partial(run, ours), partial(run, plain), repeats=2)
            yield Ratio(f"seedbook sweep, {name}", *times)
