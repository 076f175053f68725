"""The options of `seedbook sweep` that make its set-up."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import click

from seedbook.cli.reading import Command
from seedbook.errors import SeedbookError
from seedbook.i18n import t
from seedbook.lab.catalogue import FAMILIES, METRICS, SPLITS, TASKS
from seedbook.tables.remarks import some

if TYPE_CHECKING:
    from seedbook.lab.datasets import Dataset
    from seedbook.lab.setup import Model, Setup

_METRICS = [name for names in METRICS.values() for name in names]
_OPTIONS = [
    click.option("--target", "-t", metavar="COLUMN", help="The column to predict."),
    click.option(
        "--model",
        "-m",
        "models",
        multiple=True,
        metavar="NAME",
        help=f"One of {', '.join(FAMILIES)}; forest by default. Repeat it to compare models. "
        "Parameters follow a colon, as in mlp:hidden_layer_sizes=64x32,max_iter=500.",
    ),
    click.option("--task", type=click.Choice(TASKS), metavar="TASK", help=f"{', '.join(TASKS)}."),
    click.option(
        "--metric", type=click.Choice(_METRICS), metavar="NAME", help=f"{', '.join(_METRICS)}."
    ),
    click.option("--seeds", type=int, metavar="N", help="Both of the next two."),
    click.option("--model-seeds", type=int, metavar="N", help="5 by default; 2 if fresh."),
    click.option("--split-seeds", type=int, metavar="N", help="5 by default; 25 if fresh."),
    click.option(
        "--fresh-seeds/--shared-seeds",
        default=None,
        help="Whether each split gets model seeds of its own. "
        "Fresh by default when models are compared and no count is given.",
    ),
    click.option(
        "--split", type=click.Choice(SPLITS), metavar="KIND", help=f"{', '.join(SPLITS)}."
    ),
    click.option("--split-column", metavar="COLUMN", help="The groups or the time to split by."),
    click.option("--test-size", type=float, metavar="SHARE", help="0.25 by default."),
    click.option("--folds", type=int, metavar="N", help="For kfold and time; 5 by default."),
    click.option("--repeats", type=int, metavar="N", help="Shuffles of a kfold; 1 by default."),
    click.option("--margin", type=float, help="The largest difference that does not matter."),
    click.option("--drop", multiple=True, metavar="COLUMN", help="Leave it out. Repeatable."),
    click.option(
        "--undo",
        multiple=True,
        metavar="FIX",
        help="Turn off a fix that the output names, such as duplicates. Repeatable.",
    ),
]


def setup_options(command: Command) -> Command:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def choose_setup(base: "Setup", data: "Dataset", options: dict[str, Any]) -> "Setup":
    """`base` with the options that were given."""
    from seedbook.lab.datasets import propose_target

    given = {name: value for name, value in options.items() if value not in (None, ())}
    if (seeds := given.pop("seeds", None)) is not None:
        given = {"model_seeds": seeds, "split_seeds": seeds, **given}
    if "models" in given:
        given["models"] = tuple(map(parse_model, given["models"]))
    if "target" in given:
        given["target"] = data.find(given["target"])
    elif base.target is None and not replace(base, **given).finds_clusters:
        if data.name is None:
            raise SeedbookError(t("cli.no_target", known=some(data.columns, 20)))
        given["target"] = propose_target(data)
    added = {name: given.pop(name, ()) for name in ("drop", "undo")}
    setup = base.changed(dataset=data.name, **given)
    return setup.changed(**{name: (*getattr(setup, name), *added[name]) for name in added})


def parse_model(text: str) -> "Model":
    from seedbook.lab.setup import Model

    name, _, rest = text.partition(":")
    pairs = (pair.partition("=") for pair in rest.split(",") if pair.strip())
    return Model(name.strip().lower(), {key.strip(): _value(value) for key, _, value in pairs})


def _value(text: str) -> Any:
    text = text.strip()
    if "x" in text and text.replace("x", "").isdecimal():
        return [int(size) for size in text.split("x") if size]
    for read in (int, float):
        try:
            return read(text)
        except ValueError:
            continue
    return None if text.lower() == "none" else text
