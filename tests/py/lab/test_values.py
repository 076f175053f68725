"""Formulas, codes, spellings, ids and free text are told from the values, not from names."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seedbook.lab.records import replay_on
from seedbook.models import parse_model
from seedbook.records import parse_sweep
from support.lab import experiment, orchard

TABLE = orchard()
ROWS = len(TABLE)


def fixes(made):
    return [fix.id for fix in made.fixes]


def gives_the_same_in_python(made, table, folder):
    table.to_csv(path := folder / "table.csv", index=False)
    outcome = made.run()
    exec(outcome.python(str(path)), names := {})
    return names["sweep"].scores.tolist() == outcome.sweeps[0].scores.tolist()


@settings(max_examples=20, deadline=None, derandomize=True)
@given(st.floats(0.2, 0.8), st.floats(-9, -3), st.integers(-500, 500), st.integers(0, 2))
def test_any_linear_formula_gives_the_target_away(first, second, constant, decimals):
    target = (first * TABLE["weight"] + second * TABLE["sugar"] + constant).round(decimals)
    table = TABLE.drop(columns="kind").assign(y=target)
    made = experiment(table, "y")
    assert (fixes(made), list(made.X)) == (["formula"], ["soil", "price"])
    assert "weight, sugar" in made.fixes[0].message
    assert "weight" in experiment(table, "y", undo=["formula"]).X


def test_series_that_only_grow_together_are_no_formula():
    a, b = np.arange(ROWS) + np.random.default_rng(0).normal(0, 4, (2, ROWS))
    close = a + b / 2 + np.random.default_rng(1).normal(0, 0.4, ROWS)
    table = TABLE[["soil"]].assign(a=a, b=b, y=close)
    assert "formula" not in fixes(experiment(table.round(3), "y"))


def test_a_formula_of_every_column_is_named_and_still_runs():
    made = experiment(TABLE[["weight", "sugar"]].eval("y = weight / 2 + 3 * sugar"), "y")
    assert "weight, sugar" in made.notes[0]


def test_a_near_perfect_score_names_the_columns_that_carry_it():
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.choice([-1, 1], (300, 5)) + random.normal(0, 0.1, (300, 5)))
    table = table.add_prefix("x").eval("y = (x1 > 0) & (x3 > 0)")
    outcome = experiment(table, "y").run()
    assert sorted(outcome.figures()["carried_by"]) == ["x1", "x3"]
    assert "nearly perfect" in str(outcome.sections()[0].view.notes)
    assert experiment(TABLE).run().figures()["carried_by"] == []


@pytest.mark.parametrize(
    ("values", "odd", "is_code"),
    [
        (np.arange(0, 40, 0.1), [-200] * 10, True),
        (np.arange(-15, 30, 0.1), [-99.9] * 4, True),
        (range(600, 2000), [-200] * 3, True),
        (range(1, 400), [-1] * 30, True),
        (range(1, 6), [77, 77, 98, 98, 99], True),
        (range(1, 6), [-9, -9, -9, -8, -8, -8], True),
        (np.arange(0, 30, 0.1), [500] * 5, True),
        (range(20, 90), [99_999], True),
        (np.arange(0, 40, 0.1), [-200], False),
        (np.arange(0, 40, 0.1), [1234.5] * 3, False),
        (range(1, 6), [100] * 4, False),
        (range(30), [-1] * 4, False),
        (range(2), [-1] * 40, False),
        (range(100, 150), [0] * 20, False),
        (range(20), [222], False),
    ],
)
def test_a_code_is_told_by_how_it_sits(values, odd, is_code, tmp_path):
    usual = np.random.default_rng(3).choice(values, ROWS - len(odd)).round(1)
    table = TABLE.assign(x=[*odd, *usual])
    made = experiment(table)
    assert made.X["x"].isna().tolist() == [is_code] * len(odd) + [False] * len(usual)
    assert gives_the_same_in_python(made, table, tmp_path)


@pytest.mark.parametrize(
    ("table_as", "juice_as", "classes"),
    [
        (["Y", "y"], ["N", "n"], 2),
        (["1", "yes"], ["0", "no"], 2),
        (["TRUE", "yes", "Yes"], ["FALSE", "No"], 2),
        (["evet", "1"], ["HAYIR", "0"], 2),
        (["M", "male"], ["F", "Female"], 2),
        (["A", "AB"], ["B", "O"], 4),
        (["hid", "hId"], ["had", "hAd"], 4),
        (["cat", "cow"], ["dog", "c"], 4),
        (["yes", "1"], ["no", "2"], 4),
    ],
)
def test_one_class_in_several_spellings(table_as, juice_as, classes, tmp_path):
    random = np.random.default_rng(0)
    written = [random.choice(table_as if kind == "table" else juice_as) for kind in TABLE["kind"]]
    made = experiment(table := TABLE.assign(kind=written))
    assert len(set(made.y)) == len(set(zip(made.y, TABLE["kind"], strict=True))) == classes
    assert gives_the_same_in_python(made, table, tmp_path)


@pytest.mark.parametrize(("low", "high"), [(20_200_000, 20_250_000), (1000, 10_000)])
def test_numbers_that_were_handed_out_are_ids_but_amounts_like_them_are_not(low, high):
    numbers = low + np.random.default_rng(0).choice(high - low, ROWS, replace=False)
    assert fixes(experiment(TABLE.assign(öğrenci=numbers))) == ["serial:öğrenci"]
    merit = TABLE["price"] + 2000 * np.random.default_rng(0).normal(size=ROWS)
    amounts = np.sort(numbers)[merit.argsort().argsort()]
    assert not experiment(TABLE.assign(amount=amounts), "price").fixes


def test_hours_that_count_up_and_start_again_are_no_id():
    assert not experiment(TABLE.assign(hour=np.arange(ROWS) % 24)).fixes


def messages(junk, real, joint):
    random = np.random.default_rng(0)
    kinds = random.choice(["junk", "real"], 80)
    words = {"junk": junk.split() + real.split()[:2], "real": real.split()}
    texts = [joint.join(random.choice(words[kind], 6)) for kind in kinds]
    return pd.DataFrame({"kind": kinds, "message": [None, *texts[1:]], "hour": np.arange(80) % 7})


@pytest.mark.parametrize("model", ["linear", "boosting"])
@pytest.mark.parametrize(
    "table",
    [
        messages("win prize free cash", "call today lunch home soon", " "),
        messages("無料 当選 現金 賞品", "今日 電話 昼食 会議 帰宅", ""),
    ],
)
def test_free_text_is_learned_saved_replayed_and_exported(table, model, tmp_path):
    made = experiment(table, models=[model], model_seeds=1, split_seeds=2)
    outcome = made.run()
    assert fixes(made) == ["text:message"]
    assert outcome.sweeps[0].mean > 0.8
    assert gives_the_same_in_python(made, table, tmp_path)
    assert replay_on(parse_sweep(outcome.record()), made.data).status == "exact"
    assert (parse_model(outcome.model_file()).predict(table) == table["kind"]).mean() > 0.9


def test_copies_of_a_message_stay_on_one_side():
    table = messages("win prize free cash", "call today lunch home soon", " ").drop(columns="hour")
    assert "duplicates" in fixes(experiment(pd.concat([table, table[:20]])))


def test_names_are_no_free_text():
    names = [f"Family{n}, Mrs. Given Second (Born {n})" for n in range(ROWS)]
    assert fixes(experiment(TABLE.assign(who=names))) == ["id:who"]
