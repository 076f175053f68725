"""Whether a figure, as a language writes it, is the value that the code computed."""

import re
from decimal import Decimal

from seedbook.publish.course.languages import Language

_NEVER_DECIMAL_COMMA = ("en", "ja", "zh", "ko")
_PLAIN = str.maketrans(
    {"−": "-", "٫": ".", "٬": ",", "٪": "%", "％": "%"}
    | dict.fromkeys(" \u00a0\u2009\u202f\u200e\u200f\u061c\u2066\u2067\u2068\u2069")
)
_SWAPPED = str.maketrans(".,", ",.")
_NUMBER = re.compile(r"[-+]?(?:(?!0)\d{1,3}(?:,\d{3})+|\d+|(?=\.))(?:\.\d+)?(?:[eE][-+]?\d{1,3})?")


def agrees(text: str, value: float | str, language: Language) -> bool:
    """A number agrees if `value` rounds to the digits shown."""
    if isinstance(value, str):
        return text == value
    written = text.translate(_PLAIN)
    spellings = [written.replace("%", "")]
    if language.primary not in _NEVER_DECIMAL_COMMA:
        # Turkish writes 0,918, but may also quote 0.918 as the code prints it.
        spellings.append(spellings[0].translate(_SWAPPED))
    computed = Decimal(repr(value))
    return any(
        _rounds_to(computed * scale, Decimal(spelling.replace(",", "")))
        for spelling in spellings
        if _NUMBER.fullmatch(spelling) and re.search(r"\d", spelling.lower().partition("e")[0])
        for scale in ((100, 1) if "%" in written else (1,))
    )


def _rounds_to(value: Decimal, shown: Decimal) -> bool:
    half_a_digit = Decimal(5).scaleb(int(shown.as_tuple().exponent) - 1)
    # A tie may go either way, and a float may lie just off it.
    return abs(value - shown) <= half_a_digit * Decimal("1.000000001")
