from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn import cluster
from sklearn.compose import make_column_transformer
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score, pairwise_distances
from sklearn.mixture import GaussianMixture
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import seedbook as sb
from seedbook.statistics.agreement import adjusted_rand

X, _ = make_blobs(500, centers=5, cluster_std=1.0, random_state=3)
FEW = X[:60]


@given(st.lists(st.tuples(st.integers(0, 6), st.integers(0, 40)), max_size=30))
def test_the_index_equals_scikit_learns_on_shared_rows(pairs):
    a, b = np.array(pairs, dtype=np.int8).reshape(-1, 2).T
    shared = (a > 0) & (b > 0)
    assert adjusted_rand(a, b) == pytest.approx(adjusted_rand_score(a[shared], b[shared]))


def test_kmeans_on_five_blobs():
    result = sb.cluster_stability(cluster.KMeans(n_init=1), X, seeds=5)
    against_first = [result.against_first_seed[k].mean for k in range(2, 10)]
    assert against_first == pytest.approx(
        [1, 0.334, 0.798, 1, 0.911, 0.804, 0.801, 0.758], abs=5e-4
    )
    fits = [cluster.KMeans(3, n_init=1, random_state=seed).fit_predict(X) for seed in range(5)]
    pairs = [adjusted_rand_score(a, b) for a, b in combinations(fits, 2)]
    assert result.seeds[3].mean == pytest.approx(np.mean(pairs))
    assert result.subsamples[5].mean > 0.99 > result.reference_subsamples[5].mean
    assert "n_init=1" in str(result)
    assert "stable does not mean right" in result.view().sentence


def test_structureless_data_can_be_stable_too():
    strip = np.random.default_rng(0).uniform(0, [5, 1], size=(300, 2))
    result = sb.cluster_stability(cluster.KMeans(n_init=1), strip, k=2, seeds=4)
    assert min(result.seeds[2].mean, result.reference_seeds[2].mean) > 0.9


@pytest.mark.parametrize(
    ("model", "data"),
    [
        (cluster.AgglomerativeClustering(), FEW.tolist()),
        (cluster.SpectralClustering(gamma=0.05), FEW),
        (cluster.MiniBatchKMeans(), sparse.csr_array(FEW)),
        (GaussianMixture(), FEW.astype(np.float32)),
        (
            make_pipeline(
                make_column_transformer((StandardScaler(), ["x"]), (OneHotEncoder(), ["side"])),
                cluster.KMeans(),
            ),
            pd.DataFrame({"x": FEW[:, 0], "side": np.where(FEW[:, 1] > 0, "up", "down")}),
        ),
    ],
)
def test_clusterers_that_take_k(model, data):
    result = sb.cluster_stability(model, data, k=[3, 2], seeds=2)
    assert [result.clusters_found[k].mean for k in result.k] == [2, 3]
    assert list(result.reference_subsamples) == [2, 3]


def test_a_clusterer_that_finds_its_own_k():
    result = sb.cluster_stability(cluster.DBSCAN(eps=1.5), FEW, seeds=3)
    assert result.k == (None,)
    assert result.clusters_found[None].mean == cluster.DBSCAN(eps=1.5).fit_predict(FEW).max() + 1
    assert "The seed had no effect" in str(result)
    distances = pairwise_distances(FEW)
    given = sb.cluster_stability(cluster.DBSCAN(eps=1.5, metric="precomputed"), distances, seeds=3)
    assert given.subsamples == result.subsamples
    assert "no structureless reference" in str(given)


def test_a_record_gives_the_same_answer_and_replays(tmp_path):
    model = make_pipeline(StandardScaler(), cluster.KMeans(n_init=1))
    stability = sb.cluster_stability(model, FEW, k=[2, 7], seeds=3)
    stability.save(path := tmp_path / "clusters.json")
    assert str(sb.Sweep.load(path)) == str(stability)
    assert "n_init=1" in str(stability)
    assert sb.replay(path, FEW).status == sb.replay(stability, FEW).status == "exact"
    assert sb.replay(path, FEW[::-1]).changed == ("data",)
    assert sb.replay(path, FEW[:-9]).status == "different"
    # As many clusters as before, but other ones.
    other = sb.replay(path, FEW, estimator=cluster.KMeans(init="random", n_init=1, max_iter=1))
    assert (other.status, other.changed) == ("different", ("parameters",))
    assert other.largest_difference > 0.1
    assert "Subsample" in str(other)
    with pytest.raises(sb.SeedbookError, match="needs a sweep"):
        sb.variance_sources(stability.table)


def test_agreeing_on_nothing_is_pointed_out():
    assert "fewer than two clusters" in str(
        sb.cluster_stability(cluster.DBSCAN(1e-9), FEW, seeds=2)
    )


@pytest.mark.parametrize(
    ("model", "data", "options", "message"),
    [
        (StandardScaler(), FEW, {}, "StandardScaler does not find clusters"),
        (cluster.DBSCAN(), FEW, {"k": [2]}, "Leave k out"),
        (cluster.KMeans(), FEW, {"k": [1, 2]}, "from 2 to 48"),
        (cluster.KMeans(), FEW, {"seeds": 1}, "not 1"),
        (cluster.KMeans(), FEW[:3], {}, "X has 3"),
        (cluster.KMeans(), [["a", "b"]] * 9, {}, "numeric columns"),
        (cluster.KMeans(), np.r_[FEW, [[np.nan, 0]]], {}, "k=2 and seed 0 failed.*NaN"),
    ],
)
def test_mistakes(model, data, options, message):
    with pytest.raises(sb.SeedbookError, match=message):
        sb.cluster_stability(model, data, **options)
