"""Which scores are found, what is said of them, and that nothing is changed."""

import json
import os
import sys

import numpy as np
import pandas as pd
import pytest
import sklearn
from click.testing import CliRunner
from sklearn.naive_bayes import GaussianNB
from sklearn.tree import ExtraTreeClassifier

import seedbook as sb
from seedbook.cli import seedbook
from seedbook.lucky.sweeping import Study
from seedbook.notebooks.cells import read_cells
from support.lucky import SCORE, SPLIT, TREE, notebook, plain

SMALL = {"split_seeds": 2, "model_seeds": 2}
X, y = (plain()[name] for name in "Xy")
BAYES = "other = GaussianNB().fit(X_train, y_train)\nother.score(X_test, y_test)"
SELECT = "from sklearn.feature_selection import SelectKBest\n"
DOUBLER = """from sklearn.base import BaseEstimator
class Doubler(BaseEstimator):
    def fit_resample(self, X, y):
        return np.r_[X, X[y == 1] + 0.01], np.r_[y, y[y == 1]]
"""
ENCODE = "from sklearn.preprocessing import *\n"
SEARCH = "search = GridSearchCV(GaussianNB(), {'var_smoothing': [0, 1]}, cv=2)\n"
SEEDS = f"""found = []
for seed in range(6):
    {SPLIT.replace("42", "seed")}
    {TREE}
    found.append(model.score(X_test, y_test))
"""


def swept(folder, *cells, **options):
    return sb.sweep_notebook(notebook(folder, *cells), **SMALL | options)


def test_every_way_to_score_is_found_and_the_held_out_one_leads(tmp_path):
    cells = (
        SPLIT,
        TREE,
        "said = model.predict(X_test)\nprint(metrics.classification_report(y_test, said))",
        "print(metrics.f1_score(y_test, said, average='macro'), (said == y_test).mean())",
        "metrics.roc_auc_score(y_test, model.predict_proba(X_test)[:, 1])",
        "%time model.score(X_train, y_train)",
        f"{SEARCH}search.fit(X_train, y_train).best_score_",
        "cross_val_score(GaussianNB(), X, y, cv=2, scoring='neg_log_loss')",
    )
    result = swept(tmp_path, *cells)
    found = [(s.cell, s.name.split("Classifier")[0], s.metric, s.held_out) for s in result.scores]
    assert found == [
        (5, "ExtraTree", "accuracy", True),
        (4, "ExtraTree", "accuracy", True),
        (5, "ExtraTree", "f1_macro", True),
        (6, "ExtraTree", "roc_auc", True),
        (9, "GaussianNB", "neg_log_loss", True),
        (7, "ExtraTree", "accuracy", False),
        (8, "GridSearchCV(GaussianNB)", "accuracy", False),
    ]
    assert result.scores[0].as_written == plain(SPLIT, TREE, SCORE)["score"]
    assert not result.pitfalls


def test_the_verdict_and_the_sources_are_the_librarys(tmp_path):
    result = sb.sweep_notebook(notebook(tmp_path, SPLIT, BAYES, TREE, SCORE))
    tree, bayes = (
        sb.seed_sweep(model, X, y).scores for model in (ExtraTreeClassifier(), GaussianNB())
    )
    assert (result.sweep.scores == tree).all()
    ahead = result.scores[0].as_written > result.scores[1].as_written
    first, second = (tree, bayes) if ahead else (bayes, tree)
    made = (
        sb.Sweep.from_scores(each, n_train=120, n_test=40, metric="accuracy")
        for each in (first, second)
    )
    assert result.comparison.p_value == sb.compare(*made).p_value
    assert f"held in {(first > second).sum()} of 25 runs" in result.view().sentence
    assert f"averages {tree.mean():.3f}, from {tree.min():.3f} to {tree.max():.3f}" in str(result)
    assert "yours" in json.dumps(result.plot().charts[0].spec)
    assert [section.kind for section in result.sections()] == [
        "answer",
        "verdict",
        "sources",
        "scores",
    ]


def test_models_on_other_splits_get_no_verdict_and_folds_count_once(tmp_path):
    assert swept(tmp_path, SPLIT, TREE, SCORE, SPLIT.replace("42", "1"), BAYES).comparison is None
    folds = "for m in GaussianNB(), ExtraTreeClassifier(): cross_val_score(m, X, y, cv=4)"
    assert swept(tmp_path, SPLIT, folds).comparison.a.scores.shape == (4, 2)


def test_a_score_that_only_some_runs_reach_is_matched_to_no_other(tmp_path):
    loop = """for depth in (1, 2, 3):
    model = DecisionTreeClassifier(max_depth=depth, random_state=0).fit(X_train, y_train)
    if depth == 1 + int(abs(X_test[0, 0]) * 1000) % 3:
        score = model.score(X_test, y_test)"""
    result = swept(tmp_path, SPLIT, loop, BAYES, split_seeds=8, model_seeds=[0])
    chosen = [
        int(abs(plain(SPLIT.replace("42", str(n)))["X_test"][0, 0]) * 1000) % 3
        for n in (42, *range(8))
    ]
    reached = np.isfinite(result.scores[1].grid[:, 0])
    assert reached.tolist() == [depth == chosen[0] for depth in chosen[1:]]
    assert f"Only {reached.sum()} of 8 runs reached" in str(result)


@pytest.mark.parametrize(
    ("kind", "cell", "cells"),
    [
        ("selector", 2, [SELECT + "X = SelectKBest(k=3).fit_transform(X, y)", SPLIT, TREE, SCORE]),
        (
            "selector",
            2,
            [
                SELECT + "X = X[:, SelectKBest(k=3).fit(X, y).get_support()]",
                "cross_val_score(GaussianNB(), X, y)",
            ],
        ),
        ("resampler", 3, [DOUBLER, "X, y = Doubler().fit_resample(X, y)", SPLIT, TREE, SCORE]),
        (
            "encoder",
            2,
            [ENCODE + "X = TargetEncoder().fit(X.round(), y).transform(X.round())", SPLIT, BAYES],
        ),
        ("training", 4, [SPLIT, TREE, "accuracy_score(y_train, model.predict(X_train))"]),
        ("resampler", 2, ["import sklearn\nX, y = sklearn.utils.resample(X, y)", SPLIT, BAYES]),
        ("training", 4, [SPLIT, TREE, "model.score(X, y)"]),
        ("training", 4, ["X = X > 0\n" + SPLIT, "model = GaussianNB().fit(X, y)", SCORE]),
        ("best_score", 3, [SEARCH + "search.fit(X, y)", "print(search.best_score_)"]),
        ("best_seed", 2, [SEEDS, "print(max(found))"]),
        ("best_seed", 2, [SEEDS, "best_seed = np.argmax(found)\nprint(np.mean(found))"]),
    ],
)
def test_what_makes_a_score_too_good_is_said_with_its_line(tmp_path, kind, cell, cells):
    result = swept(tmp_path, *cells)
    assert [(each.kind, each.spot.cell) for each in result.pitfalls] == [(kind, cell)]
    assert f"Cell {cell}, line" in result.to_text()


@pytest.mark.parametrize(
    "cells",
    [
        [SPLIT, TREE, "model.score(X_train, y_train)", SCORE],
        [
            ENCODE + "X, y = StandardScaler().fit_transform(X, y), LabelEncoder().fit_transform(y)",
            SPLIT,
            BAYES,
        ],
        [SELECT + "print(SelectKBest(k=3).fit(X, y).scores_)", SPLIT, TREE, SCORE],
        [
            SPLIT,
            SELECT + "s = SelectKBest(k=3).fit(X_train, y_train)",
            "X_train, X_test = map(s.transform, (X_train, X_test))",
            BAYES,
        ],
        [
            DOUBLER,
            SPLIT,
            "X_train, y_train = Doubler().fit_resample(X_train, y_train)",
            TREE,
            SCORE,
        ],
        [
            SPLIT,
            SEARCH + "model = search.fit(X_train, y_train).best_estimator_",
            SCORE,
            "search.best_score_",
        ],
        [SEEDS, "print(np.mean(found), min(found), max(found))"],
        ["X = X[:, :2] > 0\n" + SPLIT, TREE, SCORE],
    ],
)
def test_a_clean_notebook_raises_no_alarm(tmp_path, cells):
    result = swept(tmp_path, *cells)
    assert not result.pitfalls
    assert result.scores[0].held_out


def test_the_best_of_many_seeds_is_worth_their_mean(tmp_path):
    found = plain(SEEDS)["found"]
    sentence = swept(tmp_path, SEEDS, "print(max(found))").view().sentence
    assert f"tries 6 seeds and keeps the best: its accuracy is {max(found):.3f}" in sentence
    assert f"average {np.mean(found):.3f}" in sentence


def test_nothing_is_changed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "work" / "out").mkdir(parents=True)
    for name in ("work/model.pkl", "work/log.txt", "work/out/old.csv", "above.npy"):
        (tmp_path / name).write_text("mine")
    meddling = f"""import joblib, os, pathlib, shutil, sklearn, sqlite3, sys
joblib.dump(model, "model.pkl")
pd.DataFrame(X).to_csv({str(tmp_path / "submission.csv")!r})
np.save("../above.npy", X)
with open("log.txt", "a") as log:
    print("more", file=log)
assert pathlib.Path("log.txt").read_text() == "minemore\\n"
os.makedirs("new/deep"); shutil.rmtree("out"); os.rename("log.txt", "new/log.txt")
assert sorted(os.listdir()) == ["analysis.ipynb", "model.pkl", "new"]
sqlite3.connect({str(tmp_path / "a.db")!r}).execute("create table a(b)")
os.chdir("new"); sys.path.append("x"); os.environ["MEDDLED"] = "1"
sklearn.set_config(assume_finite=True); pd.set_option("display.max_rows", 3)
shift = len(os.listdir()) - 2"""
    shell = f"!touch {tmp_path}/shell\nos.system('touch {tmp_path}/system')"
    path = notebook(tmp_path / "work", SPLIT, TREE, meddling, shell, SCORE + " + shift")

    def state():
        files = {file: file.is_file() and file.read_bytes() for file in tmp_path.rglob("*")}
        settings = sklearn.get_config(), pd.get_option("display.max_rows"), dict(os.environ)
        process = os.getcwd(), list(sys.path), sys.modules["__main__"], open, os.stat  # noqa: PTH109
        return files, settings, process, np.random.get_state()[1].tolist()

    before, result = state(), sb.sweep_notebook(path, **SMALL)
    assert state() == before
    assert (result.sweep.scores == sb.seed_sweep(ExtraTreeClassifier(), X, y, **SMALL).scores).all()
    assert [failure.spot.cell for failure in result.survey.failures] == [5]
    assert "Shell lines were not run: !touch" in str(result)


def test_other_paths_old_forms_figures_and_failures_do_not_spoil_the_answer(tmp_path):
    pd.DataFrame(X).assign(y=y).to_csv(tmp_path / "table.csv", index=False)
    cells = (
        "%matplotlib inline\nimport matplotlib.pyplot as plt\nimport not_installed",
        "table = pd.read_csv('/content/table.csv')\nX = table.drop('y', 1)",
        "table.hist()\nnot_installed.plot(table)",
        "fig, axes = plt.subplots(2)\nplt.savefig('a.png')",
        SPLIT,
        f"for ax in axes:\n    {TREE}\n    ax.set_title(model.score(X_test, y_test))",
        "1 / 0",
    )
    result = swept(tmp_path, *cells)
    assert result.sweep.scores == pytest.approx(
        sb.seed_sweep(ExtraTreeClassifier(), X, y, **SMALL).scores
    )
    assert "/content/table.csv was read from table.csv" in str(result)
    assert "in place of “X = table.drop('y', 1)”" in str(result)
    assert not sys.modules["matplotlib.pyplot"].get_fignums()


def test_a_score_that_needs_a_failed_line_is_not_given(tmp_path):
    result = swept(tmp_path, SPLIT, BAYES, "X_train[:] = undefined", TREE, SCORE)
    assert [score.name for score in result.scores] == ["GaussianNB"]
    assert "Cell 4, line 1 failed" in str(result)


@pytest.mark.parametrize(
    ("cells", "told"),
    [
        (["print(X.mean())"], "computes no score"),
        (
            ["X = pd.read_csv('absent.csv')", SPLIT, TREE, SCORE],
            "cell 2, line 1 failed.*absent.csv",
        ),
        (["X = (", SPLIT, TREE, SCORE], "cell 2, line 1 failed: SyntaxError"),
    ],
)
def test_a_notebook_without_a_score_is_told_so(tmp_path, cells, told):
    with pytest.raises(sb.SeedbookError, match=told):
        swept(tmp_path, *cells)


def test_a_notebook_without_chance_is_told_so(tmp_path):
    result = swept(tmp_path, "GaussianNB().fit(X[:99], y[:99]).score(X[99:], y[99:])")
    assert "no split or model seed to vary" in result.view().sentence
    assert not result.table.runs


def test_a_named_variable_leads(tmp_path):
    result = swept(
        tmp_path,
        SPLIT,
        TREE,
        SCORE,
        "wrong = sum(model.predict(X_test) != y_test)",
        variables="wrong",
    )
    assert result.scores[0].grid == pytest.approx(40 * (1 - result.scores[1].grid))
    with pytest.raises(sb.SeedbookError, match="model is not a number"):
        swept(tmp_path, SPLIT, TREE, SCORE, variables=["model"])


def test_a_stopped_sweep_goes_on_from_its_runs_unless_the_code_changed(tmp_path):
    def study(*cells):
        return Study(read_cells(path := notebook(tmp_path, *cells)), path, **SMALL)

    entries, later = [], []
    whole = study(SPLIT, TREE, SCORE).run(
        on_run=lambda e: entries.append(json.loads(json.dumps(e)))
    )
    again = study(SPLIT, TREE, SCORE)
    assert "stopped after 3 of 4 runs" in str(again.collect(entries[:3]))
    assert again.run(finished=entries[:3], on_run=later.append).to_dict() == whole.to_dict()
    assert len(later) == 1
    assert not study(SPLIT, TREE, SCORE + " ").stored(entries)


def test_the_command_line_its_record_and_its_replay(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SEEDBOOK_CACHE", str(tmp_path / "cache"))
    notebook(tmp_path, SPLIT, BAYES, TREE, SCORE)

    def command(line):
        return CliRunner().invoke(seedbook, line.split(), catch_exceptions=False)

    done = command(
        "sweep analysis.ipynb --split-seeds 3 --model-seeds 2 --json --save r.json --report r.html"
    )
    expected = sb.seed_sweep(
        ExtraTreeClassifier(), X, y, split_seeds=3, model_seeds=2
    ).scores.tolist()
    lead = json.loads(done.stdout)["scores"][0]
    assert (lead["cell"], lead["line"], lead["held_out"], lead["grid"]) == (5, 1, True, expected)
    assert "no sandbox" in done.stderr
    assert sb.Sweep.load("r.json").scores.tolist() == expected
    assert "<img" in (tmp_path / "r.html").read_text("utf-8")
    assert "exact" in command("replay r.json analysis.ipynb -q").stdout
    notebook(tmp_path, SPLIT, TREE.replace("42", "42, max_depth=1"), SCORE)
    assert sb.replay("r.json", "analysis.ipynb").changed == ("parameters",)
    (tmp_path / "bad.ipynb").write_text("[1]")
    for line in (
        "sweep bad.ipynb",
        "sweep analysis.ipynb -t a",
        "sweep analysis.ipynb --save analysis.ipynb",
    ):
        assert command(line).exit_code == 2


@pytest.mark.parametrize(("model", "is_mended"), [("ExtraTreeClassifier", 0), ("GaussianNB", 1)])
def test_a_line_that_now_does_nothing_is_mended_only_if_it_must_be(tmp_path, model, is_mended):
    gaps = "X = pd.DataFrame(X, columns=list('abcdefgh')).mask(X > 1)"
    fit = f"np.random.seed(0)\nmodel = {model}().fit(X_train, y_train)"
    fills = "\n".join(f"X['{name}'].fillna(9, inplace=True)" for name in "abcdefgh")
    result = swept(tmp_path, gaps, fills, SPLIT, fit, SCORE)
    expected = plain(gaps, "X = X.fillna(9)" * is_mended, SPLIT, fit, SCORE)["score"]
    assert result.scores[0].as_written == expected
    assert ("in place of" if is_mended else "does nothing") in str(result)
