"""Agreement against the number of clusters, for the data and for structureless points."""

from collections.abc import Sequence
from dataclasses import dataclass

from seedbook.core.spread import Spread
from seedbook.present.charts.parts import BLUE, ORANGE, Spec, quantity, short, specification


@dataclass(frozen=True)
class Curve:
    name: str
    points: Sequence[Spread]


def stability_curves(labels: Sequence[str], curves: Sequence[Curve], across: str, up: str) -> Spec:
    """A line through the means, and a whisker from min to max. The curves differ in shape too."""
    rows = [
        {"k": label, "curve": curve.name, "aside": 6 * position - 3 * (len(curves) - 1)}
        | {name: short(getattr(point, name)) for name in ("mean", "min", "max")}
        for position, curve in enumerate(curves)
        for label, point in zip(labels, curve.points, strict=True)
    ]
    names = [curve.name for curve in curves]
    lowest = min(0, *(point.min for curve in curves for point in curve.points))
    legend = {
        "title": None,
        "orient": "top",
        "direction": "vertical",
        "labelLimit": 280,
        "symbolOpacity": 1,
    }

    def by_curve(choices: list[object], **more: object) -> Spec:
        return {"field": "curve", "scale": {"domain": names, "range": choices}, **more}

    def height(field: str) -> Spec:
        return quantity(field, scale={"domain": [lowest, 1]}, axis={"title": up, "tickCount": 5})

    def layer(mark: Spec, **encoding: Spec) -> Spec:
        return {"mark": {**mark, "xOffset": {"expr": "datum.aside"}}, "encoding": encoding}

    dashes = by_curve([[1, 0], [5, 4]], legend=None)
    shapes = by_curve(["circle", "diamond"], legend=legend)
    return specification(
        220,
        [
            layer(
                {"type": "rule", "strokeWidth": 4, "opacity": 0.25},
                y=height("min"),
                y2={"field": "max"},
            ),
            layer({"type": "line"}, y=height("mean"), strokeDash=dashes),
            layer(
                {"type": "point", "filled": True, "size": 80, "opacity": 1},
                y=height("mean"),
                shape=shapes,
            ),
        ],
        data={"values": rows},
        encoding={
            "x": {
                "field": "k",
                "type": "ordinal",
                "scale": {"domain": list(labels)},
                "axis": {"title": across, "labelAngle": 0, "labelOverlap": True},
            },
            "color": by_curve([BLUE, ORANGE], legend=legend),
        },
    )
