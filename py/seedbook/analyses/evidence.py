"""What the statistics need of a table of runs, as arrays."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from seedbook.core.limits import MAX_SCORE
from seedbook.core.table import RunTable
from seedbook.i18n import t
from seedbook.statistics.answers import Answers
from seedbook.statistics.influence import influence_of
from seedbook.statistics.resampling import Scores
from seedbook.statistics.spread import complete_levels
from seedbook.statistics.tails import rests_on_few_rows


def scores_of(sweep: RunTable, splits: Sequence[int] | None = None) -> Scores:
    """The runs of a complete grid. `splits` gives the positions of the splits to use, in order."""
    levels = complete_levels(sweep.scores)
    chosen = np.ix_(levels[0] if splits is None else np.asarray(splits), *levels[1:])
    places = np.arange(sweep.scores.size).reshape(sweep.scores.shape)[chosen]
    return Scores(sweep.scores[chosen], sweep.design.nested, _answers(sweep, places))


def groups_of(*sweeps: RunTable) -> NDArray[Any] | None:
    """Each row's group, by the coarsest grouping that any of the sweeps has."""
    known = [sweep.data.groups for sweep in sweeps if sweep.data and sweep.data.groups is not None]
    return min(known, key=lambda groups: int(groups.max()), default=None)


def why_withheld(*models: Scores) -> str | None:
    """Splits that share a few telling rows agree with each other, and so prove nothing.

    That matters where the rows' own account is missing: for a metric of more than predictions.
    """
    for model in models:
        answers = model.answers
        if answers is None or not rests_on_few_rows(answers) or influence_of(answers).exact:
            return None
    return t(f"summary.withheld.{'few_rows' if answers and answers.n_classes else 'long_tail'}")


def _answers(sweep: RunTable, places: NDArray[np.intp]) -> Answers | None:
    data = sweep.data
    if data is None or data.truth is None or not sweep.splits.indices:
        return None
    kept: dict[int, Any] = {sweep.design.positions[r.key]: r.predictions for r in sweep.scored}
    predictions = [[kept[place] for place in split.flat] for split in places]
    if not all(_is_usable(each) for split in predictions for each in split):
        return None
    per_split = sweep.scores[0].size
    tests = [sweep.splits.indices[split.flat[0] // per_split].test for split in places]
    classes = data.classes or ()
    positive = classes.index(1) if 1 in classes else len(classes) - 1
    return Answers(data.truth, tests, predictions, sweep.metric.scoring, len(classes), positive)


def _is_usable(predictions: NDArray[Any] | None) -> bool:
    return predictions is not None and bool(np.abs(predictions).max() <= MAX_SCORE)
