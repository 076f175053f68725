"""Scores from a function, a grid or a long table."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import make_classification
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold, cross_val_score, train_test_split
from sklearn.tree import DecisionTreeClassifier

import seedbook as sb
from seedbook.records import dump_sweep, parse_sweep

X, y = make_classification(300, 20, n_informative=3, flip_y=0.3, random_state=0)
MODELS = LogisticRegression(), DecisionTreeClassifier(max_depth=3, random_state=0)
SIZES = {"n_train": 750, "n_test": 250}
GRID = pd.DataFrame(
    np.array([[0.6], [0.7], [0.8], [0.9], [0.75]])
    + np.random.RandomState(0).normal(0, 0.003, (5, 3))
).rename_axis(index="split", columns="seed")
LONG = GRID.stack().rename("f1").reset_index()


def held_out(model, seed):
    X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=seed)
    return model.fit(X_train, y_train).score(X_test, y_test)


def test_named_factors_reach_the_function():
    sweep = sb.sweep_function(
        lambda split_seed, model_seed, order_seed: 100 * split_seed + 10 * model_seed + order_seed,
        split_seeds=[3, 1],
        model_seeds=2,
        order_seeds=[7],
    )
    assert sweep.scores.tolist() == [[[307], [317]], [[107], [117]]]
    assert sb.sweep_function(lambda split_seed: split_seed, split_seeds=2).scores.shape == (2, 1)
    with pytest.raises(sb.SeedbookError, match="either seeds"):
        sb.sweep_function(float, seeds=2, split_seeds=2)


@pytest.mark.parametrize(
    "swept",
    [
        lambda m: sb.sweep_function(lambda seed: held_out(m, seed), seeds=30),
        lambda m: sb.sweep_function(lambda seed: held_out(m, None), seeds=30),
        lambda m: sb.sweep_function(lambda split_seed: held_out(m, split_seed), split_seeds=30),
    ],
)
def test_a_function_that_draws_the_split_gets_the_corrected_t(swept):
    sweeps = [parse_sweep(dump_sweep(swept(model))) for model in MODELS]
    gaps = np.array([held_out(MODELS[0], seed) - held_out(MODELS[1], seed) for seed in range(30)])
    pair = sb.compare(*sweeps)
    assert (pair.verdict, pair.method) == ("cannot_tell", "corrected_t")
    assert pair.difference == pytest.approx(gaps.mean())
    assert pair.standard_error >= 0.9 * gaps.std(ddof=1) * np.sqrt(1 / 30 + 75 / 225)
    assert "30 splits" in str(sweeps[0])


def test_a_split_inside_a_fit_is_not_the_functions():
    def train(seed):
        model = HistGradientBoostingClassifier(max_iter=2, early_stopping=True, random_state=seed)
        return model.fit(X[:200], y[:200]).score(X[200:], y[200:])

    assert not any(run.extras for run in sb.sweep_function(train, seeds=2).runs)


def test_of_unknown_rows_nothing_is_claimed():
    def by_hand(model):
        def train(seed):
            rows = np.random.permutation(len(y))
            return model.fit(X[rows[75:]], y[rows[75:]]).score(X[rows[:75]], y[rows[:75]])

        return sb.sweep_function(train)

    a, b = map(by_hand, MODELS)
    for text in (a.to_text(), sb.compare(a, b).view().sentence):
        assert "nothing of new data" in text
        assert "this test set" not in text


def test_averages_over_shuffled_folds_name_no_winner():
    def folded(model):
        return lambda seed: cross_val_score(model, X, y, cv=KFold(2, shuffle=True)).mean()

    with pytest.raises(sb.SeedbookError, match="false winners"):
        sb.compare(*(sb.sweep_function(folded(model), seeds=3) for model in MODELS))


def test_a_function_may_return_several_scores():
    def train(seed):
        return {"accuracy": seed / 10, "val_loss": 1 - seed / 10, "model": "a tree"}

    sweep = sb.sweep_function(train, seeds=3)
    assert sweep.metrics == ("accuracy", "val_loss")
    assert sweep.for_metric("val_loss").summary().best_of(3) == 0.8
    assert sb.sweep_function(train, seeds=3, metric="val_loss").scores.tolist() == [[1, 0.9, 0.8]]


@pytest.mark.parametrize(
    ("name", "greater"),
    [("val_loss", False), ("testRMSE", False), ("neg_log_loss", True), ("f1", True)],
)
def test_the_name_of_a_loss_sets_its_direction(name, greater):
    assert sb.Sweep.from_scores([1, 2], metric=name).metric.greater_is_better is greater


def test_a_labelled_grid_keeps_its_labels():
    def swept(grid):
        return sb.Sweep.from_scores(grid, **SIZES)

    better = GRID + 0.02 + np.random.RandomState(1).normal(0, 0.003, (5, 3))
    assert sb.compare(swept(GRID), swept(better[::-1])).verdict == "b_better"
    for form in (GRID.T, GRID.stack(), GRID.T.stack(), GRID.add_prefix("seed ").rename_axis(None)):
        assert swept(form).scores.tolist() == GRID.to_numpy().tolist()
    assert swept(GRID[0]).scores.shape == (5, 1)
    with pytest.raises(sb.SeedbookError, match="different splits"):
        sb.compare(swept(GRID), swept(GRID.set_axis(list("abcde"))))
    assert swept(np.ma.masked_equal([0.8, 0.82, 0, 0.81], 0)).mean == pytest.approx(0.81)


@pytest.mark.parametrize(
    "table",
    [
        LONG,
        LONG.astype(float),
        LONG.set_axis(list("abc"), axis=1),
        LONG.astype(float).set_axis(list("abc"), axis=1),
        pd.DataFrame({"acc": [0.8, 0.9], "cross_entropy": [0.3, 0.2]}),
    ],
)
def test_seed_numbers_are_never_averaged_in(table):
    with pytest.raises(sb.SeedbookError, match="from_frame"):
        sb.Sweep.from_scores(table)


@given(st.permutations(range(15)), st.integers(0, 3))
def test_a_long_table_in_any_order(order, missing):
    table = LONG.assign(split="fold" + (LONG["split"] + 8).astype(str)).iloc[order]
    kept = table.drop(index=[0, 4, 8][:missing])
    sweep = sb.Sweep.from_frame(kept, score="f1", split="split", model_seed="seed", **SIZES)
    expected = GRID.to_numpy().copy()
    expected.flat[[0, 4, 8][:missing]] = np.nan
    np.testing.assert_array_equal(sweep.scores, expected)
    assert len(sweep.failed) == missing
    assert str(parse_sweep(dump_sweep(sweep))) == str(sweep)


def test_runs_with_names_of_their_own_are_nested_in_their_splits():
    table = LONG.assign(seed=[f"run-{n}" for n in range(15)])[1:]
    sweep = sb.Sweep.from_frame(table, score="f1", split="split", model_seed="seed", **SIZES)
    assert (sweep.scores.shape, sweep.design.nested) == ((5, 3), True)
    assert sweep.mean == pytest.approx(table["f1"].mean())
    assert sb.Sweep.from_frame(table, score="f1").scores.shape == (1, 14)


@pytest.mark.parametrize(
    ("table", "options", "cause"),
    [
        (LONG, {"split": "split"}, "Several rows have split=0"),
        (LONG, {"split": "fold"}, "'fold' must name exactly one column"),
        (LONG.assign(seed=None), {"model_seed": "seed"}, "seed is empty at position 0"),
        (LONG.assign(f1="high"), {}, "must be numbers"),
        (LONG[:0], {}, "at least one number"),
        (LONG.to_numpy(), {}, "needs a DataFrame"),
    ],
)
def test_an_unclear_table_is_refused(table, options, cause):
    with pytest.raises(sb.SeedbookError, match=cause):
        sb.Sweep.from_frame(table, score="f1", **options)


def test_more_scores_than_a_record_holds_are_refused():
    with pytest.raises(sb.SeedbookError, match="the limit is 100000"):
        sb.Sweep.from_scores(np.zeros((11, 9091)))
