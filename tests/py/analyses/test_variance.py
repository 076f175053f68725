from dataclasses import astuple

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

import seedbook as sb

GRIDS = arrays(
    float, array_shapes(min_dims=2, max_dims=3, min_side=2, max_side=4), elements=st.floats(0, 1)
)


def sources(grid):
    return sb.variance_sources(sb.Sweep.from_scores(grid))


def normal_grid(rng, shape, split, model, combined=1.0):
    rows, columns = rng.normal(size=(shape[0], 1)), rng.normal(size=shape[1])
    return split * rows + model * columns + combined * rng.normal(size=shape)


def test_houf_and_burmans_intervals(published):
    result = sources(np.mean(published["two_way"]["y"], axis=2)).components
    assert astuple(result["split"]) == pytest.approx(
        (48.29259259, 22.69451908, 161.63918415), abs=1e-6
    )
    assert astuple(result["model"]) == pytest.approx(
        (0.56460905, 0.072961525, 25.7507696), abs=1e-6
    )


def test_brennans_three_way_components(published):
    result = sources(published["three_way"]["y"])
    own = [result.components[factor].value for factor in ("split", "model", "order")]
    joint = [part.value for part in result.interactions.values()]
    assert own == pytest.approx([0.5528, 0.4417, 0.0074], abs=5e-5)
    assert joint == pytest.approx([0.575, 0.1009, 0.1565, 0.9352], abs=5e-5)
    assert result.components["combined"].value == pytest.approx(sum(joint))


@given(GRIDS)
def test_only_is_the_sd_along_one_axis(grid):
    for axis, sd in enumerate(sources(grid).only.values()):
        assert sd.value == pytest.approx(np.sqrt(grid.var(axis=axis, ddof=1).mean()), abs=1e-7)


@pytest.mark.parametrize("size", [5, 10])
@pytest.mark.parametrize(("split", "model"), [(2.0, 0.5), (1.0, 1.0)])
def test_intervals_cover(size, split, model):
    rng = np.random.default_rng(size)
    truth = [split**2, model**2, 1.0, np.hypot(split, 1), np.hypot(model, 1)]
    covered = []
    for _ in range(1000):
        result = sources(normal_grid(rng, (size, size), split, model))
        estimates = [*result.components.values(), *result.only.values()]
        covered.append([e.low <= true <= e.high for e, true in zip(estimates, truth, strict=True)])
    rates = np.mean(covered, axis=0)
    assert rates.min() >= 0.93 and rates.max() <= 0.98


def test_three_way_intervals_cover():
    rng = np.random.default_rng(0)
    covered = []
    for _ in range(100):
        result = sources(normal_grid(rng, (5, 5), 1, 1)[..., None] + rng.normal(size=(5, 5, 5)))
        split, order = result.components["split"], result.only["order"]
        covered += [split.low <= 1 <= split.high, order.low <= 1 <= order.high]
    assert np.mean(covered) >= 0.9


@pytest.mark.parametrize("shape", [(5, 5), (10, 4)])
def test_a_source_is_named_only_when_a_test_supports_it(shape):
    rng = np.random.default_rng(3)
    named = [sources(normal_grid(rng, shape, 1, 1)).largest is not None for _ in range(150)]
    assert np.mean(named) <= 0.1
    assert sources(normal_grid(rng, shape, 0, 10)).largest == "model"


def test_a_negative_component_is_kept_and_worded():
    result = sources([[1, 2, 3], [2, 3, 1], [3, 1, 2]])
    assert result.components["model"].value == pytest.approx(-0.5)
    assert "no sign of an effect" in str(result)


def test_two_levels_give_no_interval():
    result = sources([[1, 2, 4], [2, 5, 5]])
    assert result.only["model"].low is None
    assert result.largest is None


def test_failed_runs_shrink_the_grid_and_are_told():
    grid = normal_grid(np.random.default_rng(4), (5, 5), 1, 1)
    broken = grid.copy()
    broken[:3, 2] = np.nan
    result = sources(broken)
    assert result.only == sources(np.delete(grid, 2, axis=1)).only
    assert "uses 5 × 4 of the runs" in str(result)
    assert "3 of 25 runs failed" in str(result)


@pytest.mark.parametrize(
    ("grid", "message"), [([1, 2, 3], "split_seeds=5"), ([[1, 2], [3, np.nan]], "3 of 4 runs")]
)
def test_too_little_to_analyse(grid, message):
    with pytest.raises(sb.SeedbookError, match=message):
        sources(grid)
