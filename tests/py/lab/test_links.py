"""A link gives its sender's experiment, and a stranger's gets a plan or a plain message."""

import json
from pathlib import Path
from urllib.parse import unquote

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from seedbook.errors import SeedbookError
from seedbook.kernel.calls import lab
from support.lab_page import visits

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

#: Changes that leave the sample able to run.
SOUND = st.fixed_dictionaries(
    {},
    optional={
        "metric": st.sampled_from([None, "f1_macro"]),
        "models": st.sampled_from([[], [{"name": "knn"}], [{"name": "svm"}, {"name": "svm"}]]),
        "split": st.sampled_from([None, "random", "stratified", "kfold", "time"]),
        "model_seeds": st.integers(1, 12),
        "margin": st.sampled_from([None, 1, 0.01]),
        "drop": st.sampled_from([[], ["Hue", "ash"]]),
    },
)


def opened(setup, path=None):
    """The plan of a link, by the calls that the page makes."""
    begun = lab.begin(json.dumps(setup))["setup"]
    return lab.plan(path, json.dumps(begun, allow_nan=False))


def assert_passes_on(plan, path=None):
    """The page puts the set-up that its form shows in a link."""
    received = opened(plan["shown"], path)
    for name in ("setup", "keys", "features", "total_fits"):
        assert received[name] == plan[name]


@settings(max_examples=40)
@given(SOUND)
def test_a_sound_link_gives_a_plan_whose_own_link_gives_the_same(changes):
    plan = opened(SAMPLE | changes)
    assert plan["setup"]["model_seeds"] == changes.get("model_seeds", 2)
    assert_passes_on(plan)


def test_a_link_names_the_groups_that_were_found_for_its_sender(tmp_path):
    path = tmp_path / "visits.csv"
    path.write_bytes(visits())
    plan = opened({"version": 1, "target": "outcome"}, str(path))
    assert (plan["shown"]["split"], plan["shown"]["split_column"]) == ("grouped", "patient_id")
    assert_passes_on(plan, str(path))
    # Version 0.1.0 left the column out of such a link.
    released = opened({**plan["shown"], "split_column": None}, str(path))
    assert (released["setup"], released["keys"]) == (plan["setup"], plan["keys"])


@settings(max_examples=300)
@given(CHANGES)
@example({"split": None, "split_column": "hue"})
def test_any_link_gives_a_plain_message_or_a_plan_that_passes_on(changes):
    try:
        plan = opened(SAMPLE | changes)
    except SeedbookError as error:
        plan, message = None, str(error)
    if plan is None:
        assert json.dumps(SAMPLE | changes) != json.dumps(SAMPLE)
        assert 10 < len(message) < 600
    else:
        assert 0 < plan["total_fits"] <= 100_000
        assert_passes_on(plan)


@pytest.mark.parametrize(
    "text", ["", "[]", "{}", "[" * 100_000, '{"version": 1' + "0" * 5000 + "}"]
)
def test_text_that_is_no_set_up_is_refused(text):
    with pytest.raises(SeedbookError, match="not a Seedbook set-up"):
        lab.begin(text)
