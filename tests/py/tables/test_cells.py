"""Numbers, dates and missing marks as people type them."""

import io
import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from seedbook import inspect_table, read_table
from seedbook.errors import SeedbookError
from seedbook.tables.reading import TableWarning

#: More rows than the reader samples.
MANY = 300


def file_of(cells, separator=";"):
    rows = (f'{row}{separator}"{cell}"\n' for row, cell in enumerate(cells))
    return (f"id{separator}x\n" + "".join(rows)).encode()


def column(cells, separator=";", **options):
    return read_table(file_of(cells, separator), **options)["x"]


@pytest.mark.parametrize("plain_rows", [0, MANY])
@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ("۱۳۸۷", 1387),
        ("٤٢", 42),
        ("۱۲٫۵", 12.5),
        ("۱۲٫۵۰۱", 12.501),
        ("۲۵٬۰۰۰", 25000),
        ("１２", 12),
        ("１２．５", 12.5),
        ("1.204,5", 1204.5),
        ("1,204.5", 1204.5),
        ("1\u00a0204,5", 1204.5),
        ("12,34,567", 1234567),
        (" 3,310,000,000 ", 3_310_000_000),
        ("50000000000", 50_000_000_000),
        ("9007199254740993", 9007199254740993),
        ("0,125", 0.125),
        ("-0,10%", -0.001),
        ("%25", 0.25),
        ("\u200e−3.5", -3.5),
        ("(35)", -35),
        ("35-", -35),
        ("▲35", -35),
        ("1,5E-3", 0.0015),
        ("$1,204.50", 1204.5),
        ("12 kg", 12),
        ("-inf", -math.inf),
    ],
)
def test_numbers(cell, value, plain_rows):
    assert column(["7"] * plain_rows + [cell]).tolist()[-1] == value


@pytest.mark.parametrize(
    "cells", [["R01", "R02"], ["1.2.3", "4.5.6"], ["1-2", "3-4"], ["=1+1", "<b>"]]
)
def test_codes_stay_text(cells):
    assert column(cells).tolist() == cells


def test_long_ids_keep_their_digits_beside_a_missing_one():
    assert column(["12345678901234567891", "", "9007199254740993"])[2] == "9007199254740993"


@pytest.mark.parametrize("plain_rows", [0, MANY])
@pytest.mark.parametrize(("cell", "separator"), [("12,345", ","), ("12,345", ";"), ("12.345", ";")])
def test_an_ambiguous_column_is_named_and_an_option_settles_it(cell, separator, plain_rows):
    cells = ["7"] * plain_rows + [cell]
    with pytest.raises(SeedbookError, match=f"“x”, {cell} .row {plain_rows + 2}. could be"):
        column(cells, separator)
    (question,) = inspect_table(file_of(cells, separator)).questions
    assert (question.column, question.option) == ("x", "decimal")
    for decimal in ".,":
        expected = 12.345 if decimal in cell else 12345
        assert column(cells, separator, decimal=decimal).tolist()[-1] == expected


def test_other_cells_settle_an_ambiguous_one():
    assert column(["12,345", "1,5"]).tolist() == [12.345, 1.5]
    assert column(["12,345", "1,000,000"]).tolist() == [12345, 1e6]
    assert read_table(b"a;b\n1,5;12.345\n")["b"][0] == 12345
    assert read_table(b"a;b\n1.5;12,345\n")["b"][0] == 12345
    assert column(["1.234", "5.678"], ",").tolist() == [1.234, 5.678]


@pytest.mark.parametrize("cells", [["1.234"] * 50 + ["1,5"], ["980", "12.300"]])
def test_weak_evidence_never_multiplies_by_a_thousand(cells):
    reading = inspect_table(file_of(cells, "\t"))
    assert reading.questions or reading.frame["x"].max() < 2


@pytest.mark.parametrize("mark", ["?", "NA", "NULL", "", " NA ", "None", "-"])
def test_missing_among_numbers(mark):
    assert column(["1.5", mark, "2"]).isna().tolist() == [False, True, False]


def test_none_and_na_among_words_are_the_users_to_switch():
    cells = ["None", "NA", "EU"]
    assert column(cells).isna().tolist() == [False, True, False]
    assert column(cells, missing=["None"]).isna().tolist() == [True, False, False]
    assert [remark.option for remark in inspect_table(file_of(cells)).remarks] == ["missing"] * 2


def test_dirty_cells_are_named_by_their_row_in_the_file():
    cells = [str(number / 2) for number in range(MANY)]
    cells[0], cells[250] = "about 3", "#DIV/0!"
    data = b"Title\n\n" + file_of(cells).replace(b"\n5;", b"\n\n5;")
    with pytest.warns(TableWarning, match=r"2 cells .* 4 \(about 3\), 255 \(#DIV/0!\)"):
        values = read_table(data)["x"]
    assert values.dtype == np.float64
    assert np.flatnonzero(values.isna()).tolist() == [0, 250]
    assert read_table(data, text="x")["x"][250] == "#DIV/0!"


def test_a_frequent_word_among_few_numbers_is_a_category_and_is_said():
    cells = ["0", "1", "2", "3+"] * 20
    reading = inspect_table(file_of(cells))
    assert reading.frame["x"].tolist() == cells
    assert "kept as text, because 20" in reading.remarks[0].message
    assert inspect_table(file_of(cells), numbers=["x"]).frame["x"].isna().sum() == 20


@pytest.mark.parametrize(
    "cell",
    [
        "2024-01-31",
        "31.01.2024",
        "1/31/2024",
        "2024/1/31",
        "31 Jan 2024",
        "January 31, 2024",
        "2024年1月31日",
    ],
)
def test_dates(cell):
    assert column([cell])[0] == pd.Timestamp(2024, 1, 31)


def test_an_ambiguous_date_stays_text_until_it_is_settled():
    with pytest.warns(TableWarning, match="day or the month first"):
        assert column(["01/02/2024"])[0] == "01/02/2024"
    assert column(["01/02/2024 9:30"], dates="day-first")[0] == pd.Timestamp(2024, 2, 1, 9, 30)
    assert column(["01/02/2024"], dates="month-first")[0] == pd.Timestamp(2024, 1, 2)


def test_solar_hijri_dates_stay_text_that_sorts():
    assert column(["۱۴۰۱/۲/۳۱", "۱۴۰۱/۱۰/۱"]).tolist() == ["1401-02-31", "1401-10-01"]


PERSIAN = str.maketrans("0123456789.,", "۰۱۲۳۴۵۶۷۸۹٫٬")
SPELLINGS = [
    "{:.2f}".format,
    "{:,.2f}".format,
    lambda value: f"{value:.2f}".replace(".", ","),
    lambda value: f"{value:,.2f}".translate(str.maketrans(".,", ",.")),
    lambda value: f"{value:,.2f}".translate(PERSIAN),
]


@given(st.lists(st.integers(-(10**13), 10**13), min_size=1), st.sampled_from(SPELLINGS))
def test_a_number_is_the_same_to_the_last_bit_in_any_spelling(cents, spell):
    values = [each / 100 for each in cents]
    assert column(map(spell, values)).tolist() == values


def test_long_floats_equal_those_of_pandas_on_both_routes():
    cells = np.random.default_rng(0).normal(size=MANY).tolist()
    expected = pd.read_csv(io.BytesIO(file_of(cells)), sep=";")["x"].tolist()
    assert column(cells).tolist() == expected
    assert column([str(cell).translate(PERSIAN) for cell in cells]).tolist() == expected


@pytest.mark.parametrize(
    "name", ["date", "Sale Date", "orderDate", "Satış tarihi", "日付", "تاریخ"]
)
@pytest.mark.parametrize("cells", [("45322", "36526"), ("20240131", "20000101")])
def test_numbers_under_the_name_of_a_date_are_dates(name, cells):
    data = "{},x\n{},1\n{},2\n,3\n".format(name, *cells).encode()
    clean = f"{name},x\n2024-01-31,1\n2000-01-01,2\n,3\n".encode()
    assert read_table(data).equals(read_table(clean))
    assert read_table(data, numbers=[name])[name][0] == int(cells[0])


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        ("salary", 45322),
        ("sales to date", 45322),
        ("update", 45322),
        ("date", 2024),
        ("date", 20241399),
    ],
)
def test_other_numbers_stay_numbers(name, cell):
    assert read_table(f"{name},x\n{cell},1\n{cell},2\n".encode())[name].tolist() == [cell, cell]


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1254", ["Muğla", "Iğdır", "Şanlıurfa"]),
        ("cp1256", ["الرياض", "جدة", "المدينة"]),
        ("cp932", ["東京", "大阪", "札幌"]),
        ("cp1252", ["Málaga", "Zürich", "São Paulo"]),
    ],
)
def test_the_first_letter_outside_ascii_may_come_late(encoding, words):
    rows = ["town,x", *["Van,1"] * 50_000, *(f"{word},2" for word in words * 3)]
    assert read_table("\n".join(rows).encode(encoding))["town"].tolist()[-3:] == words


def test_a_short_list_of_turkish_names_is_not_taken_for_icelandic():
    data = "Öğrenci;Boy\r\nŞükrü Işık;170,5\r\nÇağla Güneş;158,0\r\nİpek Doğan;165,5\r\n"
    assert read_table(data.encode("cp1254"))["Öğrenci"][0] == "Şükrü Işık"
