"""Numbers as people write them: ۱۲٫۵, １２, 1.204,5, -0,10%, (35), $12 or 3 kg.

A cell is judged by its shape, in which every digit is a 9. A column has few shapes, so the rules
run a few times and whole columns are converted by string methods.
"""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

#: The decimal mark of 12,345 and of 12.345, which a cell alone cannot tell.
EITHER = "?"
CURRENCIES = ("$", "€", "£", "¥", "￥", "₺", "﷼", "₹", "₩")
UNITS = (
    *CURRENCIES,
    *("USD", "EUR", "TL", "JPY", "SAR", "تومان", "ریال", "ريال", "متر", "円", "万円", "千円"),
    *("kg", "g", "mg", "km", "m", "cm", "mm", "m²", "㎡", "l", "L", "ml", "mL", "°C", "℃", "°F"),
    *("lb", "lbs", "ms", "s", "min", "h", "人", "歳", "年", "個", "台", "件", "点"),
)

_PLAIN_CHARACTERS = str.maketrans(
    {
        **dict(zip("۰۱۲۳۴۵۶۷۸۹٠١٢٣٤٥٦٧٨٩０１２３４５６７８９", "0123456789" * 3, strict=True)),
        **dict(zip("．，،＋％٪／：", ".,,+%%/:", strict=True)),
        **dict.fromkeys("−–－▲△", "-"),
        **dict.fromkeys("٬’\u00a0\u2009\u202f\u3000", " "),
        **dict.fromkeys("\u200e\u200f\u061c\u202a\u202b\u202c\u2066\u2067\u2068\u2069"),
    }
)
_SHAPE = bytes.maketrans(b"012345678\1", b"9999999990")
_AFFIXED = re.compile(
    rf"(?P<sign>[-+(]?)\s*(?P<before>[%{''.join(CURRENCIES)}]?)\s*(?P<inner>[-+]?)"
    r"(?P<digits>[09.,٫](?:[09.,٫' ]*[09.])?)(?P<exponent>[eE][-+]?[09]+)?\s*"
    rf"(?P<after>%|{'|'.join(map(re.escape, UNITS))})?\s*(?P<end>[-)]?)"
)
_WHOLE = r"[09]+|9{1,3}(?:[ ']999)+"
_DECIMAL_MARK_OF = (
    ("", re.compile(_WHOLE)),
    (EITHER, re.compile(r"9{1,3}[.,]999")),
    ("٫", re.compile(rf"(?:{_WHOLE}|9{{1,3}}(?:,999)+)?٫9+")),
    (".", re.compile(rf"(?:{_WHOLE})\.9*|\.9+|9{{1,3}}(?:,99|,999)*,999(?:\.9+)?")),
    (",", re.compile(rf"(?:{_WHOLE})?,9+|9{{1,3}}(?:\.999)+(?:,9+)?")),
)
_INFINITY = re.compile(r"[-+]?(?:inf|infinity|∞)", re.IGNORECASE)
_READ_BY_PANDAS = re.compile(r"[-+]?(?:[09]{1,15}|[09]*[.,]9+)(?:[eE][-+]?[09]+)?")
_LONGEST_NUMBER = 400


class Style(NamedTuple):
    """How a number is written."""

    #: "" where there is none, else ".", ",", "٫" or EITHER.
    mark: str
    #: The one "." or "," of a number whose mark is EITHER.
    written: str = ""
    unit: str = ""
    #: By a minus sign or by brackets.
    negative: bool = False
    exponent: bool = False
    #: Whether it has several marks, as in 1,204.5 or 1.000.000.
    grouped: bool = False
    infinite: bool = False


def plain_characters(text: str) -> str:
    return text if text.isascii() else text.translate(_PLAIN_CHARACTERS)


def is_number(cell: str) -> bool:
    return _style(_shapes(plain_characters(cell).replace("\n", "|"))[0]) is not None


def _shapes(lines: str) -> list[str]:
    # A leading zero stays, since 0,125 cannot be a thousand.
    marked = f"\n{lines}".encode().replace(b"\1", b"?").replace(b"\n0", b"\n\1")
    return marked.replace(b"-0", b"-\1").translate(_SHAPE).decode().split("\n")[1:]


@lru_cache(maxsize=4096)
def _style(shape: str) -> Style | None:
    shape = shape.strip()
    if _INFINITY.fullmatch(shape):
        return Style("", negative=shape.startswith("-"), infinite=True)
    parts = _AFFIXED.fullmatch(shape) if len(shape) <= _LONGEST_NUMBER else None
    if parts is None or (parts["before"] and parts["after"]):
        return None
    signs = parts["sign"] + parts["inner"] + parts["end"]
    digits, exponent = parts["digits"], bool(parts["exponent"])
    mark = next((mark for mark, rule in _DECIMAL_MARK_OF if rule.fullmatch(digits)), None)
    unit = parts["before"] or parts["after"] or ""
    if mark is None or signs not in ("", "+", "-", "()") or (exponent and (unit or parts["end"])):
        return None
    written = digits[-4] if mark == EITHER else ""
    if exponent and written:
        mark, written = written, ""
    grouped = digits.count(".") + digits.count(",") > 1
    return Style(mark, written, unit, signs in ("-", "()"), exponent, grouped)


class Numbers:
    """Cells, sorted by how they are written. `repeats` says how often each one occurs."""

    def __init__(self, cells: Sequence[str], repeats: NDArray[np.intp] | None = None) -> None:
        lines = "\n".join(cells)
        if lines.count("\n") >= len(cells):
            lines = "\n".join(cell.strip().replace("\n", "|") for cell in cells)
        self._lines = plain_characters(lines)
        shapes = np.array(_shapes(self._lines)[: len(cells)], dtype=object)
        shape_codes, self._shapes = pd.factorize(shapes)
        style_codes: dict[Style | None, int] = {}
        by_shape = [style_codes.setdefault(_style(each), len(style_codes)) for each in self._shapes]
        self._codes = np.array(by_shape, dtype=np.intp)[shape_codes]
        self._styles = list(style_codes)
        counts = np.bincount(self._codes, repeats).astype(int).tolist()
        self.styles = Counter({s: n for s, n in zip(self._styles, counts, strict=True) if s})

    def count(self, mark: str) -> int:
        return sum(count for style, count in self.styles.items() if style.mark == mark)

    @property
    def evidence(self) -> str | None:
        """The decimal mark that most of the cells that leave no doubt have."""
        points, commas = self.count(".") + self.count("٫"), self.count(",")
        # A stray 1,5 among many like 1.234 is as likely a slip of the hand.
        stray = 20 * max(points, commas) < self.count(EITHER)
        if points == commas or (stray and not any(style.grouped for style in self.styles)):
            return None
        return "." if points > commas else ","

    @property
    def unit(self) -> str:
        units: Counter[str] = Counter()
        for style, count in self.styles.items():
            if style.unit:
                units[style.unit] += count
        return max(units, key=units.__getitem__, default="")

    @property
    def valid(self) -> NDArray[np.bool_]:
        """Which cells are numbers. One in another unit than the column's is not."""
        units = ("", self.unit)
        accepted = [style is not None and style.unit in units for style in self._styles]
        return np.isin(self._codes, np.flatnonzero(accepted))

    def with_mark(self, mark: str) -> NDArray[np.bool_]:
        chosen = [style is not None and style.mark == mark for style in self._styles]
        return np.isin(self._codes, np.flatnonzero(chosen))

    def suit_pandas(self, decimal: str) -> bool:
        other = "," if decimal == "." else "."
        return all(_READ_BY_PANDAS.fullmatch(each) and other not in each for each in self._shapes)

    def values(self, decimal: str) -> NDArray[np.float64]:
        """NaN where a cell is no number. `decimal` settles the cells that could have either."""
        values = np.full(len(self._codes), np.nan)
        cells = np.array(self._lines.split("\n"), dtype=object) if len(self._styles) > 1 else None
        for code, style in enumerate(self._styles):
            if style is None:
                continue
            chosen = self._codes == code
            lines = self._lines if cells is None else "\n".join(cells[chosen])
            sizes = np.inf if style.infinite else _magnitudes(lines, style, decimal)
            values[chosen] = np.negative(sizes) if style.negative else sizes
        values[~self.valid] = np.nan
        if self.unit == "%":
            self._scale_bare_percentages(values)
        return values

    def _scale_bare_percentages(self, values: NDArray[np.float64]) -> None:
        """Beside 71%, 56 is 56% and so is 0.56: whichever is nearer to the marked cells."""
        marked = [style is not None and style.unit == "%" for style in self._styles]
        is_marked, known = np.isin(self._codes, np.flatnonzero(marked)), np.abs(values) > 0
        if (known & is_marked).any() and (bare := known & ~is_marked).any():
            usual = np.median(np.abs(values[known & is_marked]))
            if np.median(np.abs(values[bare])) > 10 * usual:
                values[bare] /= 100


def _magnitudes(lines: str, style: Style, decimal: str) -> NDArray[np.float64]:
    mark = decimal if style.mark == EITHER else style.mark
    if mark == "٫":
        lines, mark = lines.replace("٫", "."), "."
    kept = f"0123456789\n{mark}{'eE+-' if style.exponent else ''}".encode()
    digits = lines.encode().translate(bytes.maketrans(b",", b"."), bytes(set(range(256)) - {*kept}))
    if style.unit == "%":
        digits = digits.replace(b"\n", b"e-2\n") + b"e-2"
    # pandas parses these too, so that a value is the same to the last bit however it was written.
    parsed = pd.to_numeric(np.array(digits.split(), dtype=object), errors="coerce")
    return np.abs(np.asarray(parsed, dtype=np.float64))
