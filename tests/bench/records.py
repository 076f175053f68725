"""Audits, records and model files, beside the nearest plain tools."""

import ast
import json

import numpy as np
import skops.io
from sklearn.datasets import load_digits
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import RandomForestClassifier

import seedbook as sb
from bench.ratios import Ratio, best_times
from seedbook.models import dump_model, parse_model
from seedbook.records import dump_sweep, parse_sweep


def measure():
    source = "model = MLPClassifier()\nmodel.fit(X, y)\nprint(model.score(X, y))\n" * 1000
    times = best_times(lambda: sb.audit(source), lambda: list(ast.walk(ast.parse(source))))
    yield Ratio("Audit 3,000 lines, beside parsing and walking them", *times, at_most=5)

    X = np.random.default_rng(0).normal(size=(100_000, 1))
    guesses = DummyClassifier(strategy="uniform")
    sweep = sb.seed_sweep(guesses, X, X[:, 0] > 0, model_seeds=10, split_seeds=10)

    def plain_json():
        return json.dumps([run.predictions.tolist() for run in sweep.runs])

    work = "Record of 100 runs on 100,000 rows, beside its predictions as plain JSON"
    times = best_times(lambda: parse_sweep(dump_sweep(sweep)), lambda: json.loads(plain_json()))
    yield Ratio(f"{work}: save and load", *times, at_least=1)
    sizes = len(dump_sweep(sweep)) / 1e6, len(plain_json()) / 1e6
    yield Ratio(f"{work}: size", *sizes, unit="MB", at_least=4)

    forest = RandomForestClassifier(random_state=0).fit(*load_digits(return_X_y=True))
    content = dump_model(forest)
    trusted = skops.io.get_untrusted_types(data=content)
    times = best_times(lambda: parse_model(content), lambda: skops.io.loads(content, trusted))
    yield Ratio("Load and check a forest of 100 trees, beside unchecked skops", *times, at_most=3)
