"""What all charts share."""

from collections.abc import Sequence
from typing import Any

from seedbook.i18n import t
from seedbook.present.view import Table

Spec = dict[str, Any]

# Okabe and Ito's hues, darkened or lightened to show on both white and near-black.
BLUE = "#2f86c9"
ORANGE = "#d9730d"
GREEN = "#12a07a"
GREY = "#8a8f98"

MOST_TABLE_ROWS = 200
#: Past this, tooltips cost more than they tell.
MOST_TOOLTIPS = 1000


def specification(height: int, layers: list[Spec], **more: Any) -> Spec:
    return {
        "$schema": "https://vega.github.io/schema/vega-lite/v6.json",
        "width": "container",
        "height": height,
        "autosize": {"type": "fit-x", "contains": "padding"},
        # The description and the table speak for the chart; a label on each mark would be noise.
        "config": {"aria": False},
        **more,
        "layer": layers,
    }


def quantity(field: str, title: str | None = None, **more: Any) -> Spec:
    """Without a title, a layer takes that of the others."""
    return {"field": field, "type": "quantitative", **({"title": title} if title else {}), **more}


def value_axis(field: str, title: str, *, zero: bool = False) -> Spec:
    """A horizontal axis whose ticks thin out on a phone."""
    axis = {"title": title, "tickCount": {"expr": "max(3, round(width / 90))"}, "labelFlush": 16}
    return quantity(field, scale={"zero": zero, "nice": False, "padding": 28}, axis=axis)


def dots(count: int, colour: str = BLUE) -> Spec:
    """Smaller and fainter the more there are."""
    size, opacity = next(
        (size, opacity)
        for most, size, opacity in [(12, 150, 0.9), (60, 80, 0.8), (400, 40, 0.6), (count, 12, 0.4)]
        if count <= most
    )
    return {"type": "circle", "size": size, "opacity": opacity, "color": colour}


def scatter(position: int) -> float:
    """A height between -1 and 1 that keeps neighbours apart, without drawing on chance."""
    return round(2 * ((position * 0.6180339887 + 0.5) % 1) - 1, 2)


def short(value: float) -> float:
    """Enough digits to draw with."""
    return float(f"{value:.7g}")


def shortened(caption: str, header: Sequence[str], rows: list[list[str]], total: int) -> Table:
    """A table of the first `rows`, which says so if there are more."""
    note = t("report.first_rows", shown=len(rows), total=total) if total > len(rows) else None
    return Table(caption, header, rows, note)
