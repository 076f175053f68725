"""Whatever a stranger's link holds, the Lab answers with a plan or a plain message."""

import json
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seedbook.errors import SeedbookError
from seedbook.kernel.calls import lab

LINK = Path(__file__).parents[2] / "fixtures/lab-link-1.txt"
SAMPLE = lab.begin(unquote(LINK.read_text().strip().removeprefix("#setup=")))["setup"]
WORDS = st.sampled_from(
    [
        *("name", "parameters", "mlp", "kmeans", "knn", "C", "max_depth", "hidden_layer_sizes"),
        *("ash", "cultivar", "iris", "time", "grouped", "regression", "clustering", "r2"),
        *("roc_auc", "missing", "text", "encoding", "separator", "header_row", "__class__", ""),
    ]
)
NUMBERS = st.integers(-1, 12) | st.floats() | st.sampled_from([10**400, 0.001, 0.999])
VALUES = st.recursive(
    st.none() | st.booleans() | NUMBERS | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=3),
    max_leaves=4,
)
MODELS = st.fixed_dictionaries({"name": WORDS, "parameters": st.dictionaries(WORDS, VALUES)})
CHANGES = st.dictionaries(
    st.sampled_from([*SAMPLE, "unknown"]), VALUES | st.lists(MODELS, max_size=2), max_size=2
)


@settings(max_examples=300)
@given(CHANGES)
def test_any_link_gives_a_plan_or_a_plain_message(changes):
    with suppress(SeedbookError):
        setup = lab.begin(json.dumps(SAMPLE | changes))["setup"]
        plan = lab.plan(None, json.dumps(setup, allow_nan=False))
        assert 0 < plan["total_fits"] <= 100_000


@pytest.mark.parametrize(
    "text", ["", "[]", "{}", "[" * 100_000, '{"version": 1' + "0" * 5000 + "}"]
)
def test_text_that_is_no_set_up_is_refused(text):
    with pytest.raises(SeedbookError, match="not a Seedbook set-up"):
        lab.begin(text)
