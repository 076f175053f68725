"""A file as people save it gives the same table as a clean one."""

import io
import warnings
import zipfile
from datetime import datetime

import openpyxl
import pandas as pd
import pytest

from seedbook import inspect_table, read_table
from seedbook.errors import SeedbookError
from seedbook.tables import sources, workbook
from seedbook.tables.reading import TableWarning

HEADER = "town,weight,count,ripe\n"
BODY = 'Van,1.5,12,true\n"Iğdır, east",-2.25,7,false\nMuğla,,31000,true\nVan,4.0,5,false\n'
CLEAN = HEADER + BODY
EXPECTED = pd.DataFrame(
    {
        "town": ["Van", "Iğdır, east", "Muğla", "Van"],
        "weight": [1.5, -2.25, None, 4.0],
        "count": [12, 7, 31000, 5],
        "ripe": [True, False, True, False],
    }
)


def separated(separator):
    return CLEAN.replace(",", separator).replace(f"{separator} east", ", east")


def each_line(before="", after=""):
    return "".join(f"{before}{line}{after}\n" for line in CLEAN.splitlines())


SAME = {
    "clean": CLEAN,
    **{f"separator {each!r}": separated(each) for each in ";\t|،؛"},
    "semicolons and decimal commas": separated(";").replace(".", ","),
    "byte-order mark": "\ufeff" + CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.strip(),
    "empty rows": "\n" + HEADER + "\n  \n" + BODY.replace("\nMu", "\n,,,\nMu") + ",,,\n\n",
    "a sheet padded with empty rows": CLEAN + ",,,\n" * 5000,
    "empty columns": each_line(",", ",,"),
    "a separator after each row of data": HEADER + BODY.replace("\n", ",\n"),
    "spaces around cells": separated(" , ").replace('" ,', '",'),
    "title": "Harvest of 2024\n\n" + CLEAN,
    "title with a comma": "Harvest, east\n" + CLEAN,
    "padded title": "Harvest,,,\n,,,\n" + CLEAN,
    "export details": "Exported:,2024-01-31\nRows:,4\n" + CLEAN,
    "comments": "# From the farm, by hand, in May, 2024\n" + CLEAN,
    "separator line": "sep=;\n" + separated(";"),
    "groups above the names": "Place,Fruit,,\n" + CLEAN,
    "codes above the names": "A1,B1,B2,B3\n" + CLEAN,
    "units below the names": HEADER + ",kg,-,\n" + BODY,
    "totals": CLEAN + "Total,3.25,31024,\n",
    "footnotes": CLEAN + ",,,\nSource: the farm,,,\nWeights are rough,,,\n",
    "code fence": f"```csv\n{CLEAN}```\n",
    "accents as macOS stores them": CLEAN.replace("ğ", "g\u0306"),
    "no-break space": CLEAN.replace(" east", "\u00a0east"),
    "two files joined": CLEAN.replace("\nMu", f"\n{HEADER}Mu"),
    "NUL after a cell": CLEAN.replace("Muğla", "Muğla\0"),
}


@pytest.mark.filterwarnings("ignore::seedbook.tables.reading.TableWarning")
@pytest.mark.parametrize("name", SAME)
def test_the_same_table_as_a_clean_file(name):
    pd.testing.assert_frame_equal(read_table(SAME[name].encode()), EXPECTED)


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("utf-8", ["şehir", "東京", "تهران"]),
        ("utf-16", ["都市", "東京", "大阪"]),
        ("cp932", ["都道府県", "北海道", "東京都"]),
        ("cp1252", ["région", "Île-de-France", "Côte d’Azur"]),
        ("cp1254", ["şehir", "Muğla", "Iğdır"]),
        ("cp1256", ["المدينة", "الرياض", "مكة المكرمة"]),
    ],
)
def test_encodings(encoding, words):
    reading = inspect_table("{},n\n{},1\n{},2\n".format(*words).encode(encoding))
    assert reading.frame.to_dict("list") == {words[0]: words[1:], "n": [1, 2]}
    assert reading.decisions.encoding == encoding


def test_a_path_bytes_and_a_file_are_read_alike(tmp_path):
    path = tmp_path / "収穫 (2).CSV"
    path.write_bytes(CLEAN.encode())
    for source in (path, str(path), memoryview(CLEAN.encode()), io.BytesIO(CLEAN.encode())):
        pd.testing.assert_frame_equal(read_table(source), EXPECTED)


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        (BODY, ["column_1", "column_2", "column_3", "column_4"], 4),
        ("1,2\n3,9\n", ["column_1", "column_2"], 2),
        ("low,big\nlow,small\nhigh,big\n", ["column_1", "column_2"], 3),
        ("price,size\nlow,small\nhigh,big\n", ["price", "size"], 2),
        ("land,2019,2020\nA,5,6.5\nB,7,8\n", ["land", "2019", "2020"], 2),
        ("0,1,2\n0.5,7,3\n1.5,2,2\n", ["0", "1", "2"], 2),
        (",a\n0,1.5\n1,2.5\n2,3\n", ["column_1", "a"], 3),
        ("a,a ,a (2),\n1,2,3,4\n", ["a", "a (3)", "a (2)", "column_4"], 1),
        (
            "id,Sepal,,Petal,\n,l,w,l,w\n1,2,3,4,5\n",
            ["id", "Sepal l", "Sepal w", "Petal l", "Petal w"],
            1,
        ),
        ('"two\nlines",=1+1,<img onerror=x>\n1,2,3\n', ["two lines", "=1+1", "<img onerror=x>"], 1),
        ("name,age\nAli,unknown\nAya,31\nCan,22\nEce,40\n", ["name", "age"], 4),
        ("name,age,kg\nAli,,\nAya,31,60\nCan,22,70\n", ["name", "age", "kg"], 3),
        ("name,age\nAli,\n\nAya,31\nCan,22\n", ["name", "age"], 3),
        ("kind,n\nmen,1\ntotal,3\nmen,2\ntotal,5\n", ["kind", "n"], 4),
        ("sep=,\nx\n1.5\n2.5\n", ["x"], 2),
        ("weight\n1,5\n2,25\n3\n", ["weight"], 3),
        ("a,b,c,d,e\n1,,,,\n1,2,3,4,5\n6,7,8,9,1\n2,,,,\n", list("abcde"), 4),
        ('part,size,other\nx,5",6"\ny,7",8"\n', ["part", "size", "other"], 2),
        ("name;note\nAli;a, b, c\nAya;d, e, f\n", ["name", "note"], 2),
    ],
)
def test_headers_and_names(text, names, rows):
    frame = inspect_table(text.encode()).frame
    assert (list(frame), len(frame)) == (names, rows)


def test_every_decision_is_shown_and_can_be_set():
    data = "Başlık\nşehir;ağırlık\nMuğla;1,5\nIğdır;-999\nToplam;2\n".encode("cp1254")
    found = inspect_table(data).decisions
    assert (found.encoding, found.separator, found.decimal) == ("cp1254", ";", ",")
    assert (found.header_row, found.footer_rows) == (2, 1)
    chosen = read_table(data, encoding="cp1252", header_row=3, footer_rows=0, missing=["-999"])
    assert list(chosen) == ["Muðla", "1,5"]
    assert chosen["1,5"].isna().tolist() == [True, False]
    assert read_table(b"a  b\n1   2\n", separator=" ").to_dict("list") == {"a": [1], "b": [2]}
    assert read_table(b"a,b\n1,2\n", header_row=0, text=["column_1", "column_2"]).shape == (2, 2)


def test_what_is_left_out_is_said():
    with pytest.warns(TableWarning, match=r"left out: 6 \(Total\)"):
        read_table(SAME["totals"].encode())
    with pytest.warns(TableWarning, match="Row 3 has fewer cells"):
        assert read_table(b"a,b,c\n1,2,3\n4,5\n6,7,8\n")["c"].isna().sum() == 1
    with warnings.catch_warnings(action="error"):
        read_table(CLEAN.encode())


@pytest.mark.parametrize(
    ("data", "options", "cause"),
    [
        (b"", {}, "is empty"),
        (b" \n,,\n", {}, "is empty"),
        (HEADER.encode(), {}, "no rows"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", {}, "binary"),
        (b"\xd0\xcf\x11\xe0" + bytes(50), {}, "damaged"),
        (b"PK\x03\x04 cut", {}, "damaged"),
        (b"a,b,c\n1,2,3\n4,5", {}, "cut off: it ends in row 3"),
        (b'a,b\n1,x\n2,"open\n3,y\n', {}, "row 3 is never closed"),
        ("a,b\n東京,大阪".encode()[:-1], {}, "cut off"),
        (b"a,b\n1,2\n3,4,5\n6,7\n", {}, "Row 3 has 3 cells"),
        (b"a,b\n" + b"1,2\n" * 300_000 + b"3,4,5\n", {}, "Row 300002 has 3 cells"),
        (b"x," * 20_001 + b"\n", {}, "20,000 columns"),
        (b"a\n1\n", {"encoding": "klingon"}, "no encoding “klingon”"),
        (b"a\n1\n", {"header_row": 9}, "Row 9"),
        (b"a\n1\n", {"decimal": "x"}, "decimal must be"),
        (b"a\n1\n", {"sep": ";"}, "no option “sep”"),
        (b"a\n1\n", {"text": "b"}, "no column “b”"),
        ("absent.csv", {}, "Cannot open absent.csv"),
        (5, {}, "not from int"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_gets_its_cause(data, options, cause):
    with pytest.raises(SeedbookError, match=cause):
        read_table(data, **options)


def xlsx(**sheets):
    book = openpyxl.Workbook(write_only=True)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


CELLS = [list(EXPECTED), *EXPECTED.astype(object).where(EXPECTED.notna(), None).to_numpy().tolist()]


def test_a_sheet_with_a_title_behind_a_cover():
    data = xlsx(
        Cover=[["About"], ["Weighed by hand"]],
        Data=[["Harvest"], [], *([None, *row] for row in CELLS)],
    )
    reading = inspect_table(data)
    pd.testing.assert_frame_equal(reading.frame, EXPECTED)
    assert (reading.decisions.sheet, reading.sheets) == ("Data", ("Cover", "Data"))
    assert list(read_table(data, sheet="Cover")) == ["About"]
    with pytest.raises(SeedbookError, match="The sheets are: Cover, Data"):
        read_table(data, sheet="Other")


def test_stored_numbers_and_dates_are_never_ambiguous():
    rows = [["x", "typed", "day"], [1.234, "1,5", datetime(2024, 2, 1)], [980, "2,5", None]]
    frame = read_table(xlsx(Data=rows))
    assert frame["x"].tolist() == [1.234, 980]
    assert frame["typed"].tolist() == [1.5, 2.5]
    assert frame["day"][0] == pd.Timestamp(2024, 2, 1)


def test_limits_refuse_before_reading(tmp_path, monkeypatch):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(sources.MAX_FILE_BYTES + 1)
    with pytest.raises(SeedbookError, match="limit of 2,000 MB"):
        read_table(tmp_path / "huge.csv")
    monkeypatch.setattr(workbook, "MAX_UNPACKED_BYTES", 1_000_000)
    with zipfile.ZipFile(
        bomb := io.BytesIO(xlsx(Data=CELLS)), "a", zipfile.ZIP_DEFLATED
    ) as archive:
        archive.writestr("xl/padding.xml", bytes(1_000_001))
    with pytest.raises(SeedbookError, match="unpacks to more than the limit of 1 MB"):
        read_table(bomb.getvalue())
