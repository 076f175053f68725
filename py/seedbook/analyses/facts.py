"""Facts about a sweep that every analysis must reckon with, and the notes that state them."""

from collections import Counter
from typing import Any

import numpy as np

from seedbook.errors import SeedbookError
from seedbook.i18n import t
from seedbook.statistics.spread import Floats, complete_levels, far_below
from seedbook.sweeps.parts import Run
from seedbook.sweeps.sweep import Sweep
from seedbook.wording import metric_name, number, percent, some

#: Less is a stray repeated row, which cannot move a score by more than its rounding.
_OVERLAP_WORTH_SAYING = 0.01
_MOST_WARNINGS = 3


def check_sweep(value: Any, function: str) -> None:
    if not isinstance(value, Sweep):
        raise SeedbookError(
            t("sweep.error.not_a_sweep", function=function, type=type(value).__name__)
        )
    if not value.scored:
        raise SeedbookError(t("sweep.error.no_scores"))


def complete_grid(sweep: Sweep) -> Floats:
    """The scores, without the splits or seeds that lack one."""
    return np.asarray(sweep.scores[np.ix_(*complete_levels(sweep.scores))])


def complete_runs(sweep: Sweep) -> list[Run]:
    """The runs of `complete_grid`, in the order of its `flat`."""
    positions = np.arange(sweep.scores.size).reshape(sweep.scores.shape)
    keys, runs = sweep.keys(), {run.key: run for run in sweep.scored}
    return [runs[keys[i]] for i in positions[np.ix_(*complete_levels(sweep.scores))].flat]


def metric_title(sweep: Sweep) -> str:
    name = metric_name(sweep.metric.name)
    return name if sweep.metric.greater_is_better else t("report.lower_is_better", metric=name)


def outlying_runs(sweep: Sweep) -> tuple[Run, ...]:
    """Runs far worse than the others on their split."""
    counts_rows = sweep.data is not None and sweep.data.classes is not None
    step = 1 / sweep.splits.n_test if counts_rows and sweep.splits.n_test else 0.0
    flags = far_below(sweep.scores if sweep.metric.greater_is_better else -sweep.scores, step)
    flagged = dict(zip(sweep.keys(), flags.flat, strict=True))
    return tuple(run for run in sweep.scored if flagged[run.key])


def seed_had_no_effect(sweep: Sweep) -> bool:
    """Whether, on each split, all seeds gave the same score and the same predictions."""
    first: dict[int, Run] = {}
    for run in sweep.scored:
        other = first.setdefault(run.split, run)
        if run.score != other.score or not np.array_equal(run.predictions, other.predictions):  # type: ignore[arg-type]
            return False
    return len(first) < len(sweep.scored)


def run_notes(sweep: Sweep) -> list[str]:
    """What happened to the runs, other than getting a score."""
    notes = []
    total = sweep.scores.size
    if sweep.unfinished:
        notes.append(t("summary.note.stopped", done=len(sweep.runs), total=total))
    if failed := sweep.failed:
        notes.append(
            t("summary.note.failed", count=len(failed), total=total, reason=failed[0].error)
        )
    if unconverged := sweep.unconverged:
        notes.append(t("summary.note.unconverged", count=len(unconverged), total=len(sweep.scored)))
    warned = Counter(message for run in sweep.runs for message in run.warnings)
    return notes + [
        t("summary.note.warning", count=count, message=message)
        for message, count in warned.most_common(_MOST_WARNINGS)
    ]


def outlier_notes(sweep: Sweep, outliers: tuple[Run, ...]) -> list[str]:
    if not outliers:
        return []
    total = len(sweep.scored)
    scores = some([number(run.score) for run in outliers])
    rate = percent(len(outliers) / total)
    return [t("summary.note.outliers", count=len(outliers), total=total, rate=rate, scores=scores)]


def data_notes(sweep: Sweep) -> list[str]:
    """What in the data or its splits makes the scores mean less than they seem to."""
    if (data := sweep.data) is None:
        return []
    notes = []
    if data.overlap >= _OVERLAP_WORTH_SAYING:
        notes.append(t("summary.note.overlap", share=percent(data.overlap)))
    if data.classes is not None and data.truth is not None:
        sizes = np.bincount(data.truth, minlength=len(data.classes))
        tested = np.zeros(len(sizes), dtype=bool)
        for split in sweep.splits.indices:
            tested[data.truth[split.test]] = True
        for key, which in [
            ("summary.note.lone_class", sizes == 1),
            ("summary.note.untested_class", ~tested & (sizes > 1)),
        ]:
            if labels := [repr(data.classes[position]) for position in np.flatnonzero(which)]:
                notes.append(t(key, count=len(labels), labels=some(labels)))
    return notes


def network_notes(sweep: Sweep) -> list[str]:
    mixed = sweep.shuffles_batches and not sweep.order_seeds and "model" in sweep.varied
    return [t("summary.note.network_seed")] if mixed else []


def seed_notes(sweep: Sweep) -> list[str]:
    """What the model seed did and did not reach."""
    notes = []
    if seed_had_no_effect(sweep):
        compared = sweep.scored[0].predictions is not None
        notes.append(t("summary.note.no_effect" if compared else "summary.note.same_scores"))
    if sweep.searched_seeds:
        notes.append(t("summary.note.searched_seeds", paths=some(sweep.searched_seeds)))
    return notes
