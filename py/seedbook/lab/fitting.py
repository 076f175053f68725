"""The fits of one model of an experiment: which there are, which are done, and running the rest."""

import hashlib
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from seedbook.analyses.cluster_fits import Clustering
from seedbook.analyses.clusters import ClusterStability, cluster_stability
from seedbook.errors import SeedbookError
from seedbook.fingerprints import fingerprint
from seedbook.i18n import t
from seedbook.provenance import current_platform
from seedbook.records.describing import describe
from seedbook.sweeps.execution import AllRunsFailed
from seedbook.sweeps.parts import Run
from seedbook.sweeps.plan import SweepPlan
from seedbook.sweeps.sweep import Sweep
from seedbook.sweeps.versions import library_versions

ENTRY_VERSION = 1
#: Seeds and subsamples, each on the data and on noise.
CLUSTER_CURVES = 4

#: A finished fit as JSON, to be stored and passed back as `finished`.
Entry = Mapping[str, Any]
Store = Callable[[Entry], object]


def entry_of(key: str, fit: Run | Clustering) -> Entry:
    return {"version": ENTRY_VERSION, "key": key, "run": fit.to_dict()}


def _stored(key: str, finished: list[Entry]) -> list[Any]:
    for entry in finished:
        if not isinstance(entry, Mapping) or type(version := entry.get("version")) is not int:
            raise SeedbookError(t("lab.error.not_a_run"))
        if version > ENTRY_VERSION:
            raise SeedbookError(t("lab.error.newer_run", version=version, known=ENTRY_VERSION))
    return [entry.get("run") for entry in finished if entry.get("key") == key]


def _key(*facts: Any) -> str:
    """A digest of all that decides a fit's result, other than its seeds."""
    text = json.dumps([*facts, current_platform()], sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:24]


@dataclass(frozen=True)
class SweepFits:
    plan: SweepPlan
    #: JSON that stands for the way of splitting.
    splitting: Any

    @cached_property
    def key(self) -> str:
        sweep = self.plan.sweep
        data = sweep.data and [sweep.data.x_fingerprint, sweep.data.y_fingerprint]
        model = describe(sweep.estimator)
        return _key(data, model, self.splitting, sweep.metric.name, sweep.versions)

    def collect(self, finished: list[Entry]) -> Sweep:
        runs = map(Run.from_dict, _stored(self.key, finished))
        # On one split, a verdict by ROC AUC needs what the runs of several splits do not keep.
        needs_more = self.plan.recipe.keeps_responses and self.plan.sweep.metric.name == "roc_auc"
        return self.plan.collect(run for run in runs if not needs_more or run.responses is not None)

    def count(self, finished: list[Entry]) -> int:
        return len(self.collect(finished).runs)

    def run(self, finished: list[Entry], store: Store, n_jobs: int | None) -> Sweep:
        runs = self.collect(finished).runs
        try:
            return self.plan.run(n_jobs, runs, lambda run: store(entry_of(self.key, run)))
        except AllRunsFailed as error:
            name = self.plan.sweep.name
            raise AllRunsFailed(t("lab.error.model_failed", model=name, reason=error)) from None


@dataclass(frozen=True)
class ClusterFits:
    estimator: Any
    X: Any
    k: range
    seeds: int

    @cached_property
    def key(self) -> str:
        return _key(fingerprint(self.X), describe(self.estimator), library_versions(self.X))

    def collect(self, finished: list[Entry]) -> ClusterStability | None:
        """Agreement is measured between all seeds, so there is none until every fit is done."""
        done = self.count(finished) == CLUSTER_CURVES * len(self.k) * self.seeds
        return self.run(finished, lambda entry: None, 1) if done else None

    def count(self, finished: list[Entry]) -> int:
        jobs = {fit.job for fit in self._fits(finished)}
        return sum(job.k in self.k and job.seed < self.seeds for job in jobs)

    def run(self, finished: list[Entry], store: Store, n_jobs: int | None) -> ClusterStability:
        return cluster_stability(
            self.estimator,
            self.X,
            k=self.k,
            seeds=self.seeds,
            n_jobs=n_jobs,
            finished=self._fits(finished),
            on_fit=lambda fit: store(entry_of(self.key, fit)),
        )

    def _fits(self, finished: list[Entry]) -> list[Clustering]:
        return [Clustering.from_dict(stored) for stored in _stored(self.key, finished)]
