"""An all-clear names what the audit could not see into."""

from functools import partial

import numpy as np
import pytest
from scipy import stats
from sklearn.base import BaseEstimator
from sklearn.ensemble import VotingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score, make_scorer
from sklearn.model_selection import GridSearchCV, KFold, RandomizedSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder

from seedbook import audit

SOURCES = {
    "from imblearn.over_sampling import SMOTE\nimport torch\nSMOTE()": ("imblearn", "torch"),
    "import tensorflow.keras as k, xgboost as x\nk.Sequential()": ("tensorflow", "xgboost"),
    "def f():\n    from catboost import *": ("catboost",),
    "from helpers import split\nfrom . import a\nfrom .b import c\nc()": ("helpers", ".a", ".b"),
    "torch.randn(3); tf.random.normal([1]); lgb.train(p, d)": ("torch", "tensorflow", "lightgbm"),
    "XGBClassifier(seed=1); my_split(X)": ("XGBClassifier", "my_split"),
    "import os, secrets\nos.urandom(1); secrets.choice(a)": ("os.urandom", "secrets.choice"),
    "from scipy import stats\nstats.bootstrap(a, f)": ("scipy.stats.bootstrap",),
    "exec(code)": ("exec",),
    "KFold(shuffle=flag); KMeans(**options)": ("KFold(…)", "KMeans(…)"),
    "KFold(shuffle=flag, random_state=0)": (),
    "import os, numpy as np, matplotlib.pyplot as plt\nfrom sklearn.svm import SVC\nSVC()": (),
    "def f(g):\n    g()\nf(len); print(cross_val_score(StandardScaler(), X.mean()))": (),
}


@pytest.mark.parametrize("code", SOURCES)
def test_source(code):
    result = audit(code)
    assert (result.findings, result.unchecked) == ((), SOURCES[code])
    assert all(name in result.to_text() for name in SOURCES[code])
    assert ("found in this code" in str(result)) == (not SOURCES[code])


def test_they_are_named_beside_findings_too():
    assert "1 unseeded place" in (text := str(audit("import torch\nKMeans()")))
    assert "not checked: torch" in text


def test_a_shared_generator_gives_two_models_other_folds():
    code = "rng = np.random.RandomState(0)\ncv = KFold(3, shuffle=True, random_state=rng)"
    exec(code, made := {"np": np, "KFold": KFold})
    X, y = np.random.RandomState(0).normal(size=(60, 2)), [0, 1] * 30
    first, second = (cross_val_score(LogisticRegression(), X, y, cv=made["cv"]) for _ in "ab")
    assert first.tolist() != second.tolist()
    assert [(found.line, found.cause) for found in audit(code).findings] == [(2, "stream")]
    assert not audit(
        "rng = np.random.RandomState(0)\ntrain_test_split(X, random_state=rng)"
    ).findings


class Mine(BaseEstimator):
    def fit(self, X, y):
        return self


class Seeded(Mine):
    def __init__(self, random_state=0):
        self.random_state = random_state


class OtherName(Mine):
    def __init__(self, seed=None):
        self.seed = seed


class BothNames(Mine):
    def __init__(self, random_state=None, seed=None):
        self.random_state, self.seed = random_state, seed


def test_a_seed_by_another_name_is_found_and_the_advice_uses_that_name():
    (found,) = audit(make_pipeline(OtherName())).unseeded
    assert (found.path, "Set its seed" in found.message) == ("othername__seed", True)
    for model in (OtherName(seed=42), BothNames(seed=42)):
        assert [found.seed for found in audit(model).findings] == ["seed=42"]


class Heir(LogisticRegression):
    pass


class Folds:
    def get_n_splits(self):
        return 2


def noisy(X, scale=1):
    return X + scale * np.random.rand()


LINEAR = LogisticRegression()
ESTIMATORS = [
    (Mine(), ("Mine",)),
    (Seeded(), ("Seeded",)),
    (Heir(random_state=0), ("Heir",)),
    (Folds(), ("Folds",)),
    (VotingClassifier([("a", make_pipeline(Mine(), LINEAR))]), ("Mine",)),
    (GridSearchCV(make_pipeline(LINEAR), {"logisticregression": [Mine()]}), ("Mine",)),
    (GridSearchCV(LINEAR, {}, cv=Folds(), scoring=make_scorer(noisy)), ("Folds", "noisy")),
    (FunctionTransformer(partial(noisy, scale=2), lambda X: X), ("noisy", "<lambda>")),
    (FunctionTransformer(np.random.permutation), ("permutation",)),
    (FunctionTransformer(np.random.default_rng().permuted), ("permuted",)),
    (make_pipeline(FunctionTransformer(np.log1p), OneHotEncoder(dtype=int), LINEAR), ()),
    (GridSearchCV(LINEAR, {"C": np.ones(2)}, cv=KFold(), scoring=make_scorer(f1_score)), ()),
    (RandomizedSearchCV(LINEAR, {"C": stats.uniform()}, random_state=0), ()),
]


@pytest.mark.parametrize(("subject", "unchecked"), ESTIMATORS)
def test_estimators(subject, unchecked):
    result = audit(subject)
    assert (result.unseeded, result.unchecked) == ((), unchecked)
    assert all(name in result.to_text() for name in unchecked)
    assert result.to_text().startswith("Chance") == (not unchecked)
