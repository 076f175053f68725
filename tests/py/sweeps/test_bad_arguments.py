"""Each mistake gets an error that names the value and the way out."""

import numpy as np
import pandas as pd
import pytest
from sklearn.cluster import KMeans
from sklearn.datasets import load_wine
from sklearn.linear_model import Ridge
from sklearn.metrics import accuracy_score
from sklearn.model_selection import KFold
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler
from sklearn.tree import ExtraTreeClassifier

import seedbook as sb

X, y = load_wine(return_X_y=True)
GROUPS = np.arange(len(y)) % 9
WORDS = np.array(["a", "b", "c"], dtype=object)[y]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"estimator": ExtraTreeClassifier}, r"Add brackets: ExtraTreeClassifier\(\)"),
        ({"estimator": len}, "sweep_function"),
        ({"estimator": KMeans()}, "KMeans.*cluster_stability"),
        ({"estimator": StandardScaler()}, "StandardScaler cannot predict"),
        ({"estimator": ExtraTreeClassifier(max_depth=-1)}, "Every run failed.*max_depth"),
        ({"estimator": Ridge(), "y": WORDS}, "not numbers.*Use a classifier"),
        ({"estimator": Ridge(), "stratify": True}, "stratify=False"),
        ({"estimator": MLPClassifier(solver="lbfgs"), "order_seeds": 2}, "solver='lbfgs'"),
        ({"estimator": MLPClassifier(shuffle=False), "order_seeds": 2}, "shuffle=False"),
        ({"order_seeds": 2}, "MLPClassifier and MLPRegressor.*ExtraTreeClassifier"),
        ({"model_seeds": 0}, "model_seeds=0"),
        ({"model_seeds": True}, "model_seeds=True"),
        ({"model_seeds": 2.5}, "model_seeds=2.5"),
        ({"model_seeds": "5"}, "model_seeds='5'"),
        ({"model_seeds": 10**12}, "limit is 100000"),
        ({"model_seeds": range(10**30)}, "limit is 100000"),
        ({"model_seeds": 1000, "split_seeds": 1000}, "1000000 fits"),
        ({"split_seeds": []}, r"split_seeds=\[\]"),
        ({"split_seeds": [1, -1]}, "holds -1"),
        ({"split_seeds": [3, 3]}, "seed 3 twice"),
        ({"test_size": 1.5}, "test_size=1.5"),
        ({"test_size": 500}, "178 rows cannot be split.*500"),
        ({"scoring": "mean_absolute_error"}, "'neg_mean_absolute_error'"),
        ({"scoring": ["accuracy", "accuracy"]}, "different ones"),
        ({"scoring": []}, "different ones"),
        ({"params": [1]}, "dictionary of arguments"),
        ({"params": {"sample_weight": [1, 2]}}, "sample_weight has 2"),
        ({"fresh_seeds": True, "model_seeds": [1, 2, 3]}, "shared out evenly"),
        ({"scoring": accuracy_score}, r"make_scorer\(accuracy_score\)"),
        ({"n_jobs": 0}, "n_jobs=0"),
        ({"cv": "five"}, "cv='five'"),
        ({"cv": iter([])}, "only once"),
        ({"cv": (range(100), range(100, 178))}, r"cv=\[\(train, test\)\]"),
        ({"cv": [([0, 1], [999])]}, "from 0 to 177"),
        ({"cv": [(range(100), range(99, 178))]}, "row 99 on both sides"),
        ({"cv": KFold(3), "groups": GROUPS}, "GroupKFold"),
        ({"cv": 3, "stratify": True}, "StratifiedKFold"),
        ({"groups": GROUPS, "stratify": True}, "StratifiedGroupKFold"),
        ({"groups": GROUPS[:5]}, "178 rows, but groups has 5"),
        ({"stratify": GROUPS}, "goes by y"),
        ({"X": "wine.csv"}, "X has the type str"),
        ({"X": X[:1], "y": y[:1]}, "at least two rows"),
        ({"y": "class"}, "y='class'"),
        ({"y": None}, "y=None"),
        ({"y": y[:-1]}, "178 rows, but y has 177"),
        ({"y": y * 0}, "has the class 0"),
        ({"y": y + 0.5}, "0.5.*Use a regressor"),
        ({"y": [np.nan, *y[1:]]}, "missing or infinite at position 0"),
        ({"y": pd.Series([*WORDS[2:], None, None], dtype="string")}, "2 rows.*position 176"),
        ({"y": [*WORDS[1:], np.nan]}, "missing or infinite at position 177"),
        ({"y": pd.Series([1, *WORDS[1:]])}, "mixes text"),
    ],
)
@pytest.mark.filterwarnings("ignore:The groups parameter is ignored")
def test_seed_sweep(change, message):
    with pytest.raises(sb.SeedbookError, match=message):
        sb.seed_sweep(**{"estimator": ExtraTreeClassifier(), "X": X, "y": y, **change})


@pytest.mark.parametrize(
    ("grid", "options", "message"),
    [
        ([], {}, "at least one number"),
        ([np.nan], {}, "at least one number"),
        (np.ones((2, 2, 2, 2)), {}, r"\(2, 2, 2, 2\)"),
        ([[1, 2], [3]], {}, "equal length"),
        (["high"], {}, "must be numbers"),
        ([1, 2], {"n_train": 90}, "n_test=None"),
        ([1, 2], {"n_train": -1, "n_test": 5}, "n_train=-1"),
    ],
)
def test_from_scores(grid, options, message):
    with pytest.raises(sb.SeedbookError, match=message):
        sb.Sweep.from_scores(grid, **options)


def test_sweep_function():
    with pytest.raises(sb.SeedbookError, match="without brackets"):
        sb.sweep_function(0.9)
    with pytest.raises(sb.SeedbookError, match="one number, but it has the type tuple"):
        sb.sweep_function(lambda seed: (0.9, 0.1))
