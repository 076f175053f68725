"""Models and scorers that scikit-learn did not write, and searches, weights and several metrics."""

import itertools
import sys
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from sklearn import config_context, metrics
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.calibration import CalibratedClassifierCV
from sklearn.datasets import make_classification
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import (
    GridSearchCV,
    KFold,
    LeavePOut,
    RepeatedKFold,
    cross_validate,
    train_test_split,
)
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import ExtraTreeClassifier

import seedbook as sb
from seedbook.records import dump_sweep, parse_sweep

X, y = make_classification(200, 8, n_informative=4, flip_y=0.1, random_state=1)
SMALL = {"split_seeds": 2, "model_seeds": 3}
FOLDS = KFold(3)


class Wrapper(ClassifierMixin, BaseEstimator):
    def fit(self, X, y):
        seed = next((value for value in vars(self).values() if value is not None), 0)
        self.tree_, self.classes_ = ExtraTreeClassifier(random_state=seed).fit(X, y), np.unique(y)
        return self

    def predict(self, X):
        return self.tree_.predict(X)


class WithSeed(Wrapper):
    def __init__(self, seed=42):
        self.seed = seed


class WithTwoNames(Wrapper):
    def __init__(self, seed=42, random_state=None):
        self.seed, self.random_state = seed, random_state


class ListsOnlyWhatWasGiven(Wrapper):
    def __init__(self, random_seed=None):
        self.random_seed = random_seed

    def get_params(self, deep=True):
        return {name: value for name, value in vars(self).items() if value is not None}

    def set_params(self, **params):
        vars(self).update(params)
        return self


@pytest.mark.parametrize("kind", [WithSeed, WithTwoNames, ListsOnlyWhatWasGiven])
@pytest.mark.parametrize("wrap", [lambda model: model, make_pipeline])
def test_a_seed_by_another_name_is_set(kind, wrap):
    sweep = sb.seed_sweep(wrap(kind()), X, y, **SMALL)
    assert (sweep.scores == sb.seed_sweep(ExtraTreeClassifier(), X, y, **SMALL).scores).all()
    assert sb.replay(parse_sweep(dump_sweep(sweep)), X, y, estimator=wrap(kind())).status == "exact"


def test_a_seed_that_could_not_be_set_is_not_said_to_have_no_effect():
    sweep = parse_sweep(dump_sweep(sb.seed_sweep(Wrapper(), X, y, **SMALL)))
    assert not sweep.summary().seed_had_no_effect
    assert "could not set a seed in Wrapper" in str(sweep)
    assert "no effect" not in str(sweep) + sweep.to_text() + str(sb.variance_sources(sweep))
    plain = sb.seed_sweep(make_pipeline(StandardScaler(), LogisticRegression()), X, y, **SMALL)
    assert plain.summary().seed_had_no_effect


def test_torchs_generator_is_seeded_and_restored_even_if_the_fit_imports_it(tmp_path, monkeypatch):
    stand_in = """
state = "its own"
def get_rng_state(): return state
def set_rng_state(value): globals().update(state=value)
manual_seed = set_rng_state
"""
    (tmp_path / "torch.py").write_text(stand_in)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setitem(sys.modules, "torch", None)
    del sys.modules["torch"]
    sweep = sb.sweep_function(lambda seed: __import__("torch").state, seeds=[7, 8])
    assert sweep.scores.tolist() == [[7, 8]]
    assert sys.modules["torch"].state == "its own"


def test_a_frozen_part_is_pointed_out():
    model = CalibratedClassifierCV(FrozenEstimator(ExtraTreeClassifier().fit(X, y)))
    assert "ExtraTreeClassifier is frozen" in str(sb.seed_sweep(model, X, y, **SMALL))


@pytest.mark.parametrize("form", [list, np.array, pd.Series])
def test_text_that_repeats_in_another_case_is_pointed_out(form):
    texts = [f"Message number w{n}" for n in range(60)]
    source = np.r_[0:60, 0:30]
    rows = form(texts + [text.upper() + " " for text in texts[:30]])
    model = make_pipeline(TfidfVectorizer(), MultinomialNB())
    sweep = sb.seed_sweep(model, rows, y[source], split_seeds=1, model_seeds=1)
    train, test = train_test_split(source, random_state=0)
    assert (sweep.data.overlap, sweep.data.text_overlap) == (0, np.isin(test, train).mean())
    assert "only in letter case" in str(sweep)


@pytest.mark.parametrize("routing", [False, True])
def test_weights_and_several_metrics_equal_cross_validates(routing):
    options = {"cv": FOLDS, "params": {"sample_weight": np.where(y, 5.0, 1.0)}}
    with config_context(enable_metadata_routing=routing):
        model = LogisticRegression()
        scoring = {"f1": metrics.get_scorer("f1"), "loss": metrics.get_scorer("neg_log_loss")}
        if routing:
            model.set_fit_request(sample_weight=True)
            scoring["f1"].set_score_request(sample_weight=True)
            scoring["loss"].set_score_request(sample_weight=False)
        plain = cross_validate(model, X, y, scoring=scoring, **options)
        sweep = sb.seed_sweep(model, X, y, scoring=scoring, model_seeds=1, **options)
    assert sweep.scores.ravel().tolist() == plain["test_f1"].tolist()
    assert sweep.for_metric("loss").scores.ravel().tolist() == (-plain["test_loss"]).tolist()
    assert sweep.to_frame()["loss"].tolist() == (-plain["test_loss"]).tolist()
    assert "loss (lower is better)" in str(sweep)


def test_other_weights_are_another_experiment_and_rows_of_x_stay_out_of_the_record():
    sweep = sb.seed_sweep(LogisticRegression(), X, y, params={"sample_weight": 1.0 + y}, **SMALL)
    assert sb.replay(sweep, X, y, params={"sample_weight": 9.0 - y}).changed == ("parameters",)

    class Watching(DummyClassifier):
        def fit(self, X, y, eval_set):
            return super().fit(X, y)

    watched = sb.seed_sweep(Watching(), X, y, params={"eval_set": [(X[:5], y[:5])]}, **SMALL)
    assert repr(float(X[0, 0])) not in dump_sweep(watched)
    with pytest.raises(sb.SeedbookError, match="Pass the same params"):
        sb.replay(watched, X, y)


def test_a_further_metric_that_fails_costs_no_run():
    sweep = sb.seed_sweep(Ridge(), X, y, scoring=["r2", "neg_log_loss"], **SMALL)
    assert not sweep.failed
    assert len(sweep.for_metric("neg_log_loss").failed) == 6
    assert "gave a warning: log_loss" in str(sweep)


@pytest.mark.parametrize(
    "scoring",
    [
        metrics.make_scorer(metrics.mean_squared_error),
        metrics.make_scorer(metrics.mean_squared_error, greater_is_better=False),
        metrics.make_scorer(metrics.r2_score, greater_is_better=False),
        metrics.make_scorer(lambda truth, said: np.abs(truth - said).max()),
        lambda model, X, y: np.abs(y - model.predict(X)).mean(),
        lambda model, X, y: -np.abs(y - model.predict(X)).mean(),
    ],
)
def test_the_better_model_wins_whatever_the_scorers_sign(scoring):
    options = {"scoring": scoring, "model_seeds": 1}
    good, bad = (sb.seed_sweep(m, X, X[:, 0], **options) for m in (Ridge(), DummyRegressor()))
    assert sb.compare(good, bad).verdict == "a_better"


def test_trying_a_scorer_leaves_no_trace(capsys):
    seen = []

    def collecting(truth, said):
        seen.append(print("scored"))
        return metrics.log_loss(truth, said)

    scorer = metrics.make_scorer(collecting, response_method="predict_proba")
    sweep = sb.seed_sweep(LogisticRegression(), X, y, scoring=scorer, **SMALL)
    assert not sweep.metric.greater_is_better
    assert len(seen) == capsys.readouterr().out.count("scored") == 6


def test_a_search_keeps_what_it_chose_and_how_it_flatters():
    def search(seed):
        grid = {"max_depth": [2, 5, None], "max_features": np.array([1, 4])}
        return GridSearchCV(ExtraTreeClassifier(), grid, cv=2, scoring="f1").set_params(**seed)

    sweep = parse_sweep(dump_sweep(sb.seed_sweep(search({}), X, y, split_seeds=4, model_seeds=1)))
    chosen, gaps = [], []
    for split in range(4):
        X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=split)
        fitted = search(sweep.seeds[0]).fit(X_train, y_train)
        chosen.append(fitted.best_params_)
        gaps.append(fitted.best_score_ - fitted.score(X_test, y_test))
    assert [run.best_params for run in sweep.runs] == chosen
    found = sweep.summary().search
    assert found.optimism == pytest.approx(np.mean(gaps))
    assert found.wins[0][1] == max(Counter(map(str, chosen)).values())
    assert f"won {found.wins[0][1]} of 4 runs" in str(sweep)


@pytest.mark.parametrize(
    "options",
    [
        {"cv": LeavePOut(10)},
        {"cv": RepeatedKFold(n_repeats=10**9)},
        {"model_seeds": itertools.count()},
        {"model_seeds": 1000, "split_seeds": 101, "fresh_seeds": True},
    ],
)
def test_endless_work_is_refused_before_it_starts(options):
    with pytest.raises(sb.SeedbookError, match="the limit is"):
        sb.seed_sweep(DummyClassifier(), X, y, **options)
