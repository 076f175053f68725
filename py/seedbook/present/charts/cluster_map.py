"""Rows in two dimensions, marked by their cluster."""

from collections.abc import Sequence
from typing import Any

from numpy.typing import NDArray

from seedbook.present.charts.parts import BLUE, GREEN, GREY, ORANGE, Spec, quantity, specification

# Seven colours and eight shapes repeat out of step, so that 56 clusters all look different.
_COLOURS = [BLUE, ORANGE, GREEN, "#c95fa0", "#b39b00", "#8f6fe0", GREY]
_SHAPES = ["circle", "diamond", "square", "cross"]
_SHAPES += [f"triangle-{way}" for way in ("up", "down", "left", "right")]


def cluster_map(
    places: NDArray[Any], labels: NDArray[Any], firm: NDArray[Any], axes: Sequence[str], title: str
) -> Spec:
    """`firm` is from 0 to 1, and sets how solid a row's mark is."""
    columns = *places.round(3).T, labels, (0.2 + 0.65 * firm).round(2)
    rows = zip(*(each.tolist() for each in columns), strict=True)
    legend = {"title": title, "orient": "top", "columns": 5, "symbolOpacity": 1}

    def by_cluster(choices: list[str]) -> Spec:
        return {"field": "c", "type": "nominal", "scale": {"range": choices}, "legend": legend}

    def along(field: str, name: str) -> Spec:
        return quantity(field, scale={"zero": False}, axis={"title": name, "tickCount": 5})

    encoding = {
        "x": along("x", axes[0]),
        "y": along("y", axes[1]),
        "color": by_cluster(_COLOURS),
        "shape": by_cluster(_SHAPES),
        "opacity": quantity("o", scale=None),
    }
    mark = {"type": "point", "filled": True, "size": 60 if len(labels) < 300 else 28}
    values = [dict(zip("xyco", row, strict=True)) for row in rows]
    return specification(320, [{"mark": mark, "encoding": encoding}], data={"values": values})
