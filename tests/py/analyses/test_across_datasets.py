import json
from itertools import product

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

import seedbook as sb
from seedbook.cli import seedbook
from support.lab import run_log

RUNS = run_log()


def p_by_enumeration(gaps):
    """Every way to sign the ranks is as likely."""
    ranks = np.argsort(np.argsort(np.abs(gaps))) + 1
    sums = np.array(list(product([-1, 1], repeat=len(gaps)))) @ ranks
    return np.mean(np.abs(sums) >= abs(np.sign(gaps) @ ranks))


def test_means_sds_and_verdicts():
    result = sb.compare_results(RUNS)
    cells = RUNS.groupby(["model", "dataset"])["test_acc"].agg(["mean", "std"])
    for (model, dataset), (mean, std) in cells.iterrows():
        cell = result.cells[model][dataset]
        assert (cell.mean, cell.std) == pytest.approx((mean, std))
    means = cells["mean"].unstack(0)
    raw = sorted(p_by_enumeration(means[a] - means[b]) for a, b in (p.names for p in result.pairs))
    holm = np.maximum.accumulate(np.array(raw) * [3, 2, 1]).clip(max=1)
    assert sorted(pair.p_value for pair in result.pairs) == pytest.approx(holm)
    assert result.best == "ours"
    assert [pair.verdict for pair in result.pairs] == ["cannot_tell", "b_better", "b_better"]
    assert result.mean_ranks == pytest.approx(means.rank(axis=1, ascending=False).mean().to_dict())
    assert "\\toprule" in result.to_latex()


def test_equal_methods_rarely_have_a_winner_however_many_seeds():
    rng, rows = np.random.default_rng(0), RUNS[["model", "dataset", "seed"]]
    suits = rows.groupby(["model", "dataset"]).ngroup()
    tables = (
        rows.assign(acc=rng.normal(size=27)[suits] + rng.normal(0, 0.01, 81)) for _ in range(150)
    )
    found = [any(p.verdict != "cannot_tell" for p in sb.compare_results(t).pairs) for t in tables]
    assert np.mean(found) <= 0.07


@given(st.permutations(range(len(RUNS))))
def test_the_order_of_rows_changes_nothing(order):
    assert str(sb.compare_results(RUNS.iloc[order])) == str(sb.compare_results(RUNS))


def as_weights_and_biases(runs):
    crashed = runs[:2].assign(State="crashed", test_acc=0.1)
    table = pd.concat([runs.assign(State="finished"), crashed], ignore_index=True)
    table.insert(0, "Name", [f"sunny-sweep-{n}" for n in table.index])
    rates = table["model"].map(len) / 1000
    return table.assign(Notes="-", Runtime=table.index * 3, lr=rates, train_acc=table.index / 99)


def as_mlflow(runs):
    table = runs.add_prefix("params.").rename(columns={"params.test_acc": "metrics.acc"})
    return table.assign(run_id=[f"a{n}" for n in runs.index], status="FINISHED", experiment_id=7)


@pytest.mark.parametrize("exported", [as_weights_and_biases, as_mlflow])
def test_a_trackers_export_through_the_command_line(exported, tmp_path):
    exported(RUNS).to_csv(path := tmp_path / "runs.csv", index=False)
    done = CliRunner().invoke(seedbook, ["compare", str(path), "--json"])
    figures, plain = json.loads(done.stdout), sb.compare_results(RUNS)
    assert figures["mean_ranks"] == plain.mean_ranks
    assert {cell["n"] for cell in figures["cells"]} == {3}
    assert any("2 of 83" in note for note in figures["notes"]) == (
        exported is as_weights_and_biases
    )


def test_a_loss_few_data_sets_and_an_absent_cell():
    loss = RUNS.assign(val_loss=1 - RUNS["test_acc"]).drop(columns="test_acc")
    assert sb.compare_results(loss).best == "ours"
    few = sb.compare_results(RUNS[RUNS["dataset"] < "set 4"])
    assert few.best is None
    assert "That takes 7" in str(few)
    partial = sb.compare_results(RUNS[3:])
    assert sorted(p.wins + p.ties + p.losses for p in partial.pairs) == [8, 8, 9]
    apart = RUNS[(RUNS["model"] == "ours") == (RUNS["dataset"] == "set 0")]
    assert "no method is shown" in str(sb.compare_results(apart))


def test_one_data_set_gets_the_verdict_of_compare():
    one = RUNS[(RUNS["dataset"] == "set 0") & (RUNS["model"] != "forest")]
    a, b = (sb.Sweep.from_scores(list(runs)) for _, runs in one.groupby("model")["test_acc"])
    assert sb.compare_results(one).p_value == sb.compare(a, b).p_value
    folds = one.rename(columns={"seed": "fold"})
    assert sb.compare_results(folds, n_train=2, n_test=1).method == "corrected_t"


@pytest.mark.parametrize(
    ("table", "options", "cause"),
    [
        (RUNS.assign(test_f1=RUNS["test_acc"] / 2), {}, "Which column is the score.*test_f1"),
        (RUNS.rename(columns={"model": "x"}), {}, "what is compared"),
        (pd.concat([RUNS.assign(lr=1), RUNS.assign(lr=2)]), {}, "They differ in: lr"),
        (pd.concat([RUNS.assign(split="train"), RUNS.assign(split="test")]), {}, "in: split"),
        (pd.concat([RUNS, RUNS]).assign(run=range(162)), {"score": "test_acc"}, "in: run"),
        (RUNS[RUNS["model"] == "ours"], {}, "the table has 1"),
        (RUNS, {"score": "accuracy"}, "accuracy"),
        (RUNS, {"score": "model"}, "must be numbers"),
        (RUNS, {"margin": 0.1}, "only to a table of one"),
    ],
)
def test_what_is_unclear_is_asked(table, options, cause):
    with pytest.raises(sb.SeedbookError, match=cause):
        sb.compare_results(table, **options)


@pytest.mark.parametrize("other", ["ADAM", "Adam.", "\uff21dam"])
def test_one_method_in_two_spellings_is_not_taken_for_two(other):
    runs = pd.DataFrame({"method": ["Adam", other, "SGD", "SGD"], "f1": [0.8, 0.9, 0.7, 0.6]})
    with pytest.raises(sb.SeedbookError, match="nearly the same"):
        sb.compare_results(runs)
