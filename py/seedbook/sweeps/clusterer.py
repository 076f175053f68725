"""The adapter for a clusterer. A run's score is how many clusters it found, not counting noise."""

from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn import config_context, get_config
from sklearn.utils import get_tags

from seedbook.core.data import Data, Splits
from seedbook.core.design import Design, Seeds, read_seeds
from seedbook.core.limits import MAX_CLUSTER_SEEDS, is_integer
from seedbook.core.runs import Metric, Run
from seedbook.core.table import RunTable
from seedbook.errors import SeedbookError
from seedbook.estimators.describing import describe
from seedbook.estimators.isolation import error_line, isolated, self_contained
from seedbook.estimators.seeding import (
    apply_seeds,
    assign_seeds,
    final_step,
    template_of,
    unreached_parts,
)
from seedbook.estimators.versions import library_versions
from seedbook.i18n import t
from seedbook.provenance import capture
from seedbook.sweeps.execution import Plan
from seedbook.sweeps.inputs import (
    count_rows,
    fingerprint_if_possible,
    read_features,
    take_block,
    take_rows,
)

SUBSAMPLE = 0.8
#: The reference is dense, however sparse the data.
MOST_REFERENCE_CELLS = 25_000_000
DEFAULT_K = range(2, 10)
_FEWEST_ROWS = 5


def plan_clusterer(
    estimator: Any, X: Any, *, k: int | Iterable[int] | None, seeds: Seeds
) -> Plan[RunTable]:
    """Each seed clusters all rows and a subsample, of the data and of points with no structure."""
    template = template_of(estimator)
    name = type(final_step(template)[1]).__name__
    if not hasattr(template, "fit_predict"):
        raise SeedbookError(t("clusters.error.estimator", name=name))
    features = read_features(X)
    counts = _read_k(k, template, n_rows := count_rows(features))
    models = read_seeds("seeds", seeds)
    if not 2 <= len(models) <= MAX_CLUSTER_SEEDS:
        raise SeedbookError(t("clusters.error.seeds", count=len(models), limit=MAX_CLUSTER_SEEDS))
    reference = structureless(template, features, models[0])
    points = [False] if reference is None else [False, True]
    table = RunTable(
        name=name,
        metric=Metric("clusters_found"),
        design=Design.of(
            split=[0], model=models, k=counts, subsampled=[False, True], on_reference=points
        ),
        splits=Splits("unknown"),
        seeds=assign_seeds(template, models),
        unreached=unreached_parts(template),
        data=Data(fingerprint_if_possible(X), None, n_rows),
        versions=library_versions(X),
        estimator=template,
        provenance=capture(X, model=describe(template)),
    )
    shared = template, features, reference, get_config()
    return Plan(table, cluster_once, lambda levels: (*shared, levels))


def count_parameter(estimator: Any) -> str | None:
    """The parameter that sets the number of clusters, if the estimator is told that number."""
    prefix, model = final_step(estimator)
    parameters = model.get_params(deep=False)
    if parameters.get("distance_threshold") is not None:
        return None
    return next(
        (prefix + name for name in ("n_clusters", "n_components") if name in parameters), None
    )


def is_pairwise(estimator: Any) -> bool:
    """Not every clusterer that takes a precomputed matrix says so in its tags."""
    parameters = final_step(estimator)[1].get_params(deep=False)
    named = any(
        str(parameters.get(name)).startswith("precomputed") for name in ("metric", "affinity")
    )
    return named or (
        hasattr(estimator, "__sklearn_tags__") and get_tags(estimator).input_tags.pairwise
    )


def structureless(estimator: Any, X: Any, seed: int) -> NDArray[Any] | None:
    """Uniform points in the box around the data, as the clustering step sees it."""
    if is_pairwise(estimator):
        return None
    try:
        with isolated(seed):
            model = apply_seeds(estimator, assign_seeds(estimator, [seed])[seed])
            while hasattr(model, "steps"):
                X = model[:-1].fit_transform(X) if len(model) > 1 else X
                model = model[-1]
        points: Any = X if sparse.issparse(X) else np.asarray(X, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise SeedbookError(t("clusters.error.data", reason=error_line(error))) from error
    if points.ndim != 2 or points.shape[0] * points.shape[1] > MOST_REFERENCE_CELLS:
        return None
    points = points.toarray() if sparse.issparse(points) else points
    points = np.ma.masked_invalid(points)
    low, high = points.min(axis=0).filled(0), points.max(axis=0).filled(0)
    return np.asarray(np.random.RandomState(0).uniform(low, high, points.shape))


@self_contained
def cluster_once(
    estimator: Any, X: Any, reference: Any, config: dict[str, Any], levels: Mapping[str, Any]
) -> Run:
    k, seed = levels["k"], levels["model"]
    if levels["on_reference"]:
        estimator, X = final_step(estimator)[1], reference
    n_rows = count_rows(X)
    rows = np.arange(n_rows)
    if levels["subsampled"]:
        rows = np.sort(np.random.RandomState(seed).permutation(n_rows)[: subsample_size(n_rows)])
    # Always a copy: some clusterers write into a precomputed matrix.
    X = take_block(X, rows, rows) if is_pairwise(estimator) else take_rows(X, rows)
    model = apply_seeds(estimator, assign_seeds(estimator, [seed])[seed])
    try:
        with isolated(seed) as warned, config_context(**config):
            if parameter := count_parameter(model):
                model.set_params(**{parameter: k})
            names, codes = np.unique(model.fit_predict(X), return_inverse=True)
    except Exception as error:
        key = "clusters.error.fit" if k is None else "clusters.error.fit_k"
        raise SeedbookError(t(key, k=k, seed=seed, reason=error_line(error))) from error
    labels = np.zeros(n_rows, dtype=np.min_scalar_type(len(names)))
    labels[rows] = codes + 1
    found = float(np.count_nonzero(names >= 0))
    return Run(levels, found, converged=warned.converged, predictions=labels)


def subsample_size(n_rows: int) -> int:
    return int(SUBSAMPLE * n_rows)


def _read_k(k: Any, estimator: Any, n_rows: int) -> tuple[int | None, ...]:
    if n_rows < _FEWEST_ROWS:
        raise SeedbookError(t("clusters.error.too_few_rows", rows=n_rows, limit=_FEWEST_ROWS))
    parameter = count_parameter(estimator)
    if parameter is None:
        if k is not None and k is not DEFAULT_K:
            name = type(final_step(estimator)[1]).__name__
            raise SeedbookError(t("clusters.error.own_k", name=name))
        return (None,)
    most = subsample_size(n_rows)
    if k is None:
        k = estimator.get_params()[parameter]
    elif k is DEFAULT_K:
        k = [count for count in k if count <= most]
    counts = list(islice(k, most)) if isinstance(k, Iterable) else [k]
    if not counts or not all(is_integer(count) and 2 <= count <= most for count in counts):
        raise SeedbookError(t("clusters.error.k", value=repr(k), limit=most))
    return tuple(sorted(set(map(int, counts))))
