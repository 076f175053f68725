"""The evidence on a gap between two models that were tested on the same one set of rows."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from seedbook.statistics.influence import Influence, influence_of
from seedbook.statistics.resampling import Scores, unseen_of
from seedbook.statistics.spread import Floats, split_means
from seedbook.statistics.tails import freedom_of, lean_of
from seedbook.statistics.uncertainty import Evidence, Term, Uncertainty, seed_terms, variance_of


def evidence_on_one_split(models: Sequence[Scores], units: NDArray[Any]) -> Evidence | None:
    """None if the metric needs more than predictions. `units` numbers the test rows' groups."""
    answers = [model.answers for model in models if model.answers]
    influences = [influence_of(each) for each in answers]
    if sum(influence.exact for influence in influences) < len(models):
        return None
    tables = [_table(*each, units) for each in zip(models, influences, strict=True)]
    gaps = split_means(tables[0]) - split_means(tables[1])
    parts = (gaps - gaps.mean()) / len(gaps)
    rows = Term("rows", variance_of(gaps), len(gaps), own_freedom=freedom_of(parts))
    account = Uncertainty((rows, *seed_terms(tables[0]), *seed_terms(tables[1])), lean_of(parts))
    return Evidence((account,), unseen_of(answers, influences, parts))


def _table(model: Scores, influence: Influence, units: NDArray[Any]) -> Floats:
    """(units, model seeds[, order seeds]), with each run's score as the mean of its column."""
    assert model.answers
    [(truth, predicted)] = model.answers
    n_units = int(units.max()) + 1
    table = np.empty((n_units, len(predicted)))
    for column, score in enumerate(model.grid.flat):
        effects = influence.effect(truth, predicted[column])
        table[:, column] = score + np.bincount(units, effects - effects.mean()) * n_units / len(
            units
        )
    return table.reshape(n_units, *model.grid.shape[1:])
