"""Users' names for things, cut to fit an axis and still told apart."""

from collections.abc import Sequence
from textwrap import wrap
from unicodedata import bidirectional, east_asian_width

#: In Latin letters. More would leave a phone no room for the chart.
LINE_BREADTH = 15


def breadth(text: str) -> int:
    return sum(1 + (east_asian_width(letter) in "WF") for letter in text)


def fitted(labels: Sequence[str], most_lines: int) -> list[list[str]]:
    """Each label as lines. Those that would then look alike are numbered."""
    cut = [_lines(label, most_lines) for label in labels]
    if len(set(map(tuple, cut))) == len(set(labels)):
        return cut
    return [_lines(f"{at}. {label}", most_lines) for at, label in enumerate(labels, 1)]


def in_own_direction(line: str) -> str:
    """Charts run left to right, which would put a cut Arabic name's ellipsis at its other end."""
    is_mirrored = "…" in line and any(bidirectional(letter) in ("R", "AL") for letter in line)
    return f"\u2068{line}\u2069" if is_mirrored else line


def _lines(label: str, most: int) -> list[str]:
    """The middle goes first, since long names often differ only at one end."""
    letters = LINE_BREADTH * len(label) // breadth(label) if label else LINE_BREADTH
    lines = wrap(label, letters) if len(label) > letters else [label]
    if len(lines) <= most:
        return lines or [label]
    if most == 1:
        return [f"{label[: letters // 2]}…{label[1 - letters // 2 :]}"]
    last = wrap(label[::-1], letters - 1)[0][::-1]
    return [*lines[: most - 1], f"…{last}"]
