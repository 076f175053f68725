"""Shows matplotlib figures. Never imports matplotlib before a cell has."""

import base64
import io
import sys
import warnings
from typing import Any

from seedbook.i18n import t
from seedbook.kernel import host

#: Past this, the browser draws an SVG of many points too slowly.
MAX_SVG = 2_000_000


def configure() -> None:
    # matplotlib's fonts have no Japanese and it cannot shape Arabic, so the browser draws the text.
    sys.modules["matplotlib"].rcParams["svg.fonttype"] = "none"


def is_figure(value: object) -> bool:
    module = sys.modules.get("matplotlib.figure")
    return module is not None and isinstance(value, module.Figure)


def are_open() -> bool:
    pyplot = sys.modules.get("matplotlib.pyplot")
    return bool(pyplot and pyplot.get_fignums())


def show(*figures: Any) -> None:
    """Show and close these figures, or else all that pyplot has open."""
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        figures = figures or tuple(map(pyplot.figure, pyplot.get_fignums()))
        # First, so that a figure that cannot be drawn does not fail every later cell too.
        for figure in figures:
            pyplot.close(figure)
    for figure in figures:
        sys.stdout.flush()
        host.current.send("emit", {"kind": "image", "alt": _describe(figure), **_draw(figure)})


def _draw(figure: Any) -> dict[str, str]:
    def saved(file_format: str, **options: object) -> bytes:
        file = io.BytesIO()
        figure.savefig(file, format=file_format, bbox_inches="tight", **options)
        return file.getvalue()

    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not")
        svg = saved("svg", metadata={"Date": None})
    if len(svg) <= MAX_SVG:
        return {"mime": "image/svg+xml", "data": svg.decode()}
    return {"mime": "image/png", "data": base64.b64encode(saved("png", dpi=150)).decode()}


def _describe(figure: Any) -> str:
    labels = [figure.get_suptitle()]
    for axes in figure.axes:
        labels += [axes.get_title(), axes.get_xlabel(), axes.get_ylabel()]
    named = "; ".join(dict.fromkeys(filter(None, labels)))
    return t("kernel.figure_of", labels=named) if named else t("kernel.figure")
