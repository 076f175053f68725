"""Runs in a cell, after ratios.py: times work with the faster loops and with NumPy's own."""

import json
import warnings
from functools import partial

import numpy as np
from sklearn.datasets import load_digits
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.neural_network import MLPClassifier

from seedbook.kernel.speedups import stock_loops


def repeated(times, function, *arguments):
    def work():
        for _ in range(times):
            function(*arguments)

    return work


def works():
    """Each piece of work with its target, if it has one."""
    X, y = load_digits(return_X_y=True)
    X, _, y, _ = train_test_split(X, y, random_state=0)
    network = partial(MLPClassifier, max_iter=100, random_state=0)
    yield "Digits, MLP (32,)", 2.8, partial(network((32,)).fit, X, y)
    yield "Digits, MLP (128, 64)", 4.6, partial(network((128, 64)).fit, X, y)
    yield "Digits, LogisticRegression", 2.5, partial(LogisticRegression().fit, X, y)

    random = np.random.default_rng(0).random
    square, tall, tiny = random((400, 400)), random((5000, 30)), random((3, 3))
    single, stack = square.astype(np.float32), random((1000, 3, 3))
    yield "400 x 400 product", None, repeated(3, np.matmul, square, square)
    yield "The same in float32", None, repeated(3, np.matmul, single, single)
    yield "The same with np.dot", None, repeated(3, np.dot, square, square)
    yield "Matrix times vector", None, repeated(500, np.matmul, tall, tall[0])
    yield "3 x 3 product", None, repeated(20_000, np.matmul, tiny, tiny)
    yield "Stack of 3 x 3 products", None, repeated(1000, np.matmul, stack, stack)
    yield "Sums of short rows", None, repeated(300, np.sum, tall, 1)


def report(best_times):
    warnings.simplefilter("ignore")
    rows = [
        [name, target, *best_times(work, stock_loops()(work), repeats=5)]
        for name, target, work in works()
    ]
    print(json.dumps(rows))
