"""With one fixed split: how much of a gap between two models is the luck of the test rows."""

import warnings
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from seedbook.analyses.evidence import groups_of
from seedbook.analyses.facts import complete_grid, complete_runs
from seedbook.core.table import RunTable
from seedbook.estimators.scoring import read_scoring
from seedbook.statistics.anova import Anova
from seedbook.statistics.fixed_split import evidence_on_one_split
from seedbook.statistics.resampling import Scores
from seedbook.statistics.spread import Floats
from seedbook.statistics.uncertainty import (
    UNSEEN_ROWS,
    Evidence,
    Term,
    Uncertainty,
    fixed_split_terms,
    variance_of,
)

_RESAMPLES = 200
#: More seeds add nothing to what the resamples say about the rows.
_MOST_RESAMPLED_RUNS = 10
#: Few and long, so that the errors of one stretch say little about the next.
_STRETCHES = 10
#: In standard errors of a correlation. Independent rows pass it about once in 4,000 times.
_ALIKE = 3.5


def fixed_split_luck(a: RunTable, b: RunTable, models: tuple[Scores, Scores]) -> Evidence | None:
    """None if the sweeps kept too little to tell."""
    if not (_has_rows(a) and _has_rows(b)):
        return None
    units = _units(a, b)
    if units.max() < 1:
        return None
    return evidence_on_one_split(models, units) or _resampled_evidence(a, b, units)


def _has_rows(sweep: RunTable) -> bool:
    if sweep.data is None or sweep.data.truth is None or sweep.metric.scoring is None:
        return False
    if read_scoring(sweep.metric.scoring).reads_predictions:
        return all(run.predictions is not None for run in sweep.scored)
    return all(run.responses is not None for run in sweep.scored)


def _truth(sweep: RunTable) -> NDArray[Any]:
    assert sweep.data and sweep.data.truth is not None
    return sweep.data.truth[sweep.splits.indices[0].test]


def _units(a: RunTable, b: RunTable) -> NDArray[np.intp]:
    """What is drawn independently: each test row, its whole group, or a stretch of a series."""
    test = a.splits.indices[0].test
    if (groups := groups_of(a, b)) is not None:
        return np.unique(groups[test], return_inverse=True)[1]
    rows = np.arange(len(test))
    return rows * _STRETCHES // len(test) if is_series(a, b) else rows


def is_series(a: RunTable, b: RunTable) -> bool:
    """Whether ungrouped test rows are consecutive, and neighbours favour the same model."""
    if groups_of(a, b) is not None or (np.diff(a.splits.indices[0].test) != 1).any():
        return False
    if any(run.predictions is None for run in (*a.scored, *b.scored)):
        return False
    gaps = _mean_row_scores(a) - _mean_row_scores(b)
    gaps -= gaps.mean()
    # Scaled by its own terms, so that two large gaps that happen to be neighbours prove nothing.
    products = gaps[1:] * gaps[:-1]
    return bool(products.sum() > _ALIKE * np.linalg.norm(products))


def _mean_row_scores(sweep: RunTable) -> Floats:
    assert sweep.data
    truth = _truth(sweep)
    total = np.zeros(len(truth))
    for run in sweep.scored:
        assert run.predictions is not None
        total += truth == run.predictions if sweep.data.classes else abs(truth - run.predictions)
    return total / len(sweep.scored)


def _resampled_evidence(a: RunTable, b: RunTable, units: NDArray[np.intp]) -> Evidence | None:
    """For any other of scikit-learn's metrics, such as ROC AUC: a bootstrap of the rows."""
    tables = [_resampled_scores(sweep, units) for sweep in (a, b)]
    defined = np.isfinite(np.hstack(tables)).all(axis=1)
    if defined.sum() < _RESAMPLES / 2:
        return None
    tables = [table[defined] for table in tables]
    of_rows = variance_of(tables[0].mean(axis=1) - tables[1].mean(axis=1))
    terms = []
    for sweep, table in zip((a, b), tables, strict=True):
        # Seeds differ partly by which rows each gets right. That part belongs to the rows' term.
        noise = Anova(table).mean_squares.get((0, 1), 0.0)
        grid = complete_grid(sweep)
        of_rows -= noise * (1 / table.shape[1] - 1 / grid.size)
        for position, term in enumerate(fixed_split_terms(grid)):
            counted = noise * term.count / grid.size if position == 0 else 0.0
            terms.append(replace(term, each=max(0.0, term.each - counted)))
    count = min(int(units.max()) + 1, int(defined.sum()))
    freedom, reach = count - 1, 0.0
    if a.data and a.data.classes:
        # A resample repeats the rows that it has: a rare class's few, and none of another kind.
        sizes = np.bincount(_truth(a))
        freedom = min(freedom, max(1, int(sizes.sum() - sizes.max()) - 1))
        reach = UNSEEN_ROWS / (len(units) + UNSEEN_ROWS)
    rows = Term("rows", max(0.0, of_rows) * count, count, own_freedom=freedom)
    return Evidence((Uncertainty((rows, *terms)),), (reach, reach))


def _resampled_scores(sweep: RunTable, units: NDArray[np.intp]) -> Floats:
    """(resamples, runs). Every sweep gets the same resamples, which pairs them."""
    runs = complete_runs(sweep)
    chosen = np.linspace(0, len(runs) - 1, min(len(runs), _MOST_RESAMPLED_RUNS)).astype(int)
    answers: list[Any] = [
        runs[i].predictions if runs[i].responses is None else runs[i].responses for i in chosen
    ]
    if all(np.array_equal(answer, answers[0]) for answer in answers):
        answers = answers[:1]
    with warnings.catch_warnings():
        # A resample that lacks a class has an undefined score, and is left out.
        warnings.simplefilter("ignore")
        return np.array(
            [[_score(sweep, answer, rows) for answer in answers] for rows in _resamples(units)]
        )


def _resamples(units: NDArray[np.intp]) -> Iterator[NDArray[np.intp]]:
    n_units = int(units.max()) + 1
    generator = np.random.RandomState(0)
    for _ in range(_RESAMPLES):
        drawn = generator.randint(n_units, size=n_units, dtype=np.int32)
        yield np.repeat(np.arange(len(units)), np.bincount(drawn, minlength=n_units)[units])


def _score(sweep: RunTable, answer: NDArray[Any], rows: NDArray[np.intp]) -> float:
    assert sweep.data
    scorer = read_scoring(sweep.metric.scoring)
    truth, answer = _truth(sweep)[rows], answer[rows]
    if sweep.data.classes is not None:
        labels = np.array(sweep.data.classes)
        truth, answer = labels[truth], labels[answer] if scorer.reads_predictions else answer
    try:
        return float(scorer.apply(truth, answer))
    except ValueError:
        return np.nan
