"""Seedbook's own work in the pool, and the lives of its workers."""

import pytest

from support.cells import cells_page, printed, run
from support.workers import WATCH_POOL, emulate

SET_UP = """
import os, warnings
import numpy as np, seedbook as sb, sklearn
from sklearn.datasets import load_digits
from sklearn.neural_network import MLPClassifier, _base
X, y = load_digits(return_X_y=True)
X, y = X[:300] / 16, y[:300]
network = MLPClassifier((16,), max_iter=15, learning_rate_init=0.02)

def runs(model=network, X=X, **options):
    sweep = sb.seed_sweep(model, X, y, split_seeds=2, **options)
    return [(run.score, run.warnings, np.asarray(run.predictions).tolist()) for run in sweep.runs]
"""


def open_pool(page, site, **device):
    emulate(page, **device)
    page.goto(site.publish("cells.html", cells_page(WATCH_POOL + SET_UP)))
    printed(page)
    return page


@pytest.fixture
def pool(page, site):
    return open_pool(page, site)


def test_helpers_take_part_in_sweeps_searches_and_the_lab(pool):
    code = """
import pandas as pd
from scipy.stats import loguniform
from sklearn.cluster import KMeans
from sklearn.model_selection import GridSearchCV, RandomizedSearchCV
from seedbook.lab.datasets import Dataset
from seedbook.lab.experiment import Experiment
from seedbook.lab.setup import Model, Setup

until_helped()
pd.set_option("display.max_columns", None)
table = pd.DataFrame(X[:, 20:28]).add_prefix("p").assign(kind=np.array(["a", "b", None])[y % 3])
table.assign(label=y % 2).to_csv("table.csv", index=False)
search = RandomizedSearchCV(network, {"alpha": loguniform(0.01, 1)}, n_iter=1, cv=2)
def experiment(n_jobs):
    models = [Model("tree"), Model("linear")]
    setup = Setup(target="label", models=models, model_seeds=2, split_seeds=2)
    dataset = Dataset.from_reading(sb.inspect_table("table.csv"))
    return Experiment(dataset, setup).run(n_jobs=n_jobs).runs_csv()
for work in (
    lambda n: runs(n_jobs=n),
    lambda n: runs(order_seeds=2, model_seeds=2, scoring="neg_log_loss", n_jobs=n),
    lambda n: runs(search, pd.DataFrame(X), n_jobs=n),
    lambda n: str(sb.cluster_stability(KMeans(), X, k=[2, 3], seeds=3, n_jobs=n)),
    lambda n: GridSearchCV(network, {"random_state": [0, 1]}, n_jobs=n or -1).fit(X, y).best_score_,
    experiment,
):
    print(until_helped(lambda: work(None)) == work(1))
"""
    assert printed(pool, code).split() == ["True"] * 6


def test_a_cells_settings_and_patches_reach_every_fit(pool):
    code = """
from sklearn.dummy import DummyClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

def failures(model, **options):
    try:
        sb.seed_sweep(model, X, y, **options)
    except sb.SeedbookError as error:
        return str(error)

until_helped()
flat = make_pipeline(FunctionTransformer(np.ravel), LogisticRegression())
with np.printoptions(edgeitems=1, precision=7, floatmode="fixed"):
    print("array=[0.0000000 ... " in until_helped(lambda: failures(flat)))

sb.set_language("ja")
classes = np.where(np.arange(300) < 3, 1, 0)
def some_fail(n_jobs):
    options = dict(scoring="roc_auc", split_seeds=12, n_jobs=n_jobs)
    sweep = sb.seed_sweep(DummyClassifier(), X, classes, **options)
    return [run.error for run in sweep.failed]
print(until_helped(lambda: some_fail(None)) == some_fail(1) != [])

class Chatty(DummyClassifier):
    def fit(self, X, y):
        print(self.random_state, end="")
        return super().fit(X, y)
runs(Chatty())

print("", min(score for score, *_ in runs()) > 0.5)
_base.ACTIVATIONS["relu"] = lambda values: values.fill(0)
print(max(score for score, *_ in runs()) < 0.2)
"""
    assert printed(pool, code).split() == ["True", "True", "0123401234", "True", "True"]


def test_sweep_function_is_a_plain_loop_or_works_on_copies(pool):
    code = """
until_helped()
rows, deck, strided = np.zeros((8, 450)), np.arange(3000), np.random.rand(90, 90).T[::2, ::3]

class Trainer:
    history = []
    def score(self, seed):
        self.history.append(seed)
        rows[seed] = 1
        np.random.RandomState(seed).shuffle(deck)
        seen.add((os.environ["MINE"], sklearn.get_config()["working_memory"], strided.sum()))
        return deck[0]

os.environ["MINE"], seen = "set", set()
sklearn.set_config(working_memory=7)
print(sb.sweep_function(Trainer().score, seeds=8).scores[0, :3].tolist())
print(Trainer.history, rows.sum() / 450, seen == {("set", 7, strided.sum())})
deck.sort()
firsts = [np.random.RandomState(seed).permutation(3000)[0] for seed in range(8)]
print(sb.sweep_function(Trainer().score, seeds=8, n_jobs=-1).scores[0].tolist() == firsts)
print(len(Trainer.history), deck[0])
"""
    assert printed(pool, code).splitlines() == [
        "[311.0, 2143.0, 1558.0]",
        f"{list(range(8))} 8.0 True",
        "True",
        "8 0",
    ]


def test_an_error_in_a_task_shows_the_line_that_raised_it(pool):
    code = """
until_helped()
X[-1, 0] = np.nan
folds = [(np.arange(50 * i, 50 * i + 50), np.arange(50)) for i in range(6)]
model = LogisticRegression()
cross_val_score(model, X, y, cv=folds, error_score="raise", verbose=2, n_jobs=-1)
"""
    result = run(pool, code)
    assert result["stdout"].count("[CV] END") == 5
    assert "_assert_all_finite" in result["error"]
    assert "Input X contains NaN" in result["error"]
    assert printed(pool, "print(len(until_helped()))") == "10"


def test_a_dead_worker_loses_no_run(pool):
    expected = printed(pool, "print(until_helped())")
    pool.evaluate("""() => {
      const helper = [...workers][1];
      helper.postMessage = (message) => {
        window.hasDied = JSON.stringify(message).includes("pool.run");
        if (hasDied) helper.dispatchEvent(new ErrorEvent("error"));
        else helper.post(message);
      };
    }""")
    assert printed(pool, "print(some_work())") == expected
    assert pool.evaluate("[hasDied, workers.size]") == [True, 1]
    assert printed(pool, "print(until_helped())") == expected


def test_the_pool_goes_away_when_idle(page, site):
    page.clock.install()
    open_pool(page, site)
    printed(page, "until_helped();")
    assert page.evaluate("workers.size") == 2
    page.clock.run_for(31_000)
    assert page.evaluate("workers.size") == 1


def test_stop_ends_busy_pool_workers(pool):
    printed(pool, "until_helped();")
    pool.evaluate("""() => {
      window.before = [...workers];
      before[1].postMessage = (message) => {
        window.isBusy ||= JSON.stringify(message).includes("pool.run");
        before[1].post(message);
      };
    }""")
    code = """
from sklearn.linear_model import SGDRegressor
cross_val_score(SGDRegressor(max_iter=10**9, tol=None, random_state=0), X, y, n_jobs=-1)
"""
    cell = pool.locator("seedbook-cell")
    cell.evaluate("(cell, code) => { cell.code = code; window.running = cell.run(); }", code)
    pool.wait_for_function("window.isBusy")
    cell.evaluate("cell => { cell.stop(); return running; }")
    assert pool.evaluate("before.map((worker) => workers.has(worker))") == [False, False]
    assert printed(pool, "print(6 * 7)") == "42"


def test_without_jspi_input_says_that_it_cannot_wait(page, site):
    assert "cannot pause" in run(open_pool(page, site, jspi=False), "input()")["error"]
