import datetime
import hashlib
import json
import struct
import subprocess
import sys
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from seedbook import fingerprint
from seedbook.errors import SeedbookError

SAMPLE = Path(__file__).parents[1] / "fixtures" / "fingerprint-1.json"


def test_numbers_follow_the_documented_encoding():
    encoded = b'[1, "dense", [2, 2], ["a", "b"]]' + struct.pack("<4d", -1, 3, 2, 0.5)
    expected = "sb1-" + hashlib.sha256(encoded).hexdigest()[:32]
    assert fingerprint(pd.DataFrame({"a": [-1, 3], "b": [2, 0.5]})) == expected


def test_the_stored_sample_keeps_its_fingerprint():
    sample = json.loads(SAMPLE.read_bytes())
    assert fingerprint(pd.DataFrame(sample["table"])) == sample["fingerprint"]


@pytest.mark.parametrize("dtype", ["i1", "i4", "i8", ">i8", "f4", "f8", object])
def test_number_width_makes_no_difference(dtype):
    assert fingerprint(np.array([[-1, 2]], dtype=dtype)) == fingerprint([[-1, 2]])


@pytest.mark.parametrize(
    ("cells", "dtypes"),
    [
        (["b", None, "ش", "b", ""], [object, "str", "string", "category"]),
        (["b", "a", "b"], [object, "str", "category", pd.CategoricalDtype(["c", "a", "b"])]),
        ([1, None, 50_000_000_000], [object, "Int64", "float64", "Float64", "category"]),
        ([2**63 - 1, 1], [object, "int64", "uint64", "Int64"]),
        ([2**63 - 1, None], [object, "Int64"]),
        ([True, False], [object, bool, "boolean", "category"]),
        ([True, None], [object, "boolean"]),
        ([0.0, 1.5], [object, "float32", "Sparse[float64]"]),
        ([None, None], [object, "float64", "str", "Int64"]),
    ],
)
def test_a_column_is_its_values(cells, dtypes):
    assert {fingerprint(pd.Series(cells, dtype=dtype)) for dtype in dtypes} == {fingerprint(cells)}


def test_storage_makes_no_difference():
    array = np.arange(12.0).reshape(4, 3)
    frame = pd.DataFrame(array, index=list("wxyz"))
    forms = [array, np.asfortranarray(array), array.tolist(), frame, frame.astype({1: int})]
    assert len(set(map(fingerprint, forms))) == 1
    assert fingerprint(np.array(["a", "bc"])) == fingerprint(["a", "bc"])
    assert fingerprint(np.array([-0.0, -np.nan])) == fingerprint([0, None])
    assert fingerprint(np.ma.array([1, 2], mask=[False, True])) == fingerprint([1, None])
    records = np.array([(1, "x")], dtype=[("a", "i4"), ("b", "U1")])
    assert fingerprint(records) == fingerprint(pd.DataFrame({"a": [1], "b": ["x"]}))


def test_times_count_whatever_their_unit():
    days = pd.Series(pd.to_datetime(["1960-01-02 03:04:05.5", None]))
    assert len({fingerprint(days.dt.as_unit(unit)) for unit in ("ms", "us", "ns")}) == 1
    others = [days + pd.Timedelta(1, "ns"), days.dt.tz_localize("UTC"), days - pd.Timestamp(0)]
    assert len(set(map(fingerprint, [days, *others]))) == 4


def test_look_alikes_differ():
    tables = [
        [1], ["1"], [True], [b"1"], [[1]], [None], ["None"], ["nan"], [""], [], [np.inf],
        [1, "1"], ["1", "1"], [1, True], [1, 1], ["ab", "c"], ["a", "bc"], ["a\0b", "a\0c"],
        ["a\0b", "a\0b"], ["\ud800"], [2**53], [2**53 + 1], np.array([2**53 + 3]), [10**5000],
        [50_000_000_000], [50_000_000_000 % 2**32], [0.1], np.float32([0.1]), [Decimal("0.1")],
        [[1, 2]], [[1], [2]], [1, 2], [2, 1], [[1], [1, 2]], [{"a": 1}], [{"a": 2}], [{1, 2}],
        [datetime.date(2020, 1, 1)], ["2020-01-01"], [1j], np.zeros((2, 2, 2)), np.zeros((2, 4)),
        pd.Series([1], name="a"), pd.Series([1], name="b"), pd.DataFrame({"a": [1]}),
        pd.DataFrame({1: [1]}), pd.DataFrame({"1": [1]}),
        pd.DataFrame({"a": [1], "b": [1]}), pd.DataFrame({"b": [1], "a": [1]}),
    ]  # fmt: skip
    assert len(set(map(fingerprint, tables))) == len(tables)


CELLS = st.one_of(st.none(), st.booleans(), st.integers(), st.floats(allow_nan=False), st.text())


def meaning(cells):
    return [(isinstance(cell, bool), cell) for cell in cells]


@given(st.lists(CELLS, min_size=1), CELLS, st.data())
def test_a_changed_cell_changes_the_fingerprint(cells, new, data):
    changed = list(cells)
    changed[data.draw(st.integers(0, len(cells) - 1))] = new
    assert (fingerprint(cells) == fingerprint(changed)) == (meaning(cells) == meaning(changed))


@given(st.lists(CELLS), st.data())
def test_a_changed_order_changes_the_fingerprint(cells, data):
    moved = data.draw(st.permutations(cells))
    assert (fingerprint(cells) == fingerprint(moved)) == (meaning(cells) == meaning(moved))


def test_the_last_cell_of_a_long_or_wide_table_counts():
    for shape in [(200_000, 2), (2, 200_000)]:
        table = np.zeros(shape)
        before = fingerprint(table)
        table[-1, -1] = 5e-324
        assert fingerprint(table) != before


def test_sparse_formats_agree_and_stay_sparse():
    shape = (3, 10**9)
    tidy = sparse.coo_array(([1, 2], ([0, 2], [5, 7])), shape=shape)
    untidy = sparse.coo_matrix(([1.0, 0, 1, 1], ([2, 1, 0, 2], [7, 1, 5, 7])), shape=shape)
    moved = sparse.coo_array(([1, 2], ([0, 2], [5, 8])), shape=shape)
    assert fingerprint(tidy) == fingerprint(untidy) == fingerprint(tidy.tocsr())
    assert fingerprint(tidy) != fingerprint(moved)
    assert untidy.nnz == 4


@pytest.mark.parametrize(
    ("value", "named"), [("table.csv", "str"), ({"a": [1]}, "dict"), ([object()], "object")]
)
def test_what_is_not_data_is_named(value, named):
    with pytest.raises(SeedbookError, match=named):
        fingerprint(value)


def test_pandas_is_not_imported():
    code = "import sys, seedbook; seedbook.fingerprint([[1, 'a']]); print('pandas' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
