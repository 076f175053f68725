"""Data and estimators for the tests of records and model files. Browser tests run this file too."""

import numpy as np
import pandas as pd
from sklearn.compose import ColumnTransformer, TransformedTargetRegressor
from sklearn.ensemble import (
    GradientBoostingClassifier,
    HistGradientBoostingClassifier,
    RandomForestClassifier,
)
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier


def flats(rows=120, seed=0):
    """A made-up table with a missing cell, text, and integers past 32 bits."""
    random = np.random.RandomState(seed)
    X = pd.DataFrame(
        {
            "area": np.round(40 + 100 * random.random_sample(rows), 1),
            "rooms": np.floor(1 + 4 * random.random_sample(rows)).astype("int64"),
            "price": 50_000_000_000 + (1e9 * random.random_sample(rows)).astype("int64"),
            "town": np.array(["İzmir", "تهران", "東京"])[
                (3 * random.random_sample(rows)).astype(int)
            ],
        }
    )
    size = (
        X["area"] + 10 * X["rooms"] + 20 * (X["town"] == "東京") + 30 * random.random_sample(rows)
    )
    X.loc[3, "area"] = np.nan
    kinds = np.array(["small", "medium", "large"])[np.digitize(size, [120, 155])]
    return X, pd.Series(kinds, name="kind")


def prepared(model):
    numbers = make_pipeline(SimpleImputer(), StandardScaler())
    text = OneHotEncoder(handle_unknown="ignore")
    columns = [("numbers", numbers, ["area", "rooms", "price"]), ("text", text, ["town"])]
    return make_pipeline(ColumnTransformer(columns), model)


def classifiers():
    models = {
        "neighbours": KNeighborsClassifier(),
        "ball-tree": KNeighborsClassifier(algorithm="ball_tree"),
        "tree": DecisionTreeClassifier(random_state=0),
        "forest": RandomForestClassifier(5, random_state=0),
        "boosting": GradientBoostingClassifier(n_estimators=4, random_state=0),
        "histogram": HistGradientBoostingClassifier(max_iter=4, random_state=0),
        "svm": SVC(probability=True, random_state=0),
        "logistic": LogisticRegression(),
        "network": MLPClassifier((6,), max_iter=20, random_state=0),
    }
    return {name: prepared(model) for name, model in models.items()}


def log_ridge():
    return TransformedTargetRegressor(prepared(Ridge(0.1)), func=np.log1p, inverse_func=np.expm1)
