"""The numbers are plain scikit-learn's, and no finished fit is made twice."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.datasets import load_wine
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Ridge
from sklearn.metrics import mean_absolute_error
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier

from seedbook.errors import SeedbookError
from seedbook.lab.catalogue import FAMILIES, METRICS, offers
from seedbook.lab.datasets import BUNDLED, Dataset, describe_bundled, propose_target
from seedbook.lab.experiment import Experiment
from seedbook.lab.setup import Model, Setup
from support.lab import experiment, orchard

TABLE = orchard()
QUICK = {
    "mlp": {"max_iter": 40, "learning_rate_init": 0.03},
    "forest": {"n_estimators": 10},
    "boosting": {"max_iter": 20, "min_samples_leaf": 5},
}


def test_a_bundled_data_set_gives_the_scores_of_a_plain_loop():
    setup = Setup(target="cultivar", models=[Model("tree")], model_seeds=2, split_seeds=3)
    scores = Experiment(Dataset.bundled("wine"), setup).run().sweeps[0].scores
    X, y = load_wine(return_X_y=True)
    for (split, seed), score in np.ndenumerate(scores):
        X_train, X_test, y_train, y_test = train_test_split(X, y, stratify=y, random_state=split)
        tree = DecisionTreeClassifier(random_state=seed).fit(X_train, y_train)
        assert score == tree.score(X_test, y_test)


def test_preprocessing_sees_only_the_training_rows():
    table = TABLE.assign(weight=TABLE["weight"].mask(TABLE.index % 4 == 0))
    outcome = experiment(table, "price", ["linear"], metric="mean_absolute_error").run()
    numbers = make_pipeline(SimpleImputer(strategy="median"), StandardScaler())
    prepare = make_column_transformer(
        (numbers, ["weight", "sugar"]), (OneHotEncoder(), ["soil", "kind"])
    )
    expected = []
    for split in range(3):
        train, test = train_test_split(table, random_state=split)
        model = make_pipeline(prepare, Ridge()).fit(train, train["price"])
        expected.append(mean_absolute_error(test["price"], model.predict(test)))
    assert outcome.sweeps[0].scores[:, 0] == pytest.approx(expected, rel=1e-12)
    errors = next(section for section in outcome.sections() if section.kind == "errors")
    assert f"off by {np.mean(expected):.1f} on average" in errors.view.sentence


@pytest.mark.parametrize("target", ["kind", "price"])
def test_every_model_learns_more_than_the_baseline(target):
    models = [Model(name, QUICK.get(name, {})) for name in FAMILIES if name != "kmeans"]
    outcome = experiment(TABLE, target, models, model_seeds=1, split_seeds=2).run()
    *learners, baseline = outcome.sweeps
    assert not outcome.failed
    assert all(sweep.mean > baseline.mean + 0.1 for sweep in learners)
    assert outcome.sections()[0].kind == "verdict"


@pytest.mark.parametrize("metric", [*METRICS["classification"], *METRICS["regression"]])
def test_every_metric_prefers_a_model_to_the_baseline(metric):
    target = "price" if metric in METRICS["regression"] else "kind"
    counts = {"model_seeds": 1, "split_seeds": 10 if metric == "average_precision" else 1}
    made = experiment(TABLE, target, ["svm", "dummy"], metric=metric, **counts)
    assert made.run().comparison.verdict == "a_better"


def test_groups_stay_whole_and_time_runs_forward():
    random = np.random.default_rng(0)
    days = pd.Timestamp(2024, 1, 1) + pd.to_timedelta(random.integers(0, 30, len(TABLE)), "D")
    table = TABLE.assign(farm=random.choice(list("abcdefgh"), len(TABLE)), day=days)
    grouped = experiment(table, split="grouped", split_column="farm")
    assert "farm" not in grouped.X
    for split in grouped.plans[0].table.splits.indices:
        assert not set(table["farm"][split.train]) & set(table["farm"][split.test])
    timed = experiment(table, split="time", split_column="day").plans[0].table.splits.indices
    assert len(timed) == 5
    assert all(days[split.train].max() < days[split.test].min() for split in timed)


@pytest.mark.parametrize(
    ("first", "then", "new"),
    [
        ({"split_seeds": 1}, {"split_seeds": 3, "model_seeds": 3}, 9 - 2),
        ({"split": "kfold", "folds": 2}, {"split": "kfold", "folds": 2, "repeats": 2}, 4),
        ({}, {"models": ["dummy", "tree"]}, 6),
        ({}, {"test_size": 0.3}, 6),
        ({}, {"metric": "f1_macro"}, 6),
        ({}, {"drop": ["sugar"]}, 6),
        ({}, {"models": [Model("tree", {"max_depth": 1})]}, 6),
    ],
)
def test_only_what_is_new_is_fitted(first, then, new):
    stored, fitted = [], []
    experiment(TABLE, **first).run(on_run=lambda entry: stored.append(json.dumps(entry)))
    larger = experiment(TABLE, **then)
    finished = [json.loads(entry) for entry in stored]
    assert larger.total_fits - larger.count_finished(finished) == new
    resumed = larger.run(finished=finished, on_run=fitted.append)
    assert len(fitted) == new
    assert resumed.to_dict() == larger.run().to_dict()


def test_a_stopped_experiment_shows_what_it_has():
    made, entries = experiment(TABLE, models=["tree", "dummy"]), []
    made.run(on_run=entries.append)
    for count in (0, 1, 4, 7):
        partial = made.collect(entries[:count])
        assert sum(len(sweep.runs) for sweep in partial.sweeps) == count
        assert not partial.to_dict()["complete"]


def test_a_stored_fit_that_cannot_be_read_is_fitted_again():
    made, entries = experiment(TABLE), []
    expected = made.run(on_run=entries.append).to_dict()
    first = entries[0]
    junk = [5, None, [], {}, {**first, "version": 99}, {**first, "run": 5}, {**first, "arrays": []}]
    junk.append({**first, "run": {**first["run"], "score": "high"}})
    assert made.count_finished(junk) == 0
    assert made.run(finished=[*junk, *entries[1:]]).to_dict() == expected


def test_clustering_needs_no_target_and_resumes():
    model = Model("kmeans", {"max_clusters": 3})
    made, entries, more = experiment(TABLE, None, [model]), [], []
    outcome = made.run(on_run=entries.append)
    assert len(entries) == made.total_fits == 16
    assert [section.id for section in outcome.sections()] == ["clusters-0", "members-0", "data"]
    finished = json.loads(json.dumps(entries))
    assert made.collect(finished).sentence == outcome.sentence
    assert not made.collect(finished[:5]).complete
    larger = experiment(TABLE, None, [model], model_seeds=3)
    assert larger.run(finished=finished, on_run=more.append).sentence == larger.run().sentence
    assert len(more) == 8


@pytest.mark.parametrize("name", BUNDLED)
def test_every_bundled_data_set_runs_and_is_credited(name):
    data = Dataset.bundled(name)
    setup = Setup(target=propose_target(data), models=[Model("knn")], model_seeds=1, split_seeds=1)
    outcome = Experiment(data, setup).run()
    assert outcome.sweeps[0].mean > (0.1 if name == "diabetes" else 0.9)
    assert BUNDLED[name].credit in outcome.sections()[-1].view.notes[-1]
    assert len(data.to_dict()["preview"][0]) == data.reading.frame.shape[1]


def test_the_catalogue_is_json_and_its_defaults_are_accepted():
    offered = json.loads(json.dumps([offers(), describe_bundled()]))[0]
    assert len(offered["models"]) == len(FAMILIES)
    for model in offered["models"]:
        defaults = {parameter["name"]: parameter["default"] for parameter in model["parameters"]}
        assert Model(model["name"], defaults) == Model(model["name"])


def test_a_verdict_that_the_runs_cannot_support_is_refused_in_words():
    once = {"model_seeds": 1, "split_seeds": 1, "split": "grouped", "split_column": "soil"}
    outcome = experiment(TABLE, models=["tree", "dummy"], **once).run()
    assert outcome.comparison is None
    assert "at least two runs" in outcome.sections()[0].view.sentence
    assert "sb.compare" not in outcome.python("orchard.csv")


@pytest.mark.filterwarnings("error")
def test_more_folds_than_a_class_has_rows():
    table = pd.concat([TABLE[:20], TABLE[:5]])
    table.iloc[10:12, table.columns.get_loc("kind")] = "cider"
    made = experiment(table, split="kfold")
    assert made.run().complete
    assert "cider" in made.notes[0]
    with pytest.raises(SeedbookError, match="n_splits=50"):
        experiment(table, split="kfold", folds=50).run()
