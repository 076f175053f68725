"""Made-up programs that use `n_jobs`. Each leaves the libraries and their settings as they were."""

import random

PRELUDE = """
import contextlib, functools, os, sys, tempfile, warnings
from unittest import mock
import joblib, numpy as np, pandas as pd, sklearn
from joblib import Parallel, delayed
from scipy import sparse, stats
from sklearn.datasets import load_digits
from sklearn.decomposition import PCA
from sklearn.ensemble import BaggingClassifier, RandomForestClassifier
from sklearn.feature_selection import SelectKBest, mutual_info_classif
from sklearn.linear_model import LogisticRegression, RidgeClassifier, SGDClassifier
from sklearn.manifold import Isomap
from sklearn.metrics import make_scorer, pairwise_distances
from sklearn.model_selection import (
    GridSearchCV, KFold, RandomizedSearchCV, RepeatedStratifiedKFold, ShuffleSplit,
    cross_val_predict, cross_val_score, cross_validate, learning_curve, permutation_test_score,
    validation_curve,
)
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier, _base
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

sys.stderr = sys.stdout
digits, labels = load_digits(return_X_y=True)
digits, labels = digits[labels < 4][:150] / 17, labels[labels < 4][:150]
rare = np.where(np.arange(150) < 148, labels % 3, 3)
nothing = contextlib.nullcontext
# Stock Pyodide's first search for threads prints a warning, which Seedbook spares its readers.
with warnings.catch_warnings(action="ignore"):
    sklearn.utils.parallel._get_threadpool_controller()

def show(*arrays):
    print([np.asarray(array).tolist() for array in arrays])

def chatty(model, X, y):
    print("scoring", len(y))
    return model.score(X, y)

class Counting(KNeighborsClassifier):
    fits = 0
    def fit(self, X, y):
        Counting.fits += 1
        return super().fit(X[Counting.fits % 7 :], y[Counting.fits % 7 :])

class ChattyFolds(KFold):
    def split(self, X, y=None, groups=None):
        for rows in super().split(X):
            print("next fold")
            yield rows

def zeroed(X):
    X[:] = 0

@contextlib.contextmanager
def swapped(owner, name, value):
    before = getattr(owner, name)
    setattr(owner, name, value)
    try:
        yield
    finally:
        setattr(owner, name, before)

@contextlib.contextmanager
def own_category():
    class Mine(UserWarning): pass
    with warnings.catch_warnings(action="error", category=Mine):
        yield
"""
NETWORK = "MLPClassifier((8,), max_iter=6, random_state=1)"
# Of each pair of lists, the pool can take the first, and must keep out of the second.
MODELS = (
    [
        NETWORK,
        NETWORK,
        f"{NETWORK}.fit(digits, labels)",
        "MLPClassifier((8,), solver='lbfgs', max_iter=4, random_state=2)",
        "LogisticRegression(max_iter=4)",
        "RidgeClassifier()",
        "KNeighborsClassifier()",
        "RandomForestClassifier(3, random_state=0, n_jobs=-1)",
        "BaggingClassifier(DecisionTreeClassifier(), 3, random_state=0, n_jobs=-1)",
        "SGDClassifier(max_iter=3, random_state=0)",
    ],
    [
        "MLPClassifier((8,), max_iter=6)",
        "MLPClassifier((8,), max_iter=2, random_state=0, verbose=True)",
        "SVC()",
        "LogisticRegression(solver='saga', max_iter=3)",
        "DecisionTreeClassifier(max_features=2, random_state=np.random.RandomState(0))",
        "Counting()",
    ],
)
STEPS = (
    [
        "'passthrough'",
        "'passthrough'",
        "StandardScaler(with_mean=False, copy=False)",
        "FunctionTransformer(np.sqrt)",
        "FunctionTransformer(np.log)",
        "SelectKBest(k=9)",
        "SelectKBest(functools.partial(mutual_info_classif, random_state=0), k=9)",
        "PCA(5)",
    ],
    [
        "SelectKBest(mutual_info_classif, k=9)",
        "FunctionTransformer(np.random.permutation)",
        "FunctionTransformer(lambda X: print(X.shape) or X)",
        "Isomap(eigen_solver='arpack', n_neighbors=40)",
    ],
)
DATA = (
    [
        "digits.copy()",
        "np.asfortranarray(digits)",
        "np.asfortranarray(digits)[::-1, 10:50:2]",
        "digits.astype('float32')[:, 1:]",
        "digits.tolist()",
        "sparse.csr_matrix(digits)",
        "pd.DataFrame(digits).add_prefix('p').iloc[:, ::2]",
    ],
    ["np.ma.masked_invalid(digits)"],
)
TARGETS = (["labels", "labels", "rare", "np.array(list('abcd'), object)[labels]"], ["list(rare)"])
FOLDS = (
    [
        "4",
        "KFold(5, shuffle=True, random_state=0)",
        "RepeatedStratifiedKFold(n_splits=3, n_repeats=2, random_state=0)",
    ],
    [
        "ShuffleSplit(4)",
        "ShuffleSplit(4, random_state=own)",
        "ChattyFolds(4)",
        "[(slice(0, 100), slice(100, 150))] * 4",
    ],
)
SCORING = (
    ["None", "'neg_log_loss'", "'f1_macro'"],
    ["chatty", "make_scorer(lambda y, predicted: np.random.rand())"],
)
SURROUNDINGS = (
    [
        "nothing()",
        "own_category()",
        *(f"warnings.catch_warnings(action='{a}')" for a in ("always", "error", "ignore", "once")),
        "np.errstate(all='raise')",
        "np.errstate(all='ignore')",
        "np.printoptions(precision=2, threshold=4)",
        "sklearn.config_context(assume_finite=True)",
        "sklearn.config_context(transform_output='pandas')",
        "pd.option_context('display.max_rows', 4)",
        "mock.patch.dict(os.environ, ANYTHING='1')",
    ],
    [
        "mock.patch.dict(_base.ACTIVATIONS, relu=zeroed)",
        "mock.patch('warnings.warn')",
        "mock.patch.object(Pipeline, 'score', lambda *_: 0.5)",
        "joblib.parallel_config(verbose=1)",
    ],
)
CALLS = (
    [
        "show(cross_val_score(model, X, y, **options))",
        "show(cross_val_score(model, X, y, verbose=3, error_score='raise', **options))",
        "show(cross_validate(model, X, y, return_train_score=True, **options)['train_score'])",
        "show(cross_val_predict(model, X, y, n_jobs=-1))",
        "show(*learning_curve(model, X, y, train_sizes=[0.6, 1.0], **options))",
        "show(*permutation_test_score(model, X, y, n_permutations=3, **options))",
        "show(*validation_curve(model, X, y, param_name='memory', param_range=[None], **options))",
        "search = GridSearchCV(model, {'step': ['passthrough', step]}, verbose=2, **options)\n"
        "show(search.fit(X, y).cv_results_['mean_test_score'])",
        "grid = {'last': [SVC()], 'last__C': stats.loguniform(0.1, 9), 'last__random_state': [0]}\n"
        "search = RandomizedSearchCV(model, grid, n_iter=2, random_state=0, **options)\n"
        "show(search.fit(X, y).cv_results_['mean_test_score'])",
    ],
    [
        f"grid = {{'last': [{NETWORK}], 'last__random_state': [0, None, 1]}}\n"
        "show(GridSearchCV(model, grid, **options).fit(X, y).cv_results_['mean_test_score'])",
        "model.memory = tempfile.mkdtemp()\n"
        "show(cross_val_score(model, X, y, **options))\n"
        "print(sum(len(files) for *_, files in os.walk(model.memory)))",
    ],
)
PARTS = (MODELS, STEPS, DATA, TARGETS, FOLDS, SCORING, SURROUNDINGS, CALLS)


def program(model, step, data, target, folds, scoring, surroundings, call):
    call = call.replace("\n", "\n        ")
    return f"""
np.random.seed(0)
own = np.random.RandomState(0)
X, y, step = {data}, {target}, {step}
model = Pipeline([("step", step), ("last", {model})])
options = dict(cv={folds}, scoring={scoring}, n_jobs=-1)
try:
    with {surroundings}:
        {call}
except Exception as error:
    print(type(error).__name__, error)
print(np.random.rand(), own.rand(), Counting.fits, np.sum(X, axis=None))
"""


def made_up_programs(seed, count):
    """`count` that the pool may take, and one for each way to spoil such a program."""
    chance = random.Random(seed)
    spoilers = [(parts, spoiler) for parts in PARTS for spoiler in parts[1]]
    return [
        program(*(spoiler if each is parts else chance.choice(each[0]) for each in PARTS))
        for parts, spoiler in chance.sample(
            [(None, None)] * count + spoilers, count + len(spoilers)
        )
    ]
