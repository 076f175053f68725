"""Workers, stopping, resuming, and what is said of runs that go wrong."""

import json
import pickle
import warnings

import numpy as np
import pandas as pd
import pytest
from joblib import parallel_config
from scipy import sparse
from sklearn.datasets import load_wine
from sklearn.model_selection import GridSearchCV, train_test_split
from sklearn.neural_network import MLPClassifier
from sklearn.tree import ExtraTreeClassifier
from threadpoolctl import threadpool_info

import seedbook as sb
from seedbook.codec.finished import entry_of, stored_runs
from seedbook.progress import listening
from seedbook.records import dump_sweep
from seedbook.sweeps.estimator import plan_estimator

X, y = load_wine(return_X_y=True)


def test_workers_never_change_a_number():
    from distributed import Client

    class Noisy(ExtraTreeClassifier):
        def fit(self, X, y):
            assert {pool["num_threads"] for pool in threadpool_info()} == {1}
            return super().fit(X + np.random.normal(size=X.shape), y)

    def scores(n_jobs):
        sweep = sb.seed_sweep(Noisy(), X, y, split_seeds=3, model_seeds=3, n_jobs=n_jobs)
        return sweep.scores.tolist()

    serial = scores(1)
    for backend in ("threading", "loky"):
        with parallel_config(backend):
            assert scores(2) == serial
    threads = {"n_workers": 1, "threads_per_worker": 2, "processes": False}
    loopback = {"protocol": "tcp://", "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with Client(**threads, **loopback), parallel_config("dask"):
        assert scores(-1) == serial


def test_a_sweep_inside_a_sweep():
    def inner(seed):
        return sb.seed_sweep(ExtraTreeClassifier(), X, y, split_seeds=[seed], n_jobs=2).mean

    outer = sb.sweep_function(inner, seeds=2)
    rows = sb.seed_sweep(ExtraTreeClassifier(), X, y, split_seeds=2).scores
    assert outer.scores[0] == pytest.approx(rows.mean(axis=1))


def test_finished_runs_travel_as_json_and_are_not_refitted():
    def plan(seeds):
        return plan_estimator(
            sb.Sweep, ExtraTreeClassifier(), X, y, split_seeds=2, model_seeds=seeds
        )

    stored, fitted = [], []
    plan(2).run(on_run=lambda run: stored.append(json.loads(json.dumps(entry_of("key", run)))))
    large = plan(3)
    finished = stored_runs(stored, "key", large.table)
    resumed = large.run(finished=finished, on_run=lambda run: fitted.append(run.key))
    assert fitted == [(0, 2), (1, 2)]
    assert dump_sweep(resumed) == dump_sweep(large.run())
    assert "stopped after 4 of 6 runs" in str(large.table.with_runs(finished))
    assert "No run has a score" in str(large.table)
    with pytest.raises(ValueError, match="a place of its own"):
        plan(1).table.with_runs(finished)


@pytest.mark.parametrize("wrap", [lambda mlp: mlp, lambda mlp: GridSearchCV(mlp, {}, cv=2)])
def test_an_interrupt_that_the_mlp_swallows_ends_the_sweep(wrap):
    class Interrupted(MLPClassifier):
        def _backprop(self, *arguments):
            if finished and self.n_iter_ == 1:
                raise KeyboardInterrupt
            return super()._backprop(*arguments)

    finished = []
    plan = plan_estimator(sb.Sweep, wrap(Interrupted((4,), max_iter=3)), X, y)
    with pytest.raises(KeyboardInterrupt) as stop:
        plan.run(on_run=finished.append)
    partial = stop.value.partial
    assert np.isfinite(partial.scores).sum() == len(partial.runs) == 1
    assert partial.mean == finished[0].score


def test_unconverged_runs_are_one_count():
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        sweep = sb.seed_sweep(MLPClassifier((4,), max_iter=2), X, y, split_seeds=2, model_seeds=2)
    assert len(sweep.unconverged) == 4
    assert str(sweep).count("4 of 4 runs stopped before converging") == 1


def test_failed_runs_are_told_and_not_counted():
    def train(seed):
        warnings.warn("slow disk", stacklevel=1)
        return [0.5, float("nan"), 0.7, None][seed] if seed < 4 else 1 / 0

    sweep = sb.sweep_function(train, seeds=5)
    assert (sweep.mean, sweep.min, sweep.max) == (pytest.approx(0.6), 0.5, 0.7)
    assert [run.model_seed for run in sweep.failed] == [1, 3, 4]
    assert sweep.failed[2].error == "ZeroDivisionError: division by zero"
    assert "3 of 5 runs failed" in str(sweep)
    assert "3 runs failed" in sweep.to_text()
    assert str(sweep).count("slow disk") == 1


def test_a_function_that_always_fails_shows_its_own_error():
    with pytest.raises(sb.SeedbookError, match=r"Every run failed.*KeyError") as failure:
        sb.sweep_function(lambda seed: {}["weights"])
    assert isinstance(failure.value.__cause__, KeyError)


def test_a_function_gets_each_seed():
    sweep = sb.sweep_function(lambda seed: np.random.default_rng(seed).random(), seeds=[9, 4])
    assert sweep.scores.tolist() == [[np.random.default_rng(seed).random() for seed in (9, 4)]]


def test_progress_brings_each_run():
    events = []
    with listening(events.append):
        sweep = sb.seed_sweep(ExtraTreeClassifier(), X, y, split_seeds=2, model_seeds=2)
    assert [(event["done"], event["total"]) for event in events] == [(n, 4) for n in range(5)]
    assert json.loads(json.dumps(events[0]))["spec"]["data"] == {"name": "runs"}
    scores = [row["score"] for event in events for row in event["rows"]]
    assert scores == pytest.approx(sweep.scores.ravel())


def test_rare_classes_are_named():
    labels = np.array(["red", "white", "amber"], dtype=object)[y]
    train, _ = train_test_split(np.arange(len(y)), random_state=0)
    labels[train[0]], labels[train[1:3]] = "lonely", "unseen"
    text = str(sb.seed_sweep(ExtraTreeClassifier(), X, labels, split_seeds=1))
    assert "The class 'lonely' has only one row" in text
    assert "No test set contains the class 'unseen'" in text
    with pytest.raises(sb.SeedbookError, match="'lonely' has only one row"):
        sb.seed_sweep(ExtraTreeClassifier(), X, labels, stratify=True)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array, pd.DataFrame, np.ndarray.tolist])
def test_duplicates_on_both_sides_are_reported(form):
    source = np.r_[np.arange(len(y)), np.arange(60)]
    sweep = sb.seed_sweep(ExtraTreeClassifier(), form(X[source]), y[source], split_seeds=1)
    train, test = train_test_split(source, random_state=0)
    assert sweep.data.overlap == np.isin(test, train).mean()
    assert f"{sweep.data.overlap:.0%} of test rows have an identical duplicate" in str(sweep)


def test_the_duplicates_of_the_red_wine_table(shared):
    wine = sb.read_table(shared / "tables" / "winequality-red.csv")
    X, y = wine.drop(columns="quality"), wine["quality"]
    sweep = sb.seed_sweep(ExtraTreeClassifier(), X, y, split_seeds=20, model_seeds=1)
    assert sweep.data.overlap == pytest.approx(0.22, abs=0.015)


def test_a_sweep_is_immutable_and_can_be_pickled():
    sweep = sb.seed_sweep(ExtraTreeClassifier(), X, y, split_seeds=2, model_seeds=2)
    for array in (sweep.scores, sweep.runs[0].predictions, sweep.splits.indices[0].test):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 0
    with pytest.raises(TypeError):
        sweep.seeds[0]["random_state"] = 1
    with pytest.raises(AttributeError):
        sweep.runs = ()
    assert str(pickle.loads(pickle.dumps(sweep))) == str(sweep)
