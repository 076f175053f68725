"""How much each test row moves a metric, and how far rows that the sample lacks could move it.

A metric is treated as a mean over rows of their effects: its first-order expansion around the
answers of all runs together. One small test set may hold one row of a class, or none.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from seedbook.statistics.answers import Answers, PerRow
from seedbook.statistics.classes import ClassCounts, class_metric, overall_accuracy
from seedbook.statistics.spread import Floats
from seedbook.statistics.tails import beyond_the_worst
from seedbook.statistics.uncertainty import UNSEEN_ROWS

_NUDGE = 1e-7
#: A row moves a score most when it is of, or is taken for, a rare class or the commonest.
_RAREST_CLASSES = 3


@dataclass(frozen=True)
class Influence:
    #: With a mean of zero over all runs and rows. A loss counts as positive.
    effect: PerRow
    #: Down and up.
    unseen: tuple[float, float]
    #: False if the metric needs more than predictions. The effects are then those on accuracy, or
    #: on the absolute error.
    exact: bool


def influence_of(answers: Answers) -> Influence:
    effect, moves, exact = (_on_classes if answers.n_classes else _on_errors)(answers)
    centre = answers.mean(effect)
    unseen = max(0.0, -min(moves)), max(0.0, *moves)
    return Influence(lambda truth, predicted: effect(truth, predicted) - centre, unseen, exact)


def row_step(answers: Answers) -> float:
    """How far one run's score moves when one row's class is answered differently."""
    influence = influence_of(answers)
    if not (answers.n_classes and influence.exact):
        return 0.0
    test_sets = answers.n_tested / np.mean([len(test) for test in answers.tests])
    return float(sum(influence.unseen) / UNSEEN_ROWS * test_sets)


def commonest_class_score(answers: Answers) -> float | None:
    """The mean score of always answering the commonest class outside the test rows."""
    formula = class_metric(answers.scoring, answers.positive) if answers.n_classes else None
    if formula is None:
        return None
    sizes, scores = np.bincount(answers.truth, minlength=answers.n_classes), []
    for test in answers.tests:
        actual = np.bincount(answers.truth[test], minlength=len(sizes)).astype(np.float64)
        answered = np.arange(len(sizes)) == (sizes - actual).argmax()
        scores.append(formula(ClassCounts(answered * actual, actual, answered * actual.sum())))
    return float(np.mean(scores))


def _on_classes(answers: Answers) -> tuple[PerRow, list[float], bool]:
    n_classes, known = answers.n_classes, class_metric(answers.scoring, answers.positive)
    formula = known or overall_accuracy
    shares = np.zeros((3, n_classes))
    for truth, predicted in answers:
        actual = np.broadcast_to(truth, predicted.shape)
        for tally, codes in zip(
            shares, (actual[actual == predicted], actual, predicted), strict=True
        ):
            tally += np.bincount(codes.ravel(), minlength=n_classes) / len(predicted)
    shares /= shares[1].sum()
    score = formula(ClassCounts(*shares))

    def move(share: float, *cells: tuple[int, int]) -> float:
        more = shares.copy()
        for cell in cells:
            more[cell] += share
        return formula(ClassCounts(*more)) - score

    def slopes(*tallies: int) -> Floats:
        moves = [move(_NUDGE, *product(tallies, [code])) for code in range(n_classes)]
        # Where a tally is empty, no row needs the slope, and it may be undefined.
        return np.where(shares[list(tallies)].all(axis=0), moves, 0.0) / _NUDGE

    right, missed, named = slopes(0, 1, 2), slopes(1), slopes(2)

    def effect(truth: NDArray[Any], predicted: NDArray[Any]) -> Floats:
        return np.asarray(
            np.where(truth == predicted, right[truth], missed[truth] + named[predicted])
        )

    by_size = [int(code) for code in np.argsort(shares[1]) if shares[1, code]]
    extreme = {*by_size[:_RAREST_CLASSES], by_size[-1], int(np.argmin(shares[1]))}
    unseen = UNSEEN_ROWS / answers.n_tested
    moves = [
        move(unseen, (1, actual), (2, answer), *[(0, actual)] * (actual == answer))
        for actual, answer in product(extreme, repeat=2)
    ]
    return effect, moves, known is not None


def _on_errors(answers: Answers) -> tuple[PerRow, list[float], bool]:
    scoring = answers.scoring
    share = UNSEEN_ROWS / (answers.n_tested + UNSEEN_ROWS)
    guess, miss = beyond_the_worst(answers)

    def with_unseen(loss: Callable[[Any], Any]) -> float:
        # Such rows would be trained on too, and pull every prediction their way.
        others = answers.mean(lambda truth, predicted: loss(truth - predicted - share * miss))
        return float((1 - share) * others + share * loss(miss))

    mse = answers.mean(lambda truth, predicted: (truth - predicted) ** 2)
    centre = answers.mean(lambda truth, _: truth)
    variance = answers.mean(lambda truth, _: (truth - centre) ** 2)
    if scoring == "neg_mean_squared_error":
        return lambda y, predicted: (y - predicted) ** 2, [with_unseen(np.square) - mse], True
    if scoring == "neg_root_mean_squared_error" and mse:
        move = math.sqrt(with_unseen(np.square)) - math.sqrt(mse)
        return lambda y, predicted: (y - predicted) ** 2 / math.sqrt(4 * mse), [move], True
    if scoring == "r2" and variance:
        wider = (1 - share) * variance + share * (guess + miss - centre) ** 2
        unexplained = mse / variance
        return (
            lambda y, predicted: (
                (unexplained * (y - centre) ** 2 - (y - predicted) ** 2) / variance
            ),
            [unexplained - with_unseen(np.square) / wider],
            True,
        )
    # A row that other splits train on pulls the fit, which costs if most errors are on one side.
    side = answers.mean(lambda y, predicted: np.sign(y - predicted)) * (len(answers.tests) > 1)
    mae = answers.mean(lambda truth, predicted: np.abs(truth - predicted))
    return (
        lambda y, predicted: np.abs(y - predicted) - side * (y - predicted),
        [with_unseen(np.abs) - mae],
        scoring == "neg_mean_absolute_error",
    )
