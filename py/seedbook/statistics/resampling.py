"""The evidence on a mean score, or on a gap between two, when the splits vary.

The spread between splits shows every kind of luck, but few splits give it roughly, and splits can
agree just because they share a few rows. The rows give a steady estimate, but see little of what
training does. So both accounts are kept.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from seedbook.statistics.answers import Answers
from seedbook.statistics.influence import Influence, influence_of
from seedbook.statistics.spread import Floats, least_step, split_means
from seedbook.statistics.tails import freedom_of, has_long_tail, lean_of, tail_growth
from seedbook.statistics.uncertainty import (
    UNSEEN_ROWS,
    Evidence,
    Term,
    Uncertainty,
    seed_terms,
    variance_of,
)

#: Two rows that affect each other's score, as neighbours do, err together. That adds between
#: none and all of their variance again, and the runs cannot show how much.
_MUTUAL_SHARE = 0.5


@dataclass(frozen=True, eq=False)
class Scores:
    """One model's runs."""

    #: (splits, model seeds[, order seeds]), with no gaps.
    grid: Floats
    #: Whether each split has seeds of its own.
    nested: bool = False
    answers: Answers | None = None


@dataclass(frozen=True, eq=False)
class _Rows:
    """Variances are those of one row's effect, averaged over a split's seeds."""

    #: What each row, or each group of rows, adds to the estimate.
    contributions: Floats
    #: The part that stays with a row, whatever it is tested with.
    lasting: float
    #: The parts that change with the training rows, and with the seeds.
    training: float
    seeds: float

    def mutual(self, test_ratio: float) -> float:
        """The variance that comes from rows being each other's training data.

        Splits replace only `test_ratio` of the training rows, and so show that share of it.
        """
        return _MUTUAL_SHARE * min(self.lasting, self.training / test_ratio)


def evidence_over_splits(
    models: Sequence[Scores], n_train: float, n_test: float, units: NDArray[Any] | None = None
) -> Evidence:
    """For one model's mean, or the first of two minus the second. `units` numbers rows' groups."""
    per_split = _signed_sum([split_means(model.grid) for model in models])
    count, spread, ratio = len(per_split), variance_of(per_split), n_test / n_train
    shared_seeds = [term for model in models if not model.nested for term in seed_terms(model.grid)]
    own_seeds = [model.grid.reshape(count, -1).T for model in models if model.nested]
    fresh = _seed_noise(own_seeds) / count

    def of_splits(of_shared_rows: float) -> Uncertainty:
        # Nadeau and Bengio's correction is for what shared rows repeat. Fresh seeds repeat nothing.
        return Uncertainty((Term("splits", spread, count, of_shared_rows * ratio), *shared_seeds))

    answers = [model.answers for model in models if model.answers]
    influences = [influence_of(each) for each in answers] if len(answers) == len(models) else []
    rows = _tally(answers, influences, units) if influences else None
    if rows is None or not all(influence.exact for influence in influences):
        # With no second account to catch it, take away only the seed noise that is surely there.
        doubt = math.hypot(spread, fresh) * math.sqrt(2 / (count - 1))
        widening = 1 + rows.mutual(ratio) / rows.lasting if rows and rows.lasting else 1.0
        account = of_splits(min(spread, max(0.0, spread - fresh) + doubt) * widening)
        return Evidence((account,), _unseen_in_scores(models, per_split, n_train, n_test))

    n_rows, parts = n_train + n_test, rows.contributions
    variance = float(parts @ parts) * len(parts) / (len(parts) - 1)
    lasting = min(variance, rows.lasting / n_rows)
    # A seed can be good or bad for all rows at once, which single rows do not show.
    each = (variance - lasting) * count + max(0.0, fresh - rows.seeds / n_test)
    term = Term("splits", each, count, lasting + rows.mutual(ratio) / n_rows, freedom_of(parts))
    of_rows = Uncertainty((term, *shared_seeds), lean_of(parts))
    return Evidence(
        (of_splits(max(0.0, spread - fresh)), of_rows), unseen_of(answers, influences, parts)
    )


def share_of_rows(share: float, n_rows: float) -> Uncertainty:
    """The rows' account of an accuracy, which needs only their number: Wilson's interval."""
    term = Term("rows", share * (1 - share), math.ceil(n_rows), own_freedom=n_rows)
    return Uncertainty((term,), (1 - 2 * share) / n_rows)


def unseen_of(
    answers: Sequence[Answers], influences: Sequence[Influence], contributions: Floats
) -> tuple[float, float]:
    if len(influences) == 1:
        return influences[0].unseen
    if answers[0].n_classes:
        (a_down, a_up), (b_down, b_up) = (influence.unseen for influence in influences)
        return a_down + b_up, a_up + b_down
    if not any(map(has_long_tail, answers)):
        return 0.0, 0.0
    # They are like the most telling rows seen, and go beyond them on the side of the longer tail.
    ends = np.array([-contributions.min(), contributions.max()])
    ends[ends.argmax()] *= max(map(tail_growth, answers))
    down, up = ends * UNSEEN_ROWS * len(contributions) / (answers[0].n_tested + UNSEEN_ROWS)
    return float(down), float(up)


def _unseen_in_scores(
    models: Sequence[Scores], per_split: Floats, n_train: float, n_test: float
) -> tuple[float, float]:
    """Scores that count rows move in steps, and the least step is what one row can do."""
    grids = [model.grid for model in models]
    one_row = least_step(per_split, *grids) * n_test or max(1.0, abs(float(grids[0].flat[0])))
    reach = one_row * UNSEEN_ROWS / (n_train + n_test + UNSEEN_ROWS)
    return reach, reach


def _tally(
    answers: Sequence[Answers], influences: Sequence[Influence], units: NDArray[Any] | None
) -> _Rows | None:
    units = np.arange(len(answers[0].truth)) if units is None else units
    totals, squares, visits = np.zeros((3, int(units.max()) + 1))
    of_seeds = 0.0
    for test, *splits in zip(answers[0].tests, *answers, strict=True):
        present, positions = np.unique(units[test], return_inverse=True)
        tables = [
            np.array([np.bincount(positions, run) for run in influence.effect(*split)], np.float64)
            for influence, split in zip(influences, splits, strict=True)
        ]
        effects = _signed_sum([table.mean(axis=0) for table in tables])
        totals[present] += effects
        squares[present] += effects**2
        visits[present] += 1
        of_seeds += _seed_noise(tables)
    tested, size = visits > 0, int(answers[0].times_tested.sum())
    if tested.sum() < 2:
        return None
    repeats = visits.sum() - tested.sum()
    within = squares.sum() - (totals[tested] ** 2 / visits[tested]).sum()
    changing = float(within * visits.sum() / repeats) / size if repeats else 0.0
    lasting = max(0.0, float(squares.sum()) / size - changing)
    of_seeds /= size
    return _Rows(totals[tested] / size, lasting, max(0.0, changing - of_seeds), of_seeds)


def _seed_noise(tables: Sequence[Floats]) -> float:
    """The variance that seeds add to the columns' means, summed. A table has a row for each seed.

    Two models that were given the same seeds may share their luck, which then cancels.
    """
    if len(tables) == 2 and tables[0].shape == tables[1].shape:
        tables = [_signed_sum(tables)]
    return float(sum(t.var(axis=0, ddof=1).sum() / len(t) for t in tables if len(t) > 1))


def _signed_sum(values: Sequence[Floats]) -> Floats:
    return values[0] - values[1] if len(values) > 1 else values[0]
