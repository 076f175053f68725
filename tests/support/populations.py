"""Made-up populations, whose fresh samples show how often an interval or a verdict is wrong.

Each has three blocks of three columns. The first two tell equally much of the target, and the third
tells more, so one model on different blocks gives equal rivals and a better one.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.pipeline import make_pipeline

ONE, EQUAL, BETTER = range(3)


@dataclass(frozen=True)
class Classes:
    """The classes' means are `apart` in each column of the first two blocks, and of the third."""

    apart: tuple[float, float]
    shares: tuple[float, ...] = (0.5, 0.5)
    #: Each run of this many rows shares an offset.
    group_size: int = 0

    def draw(self, rng, n):
        kinds = len(self.shares)
        while np.bincount(y := rng.choice(kinds, n, p=self.shares), minlength=kinds).min() < 2:
            pass
        shifted = y[:, None] == (1 if kinds == 2 else np.arange(9) % kinds)
        X = rng.normal(size=(n, 9)) + np.repeat(self.apart, [6, 3]) * shifted
        if self.group_size:
            X += 0.7 * rng.normal(size=(n, 9))[np.arange(n) // self.group_size]
        return X, y


@dataclass(frozen=True)
class Amounts:
    """The columns follow a normal value by `slopes`, and the target is `shape` of that value."""

    slopes: tuple[float, float]
    shape: Callable = np.positive
    group_size = 0

    def draw(self, rng, n):
        hidden = rng.normal(size=(n, 1))
        X = rng.normal(size=(n, 9)) + np.repeat(self.slopes, [6, 3]) * hidden
        return X, self.shape(hidden[:, 0])


class Block(TransformerMixin, BaseEstimator):
    def __init__(self, block):
        self.block = block

    def fit(self, X, y=None):
        return self

    def transform(self, X):
        return columns(X, self.block)


def columns(X, block):
    return X[:, 3 * block : 3 * block + 3]


def on_block(model, block):
    return make_pipeline(Block(block), model)
