"""How often `compare` names a winner, in seeded simulations where the truth is known."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from scipy.signal import lfilter
from sklearn.dummy import DummyClassifier, DummyRegressor

import seedbook as sb
from seedbook.core.runs import Run
from seedbook.sweeps.estimator import plan_estimator

ROWS, SEEDS = 400, 5
TRUTH = np.arange(ROWS, dtype=np.uint8) % 2


@cache
def empty_sweep(splits, scoring, group_size):
    groups = np.arange(ROWS) // group_size if group_size > 1 else None
    options = {"split_seeds": splits, "model_seeds": SEEDS, "scoring": scoring, "groups": groups}
    return plan_estimator(sb.Sweep, DummyClassifier(), np.zeros((ROWS, 1)), TRUTH, **options).table


def simulated(rng, empty, difficulty, skill, seed_effect):
    """A model that suits some rows of this data set by chance, and has better and worse seeds."""
    groups = np.arange(ROWS) if empty.data.groups is None else empty.data.groups
    suits = rng.normal(size=ROWS)[groups]
    luck = seed_effect * rng.normal(size=(SEEDS, 1))
    runs = []
    for label, split in empty.split_rows.items():
        noise = 0.5 * rng.normal(size=(SEEDS, len(split.test)))
        right = skill + luck + (suits - difficulty)[split.test] + noise > 0
        truth = TRUTH[split.test]
        for seed, hits in enumerate(right):
            balanced = (hits[truth == 0].mean() + hits[truth == 1].mean()) / 2
            score = hits.mean() if empty.metric.name == "accuracy" else balanced
            runs.append(Run({"split": label, "model": seed}, score, predictions=truth ^ ~hits))
    return replace(empty, runs=tuple(runs))


def verdicts(splits, seed_effect, gap=0.0, scoring="accuracy", group_size=1, trials=300):
    rng = np.random.default_rng(0)
    empty = empty_sweep(splits, scoring, group_size)
    found = []
    for _ in range(trials):
        difficulty = rng.normal(size=ROWS)
        a, b = (simulated(rng, empty, difficulty, 1 + edge, seed_effect) for edge in (gap, 0))
        found.append(sb.compare(a, b).verdict)
    return np.array(found)


@pytest.mark.parametrize("seed_effect", [0.0, 0.7])
@pytest.mark.parametrize("splits", [1, 5, 30])
def test_equal_models_rarely_have_a_winner(splits, seed_effect):
    assert np.mean(verdicts(splits, seed_effect) != "cannot_tell") <= 0.10


@pytest.mark.parametrize("seed_effect", [0.0, 0.7])
def test_the_same_for_a_metric_that_needs_the_bootstrap(seed_effect):
    found = verdicts(1, seed_effect, scoring="balanced_accuracy", trials=40)
    assert np.mean(found != "cannot_tell") <= 0.10


def test_the_same_when_test_rows_come_in_groups():
    assert np.mean(verdicts(1, 0.0, group_size=8) != "cannot_tell") <= 0.10


@pytest.mark.parametrize(
    ("splits", "scoring"), [(1, "accuracy"), (1, "balanced_accuracy"), (10, "accuracy")]
)
def test_a_large_gap_is_found(splits, scoring):
    assert np.mean(verdicts(splits, 0.1, gap=1.5, scoring=scoring, trials=20) == "a_better") >= 0.9


def forecast_comparisons(memory, worse=1.0):
    """Two forecasters of the last rows of a series, whose errors each follow an AR(1) process."""
    rng, last = np.random.default_rng(0), [(range(10), range(10, ROWS))]
    options = {"cv": last, "model_seeds": 1, "scoring": "neg_mean_absolute_error"}
    empty = plan_estimator(
        sb.Sweep, DummyRegressor(), np.zeros((ROWS, 1)), np.zeros(ROWS), **options
    ).table

    def forecaster(size):
        errors = size * lfilter([1], [1, -memory], rng.normal(size=ROWS))[10:]
        return replace(
            empty, runs=(Run({"split": 0, "model": 0}, np.abs(errors).mean(), predictions=errors),)
        )

    return [sb.compare(forecaster(1), forecaster(worse)) for _ in range(400)]


@pytest.mark.parametrize("memory", [0.0, 0.5, 0.7, 0.95])
def test_equal_forecasters_rarely_have_a_winner_when_errors_persist(memory):
    assert np.mean([pair.verdict != "cannot_tell" for pair in forecast_comparisons(memory)]) <= 0.10


def test_a_much_better_forecaster_is_found():
    pairs = forecast_comparisons(0.7, worse=1.6)
    assert np.mean([pair.verdict == "a_better" for pair in pairs]) >= 0.9
    assert "stretches of rows" in str(pairs[0])
