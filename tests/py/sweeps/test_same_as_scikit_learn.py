"""A sweep's numbers are those that a student gets by hand."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn import metrics
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.compose import make_column_transformer
from sklearn.datasets import load_diabetes, load_digits, load_wine
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import (
    GridSearchCV,
    GroupKFold,
    GroupShuffleSplit,
    KFold,
    ShuffleSplit,
    cross_val_score,
    train_test_split,
)
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC
from sklearn.tree import ExtraTreeClassifier, ExtraTreeRegressor

import seedbook as sb

X, y = load_wine(return_X_y=True)


def by_hand(make, X, y, splits, seeds, score=lambda m, X, y: m.score(X, y), **options):
    grid = []
    for split in splits:
        X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=split, **options)
        grid.append([score(make(seed).fit(X_train, y_train), X_test, y_test) for seed in seeds])
    return grid


def tree(seed):
    return ExtraTreeClassifier(random_state=seed)


def digits_sweep(**options):
    X, y = load_digits(return_X_y=True)
    return sb.seed_sweep(MLPClassifier((32,), max_iter=100), X / 16, y, **options)


def test_the_five_published_digits_scores():
    sweep = digits_sweep(cv=[(range(1347), range(1347, 1797))])
    assert sweep.scores.round(3).tolist() == [[0.918, 0.898, 0.909, 0.916, 0.916]]
    assert "mean accuracy of 0.911 (min 0.898, max 0.918" in str(sweep).splitlines()[0]
    assert not sweep.summary().outliers


def test_the_digits_grid():
    sweep = digits_sweep()
    assert (sweep.scores * 450).round().tolist() == [
        [434, 432, 434, 431, 432],
        [435, 435, 436, 433, 434],
        [422, 423, 428, 424, 426],
        [436, 430, 438, 435, 437],
        [434, 435, 436, 439, 434],
    ]
    assert sb.variance_sources(sweep).largest == "split"


@pytest.mark.parametrize(
    "form",
    [np.asarray, sparse.coo_matrix, sparse.csc_array, pd.DataFrame, np.ndarray.tolist, np.float32],
)
def test_every_form_of_x(form):
    sweep = sb.seed_sweep(tree(99), form(X), y, split_seeds=[7, 0], model_seeds=[3, 0, 11])
    assert sweep.scores.tolist() == by_hand(tree, form(X), y, [7, 0], [3, 0, 11])


@pytest.mark.parametrize(
    "labels",
    [
        list(y),
        pd.Series(y, index=y * 5 + 1000),
        pd.DataFrame({"kind": y}),
        pd.Series(y, dtype="Int64"),
        y.astype(object),
        pd.Series(np.array(["a", "b", "c"])[y], dtype="category"),
        pd.Series(np.array(["a", "b", "c"])[y], dtype="string"),
    ],
)
def test_every_form_of_y(labels):
    sweep = sb.seed_sweep(tree(0), X, labels, split_seeds=2, model_seeds=2, stratify=True)
    assert sweep.scores.tolist() == by_hand(tree, X, y, range(2), range(2), stratify=y)


def test_a_pipeline_is_fitted_inside_each_run():
    frame = pd.DataFrame({"size": X[:, 0], "kind": np.where(X[:, 1] > 2, "tart", "mild")})

    def pipeline(seed):
        columns = make_column_transformer((StandardScaler(), ["size"]), (OneHotEncoder(), ["kind"]))
        return make_pipeline(columns, tree(seed))

    sweep = sb.seed_sweep(pipeline(None), frame, y, split_seeds=2, model_seeds=2, test_size=40)
    assert sweep.scores.tolist() == by_hand(pipeline, frame, y, range(2), range(2), test_size=40)


@pytest.mark.parametrize(
    "scoring",
    [
        "neg_mean_absolute_error",
        metrics.make_scorer(metrics.mean_absolute_error, greater_is_better=False),
    ],
)
def test_a_loss_is_positive(scoring):
    X, y = load_diabetes(return_X_y=True)
    sweep = sb.seed_sweep(ExtraTreeRegressor(), X, y, split_seeds=2, model_seeds=2, scoring=scoring)
    expected = by_hand(
        lambda seed: ExtraTreeRegressor(random_state=seed),
        *(X, y, range(2), range(2)),
        score=lambda model, X, y: metrics.mean_absolute_error(y, model.predict(X)),
    )
    assert sweep.scores.tolist() == expected
    assert not sweep.metric.greater_is_better


@pytest.mark.parametrize(
    "scoring", ["f1_macro", "roc_auc", "average_precision", "neg_log_loss", lambda m, X, y: len(y)]
)
def test_other_scorers(scoring):
    model = make_pipeline(StandardScaler(), LogisticRegression(C=0.001))
    cv = ShuffleSplit(2, random_state=0)
    sweep = sb.seed_sweep(model, X[:, :3], y == 1, cv=cv, model_seeds=1, scoring=scoring)
    expected = cross_val_score(model, X[:, :3], y == 1, cv=cv, scoring=scoring)
    assert sweep.scores[:, 0].tolist() == np.abs(expected).tolist()


@pytest.mark.parametrize("cv", [3, KFold(3, shuffle=True, random_state=5)])
def test_each_split_of_cv_is_a_row(cv):
    sweep = sb.seed_sweep(tree(None), X, y, cv=cv, model_seeds=[4])
    assert sweep.scores[:, 0].tolist() == cross_val_score(tree(4), X, y, cv=cv).tolist()


def test_groups_mean_group_shuffle_split():
    groups = [f"vineyard {row % 17}" for row in range(len(y))]
    sweep = sb.seed_sweep(tree(None), X, y, groups=groups, split_seeds=[6], model_seeds=1)
    cv = GroupShuffleSplit(1, test_size=0.25, random_state=6)
    assert sweep.scores[0] == cross_val_score(tree(0), X, y, cv=cv, groups=groups)


def test_a_precomputed_kernel():
    scaled = StandardScaler().fit_transform(X[:, :2])
    model, kernel = SVC(kernel="precomputed"), scaled @ scaled.T
    sweep = sb.seed_sweep(model, kernel, y, cv=3, model_seeds=1)
    assert sweep.scores[:, 0].tolist() == cross_val_score(model, kernel, y, cv=3).tolist()


def test_several_targets():
    sweep = sb.seed_sweep(ExtraTreeRegressor(), X[:, 2:], X[:, :2], split_seeds=2, model_seeds=2)
    expected = by_hand(
        lambda seed: ExtraTreeRegressor(random_state=seed), X[:, 2:], X[:, :2], range(2), range(2)
    )
    assert sweep.scores.tolist() == expected


def test_the_frame_has_a_row_for_each_run():
    sweep = sb.seed_sweep(tree(None), X, y, split_seeds=[5, 2], model_seeds=3)
    table = sweep.to_frame().pivot(index="split_seed", columns="model_seed", values="score")
    assert table.loc[[5, 2]].to_numpy().tolist() == sweep.scores.tolist()


def test_a_search_that_splits_by_group_gets_its_training_groups():
    groups = np.arange(len(y)) % 9
    search = GridSearchCV(SVC(), {"gamma": [1e-2, 1e-4, 1e-6]}, cv=GroupKFold(2))
    options = {"cv": GroupKFold(3), "groups": groups}
    expected = cross_val_score(search, X, y, params={"groups": groups}, **options)
    sweep = sb.seed_sweep(search, X, y, model_seeds=1, **options)
    assert sweep.scores.ravel().tolist() == expected.tolist()


def test_a_classifier_with_its_mixin_last_is_still_a_classifier():
    class Mine(BaseEstimator, ClassifierMixin):
        def fit(self, X, y):
            self.tree_ = tree(0).fit(X, y)
            return self

        def predict(self, X):
            return self.tree_.predict(X)

    sweep = sb.seed_sweep(Mine(), X, y, split_seeds=2, model_seeds=1)
    assert sweep.scores.tolist() == by_hand(tree, X, y, range(2), [0])
    assert sb.confusion_spread(sweep).labels == (0, 1, 2)
