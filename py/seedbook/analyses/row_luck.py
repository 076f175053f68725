"""With one fixed split: how much of a gap between two models is the luck of the test rows."""

import warnings
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from seedbook.analyses.facts import complete_grid, complete_runs
from seedbook.core.table import RunTable
from seedbook.estimators.scoring import read_scoring
from seedbook.statistics.anova import Anova
from seedbook.statistics.classes import ClassCounts
from seedbook.statistics.spread import Floats, split_means
from seedbook.statistics.uncertainty import Term, fixed_split_terms, seed_terms, variance_of

#: A metric of (truth, what a run answered, how often each row counts).
Weighted = Callable[[NDArray[Any], NDArray[Any], Floats], float]

_RESAMPLES = 200
#: More seeds add nothing to what the resamples say about the rows.
_MOST_RESAMPLED_RUNS = 10
#: Few and long, so that the errors of one stretch say little about the next.
_STRETCHES = 10
#: In standard errors of a correlation. Independent rows pass it about once in 4,000 times.
_ALIKE = 3.5

_ROW_SCORES: dict[str, Callable[[NDArray[Any], NDArray[Any]], NDArray[Any]]] = {
    "accuracy": np.equal,
    "neg_mean_absolute_error": lambda truth, predicted: np.abs(truth - predicted),
    "neg_mean_squared_error": lambda truth, predicted: (truth - predicted) ** 2,
}


def fixed_split_luck(a: RunTable, b: RunTable) -> tuple[Term, ...] | None:
    """The terms of the gap's variance, or None if the sweeps kept too little to tell."""
    if not (_has_rows(a) and _has_rows(b)):
        return None
    units = _units(a, b)
    if (n_units := int(units.max()) + 1) < 2:
        return None
    if a.metric.scoring not in _ROW_SCORES:
        return _resampled_terms(a, b, units)
    table_a, table_b = _row_table(a, units), _row_table(b, units)
    gaps = split_means(table_a) - split_means(table_b)
    return Term("rows", variance_of(gaps), n_units), *seed_terms(table_a), *seed_terms(table_b)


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
    groupings = [
        np.unique(sweep.data.groups[test], return_inverse=True)[1]
        for sweep in (a, b)
        if sweep.data and sweep.data.groups is not None
    ]
    if groupings:
        return min(groupings, key=lambda units: int(units.max()))
    rows = np.arange(len(test))
    return rows * _STRETCHES // len(test) if is_series(a, b) else rows


def is_series(a: RunTable, b: RunTable) -> bool:
    """Whether ungrouped test rows are consecutive, and neighbours favour the same model."""
    grouped = any(sweep.data and sweep.data.groups is not None for sweep in (a, b))
    if grouped or (np.diff(a.splits.indices[0].test) != 1).any():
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
    row_score = _ROW_SCORES["accuracy" if sweep.data.classes else "neg_mean_absolute_error"]
    total = np.zeros(len(truth))
    for run in sweep.scored:
        assert run.predictions is not None
        total += row_score(truth, run.predictions)
    return total / len(sweep.scored)


def _row_table(sweep: RunTable, units: NDArray[np.intp]) -> Floats:
    """(units, model seeds[, order seeds]), with each run's score as the mean of its column."""
    truth, row_score = _truth(sweep), _ROW_SCORES[str(sweep.metric.scoring)]
    n_units = int(units.max()) + 1
    runs = complete_runs(sweep)
    table = np.empty((n_units, len(runs)))
    for column, run in enumerate(runs):
        assert run.predictions is not None
        scores = row_score(truth, run.predictions)
        mean = scores.mean()
        table[:, column] = mean + np.bincount(units, scores - mean) * n_units / len(units)
    return table.reshape(n_units, *complete_grid(sweep).shape[1:])


def _resampled_terms(a: RunTable, b: RunTable, units: NDArray[np.intp]) -> tuple[Term, ...] | None:
    """The same terms for a metric that is no mean over rows, from a bootstrap of the rows."""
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
    return Term("rows", max(0.0, of_rows) * count, count), *terms


def _resampled_scores(sweep: RunTable, units: NDArray[np.intp]) -> Floats:
    """(resamples, runs). Every sweep gets the same resamples, which pairs them."""
    truth, metric = _truth(sweep), _weighted_metric(sweep)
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
            [
                [metric(truth, answer, weights) for answer in answers]
                for weights in _resamples(units)
            ]
        )


def _resamples(units: NDArray[np.intp]) -> Iterator[Floats]:
    n_units = int(units.max()) + 1
    generator = np.random.RandomState(0)
    for _ in range(_RESAMPLES):
        drawn = generator.randint(n_units, size=n_units, dtype=np.int32)
        yield np.bincount(drawn, minlength=n_units)[units].astype(np.float64)


def _weighted_metric(sweep: RunTable) -> Weighted:
    """The usual metrics skip scikit-learn's checks, which would cost seconds over all resamples."""
    assert sweep.data
    scoring, classes = str(sweep.metric.scoring), sweep.data.classes
    if scoring in _REGRESSION_METRICS:
        return _REGRESSION_METRICS[scoring]
    if classes and scoring in _CLASS_METRICS:
        return lambda truth, predicted, weights: float(
            _CLASS_METRICS[scoring](
                ClassCounts.of(truth, predicted, len(classes), weights), classes
            )
        )
    scorer = read_scoring(scoring)
    labels = None if classes is None else np.array(classes)

    def by_scikit_learn(truth: NDArray[Any], answer: NDArray[Any], weights: Floats) -> float:
        rows = np.repeat(np.arange(len(truth)), weights.astype(np.intp))
        truth, answer = truth[rows], answer[rows]
        if labels is not None:
            truth, answer = labels[truth], labels[answer] if scorer.reads_predictions else answer
        try:
            return float(scorer.apply(truth, answer))
        except ValueError:
            return np.nan

    return by_scikit_learn


def _mean_square(errors: Floats, weights: Floats) -> np.float64:
    return np.float64(weights @ errors**2 / weights.sum())


def _r2(truth: Floats, predicted: Floats, weights: Floats) -> float:
    spread = _mean_square(truth - weights @ truth / weights.sum(), weights)
    return float(1 - _mean_square(truth - predicted, weights) / spread)


_REGRESSION_METRICS: dict[str, Weighted] = {
    "r2": _r2,
    "neg_root_mean_squared_error": lambda truth, predicted, weights: float(
        np.sqrt(_mean_square(truth - predicted, weights))
    ),
}
_CLASS_METRICS: dict[str, Callable[[ClassCounts, tuple[Any, ...]], Any]] = {
    "balanced_accuracy": lambda counts, _: np.nanmean(counts.recall),
    "f1_macro": lambda counts, _: np.nanmean(counts.f1),
    "f1": lambda counts, classes: np.nan_to_num(counts.f1[classes.index(1)]),
    "precision": lambda counts, classes: np.nan_to_num(counts.precision[classes.index(1)]),
    "recall": lambda counts, classes: np.nan_to_num(counts.recall[classes.index(1)]),
}
