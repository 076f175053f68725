"""Any set-up gives the same scores through its link and its record, by the page's own calls."""

import csv
import io
import json
from contextlib import contextmanager
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import Phase, assume, example, given, settings
from hypothesis import strategies as st

from seedbook.errors import SeedbookError
from seedbook.kernel.calls import lab
from seedbook.lab.catalogue import METRICS, SPLITS
from support.lab import orchard

QUICK = {
    "mlp": {"max_iter": 3, "hidden_layer_sizes": [3]},
    "forest": {"n_estimators": 2},
    "boosting": {"max_iter": 2},
    **{name: {} for name in ("linear", "tree", "knn", "svm", "dummy")},
}
WEIGHTED = [
    {"name": name, "parameters": {**QUICK[name], "class_weight": "balanced"}}
    for name in ("linear", "tree", "forest", "boosting", "svm")
]
PLAIN = [{"name": name, "parameters": values} for name, values in QUICK.items()]
KMEANS = [
    {"name": "kmeans", "parameters": {"max_clusters": 2, **more}}
    for more in ({}, {"n_init": 2}, {"n_clusters": 3})
]


def setups(target, models, metrics):
    models = st.lists(st.sampled_from(models), min_size=1, max_size=2)
    counts = {name: st.just(2) for name in ("model_seeds", "split_seeds", "folds")}
    return st.fixed_dictionaries(
        {"version": st.sampled_from([2, 1]), "target": st.just(target), "models": models, **counts},
        optional={
            "metric": st.sampled_from([None, *metrics]),
            "split": st.sampled_from(SPLITS),
            "split_column": st.just("row_of_trees"),
            "test_size": st.sampled_from([0.2, 0.4]),
            "repeats": st.just(1),
            "fresh_seeds": st.booleans(),
            "drop": st.sampled_from([["soil"], ["sugar", "weight"]]),
            "undo": st.just(["duplicates"]),
            "reading": st.sampled_from([{"footer_rows": 3}, {"missing": ["sand"]}]),
        },
    )


SETUPS = (
    setups("kind", PLAIN + WEIGHTED, METRICS["classification"])
    | setups("price", PLAIN, METRICS["regression"])
    | setups(None, KMEANS, [])
)


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """One table in two files, so that the receiver shares nothing with the sender."""
    table = orchard(36).assign(row_of_trees=np.arange(36) % 6)
    table = table.iloc[[*range(36), 0, 1]]
    paths = [str(tmp_path_factory.mktemp("trip") / name) for name in ("a.csv", "b.tsv")]
    table.to_csv(paths[0], index=False)
    table.to_csv(paths[1], index=False, sep="\t", lineterminator="\r\n")
    return paths


@contextmanager
def kept_runs():
    entries = []
    with patch.object(lab, "_keep", lambda entry: entries.append(json.loads(json.dumps(entry)))):
        yield entries


def opened(path, text):
    read = lab.read(path, json.dumps(lab.begin(text)["setup"]))
    assert read["table"]["caution"] is None
    return lab.plan(path, json.dumps(read["setup"]))


def ran(path, plan):
    with kept_runs() as finished:
        lab.run(path, json.dumps(plan["setup"]), [])
    return finished


def scores(path, plan, finished):
    text = lab.runs_csv(path, json.dumps(plan["setup"]), finished).decode("utf-8-sig")
    return list(csv.reader(io.StringIO(text)))[1:]


def sample(target, models, **more):
    counts = {"model_seeds": 2, "split_seeds": 2}
    return {"version": 2, "target": target, "models": models, **counts, **more}


# To shrink a failure would take minutes of fits.
@settings(max_examples=15, derandomize=True, deadline=None, phases=[Phase.explicit, Phase.generate])
@given(setup=SETUPS)
@example(setup=sample("price", PLAIN[:2]))
@example(setup=sample("price", PLAIN[:1], version=1))
@example(setup=sample("kind", WEIGHTED[3:], metric="average_precision"))
@example(setup=sample(None, KMEANS[:2]))
def test_any_set_up_gives_the_same_scores_through_its_link_and_its_records(files, setup):
    ours, theirs = files
    try:
        plan = opened(ours, json.dumps(setup))
    except SeedbookError:
        assume(False)
    finished = ran(ours, plan)
    expected = scores(ours, plan, finished)
    models = range(len(plan["names"]))
    records = [lab.record(ours, json.dumps(plan["setup"]), finished, at) for at in models]

    linked = opened(theirs, json.dumps(plan["shown"]))
    assert scores(theirs, linked, ran(theirs, linked)) == expected

    for model, record in enumerate(records):
        text = lab.read_record(record)["setup"]
        assert lab.is_table_of(theirs, text, record)
        with kept_runs() as refitted:
            assert lab.replay(theirs, text, [], record)["status"] == "exact"
        replayed, name = scores(theirs, opened(theirs, text), refitted), plan["names"][model]
        own = [row for row in expected if row[0] == name]
        assert [row for row in replayed if row[0] == name] == own != []
        sections = lab.collect(theirs, text, refitted)["sections"]
        assert {section["model"] for section in sections} - {None} == {
            plan["names"].index(row[0]) for row in replayed
        }
