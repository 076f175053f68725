"""Grids of coloured cells: the crossed seeds, and the confusion matrix."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from seedbook.present.charts.labels import breadth, fitted, in_own_direction
from seedbook.present.charts.parts import MOST_TOOLTIPS, Spec, quantity, short, specification
from seedbook.present.markup import printable
from seedbook.statistics.spread import Floats

_PALE, _DEEP = "#e3eff9", "#0f4c81"
_MOST_LABELLED_CELLS = 400
_PIXELS_A_LETTER = 7.5
_LINE = 13
#: So many lines of upright names fit side by side on a phone.
_LINES_ACROSS = 9


@dataclass(frozen=True)
class Side:
    title: str
    labels: Sequence[str]
    #: A name cannot be told from its neighbours, as a number can, so none is ever left out.
    named: bool = False


def heat_map(
    rows: Side, columns: Side, values: Floats, texts: Sequence[Sequence[str]], legend: Spec
) -> Spec:
    """Deeper is larger; NaN is left blank. `texts` show in the cells wherever they have room."""
    low, high = np.nanmin(values), np.nanmax(values)
    labelled = values.size <= _MOST_LABELLED_CELLS
    cells = [
        {"r": r, "c": c, "v": short(value), **({"t": texts[r][c]} if labelled else {})}
        for (r, c), value in np.ndenumerate(values)
        if not np.isnan(value)
    ]
    high = high if high > low else low + 1
    colour = quantity(
        "v",
        scale={"range": [_PALE, _DEEP], "domain": [float(low), float(high)], "interpolate": "lab"},
        legend={"orient": "bottom", "gradientLength": 180, "tickCount": 3, **legend},
    )
    tips = {"tooltip": {"field": "t" if labelled else "v"}} if len(cells) <= MOST_TOOLTIPS else {}
    layers: list[Spec] = [{"mark": "rect", "encoding": {"color": colour, **tips}}]
    if labelled:
        layers.append(_cell_texts(texts, float(low + 0.58 * (high - low))))
    centred = {"labelOffset": {"expr": _centring(rows)}} if rows.named else {}
    return specification(
        min(400, max(24, _LINE * _depth(rows)) * len(rows.labels) + 80),
        layers,
        data={"values": cells},
        encoding={
            "x": _side("c", columns, labelled, orient="top", **_across(columns)),
            "y": _side("r", rows, labelled, **centred),
        },
    )


def _lines(side: Side) -> list[list[str]]:
    labels = [printable(label) for label in side.labels]
    most = min(3, max(1, _LINES_ACROSS // len(labels)))
    return fitted(labels, most) if side.named else [[label] for label in labels]


def _depth(side: Side) -> int:
    return max(map(len, _lines(side)))


def _centring(side: Side) -> str:
    """Vega places a label by its first line."""
    return f"{[(1 - len(lines)) * _LINE / 2 for lines in _lines(side)]}[datum.value]"


def _across(side: Side) -> Spec:
    """Names turn upright where they have no room to lie flat."""
    if not side.named:
        return {"labelAngle": 0}
    room = _PIXELS_A_LETTER * max(breadth(line) for lines in _lines(side) for line in lines)
    flat = f"width >= {room * len(side.labels)}"
    return {
        "labelAngle": {"expr": f"{flat} ? 0 : 270"},
        "labelAlign": {"expr": f"{flat} ? 'center' : 'left'"},
        "labelBaseline": {"expr": f"{flat} ? 'bottom' : 'middle'"},
        "labelOffset": {"expr": f"{flat} ? 0 : {_centring(side)}"},
        "labelPadding": {"expr": f"{flat} ? {2 + _LINE * (_depth(side) - 1)} : 2"},
    }


def _side(field: str, side: Side, roomy: bool, **axis: object) -> Spec:
    # Cells go by position: two labels can look alike, and users' text stays out of field names.
    shown = [list(map(in_own_direction, lines)) for lines in _lines(side)]
    names = json.dumps([lines if len(lines) > 1 else lines[0] for lines in shown])
    return {
        "field": field,
        "type": "ordinal",
        "scale": {"domain": list(range(len(side.labels))), "paddingInner": 0.06 if roomy else 0},
        "axis": {
            "title": side.title,
            "labelExpr": f"{names}[datum.value]",
            "labelLimit": 0 if side.named else 96,
            "labelOverlap": False if side.named else "greedy",
            "ticks": False,
            "domain": False,
            **axis,
        },
    }


def _cell_texts(texts: Sequence[Sequence[str]], turning_point: float) -> Spec:
    lines = (line for row in texts for text in row for line in text.split("\n"))
    room = _PIXELS_A_LETTER * max(map(len, lines)) + 2
    fits = {"expr": f"bandwidth('x') >= {room} ? 1 : 0"}
    # The cells look the same in light and dark, so their text cannot follow the page's.
    colour = {"condition": {"test": f"datum.v > {turning_point}", "value": "#fff"}, "value": "#000"}
    return {
        "mark": {
            "type": "text",
            "fontSize": 12,
            "opacity": fits,
            "lineBreak": "\n",
            "dy": {"expr": "indexof(datum.t, '\\n') < 0 ? 0 : -7"},
        },
        "encoding": {"text": {"field": "t"}, "color": colour},
    }
