"""Ids, leaks, repeated rows and other hazards are handled by default, visibly and reversibly."""

import numpy as np
import pandas as pd
import pytest

from seedbook import inspect_table
from seedbook.errors import SeedbookError
from seedbook.lab.datasets import Dataset, propose_target
from seedbook.lab.experiment import Experiment
from seedbook.lab.setup import Setup
from support.lab import dataset, experiment, orchard

TABLE = orchard()
ROWS = len(TABLE)
RANDOM = np.random.default_rng(1)


def fixes(made):
    return {fix.id: fix for fix in made.fixes}


@pytest.mark.parametrize(
    ("target", "task", "metric", "split"),
    [
        (TABLE["kind"], "classification", "accuracy", "stratified"),
        (TABLE["price"], "regression", "r2", "random"),
        (RANDOM.integers(3, 9, ROWS), "classification", "accuracy", "stratified"),
        (RANDOM.choice([0.5, 1.5], ROWS), "classification", "accuracy", "stratified"),
        (RANDOM.random(ROWS) < 0.1, "classification", "balanced_accuracy", "stratified"),
    ],
)
def test_a_clean_table_gets_proposals_and_no_fixes(target, task, metric, split):
    made = experiment(TABLE[["weight", "sugar", "soil"]].assign(y=target), "y")
    assert (made.task, made.setup.metric, made.setup.split) == (task, metric, split)
    assert not made.fixes
    assert len(made.run().sweeps[0].scored) == 6


@pytest.mark.parametrize(
    ("kind", "target", "values"),
    [
        ("id", "kind", np.arange(ROWS)),
        ("id", "kind", RANDOM.permutation(ROWS) + 1000),
        ("id", "kind", [f"tree {number}" for number in range(ROWS)]),
        ("date", "kind", pd.Timestamp(2024, 1, 1) + pd.to_timedelta(np.arange(ROWS) % 9, "D")),
        ("leak", "price", (TABLE["price"] / 300).round(2)),
        ("leak", "price", np.log(TABLE["price"])),
        ("leak", "price", np.where(TABLE["price"] > 11_000, "dear", "cheap")),
        ("leak", "kind", (TABLE["kind"] == "table").astype(int)),
        ("leak", "kind", TABLE["kind"] + RANDOM.choice([" A", " B"], ROWS)),
        ("sum", "price", TABLE["price"] + 100 * TABLE["weight"]),
    ],
)
def test_a_flattering_column_is_left_out_and_can_be_put_back(kind, target, values):
    table = TABLE.assign(weight=100 * TABLE["weight"], suspect=values)
    made = experiment(table, target)
    assert list(fixes(made)) == [f"{kind}:suspect"]
    assert "suspect" in made.fixes[0].message
    assert "suspect" not in made.X
    undone = experiment(table, target, undo=[f"{kind}:suspect"])
    assert "suspect" in undone.X
    assert not undone.fixes[0].applied


def test_a_target_cut_from_a_column_is_a_leak_but_distant_groups_are_not():
    passed = np.where(TABLE["sugar"] > 12, "pass", "fail")
    assert list(fixes(experiment(TABLE.assign(kind=passed)))) == ["leak:sugar"]
    apart = TABLE["sugar"] + 30 * (TABLE["kind"] == "table")
    assert not experiment(TABLE.assign(sugar=apart)).fixes


def test_strong_predictors_and_real_counts_are_kept():
    table = TABLE.assign(
        estimate=TABLE["price"] + RANDOM.normal(0, 60, ROWS),
        age=RANDOM.integers(18, 80, ROWS),
        income=RANDOM.integers(10_000, 900_000, ROWS),
    )
    assert not experiment(table, "price").fixes


def test_a_subtotal_is_found_in_a_table_with_more_columns_than_rows():
    table = pd.DataFrame(RANDOM.integers(100, 9000, (30, 80))).add_prefix("item ")
    table.insert(40, "drinks", table.iloc[:, 40:45].sum(axis=1))
    assert list(fixes(experiment(table, "item 42"))) == ["sum:drinks"]


@pytest.mark.parametrize("split", [None, "random", "stratified", "kfold"])
def test_identical_rows_stay_on_one_side_even_under_different_ids(split):
    table = pd.concat([TABLE, TABLE[:60]]).assign(id=range(ROWS + 60))
    made = experiment(table, split=split)
    assert "60 rows repeat" in fixes(made)["duplicates"].message
    for each in made.plans[0].table.splits.indices:
        assert not set(each.train % ROWS) & set(each.test % ROWS)
        assert len(each.train) + len(each.test) == len(table)
    assert experiment(table, split=split, undo=["duplicates"]).plans[0].table.data.overlap > 0.3


def test_rows_that_repeat_because_features_take_few_values_are_split_freely():
    made = experiment(TABLE[["soil", "kind"]].assign(ripe=RANDOM.random(ROWS) < 0.5))
    assert not made.fixes
    assert "as often as chance" in made.notes[0]


def test_missing_targets_and_a_class_of_one_row_are_left_out_by_name():
    table = TABLE.copy()
    table.loc[[3, 7], "kind"] = None
    table.loc[9, "kind"] = "cider"
    made = experiment(table)
    assert len(made.y) == ROWS - 3
    assert "Rows: 5, 9" in fixes(made)["missing:kind"].message
    assert "“cider”" in fixes(made)["rare"].message
    kept = experiment(table, undo=["rare"])
    assert (len(kept.y), kept.setup.split) == (ROWS - 2, "random")
    with pytest.raises(SeedbookError, match="“cider” has 1"):
        experiment(table, undo=["rare"], split="stratified")


def test_infinities_slips_and_empty_columns_still_give_a_result():
    table = TABLE.assign(blank=None, same=1)
    table.loc[0, "weight"], table.loc[1, "price"], table.loc[2, "sugar"] = np.inf, -np.inf, 3e9
    made = experiment(table, "price", ["linear"])
    assert set(fixes(made)) == {
        "missing:price",
        "infinite:weight",
        "wild:sugar",
        "empty",
        "constant",
    }
    assert made.X.isna().sum().sum() == 2
    assert made.run().sweeps[0].min > 0.4


def test_spellings_of_one_value_are_joined_but_genotypes_are_not():
    table = TABLE.assign(gene=RANDOM.choice(["AA", "Aa", "aa"], ROWS))
    table.loc[table.index[table["kind"] == "juice"][:3], "kind"] = ["JUICE", "ｊｕｉｃｅ", "juice."]
    made = experiment(table)
    assert list(fixes(made)) == ["spelling:kind"]
    assert made.y.tolist() == TABLE["kind"].tolist()


def test_single_letters_are_joined_only_if_one_case_is_rare():
    made = experiment(TABLE.assign(sex=["m", *"MF" * 59, "f"], allele=[*"Aa" * 30, *"aA" * 30]))
    assert (set(made.X["sex"]), set(made.X["allele"])) == ({"M", "F"}, {"A", "a"})


@pytest.mark.parametrize(
    ("values", "odd", "is_code"),
    [
        (range(1, 6), [99], True),
        (range(18, 90), [999], True),
        (range(1000, 90_000), [-999, -999], True),
        (range(1000, 90_000), [-999, 9999], False),
        (range(60), [99, 99], False),
        (range(-500, 500), [-99, -99], False),
        ([199, 249, 299], [999, 999], False),
    ],
)
def test_a_code_for_no_answer_is_missing(values, odd, is_code):
    table = TABLE.assign(answer=[*odd, *np.random.default_rng(3).choice(values, ROWS - len(odd))])
    assert experiment(table).X["answer"].isna().sum() == len(odd) * is_code
    assert len(experiment(table, "answer").y) == ROWS - len(odd) * is_code
    assert experiment(table, undo=["code:answer"]).X["answer"][0] == odd[0]


def test_a_row_with_a_wild_target_is_left_out():
    table = TABLE.assign(price=[9e12, *TABLE["price"][1:]])
    assert experiment(table, "price").y.tolist() == TABLE["price"][1:].tolist()
    assert experiment(table, "price", undo=["wild:price"]).y[0] == 9e12


@pytest.mark.parametrize("name", ["subject_id", "Patient"])
def test_rows_of_an_id_that_repeats_stay_on_one_side(name):
    people = np.arange(ROWS) // 4
    table = TABLE.assign(**{name: people})
    made = experiment(table)
    assert name in fixes(made)[f"groups:{name}"].message
    assert name not in made.X
    assert made.setup.split == "grouped"
    for split in made.plans[0].table.splits.indices:
        assert not set(people[split.train]) & set(people[split.test])

    assert experiment(table, undo=[f"groups:{name}"]).setup.split_column is None
    (note,) = experiment(table, split="kfold").notes
    assert name in note and "grouped split" in note


def test_an_ambiguous_column_stops_only_an_experiment_that_uses_it():
    table = TABLE.assign(crop=[f"{number},500" for number in RANDOM.integers(1, 99, ROWS)])
    table = table.assign(weight=table["weight"].round().astype(int)).drop(
        columns=["sugar", "price"]
    )
    with pytest.raises(SeedbookError, match=r"“crop”.*decimal"):
        experiment(table)
    assert list(experiment(table, drop=["crop"]).X) == ["weight", "soil"]


@pytest.mark.parametrize(
    ("table", "setup", "cause"),
    [
        (TABLE[:1], {}, "at least 8 usable rows, and this table has 1"),
        (TABLE.assign(kind="juice"), {}, "only one value, “juice”"),
        (TABLE.assign(kind=["cider"] + ["juice"] * (ROWS - 1)), {}, "one row: cider"),
        (TABLE.assign(kind=None), {}, "“kind” has no usable value"),
        (TABLE.assign(kind=[f"k{n}" for n in range(ROWS)]), {}, "120 different values"),
        (TABLE[["kind"]].assign(id=range(ROWS)), {}, "No column is left.*“id” looks like"),
        (TABLE, {"target": "knid"}, "no column “knid”. The columns are: kind"),
        (TABLE, {"task": "regression"}, "Regression needs numbers"),
        (TABLE, {"metric": "r2"}, "does not suit"),
        (TABLE, {"target": "soil", "metric": "roc_auc"}, "two classes"),
        (TABLE, {"target": "price", "split": "stratified"}, "needs classes"),
        (TABLE, {"split": "grouped"}, "needs the column"),
        (
            TABLE,
            {"split": "time", "split_column": "soil", "folds": 2},
            "cannot be put in time order",
        ),
        (TABLE, {"models": ["kmeans"]}, "runs without a target"),
        (TABLE, {"target": None}, "Choose the target"),
        (TABLE, {"model_seeds": 1000, "split_seeds": 1000}, "1,000,000 fits.*100,000"),
    ],
)
def test_what_cannot_run_gets_its_cause(table, setup, cause):
    with pytest.raises(SeedbookError, match=cause):
        experiment(table, **setup)


def test_too_wide_an_encoding_is_refused(monkeypatch):
    monkeypatch.setattr("seedbook.lab.pipelines.MAX_ENCODED_WIDTH", 5)
    with pytest.raises(SeedbookError, match="would have 6 columns"):
        experiment(TABLE)


def test_a_column_is_found_however_its_name_is_typed():
    table = TABLE.rename(columns={"kind": "قیمت Sınıf"})
    assert experiment(table, "قيمت  SINIF").setup.target == "قیمت Sınıf"


@pytest.mark.parametrize(
    ("table", "target"),
    [
        (TABLE.rename(columns={"soil": "Class"}), "Class"),
        (TABLE[["weight", "kind"]], "kind"),
        (TABLE[["kind"]].assign(n=[np.inf, np.inf, *range(ROWS - 2)], last=0), "kind"),
        (TABLE[["kind", "weight"]].assign(year=RANDOM.integers(2007, 2010, ROWS)), "kind"),
        (TABLE[["weight", "sugar"]].assign(id=range(ROWS)), "weight"),
    ],
)
def test_the_proposed_target(table, target):
    assert propose_target(dataset(table)) == target


@pytest.mark.parametrize(
    ("file", "target", "expected"),
    [
        ("penguins.csv", "species", set()),
        (
            "penguins_raw.csv",
            "Species",
            {"constant", "id:Sample Number", "groups:Individual ID", "date:Date Egg"},
        ),
        ("winequality-red.csv", "quality", {"duplicates"}),
        ("auto-mpg.csv", "mpg", {"id:name"}),
        ("tehran-houses.csv", "Price", {"wild:Area", "leak:Price(USD)", "duplicates"}),
        ("ar-madinah-bom.csv", "نوع العقار", {"constant"}),
        (
            "ja-ssdse-c-sjis.csv",
            "ビール",
            {"id:地域コード", "id:都道府県", "id:市", "sum:11　酒類"},
        ),
    ],
)
def test_real_tables(shared, file, target, expected):
    data = Dataset.from_reading(inspect_table(shared / "tables" / file))
    assert set(fixes(Experiment(data, Setup(target=target)))) == expected
