"""When a few rows carry a score: rare classes, rare mistakes and long tails."""

import math

import numpy as np

from seedbook.statistics.answers import Answers
from seedbook.statistics.spread import Floats

#: In standard errors of a kurtosis. About one normal sample in a hundred passes it.
_CLEARLY = 3
#: The usual least number of values for the normal approximation.
_ENOUGH_ROWS = 30
#: And the usual least count of events.
_FEWEST_MISTAKES = 10
#: From a tail index of 0.5 on, squared errors have no finite mean.
_HEAVIEST_TAIL = 0.45


def rests_on_few_rows(answers: Answers) -> bool:
    """Whether a handful of rows decide the score, so that other rows could give quite another."""
    if answers.n_classes:
        sizes = np.bincount(answers.truth[answers.times_tested > 0])
        mistakes = answers.mean(np.not_equal) * answers.n_tested
        return bool(mistakes < _FEWEST_MISTAKES or sizes.sum() - sizes.max() < _ENOUGH_ROWS)
    squares = _error_sizes(answers) ** 2
    return has_long_tail(answers) and freedom_of(squares - squares.mean()) < _ENOUGH_ROWS


def freedom_of(effects: Floats) -> float:
    """The degrees of freedom of the effects' sum of squares: few, if a few effects make it up."""
    most = len(effects) - 1.0
    if not effects.any():
        return most
    shares = (effects / np.abs(effects).max()) ** 2
    unevenness = float(shares @ shares / shares.sum() ** 2) - 1 / len(effects)
    return 2 / max(unevenness, 2 / most)


def lean_of(contributions: Floats) -> float:
    """More rows like the extreme ones would move a sum, and raise its variance at this rate."""
    if not (largest := float(np.abs(contributions).max())):
        return 0.0
    scaled = contributions / largest
    lean = float((scaled**3).sum() / (scaled @ scaled))
    # A few groups look skewed by chance: a skewness has a standard error of sqrt(6 / n).
    by_chance = math.sqrt(6 * (scaled @ scaled)) / len(scaled)
    return largest * math.copysign(max(0.0, abs(lean) - by_chance), lean)


def beyond_the_worst(answers: Answers) -> tuple[float, float]:
    """The prediction for the worst row, and the error of the rows that the sample lacks."""
    worst = int(_error_sizes(answers).argmax())
    guess = float(answers.row_means(lambda _, predicted: predicted)[worst])
    miss = float(answers.truth[answers.times_tested > 0][worst]) - guess
    return guess, miss * tail_growth(answers)


def has_long_tail(answers: Answers) -> bool:
    """Whether a regression's errors or targets clearly have a longer tail than normal ones."""
    return _tail_weight(answers) > 3 + _CLEARLY * math.sqrt(24 / answers.n_tested)


def tail_growth(answers: Answers) -> float:
    """How many times the worst error seen the larger ones are, as their root mean square.

    The tail is taken to go on as a power law, with Hill's estimate of its index plus one standard
    error. Normal errors follow no power law, so the kurtosis, against theirs, is a limit.
    """
    sizes = _error_sizes(answers)
    largest = np.sort(sizes[sizes > 0])[::-1]
    if (count := min(math.isqrt(len(largest)), len(largest) - 1)) < 1:
        return 1.0
    index = float(np.log(largest[:count] / largest[count]).mean()) * (1 + 1 / math.sqrt(count))
    return min(
        1 / math.sqrt(1 - 2 * min(index, _HEAVIEST_TAIL)), max(1.0, _tail_weight(answers) / 3)
    )


def _tail_weight(answers: Answers) -> float:
    targets = answers.truth[answers.times_tested > 0]
    return max(_kurtosis(_error_sizes(answers)), _kurtosis(targets - targets.mean()))


def _error_sizes(answers: Answers) -> Floats:
    return answers.row_means(lambda truth, predicted: np.abs(truth - predicted))


def _kurtosis(deviations: Floats) -> float:
    if not (largest := float(np.abs(deviations).max())):
        return 0.0
    squares = (deviations / largest) ** 2
    return float(np.mean(squares**2) / squares.mean() ** 2)
