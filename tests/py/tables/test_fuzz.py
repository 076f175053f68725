"""Whatever the bytes, the answer is a sound table or a `SeedbookError`."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seedbook import inspect_table
from seedbook.errors import SeedbookError
from seedbook.tables.profile import preview

PIECES = [
    *',,,;;\t\n\n\n\r"" .-%$(e0019|\0\1\x0b\x1c\x1f\x85\ufeff\u200e\u3000،٫٬۱１²',
    *("1.5", "1,234", "1.234", "12345678901234567890", "1e999", "inf", "NA", "None", "true"),
    *("a", "b", "Total", "kg", "2024-01-31", "1/2/2024", "31/13/0000", "sep=", "```", "column_1"),
]
OPTIONS = st.fixed_dictionaries(
    {},
    optional={
        "separator": st.sampled_from(",; \t.1،"),
        "header_row": st.integers(0, 3),
        "footer_rows": st.integers(0, 2),
        "decimal": st.sampled_from(".,"),
        "missing": st.lists(st.sampled_from(PIECES), max_size=2),
        "numbers": st.just(["a"]),
    },
)
FINDS = [
    (b"a,b,c\ncolumn_1", {"separator": "1"}),
    (b"\n,b\n1e999\n,b,,", {"header_row": 2, "missing": []}),
]
pytestmark = pytest.mark.filterwarnings("error")


def check(data, options):
    try:
        reading = inspect_table(data, **options)
    except SeedbookError as error:
        assert "\n" not in str(error)
        return
    assert reading.frame.columns.is_unique
    assert len(reading.frame) == len(reading.rows) > 0
    assert json.dumps(reading.to_dict(), allow_nan=False)
    assert repr(reading) and preview(reading.columns)


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=40), OPTIONS)
def test_text(pieces, options):
    check("".join(pieces).encode(), options)


@given(st.binary(max_size=200))
def test_bytes(data):
    check(data, {})


@pytest.mark.parametrize(("data", "options"), FINDS)
def test_earlier_finds(data, options):
    check(data, options)
