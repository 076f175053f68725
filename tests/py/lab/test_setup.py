import json
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seedbook.errors import SeedbookError
from seedbook.lab.setup import Model, Setup
from seedbook.tables.options import ReadOptions

FIXTURES = Path(__file__).parents[2] / "fixtures"
FULL = Setup(
    reading=ReadOptions(encoding="cp1254", separator=";", header_row=3, missing=("-999",)),
    target="fiyat",
    task="regression",
    metric="mean_absolute_error",
    models=(Model("mlp", {"hidden_layer_sizes": (64, 32)}), Model("forest", {"max_depth": 8})),
    split="grouped",
    split_column="şehir",
    split_seeds=30,
    fresh_seeds=True,
    margin=0.5,
    drop=("not",),
    undo=("id:sıra",),
)


def test_the_stored_sample_opens():
    first = json.loads((FIXTURES / "lab-setup-v1.json").read_bytes())
    migrated = replace(FULL, model_seeds=5, repeats=1, fresh_seeds=None, rules=1)
    assert Setup.from_dict(first) == Setup.from_dict(migrated.to_dict()) == migrated
    stored = json.loads((FIXTURES / "lab-setup-v2.json").read_bytes())
    assert Setup.from_dict(stored) == FULL
    assert FULL.to_dict() == stored


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 3}, "newer Seedbook"),
        ({"version": None}, "not a Seedbook set-up"),
        ({"colour": 1}, "cannot be 'colour'"),
        ({"dataset": "../x"}, "dataset cannot be '../x'"),
        ({"model_seeds": 0}, "from 1 to 10000, not 0"),
        ({"fresh_seeds": 1}, "fresh_seeds"),
        ({"rules": 3}, "rules"),
        ({"folds": None}, "not None"),
        ({"folds": True}, "not True"),
        ({"test_size": 25}, "between 0 and 1"),
        ({"margin": -1}, "above 0"),
        ({"models": [{"name": "os.system"}]}, "Choose one of: mlp"),
        ({"models": [{"name": "mlp", "parameters": {"memory": "/x"}}]}, "no parameter “memory”"),
        ({"models": [{"name": "forest", "parameters": {"n_estimators": 10**9}}]}, "1 to 5000"),
        ({"models": [{"name": "mlp", "parameters": {"hidden_layer_sizes": []}}]}, "1 to 5 whole"),
        ({"models": [{"name": "tree"}] * 13}, "at most 12"),
        ({"reading": {"decimal": ";"}}, "decimal must be"),
    ],
)
def test_a_bad_set_up_names_the_value(change, cause):
    with pytest.raises(SeedbookError, match=cause):
        Setup.from_dict({**FULL.to_dict(), **change})


NAMES = st.sampled_from(
    [
        *FULL.to_dict(),
        *ReadOptions.__dataclass_fields__,
        "name",
        "parameters",
        "mlp",
        "alpha",
        "svm",
    ]
)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | NAMES,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(NAMES, inner, max_size=3),
    max_leaves=6,
)


@settings(max_examples=300)
@given(NAMES, JSON)
def test_any_json_is_a_set_up_that_round_trips_or_a_clear_error(name, value):
    model = {"name": "mlp", "parameters": {name: value}}
    for change in ({name: value}, {"reading": {name: value}}, {"models": [model]}):
        try:
            setup = Setup.from_dict({"version": 1, **change})
        except SeedbookError:
            continue
        assert Setup.from_dict(json.loads(json.dumps(setup.to_dict(), allow_nan=False))) == setup
