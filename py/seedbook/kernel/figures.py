"""Shows matplotlib figures. Never imports matplotlib before a cell has."""

import io
import re
import sys
import warnings
from typing import Any

from seedbook.i18n import t
from seedbook.kernel import host

#: Past this, the browser draws an SVG of many points too slowly.
MAX_SVG = 2_000_000
MAX_DESCRIPTION = 1_500
ARABIC_TEXT = re.compile(r"(<text[^>]*>)([^<]*[\u0600-\u06ff][^<]*)")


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
        image = {"mime": "image/svg+xml", "data": _draw(figure), "alt": _describe(figure)}
        host.current.send("emit", {"kind": "image", **image})


def _draw(figure: Any) -> str:
    def saved() -> str:
        file = io.StringIO()
        # matplotlib has no Japanese font and cannot shape Arabic, so the browser draws the text.
        as_text = sys.modules["matplotlib"].rc_context({"svg.fonttype": "none"})
        with as_text, warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not")
            figure.savefig(
                file, format="svg", bbox_inches="tight", dpi=150, metadata={"Date": None}
            )
        return file.getvalue()

    if len(svg := saved()) > MAX_SVG:
        # Only the marks become pixels: text must stay text to be drawn in every script.
        for axes in figure.axes:
            for marks in (*axes.collections, *axes.lines, *axes.patches):
                marks.set_rasterized(True)
        svg = saved()
    # SVG text runs left to right, which would reverse a Persian label that has a Latin word in it.
    return ARABIC_TEXT.sub("\\1\u2067\\2\u2069", svg)


def _describe(figure: Any) -> str:
    labels = [figure.get_suptitle()]
    for axes in figure.axes:
        labels += [axes.get_title(), axes.get_xlabel(), axes.get_ylabel()]
        # Such as a tree's nodes, or the counts of a confusion matrix.
        legend = axes.get_legend()
        labels += [text.get_text() for text in (*axes.texts, *(legend.texts if legend else ()))]
    named = "; ".join(" ".join(label.split()) for label in labels if label)[:MAX_DESCRIPTION]
    return t("kernel.figure_of", labels=named) if named else t("kernel.figure")
