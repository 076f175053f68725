"""Files as agencies, instruments and survey tools write them."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seedbook import inspect_table, read_table
from seedbook.errors import SeedbookError

FIXTURES = Path(__file__).parents[2] / "fixtures"


def lines(form, count=12):
    return "".join(form.format(n=n, a=n * 7 % 11 + 0.5, b=n * 5 % 13) + "\n" for n in range(count))


@pytest.mark.parametrize(
    ("header", "row", "names"),
    [
        (
            "取得時刻：2024/01/31\n\n,北,北,南,南\n年月日,気温,気温,気温,気温\n,,,,\n,,品質,,品質\n",
            "2024/1/1{b},{a},8,{a},8",
            ["年月日", "北 気温", "北 気温 品質", "南 気温", "南 気温 品質"],
        ),
        (
            "名：,調査\n\n,,/項目 コード,01,01\n,,/項目,数,数\n,,/級 コード,001,002\n"
            "地域 コード,地域,/級,1歳,2歳\n",
            "{n},第{n}区,,{b},{a}",
            ["地域 コード", "地域", "/級", "1歳", "2歳"],
        ),
        (
            'Took,Q1\nSeconds used,How old are you?\n"{""Id"":""d""}","{""Id"":""q""}"\n',
            "{a},{b}",
            ["Took", "Q1"],
        ),
        (
            "id,smokes,drinks,bets\n,Response,Response,Response\n",
            "{n},yes,no,no",
            ["id", "smokes", "drinks", "bets"],
        ),
        ("day;gas;damp,,\n", "{n};1,{b};2,{b};;", ["day", "gas", "damp"]),
        ('"x","y"\n', '"r{n}",{a},{b}', ["column_1", "x", "y"]),
        ("  x     y\n", " {a:4}  {b:3} ", ["x", "y"]),
        ("city        x   y\n", "New York   {a}  {b}", ["city", "x", "y"]),
        ("", '{a}   {b}\t"car {n}"', ["column_1", "column_2", "column_3"]),
        ("name\n", "Room {n}", ["name"]),
        ("name\tx\n", "Room {n}\t{a}", ["name", "x"]),
        ("", "Room {n}\t{a}", ["column_1", "column_2"]),
        ("", "junk\tcall me at {n}", ["column_1", "column_2"]),
    ],
)
def test_the_names_and_every_row(header, row, names):
    frame = inspect_table((header + lines(row)).encode()).frame
    assert (list(frame), len(frame)) == (names, 12)


def test_a_header_that_is_longer_than_the_data():
    text = ",北,北,北\n年月日,気温,気温,気温\n,,品質,番号\n2024/1/31,3.5,8,1\n"
    assert read_table(text.encode()).shape == (1, 4)


def test_single_quotes_around_every_cell_are_no_part_of_it():
    frame = read_table(b"a,b\n'x','tis'\n?,twas\n'y z',so\n")
    assert (frame["a"].dropna().tolist(), frame["b"][0]) == (["x", "y z"], "'tis'")


def test_a_first_category_that_is_rare_is_no_header():
    assert len(read_table(("rare,9,2.5\n" + lines("usual,{b},{a}")).encode())) == 13


def test_an_open_quote_between_tabs_is_text_but_a_cell_of_two_lines_is_one():
    frame = read_table(b'kind\ttext\na\t"see you\nb\t"a ""b"""\nc\tbye, then"\n')
    assert frame["text"].tolist() == ['"see you', 'a "b"', 'bye, then"']
    assert read_table(b'n\ttext\n1\t"two\nlines"\n2\tx\n')["text"].tolist() == ["two\nlines", "x"]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["56", "71%", "1", "64"], [0.56, 0.71, 0.01, 0.64]),
        (["0.56", "71%", "1", "0"], [0.56, 0.71, 1, 0]),
        (["1", '"1,3"', "2", '"2,4"'], ["1", "1,3", "2", "2,4"]),
        (["1", '"1,3"', "2", '"4,2"'], [1, 1.3, 2, 4.2]),
        ([*map(str, range(17)), *["unknown"] * 3], [*range(17), *[np.nan] * 3]),
        ([*map(str, range(17)), *["<5"] * 3], [*map(str, range(17)), *["<5"] * 3]),
    ],
)
def test_mixed_cells(cells, expected):
    frame = inspect_table("".join(["x,y\n", *(f"{cell},0.5\n" for cell in cells)]).encode()).frame
    pd.testing.assert_series_equal(frame["x"], pd.Series(expected, name="x"))


def test_one_remark_covers_its_columns():
    text = "a,b,c\n" + lines("{b}%,{b}%,{a}") + "x,y,z\n" + lines("{b}%,{b}%,{a}")
    dirty, percent = inspect_table(text.encode()).remarks
    assert (dirty.columns, percent.columns) == (["a", "b", "c"], ["a", "b"])
    assert "b (14), c (14)" in dirty.message


@pytest.mark.parametrize(
    ("words", "encoding"), [(["Muğla", "Niğde"], "cp1254"), (["Ísafjörður", "Þórshöfn"], "cp1252")]
)
def test_a_very_short_file(words, encoding):
    data = "".join(["il;n\n", *(f"{word};1\n" for word in words)]).encode(encoding)
    assert read_table(data)["il"].tolist() == words


def test_xls():
    data = (FIXTURES / "harvest.xls").read_bytes()
    frame = read_table(data)
    assert frame.iloc[0].tolist() == ["Muğla", 1.234, 12, True, pd.Timestamp(2024, 2, 1)]
    assert (frame.shape, frame.isna().sum().sum()) == ((3, 5), 1)
    with pytest.raises(SeedbookError, match="damaged"):
        read_table(data[:900])


def test_arff():
    head = (
        "% made up\n@RELATION r\n@attribute 'a b' {kuş, 'x, y'}\n@attribute n numeric\n"
        '@attribute text string\n@attribute day date "yyyy-MM-dd"\n@data\n'
    )
    frame = read_table(f"{head}kuş,1.234,'hi, you',2024-01-31\n% no\n'x, y',?,z,?\n".encode())
    assert list(frame) == ["a b", "n", "text", "day"]
    assert frame.iloc[0].tolist() == ["kuş", 1.234, "hi, you", pd.Timestamp(2024, 1, 31)]
    assert frame.iloc[1].isna().tolist() == [False, True, False, True]
    with pytest.raises(SeedbookError, match="Line 8"):
        read_table(f"{head}fish,1,z,?\n".encode())


def shops(seed, rows):
    random = np.random.default_rng(seed)
    table = pd.DataFrame(random.integers(2, 200, (rows, 2)), columns=["staff", "sales"])
    return table.assign(rate=random.random(rows).round(2), shop="A")


def total_of(table):
    return table[:1].assign(staff=table["staff"].sum(), sales=table["sales"].sum(), shop="?!")


def read_back(*parts, **options):
    return inspect_table(pd.concat(parts).to_csv(index=False).encode(), **options)


@settings(max_examples=30, deadline=None, derandomize=True)
@given(st.integers(0, 999), st.integers(5, 40), st.integers(0, 40))
def test_a_total_is_found_by_its_arithmetic_in_any_place(seed, rows, place):
    table = shops(seed, rows)
    parts = table[:place], total_of(table), table[place:]
    reading = read_back(*parts)
    pd.testing.assert_frame_equal(reading.frame, table)
    assert reading.remarks[0].rows == [min(place, rows) + 2]
    assert len(read_back(*parts, footer_rows=0).frame) == rows + 1


@pytest.mark.parametrize("order", [1, -1])
def test_subtotals_and_their_total(order):
    table = shops(0, 12)
    blocks = [table[:3], table[3:7], table[7:]]
    parts = [part for block in blocks for part in (block, total_of(block))[::order]]
    parts.insert(len(parts) if order == 1 else 0, total_of(table))
    pd.testing.assert_frame_equal(read_back(*parts).frame, table)


@pytest.mark.parametrize("width", [1, 2, 5])
def test_chance_makes_no_totals(width):
    for seed in range(40):
        random = np.random.default_rng(seed)
        size = random.integers(8, 60), width
        for values in (random.integers(0, 4, size), random.lognormal(0, 2, size).round(2)):
            assert len(read_back(pd.DataFrame(values).add_prefix("x")).frame) == len(values)
