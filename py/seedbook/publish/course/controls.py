"""Sliders and pickers: each rewrites one line of a cell."""

import math
import re
from dataclasses import dataclass, field

from markupsafe import Markup

from seedbook.publish.course.markdown import inline_tokens
from seedbook.publish.course.outline import Block
from seedbook.publish.course.program import Cell, Program
from seedbook.publish.course.prose import Prose, plain_text
from seedbook.publish.course.questions import Entry, split_list


@dataclass(frozen=True)
class Control:
    """Values are Python source."""

    cell: Cell
    variable: str
    label: Markup
    value: str
    #: A slider's `min`, `max` and `step`.
    limits: dict[str, str] = field(default_factory=dict)
    #: A picker's labels, by value.
    choices: dict[str, str] = field(default_factory=dict)

    @property
    def extremes(self) -> list[str]:
        """The other values worth trying: every choice, or a slider's two ends."""
        values = list(self.choices) or [self.limits["min"], self.limits["max"]]
        return [value for value in values if value != self.value]

    def source_with(self, value: str) -> str:
        line = f"{self.variable} = {value}"
        return _assignment(self.variable).sub(lambda _: line, self.cell.code.source, count=1)


def read_control(block: Block, source: Block, program: Program, prose: Prose) -> Control:
    if "cell" not in source.options:
        raise source.place.error(f"Say which cell this {source.kind} reruns, with `cell=ID`.")
    cell = program.cell_for(source, source.options["cell"])
    line = _assignment(source.id).search(cell.code.source)
    if not line:
        raise source.place.error(f"The cell `{cell.id}` needs a line `{source.id} = ...`.")
    nodes, entries = split_list(block)
    if [node.type for node in nodes] != ["paragraph"] or bool(entries) != (block.kind == "picker"):
        wanted = "its label, then a list of choices" if block.kind == "picker" else "its label"
        raise block.place.error(f"A {block.kind} holds {wanted}.")
    label, value = prose.phrase(list(inline_tokens(nodes[0]))), line["value"]
    if block.kind == "slider":
        return Control(cell, source.id, label, value, limits=_limits(source, value))
    choices = dict(map(_choice, entries, split_list(source)[1]))
    if value not in choices:
        raise source.place.error(f"The cell starts at `{value}`, which is not one of the choices.")
    return Control(cell, source.id, label, value, choices=choices)


def _assignment(variable: str) -> re.Pattern[str]:
    return re.compile(
        rf"^{re.escape(variable)} *= *(?P<value>[^=\s].*?)(?: +#.*| *)$", re.MULTILINE
    )


def _limits(slider: Block, value: str) -> dict[str, str]:
    limits = {key: ({"step": "1"} | slider.options).get(key, "") for key in ("min", "max", "step")}
    try:
        low, high, step, start = map(float, [*limits.values(), value])
    except ValueError:
        raise slider.place.error(
            f"A slider needs numbers for `min=`, `max=` and the cell's `{slider.id} = ...`."
        ) from None
    if not (math.isfinite(high - low) and step > 0 and low < high):
        raise slider.place.error("A slider needs `min` below `max`, and `step` above 0.")
    if not low <= start <= high or abs(math.remainder(start - low, step)) > step * 1e-6:
        raise slider.place.error(f"The cell starts at {value}, where this slider cannot stop.")
    return limits


def _choice(entry: Entry, source: Entry) -> tuple[str, str]:
    if source.words[0].type != "code_inline":
        raise source.place.error("Start a choice with its Python value in backticks.")
    value = source.words[0].content
    repeats_value = entry.words[0].type == "code_inline" and entry.words[0].content == value
    return value, plain_text(entry.words[repeats_value:]) or value
