"""A few named things above one another on a common axis, each with its dots and an interval."""

from collections.abc import Sequence
from dataclasses import dataclass

from seedbook.present.charts.parts import (
    BLUE,
    GREY,
    Spec,
    dots,
    quantity,
    scatter,
    short,
    specification,
    value_axis,
)

_LANE_HEIGHT = 72


@dataclass(frozen=True)
class Lane:
    label: str
    values: Sequence[float]
    #: Low, middle and high.
    interval: tuple[float, float, float] | None = None
    colour: str = BLUE


def lanes_plot(
    lanes: Sequence[Lane], title: str, *, zero: bool = False, margin: float | None = None
) -> Spec:
    """Labels sit above their lanes, which leaves a phone's whole width to the data.

    `zero` draws a line at zero, and `margin` shades the band around it.
    """
    x = value_axis("x", title, zero=zero)
    y = quantity("y", scale={"domain": [len(lanes), 0], "nice": False}, axis=None)
    most = max(len(lane.values) for lane in lanes)
    layers: list[Spec] = []

    def add(rows: list[Spec], mark: Spec, **encoding: Spec) -> None:
        layers.append({"data": {"values": rows}, "mark": mark, "encoding": encoding})

    for top, lane in enumerate(lanes):
        middle = top + 0.62
        span = [{"y": top + 0.34, "y2": top + 0.9}]
        tall = {"x": x, "y": y, "y2": {"field": "y2"}}
        if margin:
            band = {"type": "rect", "color": GREY, "opacity": 0.2}
            add([{**span[0], "x": -margin, "x2": margin}], band, **tall, x2={"field": "x2"})
        if zero:
            add([{**span[0], "x": 0}], {"type": "rule", "strokeDash": [3, 3]}, **tall)
        if lane.values:
            points = [
                {"x": short(value), "y": round(middle + 0.2 * scatter(position), 3)}
                for position, value in enumerate(lane.values)
            ]
            add(points, dots(max(most, 13), lane.colour), x=x, y=y)
        if lane.interval:
            low, centre, high = lane.interval
            ink = {} if lane.values else {"color": lane.colour}
            bar = {"type": "rule", "strokeWidth": 3, "strokeCap": "round", **ink}
            add([{"x": low, "x2": high, "y": middle}], bar, x=x, x2={"field": "x2"}, y=y)
            tick = [{"x": centre, "y": middle - 0.11, "y2": middle + 0.11}]
            add(tick, bar, **tall)
    words = {"type": "text", "align": "left", "fontWeight": 600, "limit": {"expr": "width"}}
    labels = [{"y": top + 0.18, "label": lane.label} for top, lane in enumerate(lanes)]
    add(labels, words, x={"value": 0}, y=y, text={"field": "label"})
    return specification(_LANE_HEIGHT * len(lanes), layers)
