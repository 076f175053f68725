import numpy as np
import pytest
from sklearn.datasets import load_wine
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold, train_test_split
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier, ExtraTreeClassifier

import seedbook as sb

X, y = load_wine(return_X_y=True)
MODELS = {"tree": ExtraTreeClassifier(), "bayes": GaussianNB()}


class NeverFitted(GaussianNB):
    def fit(self, X, y):
        pytest.fail("A mistake must be found before any fit")


def test_the_plan_has_fresh_seeds_only_where_there_is_a_seed():
    result = sb.compare_models(MODELS, X, y)
    assert (result.verdict, result.names) == ("b_better", ("tree", "bayes"))
    assert [sweep.scores.shape for sweep in result.sweeps] == [(25, 2), (25, 1)]
    X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=3)
    by_hand = ExtraTreeClassifier(random_state=7).fit(X_train, y_train).score(X_test, y_test)
    assert result.sweep("tree").scores[3, 1] == by_hand
    assert "for these seeds" not in str(result)


def test_saved_sweeps_give_the_same_verdict(tmp_path):
    result = sb.compare_models(MODELS, X, y, split_seeds=5, scoring="f1_macro", stratify=True)
    for name in MODELS:
        result.sweep(name).save(tmp_path / name)
    again = sb.compare(*(sb.Sweep.load(tmp_path / name) for name in MODELS))
    assert (again.low, again.high, again.p_value) == (result.low, result.high, result.p_value)


@pytest.mark.parametrize(
    ("options", "shape", "n_seeds"),
    [
        ({"cv": 5}, (5, 10), 50),
        ({"cv": KFold(2, shuffle=True).split(X), "model_seeds": 3}, (2, 3), 6),
        ({"split_seeds": iter([4, 9]), "model_seeds": iter([1, 2])}, (2, 2), 2),
        ({"split_seeds": 2, "model_seeds": 2, "fresh_seeds": False}, (2, 2), 2),
        ({"split_seeds": 1}, (1, 10), 10),
    ],
)
def test_options_change_the_plan(options, shape, n_seeds):
    tree = sb.compare_models(MODELS, X, y, **options).a
    assert (tree.scores.shape, len(tree.model_seeds)) == (shape, n_seeds)


def test_three_models_give_every_pair():
    models = {**MODELS, "stump": DecisionTreeClassifier(max_depth=1)}
    result = sb.compare_models(models, X, y, model_seeds=1)
    assert (len(result.pairs), result.best, result.sweep("stump").name) == (3, "bayes", "stump")
    with pytest.raises(sb.SeedbookError, match="tree, bayes, stump"):
        result.sweep("forest")


@pytest.mark.parametrize(
    ("models", "options", "message"),
    [
        ([NeverFitted(), GaussianNB()], {}, "a dictionary"),
        (None, {}, "a dictionary"),
        ({"one": NeverFitted()}, {}, "at least two"),
        ({1: NeverFitted(), "1": GaussianNB(), 2: GaussianNB()}, {}, "different names"),
        ({"a": NeverFitted(), "b": GaussianNB}, {}, "GaussianNB"),
        ({"a": NeverFitted(), "b": DummyRegressor()}, {}, "accuracy and r2"),
        ({"a": NeverFitted(), "b": GaussianNB()}, {"margin": 0}, "margin=0"),
        (dict.fromkeys(range(27), NeverFitted()), {}, "27 models"),
    ],
)
def test_mistakes(models, options, message):
    with pytest.raises(sb.SeedbookError, match=message):
        sb.compare_models(models, X, y, **options)


def test_five_splits_do_not_rule_out_a_gap_that_the_plan_finds():
    linear = make_pipeline(StandardScaler(), LogisticRegression())
    models = {"tree": DecisionTreeClassifier(), "linear": linear}
    early = sb.compare(*(sb.seed_sweep(model, X, y, stratify=True) for model in models.values()))
    assert early.verdict == "cannot_tell"
    assert "No number of splits" not in str(early)
    assert "until a winner appears" in str(early)
    assert sb.compare_models(models, X, y, stratify=True).verdict == "b_better"


def test_other_features_on_the_same_rows_can_be_compared():
    few, many = (sb.seed_sweep(GaussianNB(), part, y, model_seeds=1) for part in (X[:, [2]], X))
    result = sb.compare(few, many)
    assert result.verdict == "b_better"
    assert "different features" in str(result)
    with pytest.raises(sb.SeedbookError, match="their y differs"):
        sb.compare(few, sb.seed_sweep(GaussianNB(), X, np.roll(y, 1), model_seeds=1))
