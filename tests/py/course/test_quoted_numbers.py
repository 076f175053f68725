import pytest
from hypothesis import given
from hypothesis import strategies as st

from seedbook.publish.course.languages import Language
from seedbook.publish.course.quoted_numbers import agrees


@pytest.mark.parametrize(
    ("text", "value", "language", "expected"),
    [
        ("0.918", 413 / 450, "en", True),
        ("0.917", 413 / 450, "en", False),
        ("0.9180", 413 / 450, "en", False),
        ("91.8%", 413 / 450, "en", True),
        ("91.8", 413 / 450, "en", False),
        ("%91,8", 413 / 450, "tr", True),
        ("0,918", 413 / 450, "tr", True),
        ("0.918", 413 / 450, "tr", True),
        ("0.918", 918.0, "tr", False),
        ("0,918", 413 / 450, "en", False),
        ("۰٫۹۱۸", 413 / 450, "fa", True),
        ("٩١٫٨٪", 413 / 450, "ar", True),
        ("1,347", 1347.0, "en", True),
        ("1,347", 1.347, "en", False),
        ("−0.02", -0.0199, "en", True),
        ("0.02", -0.0199, "en", False),
        ("1e-16", 1.1e-16, "en", True),
        ("five", 5.0, "en", False),
        (".", 0.0, "en", False),
        ("cannot_tell", "cannot_tell", "en", True),
        ("0.5", "nan", "en", False),
    ],
)
def test_a_figure_agrees_to_the_digits_shown(text, value, language, expected):
    assert agrees(text, value, Language(language)) is expected


@given(st.floats(-1e6, 1e6), st.integers(0, 5))
def test_pythons_rounding_agrees_and_two_digits_off_does_not(value, digits):
    assert agrees(f"{value:,.{digits}f}", value, Language("en"))
    assert not agrees(f"{value + 2 * 10**-digits:.{digits}f}", value, Language("en"))
