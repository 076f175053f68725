import json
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
from seedbook.analyses.cluster_fits import Clustering
from seedbook.statistics.agreement import adjusted_rand

X, _ = make_blobs(500, centers=5, cluster_std=1.0, random_state=3)
FEW = X[:60]


@given(st.lists(st.tuples(st.integers(-1, 5), st.integers(-1, 40)), max_size=30))
def test_the_index_equals_scikit_learns_on_shared_rows(pairs):
    a, b = np.array(pairs, dtype=np.int8).reshape(-1, 2).T
    shared = (a >= 0) & (b >= 0)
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


def test_finished_fits_travel_as_json_and_are_not_redone():
    stored, fitted = [], []
    sb.cluster_stability(cluster.KMeans(), FEW, k=[2, 3], seeds=2, on_fit=stored.append)
    finished = [Clustering.from_dict(json.loads(json.dumps(fit.to_dict()))) for fit in stored]
    more = {"estimator": cluster.KMeans(), "X": FEW, "k": 3, "seeds": 3}
    resumed = sb.cluster_stability(**more, finished=finished, on_fit=fitted.append)
    assert [fit.job.seed for fit in fitted] == [2] * 4
    assert str(resumed) == str(sb.cluster_stability(**more))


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
