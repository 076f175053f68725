"""`sweep_function` is a plain loop, or with `n_jobs` gives every call a copy."""

import threading

import pytest
from joblib import parallel_config

import seedbook as sb


def counter():
    history = []

    class Counter:
        def score(self, seed):
            history.append(seed)
            return len(history)

    return Counter().score, history


@pytest.mark.parametrize("n_jobs", [None, 1])
def test_calls_run_in_order_whatever_joblib_is_set_to(n_jobs):
    score, history = counter()
    with parallel_config("loky", n_jobs=2):
        assert sb.sweep_function(score, seeds=4, n_jobs=n_jobs).scores.tolist() == [[1, 2, 3, 4]]
    assert history == [0, 1, 2, 3]


@pytest.mark.parametrize("backend", ["sequential", "threading", "loky"])
def test_with_n_jobs_every_call_has_a_copy(backend):
    score, history = counter()
    with parallel_config(backend):
        assert sb.sweep_function(score, seeds=4, n_jobs=2).scores.tolist() == [[1, 1, 1, 1]]
    score(7)
    assert history == [7]


def test_a_function_that_cannot_be_copied_still_runs():
    lock = threading.Lock()
    with parallel_config("sequential"):
        assert sb.sweep_function(lambda seed: seed + lock.locked(), seeds=3, n_jobs=2).mean == 1
