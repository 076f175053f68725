"""Intervals where splits agree only because they share a few rows."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binomtest
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import Ridge
from sklearn.metrics import get_scorer
from sklearn.model_selection import cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier, ExtraTreeClassifier, ExtraTreeRegressor

import seedbook as sb
from seedbook.statistics.answers import Answers
from seedbook.statistics.influence import influence_of
from support.populations import Amounts, Classes

APART = Classes((9, 9)).draw(np.random.default_rng(0), 60)
RARE = Classes((0.3, 0.3), (0.9, 0.1)).draw(np.random.default_rng(0), 200)
SKEWED = Amounts((0.6, 0.6), np.exp).draw(np.random.default_rng(0), 200)
OF_CLASSES = ["accuracy", "balanced_accuracy", "matthews_corrcoef", "f1", "precision", "recall"]
OF_CLASSES += ["f1_macro", "jaccard_micro", "precision_weighted"]
OF_ERRORS = ["r2", "neg_mean_squared_error", "neg_root_mean_squared_error"]
OF_ERRORS += ["neg_mean_absolute_error"]


def sweep(model, data, **options):
    return sb.seed_sweep(model, *data, **{"model_seeds": 1, **options})


@pytest.mark.parametrize("scoring", OF_CLASSES + OF_ERRORS)
def test_a_rows_effect_is_the_slope_of_scikit_learns_metric(scoring):
    rng, classifies = np.random.default_rng(0), scoring in OF_CLASSES
    truth, predicted = 1 * (rng.random((2, 30)) < 0.3) if classifies else rng.normal(size=(2, 30))
    scorer = get_scorer(scoring)
    scores = [
        scorer._score_func(truth, predicted, sample_weight=1 + more, **scorer._kwargs)
        for more in (np.zeros(30), *1e-6 * np.eye(30))
    ]
    answers = Answers(truth, [np.arange(30)], [[predicted]], scoring, 2 * classifies)
    slopes = (np.array(scores[1:]) - scores[0]) / 1e-6 * 30
    assert influence_of(answers).effect(truth, predicted) == pytest.approx(slopes, abs=1e-4)


def test_no_mistakes_give_wilsons_interval():
    wilson = binomtest(60, 60).proportion_ci(method="wilson")
    bare = sb.Sweep.from_scores(np.ones((5, 1)), n_train=45, n_test=15, metric="accuracy")
    for summary in (sweep(GaussianNB(), APART, cv=4).summary(), bare.summary()):
        assert (summary.low, summary.high) == pytest.approx((wilson.low, 1))


@pytest.mark.parametrize("splits", [1, 5])
@pytest.mark.parametrize("scoring", ["accuracy", "roc_auc"])
def test_a_tie_on_few_rows_is_no_equivalence(splits, scoring):
    models = GaussianNB(), KNeighborsClassifier()
    a, b = (sweep(model, APART, split_seeds=splits, scoring=scoring) for model in models)
    result = sb.compare(a, b, margin=0.02)
    assert result.verdict == "cannot_tell"
    assert "rows are too few" in str(result)


def test_nor_is_a_tie_of_bare_scores_unless_the_rows_are_many():
    def verdict(n_test):
        a, b = (
            sb.Sweep.from_scores(np.ones((5, 1)), n_train=3 * n_test, n_test=n_test) for _ in "ab"
        )
        return sb.compare(a, b, margin=0.02).verdict

    assert (verdict(15), verdict(1500)) == ("cannot_tell", "equivalent")


@pytest.mark.parametrize(
    ("model", "data", "options", "reason"),
    [
        (GaussianNB(), RARE, {"scoring": "roc_auc"}, "too few rows"),
        (Ridge(), SKEWED, {"scoring": "neg_max_error"}, "far larger"),
        (GaussianNB(), RARE, {"split_seeds": 1, "model_seeds": 3}, "the same score"),
    ],
)
def test_a_withheld_interval_has_its_reason(model, data, options, reason):
    summary = sweep(model, data, **options).summary()
    assert (summary.low, summary.high) == (None, None)
    assert reason in summary.withheld
    assert summary.withheld in str(summary)
    assert summary.withheld in summary.to_text()


def test_a_winner_can_be_named_without_an_interval():
    data = Classes((1.5, 1.5), (0.9, 0.1)).draw(np.random.default_rng(0), 200)
    a, b = (sweep(m, data, scoring="roc_auc") for m in (GaussianNB(), DummyClassifier()))
    result = sb.compare(a, b, margin=0.9)
    assert (result.verdict, result.low) == ("a_better", None)
    assert "interval" not in result.view().sentence
    assert result.withheld in result.view().notes


def test_a_trees_seed_may_matter_on_splits_that_were_not_tried():
    X, y = APART
    tree = sweep(DecisionTreeClassifier(), (X[:, :1], y), model_seeds=3)
    sd = sb.variance_sources(tree).only["model"]
    assert sd.value == sd.low == 0 < sd.high


def test_a_long_tail_withholds_the_intervals_of_the_sds():
    sources = sb.variance_sources(sweep(ExtraTreeRegressor(), SKEWED, model_seeds=3))
    assert (sources.only["split"].low, sources.largest) == (None, None)
    assert "far larger" in str(sources)


@pytest.mark.parametrize("scoring", ["accuracy", "balanced_accuracy", "f1_macro"])
def test_a_score_near_the_baseline_is_told(scoring):
    summary = sweep(KNeighborsClassifier(), RARE, cv=5, scoring=scoring).summary()
    expected = cross_val_score(DummyClassifier(), *RARE, scoring=scoring).mean()
    assert summary.baseline == pytest.approx(expected)
    assert f"commonest class would score {expected:.3f}" in summary.to_text()
    assert "commonest" not in str(sweep(GaussianNB(), APART, scoring=scoring))


@pytest.mark.filterwarnings("error::RuntimeWarning")
@settings(max_examples=40, deadline=None, derandomize=True)
@given(
    st.lists(st.integers(0, 1), min_size=6, max_size=14),
    st.sampled_from(OF_CLASSES + OF_ERRORS),
    st.sampled_from([1, 3]),
    st.booleans(),
)
def test_any_tiny_table_has_an_interval_that_agrees_with_its_verdict(
    labels, scoring, splits, fresh
):
    y = np.array([0, 1, *labels])
    X = np.random.default_rng(len(y)).normal(size=(len(y), 2))
    model = ExtraTreeClassifier() if scoring in OF_CLASSES else ExtraTreeRegressor()
    options = {"scoring": scoring, "split_seeds": splits, "model_seeds": 2, "fresh_seeds": fresh}
    a, b = (sweep(model, (features, y), **options) for features in (X, X + 3 * y[:, None]))
    result, swapped, summary = sb.compare(a, b), sb.compare(b, a), a.summary()
    assert summary.withheld or summary.low <= summary.mean <= summary.high
    assert result.p_value == pytest.approx(swapped.p_value)
    assert result.withheld or (result.verdict == "cannot_tell") == (result.low <= 0 <= result.high)
    assert str(result)
