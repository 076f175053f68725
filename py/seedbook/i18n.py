"""Seedbook's sentences, chart labels and errors in the reader's language."""

import json
import re
from functools import cache
from pathlib import Path

LANGUAGES = ("en", "ja", "fa", "ar", "tr")
RIGHT_TO_LEFT = ("fa", "ar")
LOCALES = Path(__file__).parent / "locales"

_ARABIC_LETTER = re.compile("[\u0621-\u064a\u0671-\u06d3]")
_ONLY_WORDS = re.compile("[\u0621-\u065f\u0671-\u06d3\u200c ]*")

_language = "en"


def set_language(language: str) -> None:
    """Choose the language of results and errors: "en", "ja", "fa", "ar" or "tr"."""
    global _language
    if language not in LANGUAGES:
        raise ValueError(t("common.unknown_language", value=language, known=", ".join(LANGUAGES)))
    _language = language


def get_language() -> str:
    return _language


def t(key: str, /, **values: object) -> str:
    """The string `<area>.<name>` from `locales/<language>/<area>.json`, with its slots filled.

    With `count=1`, the entry `<key>.one` is used where a language has it.
    """
    strings = _catalogue(_language, key.partition(".")[0])
    template = (values.get("count") == 1 and strings.get(f"{key}.one")) or strings[key]
    if _language in RIGHT_TO_LEFT:
        # Isolates keep a number, a range or a Latin name in its own order.
        values = {name: f"\u2068{value}\u2069" for name, value in values.items()}
        template = _right_to_left(template)
    return template.format_map(values)


def _right_to_left(template: str) -> str:
    """Keeps a phrase in order where text runs left to right, as in a chart or a terminal."""
    if _ONLY_WORDS.fullmatch(template) or not _ARABIC_LETTER.search(template):
        return template
    # The isolate orders the phrase. The marks decide `dir="auto"`, and order a run of phrases.
    return f"\u200f\u2067{template}\u2069\u200f"


def grouped(count: int) -> str:
    """A count with its thousands marked: 1,797."""
    # Turkish reads a comma as the decimal mark, and our scores already use the point for that.
    return f"{count:,}".replace(",", "\u00a0" if _language == "tr" else ",")


@cache
def _catalogue(language: str, area: str) -> dict[str, str]:
    folder = LOCALES / language if (LOCALES / language).is_dir() else LOCALES / "en"
    strings: dict[str, str] = json.loads((folder / f"{area}.json").read_bytes())
    return strings
