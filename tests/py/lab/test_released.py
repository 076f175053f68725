"""What version 0.1.0's Lab stored or exported still works."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from seedbook.core.identity import resume_key
from seedbook.lab.datasets import Dataset
from seedbook.lab.experiment import Experiment
from seedbook.lab.records import replay_on, setup_of
from seedbook.lab.setup import Model, Setup
from seedbook.records import table_of
from support.sweeps_to_record import contents

FIXTURES = Path(__file__).parents[2] / "fixtures"
TREE = "wine", Setup(target="cultivar", models=[Model("tree")], model_seeds=1, split_seeds=1)
KMEANS = (
    "iris",
    Setup(models=[Model("kmeans", {"max_clusters": 2})], model_seeds=2, drop=["species"]),
)


def stored(name):
    return json.loads((FIXTURES / name).read_bytes())


@pytest.mark.parametrize(
    ("sample", "dataset", "setup"),
    [("lab-run-v1.json", *TREE), ("lab-run-v2.json", *TREE), ("lab-cluster-runs-v1.json", *KMEANS)],
)
def test_finished_fits_keep_their_key_and_their_content(sample, dataset, setup):
    entries = np.ravel([stored(sample)]).tolist()
    made = Experiment(Dataset.bundled(dataset), setup)
    # A key also stands for the versions and the platform, which were those of this record.
    then, table = stored("record-1.json"), made.plans[0].table
    del then["versions"]["pandas"]
    provenance = {**table.provenance, "platform": then["platform"]}
    table = replace(table, versions=then["versions"], provenance=provenance)
    assert resume_key(table, made.scheme and made.scheme.identity()) == entries[0]["key"]

    def runs(outcome):
        return contents(outcome.sweeps[0] if outcome.sweeps else outcome.clusters[0].table)

    assert runs(made.collect({**entry, "key": made.keys[0]} for entry in entries)) == runs(
        made.run()
    )


def test_exported_python_gives_the_scores_that_it_gave(monkeypatch):
    monkeypatch.chdir(FIXTURES)
    exec((FIXTURES / "lab-export-1.py.txt").read_text("utf-8"), names := {})
    assert names["sweep"].scores.tolist() == [[2 / 3, 0.8], [0.75, 0.75]]


@pytest.mark.parametrize("sample", ["lab-record-classes-1.json", "lab-record-numbers-1.json"])
def test_a_record_keeps_its_scores_where_later_fixes_would_change_the_table(sample):
    record = table_of(FIXTURES / sample)
    setup = setup_of(record)
    data = Dataset.open(FIXTURES / "untidy.csv", None, setup.reading)
    assert replay_on(record, data).largest_difference < 1e-9
    assert "earlier version" in Experiment(data, setup).notes[0]
    today = Experiment(data, setup.changed(target="seats").changed(target=setup.target))
    assert {"marker:gas", "serial:ticket", "text:remark"} < {fix.id for fix in today.fixes}


def test_a_record_keeps_the_totals_row_that_it_was_made_with(monkeypatch):
    monkeypatch.chdir(FIXTURES)
    record = table_of("lab-record-totals-1.json")
    data = Dataset.open("shops.csv", None, (setup := setup_of(record)).reading)
    assert len(data.rows) == 24
    assert replay_on(record, data).largest_difference < 1e-9
    exec(Experiment(data, setup).run().python("shops.csv"), names := {})
    assert names["sweep"].scores == pytest.approx(record.scores)
