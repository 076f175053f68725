"""What else goes when one choice of a set-up changes, on the page and on the command line."""

import json
from dataclasses import replace

import pytest

from seedbook.cli.choices import choose_setup
from seedbook.kernel.calls import lab
from seedbook.lab.datasets import Dataset
from seedbook.lab.setup import Model, Setup
from seedbook.tables.options import ReadOptions

BASE = Setup(
    dataset="wine",
    target="alcohol",
    task="regression",
    metric="mean_absolute_error",
    models=(Model("tree"),),
    split="grouped",
    split_column="magnesium",
    margin=0.5,
    drop=("ash", "hue"),
    undo=("duplicates",),
)
UNSCORED = {"metric": None, "margin": None}
RETARGETED = {**UNSCORED, "task": None, "undo": ()}
STRATIFIED = replace(BASE, task="classification", metric=None, split="stratified")


def on_page(setup, **changes):
    (changed,) = lab.change([json.dumps(setup.to_dict())], json.dumps(changes))
    return Setup.from_dict(changed)


def on_command_line(setup, **changes):
    return choose_setup(setup, Dataset.bundled("wine"), changes)


@pytest.mark.parametrize("change", [on_page, on_command_line])
@pytest.mark.parametrize(
    ("base", "changes", "also"),
    [
        (BASE, {"target": "cultivar"}, RETARGETED),
        (BASE, {"target": "cultivar", "margin": 0.5}, RETARGETED),
        (BASE, {"target": "hue"}, {**RETARGETED, "drop": ("ash",)}),
        (BASE, {"target": "magnesium"}, {**RETARGETED, "split": None, "split_column": None}),
        (BASE, {"target": "alcohol", "metric": "mean_absolute_error", "split": "grouped"}, {}),
        (BASE, {"task": "classification"}, UNSCORED),
        (BASE, {"metric": "r2"}, {"margin": None}),
        (BASE, {"split": "time"}, {"split_column": None}),
        (BASE, {"split_column": "proline", "model_seeds": 9}, {}),
        (STRATIFIED, {"task": "regression"}, {**UNSCORED, "split": None}),
        (STRATIFIED, {"split_column": "proline"}, {"split": None}),
        (Setup(dataset="wine"), {"task": "clustering"}, {"drop": ("cultivar",)}),
    ],
)
def test_a_change_voids_what_was_chosen_for_the_old_value(change, base, changes, also):
    assert change(base, **changes) == replace(base, **also | changes)


def test_clustering_leaves_out_bundled_labels_until_they_are_put_back():
    clusters = on_page(BASE, target=None)
    assert (clusters.task, clusters.models) == ("clustering", ())
    assert clusters.drop == ("ash", "hue", "cultivar")
    assert on_page(on_page(clusters, drop=[]), models=[{"name": "kmeans"}]).drop == ()
    again = on_page(clusters, target="cultivar")
    assert (again.task, again.drop) == (None, ("ash", "hue"))


def test_only_the_targets_own_type_voids_the_task():
    assert on_page(BASE, reading={"text": ["ash"]}).margin == 0.5
    assert on_page(BASE, reading={"text": ["alcohol"]}).task is None


def test_a_file_that_is_read_again_keeps_the_choices_for_the_columns_that_it_still_has(tmp_path):
    rows = [f"{n},{n % 3},{n % 4},{'ab'[n % 2]}" for n in range(12)]
    path = tmp_path / "t.csv"
    path.write_bytes("\n".join(["zip,yaş,ağ,class", *rows]).encode("cp1254"))
    reading = ReadOptions(encoding="cp1252", text=("zip", "yaş"))
    setup = Setup(reading=reading, target="ağ", margin=1, drop=("zip", "yaş"))
    text = json.dumps(setup.to_dict())
    fitted = lab.read(str(path), text, [{"columns": ["before"], "setup": text}])["setup"]
    assert Setup.from_dict(fitted | {"table": None}) == Setup(
        reading=replace(reading, text=("zip",)), target="class", drop=("zip",)
    )
