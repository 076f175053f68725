"""Small sweeps of every design, for the tests of records, replays and scripts."""

from functools import cache, partial

import numpy as np
from scipy import sparse, stats
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.datasets import load_diabetes, load_iris
from sklearn.ensemble import VotingClassifier
from sklearn.feature_selection import SelectKBest, mutual_info_classif
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, WhiteKernel
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import f1_score, make_scorer, mean_squared_error
from sklearn.model_selection import (
    GridSearchCV,
    GroupKFold,
    KFold,
    RandomizedSearchCV,
    RepeatedKFold,
)
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OrdinalEncoder, StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier, ExtraTreeClassifier

from seedbook import seed_sweep
from support.models import flats, log_ridge, prepared

IRIS = load_iris(return_X_y=True)
DIABETES = load_diabetes(return_X_y=True)


def _designs():
    X, y = IRIS
    table, kinds = flats()
    tree, groups = ExtraTreeClassifier(max_depth=3), np.arange(150) % 7
    network = partial(MLPClassifier, (5,), max_iter=8, batch_size=16, learning_rate_init=0.05)
    by_type = make_column_transformer(
        (SimpleImputer(), make_column_selector(dtype_include=np.number)),
        (OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=np.nan), slice(3, 4)),
    ).set_output(transform="pandas")
    search = RandomizedSearchCV(
        DecisionTreeClassifier(), {"ccp_alpha": stats.uniform(0, 0.4)}, n_iter=2,
        cv=KFold(2, shuffle=True),
    )  # fmt: skip
    clipped = FunctionTransformer(partial(np.clip, a_min=0, a_max=float("inf")))
    shuffled = np.random.RandomState(0).permutation(150)
    pairs = [(shuffled[:90], shuffled[100:]), (np.arange(0, 150, 2), np.arange(1, 150, 2))]
    by_groups = GridSearchCV(tree, {"max_depth": [1, 2]}, cv=GroupKFold(2))
    pairs_of_groups = [(np.flatnonzero(groups < 5), np.flatnonzero(groups >= 5))]
    return {
        "plain": (tree, X, y, {}),
        "table": (prepared(tree), table, kinds, {"stratify": True, "test_size": 30}),
        "by type": (make_pipeline(by_type, tree), table, kinds, {}),
        "loss": (
            log_ridge(),
            table,
            table["price"].rename("cost"),
            {"scoring": "neg_mean_absolute_error"},
        ),
        "kernels": (GaussianProcessRegressor(RBF() + WhiteKernel(), optimizer=None), *DIABETES, {}),
        "order": (make_pipeline(StandardScaler(), network()), X, y, {"order_seeds": [3, 1]}),
        "early stop": (prepared(network(early_stopping=True)), table, kinds, {}),
        "ensemble": (
            VotingClassifier([("a", tree), ("b", tree)], weights=np.array([1, 2])),
            X,
            y,
            {},
        ),
        "search": (search, X, y, {}),
        "global draws": (
            make_pipeline(clipped, SelectKBest(mutual_info_classif, k=1), tree),
            X,
            y,
            {},
        ),
        "groups": (tree, X, y, {"groups": groups}),
        "folds": (tree, X, y, {"cv": RepeatedKFold(n_splits=2, n_repeats=1)}),
        "group folds": (tree, X, y, {"cv": GroupKFold(2), "groups": groups}),
        "search by groups": (
            make_pipeline(StandardScaler(), by_groups),
            X,
            y,
            {"cv": pairs_of_groups, "groups": groups},
        ),
        "pairs": (tree, X, y, {"cv": pairs}),
        "scorer": (tree, X, y, {"scoring": make_scorer(f1_score, average="macro")}),
        "one split": (
            LogisticRegression(class_weight={False: 1, True: 2}),
            X,
            y == 1,
            {"split_seeds": [7], "scoring": "roc_auc"},
        ),
        "sparse": (tree, sparse.csc_matrix(X), y, {}),
        "precomputed": (SVC(kernel="precomputed"), X @ X.T, y, {}),
        "fresh seeds": (tree, X, y, {"fresh_seeds": True, "model_seeds": [4, 0, 7, 1]}),
        "weights": (
            make_pipeline(StandardScaler(), LogisticRegression()),
            X,
            y,
            {"params": {"logisticregression__sample_weight": 1 + 9.0 * (y == 1)}},
        ),
        "several metrics": (
            tree,
            X,
            y,
            {"scoring": {"loss": "neg_log_loss", "f1": make_scorer(f1_score, average="macro")}},
        ),
        "unsigned loss": (Ridge(), *DIABETES, {"scoring": make_scorer(mean_squared_error)}),
        "two targets": (Ridge(), X[:, :2], X[:, 2:], {}),
    }


DESIGNS = _designs()


@cache
def swept(design):
    """(sweep, X, y)."""
    model, X, y, options = DESIGNS[design]
    seeds = {"model_seeds": [4, 0]} | ({} if "cv" in options else {"split_seeds": 2})
    return seed_sweep(model, X, y, **seeds | options), X, y


def contents(sweep):
    """Every field of every run, in a form that can be compared."""
    return [
        {name: v.tolist() if isinstance(v, np.ndarray) else v for name, v in vars(run).items()}
        for run in sweep.runs
    ]
