"""A first lesson's work. The files that it reads are downloaded with the snapshot."""

import ctypes
import warnings

import numpy as np
from scipy import special
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split
from sklearn.neural_network import MLPClassifier

warnings.simplefilter("ignore")
X, y = load_digits(return_X_y=True)
X_train, X_test, y_train, y_test = train_test_split(X / 16, y, random_state=0)
model = MLPClassifier((32,), max_iter=30, random_state=0).fit(X_train, y_train)
assert model.score(X_test, y_test) > 0.5, "the restored scikit-learn does not learn"

np.random.seed()
np.random.default_rng().random()
special.stdtrit(4, 0.975), special.chdtri(4, 0.975), special.fdtri(4, 4, 0.975)
assert ctypes.CFUNCTYPE(ctypes.c_int)(lambda: 7)() == 7, "ctypes callbacks do not work"
