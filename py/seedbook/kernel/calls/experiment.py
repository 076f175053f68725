"""The call behind `<seedbook-experiment>`."""

from dataclasses import replace
from typing import Any

from seedbook.i18n import t
from seedbook.kernel.outputs import emit
from seedbook.lab.datasets import BUNDLED, Dataset
from seedbook.lab.experiment import Experiment
from seedbook.lab.setup import Model, Setup


def run(model: str, dataset: str, seeds: str, splits: str) -> None:
    """Show the Lab's answer for a bundled data set. The arguments are HTML attributes."""
    data = Dataset.bundled(dataset)
    setup = Setup(
        dataset=dataset,
        target=BUNDLED[dataset].target,
        models=(Model(model),),
        model_seeds=_count(seeds),
        split_seeds=_count(splits),
    )
    view = Experiment(data, setup).run().view()
    credit = t("lab.data.credit", credit=BUNDLED[dataset].credit)
    emit("view", view=replace(view, notes=[*view.notes, credit]).to_dict())


def _count(text: str) -> Any:
    """Anything but a whole number is left for `Setup` to refuse by name."""
    return int(text) if text.isdecimal() else text
