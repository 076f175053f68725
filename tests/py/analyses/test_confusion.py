import numpy as np
import pytest
from sklearn import metrics
from sklearn.datasets import load_wine
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import Ridge
from sklearn.model_selection import train_test_split
from sklearn.tree import ExtraTreeClassifier

import seedbook as sb

X, codes = load_wine(return_X_y=True)
y = np.array(["c", "a", "b"])[codes]


def test_every_figure_equals_scikit_learns():
    result = sb.confusion_spread(sb.seed_sweep(ExtraTreeClassifier(), X, y, model_seeds=2))
    matrices, rates, specificity, baselines = [], [], [], []
    for split in range(5):
        X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=split)
        baselines.append(DummyClassifier().fit(X_train, y_train).score(X_test, y_test))
        for seed in range(2):
            guess = ExtraTreeClassifier(random_state=seed).fit(X_train, y_train).predict(X_test)
            matrices.append(metrics.confusion_matrix(y_test, guess))
            rates.append(metrics.precision_recall_fscore_support(y_test, guess)[:3])
            specificity.append(metrics.recall_score(y_test != "b", guess != "b"))
    assert result.labels == ("a", "b", "c")
    assert result.mean == pytest.approx(np.mean(matrices, axis=0))
    assert np.array_equal(result.min, np.min(matrices, axis=0))
    assert np.array_equal(result.max, np.max(matrices, axis=0))
    ours = [
        [result.per_class[c][rate].mean for c in "abc"] for rate in ("precision", "recall", "f1")
    ]
    assert ours == pytest.approx(np.mean(rates, axis=0))
    assert result.per_class["b"]["specificity"].min == pytest.approx(min(specificity))
    assert result.baseline.mean == pytest.approx(np.mean(baselines))
    assert result.accuracy.mean == pytest.approx(result.sweep.mean)


def test_an_undefined_rate_is_not_zero():
    result = sb.confusion_spread(sb.seed_sweep(DummyClassifier(), X, codes == 2, model_seeds=1))
    precision = result.per_class[True]["precision"]
    assert precision.n == 0 and np.isnan(precision.mean)
    assert result.view().tables[0].rows[1][2] == "undefined"
    assert "no more accurate than always guessing" in str(result)


def test_many_classes_show_the_most_confused():
    labels = np.arange(900) % 300
    sweep = sb.seed_sweep(ExtraTreeClassifier(), labels[:, None], labels, model_seeds=1)
    result = sb.confusion_spread(sweep)
    assert result.mean.sum() == pytest.approx(225)
    assert np.trace(result.mean) == pytest.approx(225 * sweep.mean)
    assert "Of 300 classes, the 20" in str(result)


def test_sweeps_without_classes_are_refused():
    with pytest.raises(sb.SeedbookError, match="Ridge does not"):
        sb.confusion_spread(sb.seed_sweep(Ridge(), X, codes, split_seeds=1))
    with pytest.raises(sb.SeedbookError, match="no predictions"):
        sb.confusion_spread(sb.Sweep.from_scores([0.9]))
