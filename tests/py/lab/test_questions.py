"""Repeated subjects and time order are found from the values, and both answers are given."""

import json

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from sklearn import datasets
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import GroupKFold, KFold, cross_val_score

from seedbook.cli import seedbook
from seedbook.lab.experiment import Experiment
from seedbook.lab.units import period_order
from support.lab import experiment, orchard

SUBJECT = np.arange(240) // 6


def herds(seed=0):
    """Each herd has its own measurements and its own grade, and neither tells of the other."""
    random = np.random.default_rng(seed)
    table = pd.DataFrame(random.normal(size=(40, 3))[SUBJECT] + random.normal(0, 0.05, (240, 3)))
    grade = random.permutation(["low", "high"] * 20)[SUBJECT]
    return table.round(3).add_prefix("m").assign(kind=grade)


def drifting(seed=0):
    random = np.random.default_rng(seed)
    level = np.cumsum(random.normal(0.1, 1, 240))
    sensor = np.cumsum(random.normal(0, 1, 240))
    return pd.DataFrame({"sensor": sensor, "noise": random.random(240), "kind": level}).round(3)


def chosen(made, answer):
    return Experiment(made.data, made.setup.changed(**answer["changes"]))


def exported_scores(made, table, folder):
    table.to_csv(path := folder / "table.csv", index=False)
    outcome = made.run()
    exec(outcome.python(str(path)), names := {})
    return names["sweep"].scores.tolist(), outcome.sweeps[0].scores.tolist()


@pytest.mark.parametrize("shuffled", [False, True])
@pytest.mark.parametrize(
    "names",
    [
        [f"牧場{n}" for n in SUBJECT],
        SUBJECT * 37 % 101,
        [f"rec_S{n:02}_{at % 6}" for at, n in enumerate(SUBJECT)],
        [f"K{n}T{at % 6}" for at, n in enumerate(SUBJECT)],
    ],
)
def test_subjects_are_found_whatever_they_are_called(names, shuffled, tmp_path):
    table = herds().assign(x=names)
    table = table.sample(frac=1, random_state=0) if shuffled else table
    made = experiment(table)
    (question,) = made.to_dict()["questions"]
    mixed, apart = question["answers"]
    X, y, forest = herds().iloc[:, :3], herds()["kind"], RandomForestClassifier(20, random_state=1)
    folds = KFold(4, shuffle=True, random_state=1)
    assert mixed["score"] == pytest.approx(cross_val_score(forest, X, y, cv=folds).mean(), abs=0.05)
    new = cross_val_score(forest, X, y, cv=GroupKFold(4), groups=SUBJECT).mean()
    assert apart["score"] == pytest.approx(new, abs=0.2)
    assert (mixed["chosen"], apart["chosen"]) == (True, False)

    grouped = chosen(made, apart)
    subject = SUBJECT[table.index]
    for split in grouped.plans[0].table.splits.indices:
        assert not set(subject[split.train]) & set(subject[split.test])
    (again,) = grouped.to_dict()["questions"]
    assert again["sentence"] == question["sentence"]
    assert [answer["chosen"] for answer in again["answers"]] == [False, True]
    assert chosen(grouped, again["answers"][0]).setup.split_column is None
    exported, own = exported_scores(grouped, table, tmp_path)
    assert exported == own


@pytest.mark.parametrize(
    "times",
    [
        None,
        [f"Q{n % 4 + 1} {1960 + n // 4}" for n in range(240)],
        [f"{2000 + n // 12}年{n % 12 + 1}月" for n in range(240)],
        1380 + np.arange(240) // 12,
        pd.date_range("2020-01-01", periods=240),
    ],
)
def test_time_order_is_found_and_followed(times, tmp_path):
    table = drifting() if times is None else drifting().assign(x=times)[::-1]
    made = experiment(table)
    (question,) = made.to_dict()["questions"]
    mixed, later = question["answers"]
    assert (question["split"], question["column"]) == ("time", None if times is None else "x")
    assert mixed["score"] > 0 > later["score"]
    ordered = chosen(made, later)
    for split in ordered.plans[0].table.splits.indices:
        assert table.index[split.train].max() < table.index[split.test].min()
    exported, own = exported_scores(ordered, table, tmp_path)
    assert exported == own


@pytest.mark.parametrize("labels", [["Jan 2016", "Feb 2017"], ["room 12", "room 3"], ["9016 Q1"]])
def test_other_labels_are_no_periods(labels):
    assert period_order(labels) is None


@pytest.mark.parametrize("name", ["iris", "wine", "breast_cancer", "diabetes", "digits"])
def test_ordinary_tables_raise_no_alarm(name):
    assert not experiment(
        getattr(datasets, f"load_{name}")(as_frame=True).frame, "target"
    ).questions


@pytest.mark.parametrize("seed", range(8))
def test_sorted_rows_and_useful_categories_need_no_fit(seed, monkeypatch):
    monkeypatch.delattr("seedbook.lab.trial.Trial._run")
    random = np.random.default_rng(seed)
    age, make, born = (random.integers(*ends, 300) for ends in [(18, 60), (0, 15), (1950, 2000)])
    table = orchard(300).assign(age=age, make=[f"make {n}" for n in make], born=born)
    table["price"] += 100 * age + 300 * make + 50 * born
    for order in ("price", "kind", "soil", "weight"):
        assert not experiment(table.sort_values(order), "price").questions
        assert not experiment(table.sort_values(order), "kind").questions


def test_subjects_who_each_give_every_class_are_found():
    random, speaker, vowel = np.random.default_rng(0), np.arange(360) // 24, np.arange(360) % 4
    sounds = random.normal(size=(15, 4))[speaker] + random.normal(size=(15, 4, 4))[speaker, vowel]
    table = pd.DataFrame(sounds + random.normal(0, 0.1, (360, 4))).add_prefix("f")
    (question,) = experiment(table.assign(x=speaker, kind=vowel)).questions
    assert question.mixed > 0.9 > 0.5 > question.apart


def test_subjects_that_make_no_difference_raise_no_question():
    table = orchard(240).assign(tree=[f"t{n}" for n in SUBJECT])
    assert not experiment(table, "price").questions


def test_the_command_line_gives_both_answers_and_the_option(tmp_path, monkeypatch):
    monkeypatch.setenv("SEEDBOOK_CACHE", str(tmp_path / "cache"))
    herds().assign(**{"my herd": SUBJECT}).to_csv(path := tmp_path / "herds.csv", index=False)
    command = ["sweep", str(path), "-t", "kind", "-m", "tree", "--seeds", "2", "-j", "1", "-q"]
    text = CliRunner().invoke(seedbook, command).stdout
    (question,) = json.loads(CliRunner().invoke(seedbook, [*command, "--json"]).stdout)["questions"]
    assert question["sentence"] in " ".join(text.split())
    assert "--split grouped --split-column 'my herd'" in text
