"""Plain words for a model that gives no result of its own."""

from seedbook.api import Sweep
from seedbook.i18n import grouped, t
from seedbook.lab.prepared import Prepared
from seedbook.lab.setup import Model


def why_unfitted(model: Model, sweep: Sweep) -> str:
    """Every run of `sweep` has failed."""
    reason = t("lab.error.library_said", reason=sweep.runs[0].error)
    neighbours = model.family.values("classification", model.parameters).get("n_neighbors", 0)
    rows = max(len(split.train) for split in sweep.splits.indices if split.train is not None)
    if neighbours > rows:
        reason = t("lab.error.neighbours", count=neighbours, rows=grouped(rows))
    return t("lab.error.model_failed", model=sweep.name, reason=reason)


def repeats_of(experiment: Prepared) -> list[str]:
    labels = dict.fromkeys(model.family.label(experiment.task) for model in experiment.repeated)
    return [t("lab.note.repeated", model=label) for label in labels]
