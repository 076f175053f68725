import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import stats
from sklearn.datasets import load_diabetes, load_wine
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import Ridge
from sklearn.metrics import f1_score, make_scorer
from sklearn.naive_bayes import GaussianNB
from sklearn.tree import ExtraTreeClassifier, ExtraTreeRegressor

import seedbook as sb

X, y = load_wine(return_X_y=True)
GRID = arrays(float, (4, 3), elements=st.integers(0, 100).map(lambda n: n / 100))


def scores(grid, **options):
    return sb.Sweep.from_scores(grid, **{"n_train": 90, "n_test": 10, **options})


def column(values, **options):
    return scores(np.reshape(values, (-1, 1)), **options)


def test_scikit_learns_corrected_t(published):
    example = published["corrected_t"]
    result = sb.compare(column(example["rbf"]), column(example["linear"]))
    assert result.difference / result.standard_error == pytest.approx(0.75, abs=5e-4)
    assert result.p_value / 2 == pytest.approx(0.227, abs=5e-4)
    assert (result.low, result.high) == pytest.approx((-0.016445, 0.036445), abs=1e-6)
    assert result.verdict == "cannot_tell"
    assert result.view().sentence.endswith("for these seeds.")
    assert result.runs_needed is None
    assert "No number of splits" in str(result)


def test_a_margin_allows_equivalence(published):
    pair = [column(published["corrected_t"][name]) for name in ("rbf", "linear")]
    assert sb.compare(*pair, margin=0.04).verdict == "equivalent"
    assert sb.compare(*pair, margin=0.03).verdict == "cannot_tell"


def test_bare_scores_get_welchs_test():
    a, b = [0.91, 0.93, 0.92, 0.95], [0.90, 0.85, 0.88, 0.91, 0.87, 0.86]
    result, welch = sb.compare(scores(a), scores(b)), stats.ttest_ind(a, b, equal_var=False)
    assert result.p_value == pytest.approx(welch.pvalue)
    assert (result.low, result.high) == pytest.approx(welch.confidence_interval())
    assert result.view().sentence.endswith("on this test set.")


@given(GRID, GRID)
def test_swapping_the_models_or_the_direction_mirrors_the_verdict(a, b):
    result, swapped = sb.compare(scores(a), scores(b)), sb.compare(scores(b), scores(a))
    as_loss = sb.compare(*(scores(grid, greater_is_better=False) for grid in (a, b)))
    mirror = {"a_better": "b_better", "b_better": "a_better", "cannot_tell": "cannot_tell"}
    assert swapped.verdict == as_loss.verdict == mirror[result.verdict]
    assert (swapped.low, swapped.high) == pytest.approx((-result.high, -result.low))
    assert (result.verdict == "cannot_tell") == (result.low <= 0 <= result.high)
    assert result.view().sentence


@pytest.mark.parametrize("splits", [1, 5])
def test_a_smaller_loss_wins(splits):
    a, b = (
        sb.seed_sweep(
            model,
            *load_diabetes(return_X_y=True),
            split_seeds=splits,
            scoring="neg_mean_absolute_error",
        )
        for model in (ExtraTreeRegressor(), Ridge(alpha=0.1))
    )
    result = sb.compare(a, b)
    assert (result.verdict, result.difference) == ("b_better", pytest.approx(a.mean - b.mean))
    assert result.view().sentence.startswith("Ridge is better than ExtraTreeRegressor")


def test_runs_needed_is_the_first_with_enough_power():
    gaps = np.array([0.03, -0.01, 0.02, 0.0, 0.04])
    result = sb.compare(column(0.8 + gaps), column([0.8] * 5))

    def power(n):
        shift = gaps.mean() / (gaps.std(ddof=1) * np.sqrt(1 / n + 10 / 90))
        return stats.nct.sf(stats.t.ppf(0.975, n - 1), n - 1, shift)

    never = 2.80 * gaps.std(ddof=1) * np.sqrt(10 / 90)
    assert result.needed_for(never * 0.99) is None
    assert result.needed_for(never * 1.01) > 100
    shift = result.detectable / result.standard_error
    assert stats.nct.sf(stats.t.ppf(0.975, 4), 4, shift) == pytest.approx(0.8)
    gaps += 0.007
    needed = sb.compare(column(0.8 + gaps), column([0.8] * 5)).runs_needed
    assert power(needed - 1) < 0.8 <= power(needed)


def test_seeds_needed_for_half_an_sd():
    def power(n):
        return stats.nct.sf(stats.t.ppf(0.975, 2 * n - 2), 2 * n - 2, 0.5 * np.sqrt(n / 2))

    unit = np.array([-1.0, 0.0, 1.0])
    needed = sb.compare(scores(unit + 0.5), scores(unit)).runs_needed
    assert power(needed - 1) < 0.8 <= power(needed)


def test_several_models_get_holms_correction():
    base = np.array([0.0, 1, 2, 3, 4])
    sweeps = [scores(base + shift) for shift in (0, 2.6, 9)]
    result = sb.compare(*sweeps, names=["slow", "fair", "good"])
    raw = [sb.compare(pair.a, pair.b) for pair in result.pairs]
    expected = [factor * pair.p_value for factor, pair in zip((1, 3, 2), raw, strict=True)]
    assert [pair.p_value for pair in result.pairs] == pytest.approx(expected)
    assert result.best == "good"
    close = [scores(base + shift) for shift in (0, 2.6, 1.3)]
    assert sb.compare(*close[:2]).verdict == "b_better"
    assert sb.compare(*close).pairs[0].verdict == "cannot_tell"
    assert sb.compare(*close).best is None


def test_a_sweep_against_itself():
    sweep = sb.seed_sweep(GaussianNB(), X, y, model_seeds=2)
    result = sb.compare(sweep, sweep)
    assert (result.verdict, result.p_value, result.low) == ("cannot_tell", 1, 0)
    assert result.names == ("A (GaussianNB)", "B (GaussianNB)")


def test_splits_are_paired_whatever_their_order():
    a = sb.seed_sweep(GaussianNB(), X, y, split_seeds=[0, 1, 2], model_seeds=1)
    b = sb.seed_sweep(GaussianNB(), X, y, split_seeds=[2, 0, 1], model_seeds=1)
    assert sb.compare(a, b).standard_error == 0


def test_a_split_that_failed_is_left_out_of_both():
    a, b = [0.9, 0.8, np.nan, 0.85], [0.7, 0.75, 0.1, 0.72]
    result = sb.compare(column(a), column(b))
    assert result.p_value == sb.compare(*(column(np.delete(v, 2)) for v in (a, b))).p_value
    assert "A: 1 of 4 runs failed" in str(result)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"X": X[1:], "y": y[1:]}, "178 rows and 177 rows"),
        ({"y": y[::-1]}, "their y differs"),
        ({"split_seeds": [0, 9]}, "different splits"),
        ({"split_seeds": 3}, "2 and 3 of them"),
        ({"stratify": True}, "different splits"),
        ({"scoring": "f1_macro"}, "accuracy and f1_macro"),
    ],
)
def test_unmatched_sweeps_are_refused(change, message):
    usual = {"estimator": DummyClassifier(), "X": X, "y": y, "split_seeds": 2, "model_seeds": 1}
    with pytest.raises(sb.SeedbookError, match=message):
        sb.compare(sb.seed_sweep(**usual), sb.seed_sweep(**{**usual, **change}))


def test_other_mistakes():
    sized, unsized = scores(np.eye(3)), sb.Sweep.from_scores(np.eye(3))
    for arguments, options, message in [
        ((unsized, unsized), {}, "n_train and n_test"),
        ((sized, scores(np.eye(3), n_test=20)), {}, "different n_train and n_test"),
        ((sized, scores(np.eye(3), greater_is_better=False)), {}, "greater_is_better"),
        ((scores([0.9]), scores([0.8, 0.7])), {}, "at least two runs"),
        ((sized, [0.9]), {}, "type list"),
        ((sized, sized), {"margin": -1}, "margin=-1"),
        ((sized, sized), {"names": ["x", "x"]}, "2 different names"),
    ]:
        with pytest.raises(sb.SeedbookError, match=message):
            sb.compare(*arguments, **options)


def test_a_metric_of_probabilities_counts_the_luck_of_the_rows():
    a, b = (
        sb.seed_sweep(
            model, X[:, :2], y == 1, split_seeds=1, model_seeds=1, scoring="neg_brier_score"
        )
        for model in (GaussianNB(), DummyClassifier())
    )
    truth = (y == 1)[a.splits.indices[0].test]
    gaps = (truth - a.runs[0].responses) ** 2 - (truth - b.runs[0].responses) ** 2
    assert sb.compare(a, b).standard_error == pytest.approx(stats.sem(gaps), rel=0.15)


def test_scorers_with_other_options_are_other_metrics():
    macro, micro = (
        sb.seed_sweep(GaussianNB(), X, y, model_seeds=1, scoring=make_scorer(f1_score, average=how))
        for how in ("macro", "micro")
    )
    with pytest.raises(sb.SeedbookError, match=r"average=macro.*average=micro"):
        sb.compare(macro, micro)


def test_groups_count_whichever_sweep_has_them():
    rows = np.arange(len(y))
    cv = [(rows[rows % 12 < 7], rows[rows % 12 >= 7])]
    grouped = sb.seed_sweep(GaussianNB(), X, y, cv=cv, groups=rows % 12)
    plain = sb.seed_sweep(ExtraTreeClassifier(), X, y, cv=cv)
    assert sb.compare(plain, grouped).p_value == pytest.approx(sb.compare(grouped, plain).p_value)
