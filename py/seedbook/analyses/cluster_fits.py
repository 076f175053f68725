"""The fits behind `cluster_stability`."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn import config_context
from sklearn.utils import get_tags

from seedbook.errors import SeedbookError
from seedbook.i18n import t
from seedbook.statistics.agreement import ABSENT
from seedbook.sweeps.inputs import count_rows, take_block, take_rows
from seedbook.sweeps.isolation import describe, isolated, self_contained
from seedbook.sweeps.parts import pack, unpack
from seedbook.sweeps.seeding import apply_seeds, assign_seeds, final_step

SUBSAMPLE = 0.8
#: The reference is dense, however sparse the data.
MOST_REFERENCE_CELLS = 25_000_000


@dataclass(frozen=True)
class Job:
    k: int | None
    seed: int
    subsampled: bool
    on_reference: bool


@dataclass(frozen=True, eq=False)
class Clustering:
    job: Job
    #: Clusters numbered from 0, with noise as one of them. `ABSENT` outside the subsample.
    labels: NDArray[Any]
    #: Not counting noise.
    found: int
    converged: bool

    def to_dict(self) -> dict[str, Any]:
        """JSON values only."""
        shifted = self.labels.astype(np.int32) - ABSENT
        labels = pack(shifted.astype(np.min_scalar_type(shifted.max())))
        return {
            **asdict(self.job),
            "labels": labels,
            "found": self.found,
            "converged": self.converged,
        }

    @classmethod
    def from_dict(cls, stored: Mapping[str, Any]) -> Self:
        try:
            job = Job(*(stored[field.name] for field in fields(Job)))
            labels = unpack(stored["labels"]).astype(np.int32) + ABSENT
            return cls(job, labels, int(stored["found"]), bool(stored["converged"]))
        except (KeyError, TypeError, ValueError) as error:
            raise SeedbookError(t("sweep.error.damaged_run", reason=error)) from error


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
        raise SeedbookError(t("clusters.error.data", reason=describe(error))) from error
    if points.ndim != 2 or points.shape[0] * points.shape[1] > MOST_REFERENCE_CELLS:
        return None
    points = points.toarray() if sparse.issparse(points) else points
    points = np.ma.masked_invalid(points)
    low, high = points.min(axis=0).filled(0), points.max(axis=0).filled(0)
    return np.asarray(np.random.RandomState(0).uniform(low, high, points.shape))


@self_contained
def cluster_once(
    estimator: Any, X: Any, reference: Any, config: dict[str, Any], job: Job
) -> Clustering:
    if job.on_reference:
        estimator, X = final_step(estimator)[1], reference
    n_rows = count_rows(X)
    rows = np.arange(n_rows)
    if job.subsampled:
        rows = np.sort(
            np.random.RandomState(job.seed).permutation(n_rows)[: subsample_size(n_rows)]
        )
    # Always a copy: some clusterers write into a precomputed matrix.
    X = take_block(X, rows, rows) if is_pairwise(estimator) else take_rows(X, rows)
    model = apply_seeds(estimator, assign_seeds(estimator, [job.seed])[job.seed])
    try:
        with isolated(job.seed) as warned, config_context(**config):
            if parameter := count_parameter(model):
                model.set_params(**{parameter: job.k})
            names, codes = np.unique(model.fit_predict(X), return_inverse=True)
    except Exception as error:
        key = "clusters.error.fit" if job.k is None else "clusters.error.fit_k"
        raise SeedbookError(t(key, k=job.k, seed=job.seed, reason=describe(error))) from error
    labels = np.full(n_rows, ABSENT, dtype=np.min_scalar_type(-len(names) - 1))
    labels[rows] = codes
    return Clustering(job, labels, int(np.count_nonzero(names >= 0)), warned.converged)


def subsample_size(n_rows: int) -> int:
    return int(SUBSAMPLE * n_rows)
