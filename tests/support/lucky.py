"""Notebooks for `sweep_notebook`, and what plain Python gives when the seeds are typed in."""

import contextlib
import io
import json
import warnings

START = """
import random, numpy as np
import pandas as pd
from sklearn import metrics
from sklearn.datasets import make_classification
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score
from sklearn.model_selection import GridSearchCV, KFold, RandomizedSearchCV, StratifiedKFold
from sklearn.model_selection import cross_val_score, train_test_split
from sklearn.naive_bayes import GaussianNB
from sklearn.tree import DecisionTreeClassifier, ExtraTreeClassifier
X, y = make_classification(160, 8, n_informative=4, flip_y=0.1, random_state=7)
"""
SPLIT = "X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=42)"
TREE = "model = ExtraTreeClassifier(random_state=42).fit(X_train, y_train)"
SCORE = "score = model.score(X_test, y_test)"


def notebook(folder, *cells, start=START):
    """`start` is cell 1."""
    listed = [{"cell_type": "code", "source": code, "outputs": []} for code in (start, *cells)]
    listed.insert(1, {"cell_type": "markdown", "source": ["# Notes"]})
    (path := folder / "analysis.ipynb").write_text(json.dumps({"nbformat": 4, "cells": listed}))
    return path


def plain(*cells):
    """The variables that the code leaves."""
    with contextlib.redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
        exec("\n".join([START, *cells]), names := {"__name__": "plain"})
    return names
