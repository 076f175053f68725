"""`cluster_stability`: do other seeds and rows give the same clusters, and would noise too?"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from itertools import combinations, islice, product
from typing import Any

from sklearn import get_config

from seedbook.analyses import cluster_fits
from seedbook.analyses.cluster_fits import Clustering, Job
from seedbook.charts.curves import Curve, stability_curves
from seedbook.errors import SeedbookError
from seedbook.frozen import FrozenDict
from seedbook.i18n import t
from seedbook.progress import Progress
from seedbook.statistics.agreement import adjusted_rand
from seedbook.statistics.spread import Spread
from seedbook.sweeps.execution import results_of
from seedbook.sweeps.inputs import count_rows, read_features
from seedbook.sweeps.seeding import check_fit_count, final_step, is_integer, read_seeds, template_of
from seedbook.sweeps.versions import library_versions
from seedbook.view import Chart, Result, Table, View
from seedbook.wording import mean_and_range, number, some, versions_used

#: Every pair of seeds is compared.
MOST_SEEDS = 200
_DEFAULT_K = range(2, 10)
_FEWEST_ROWS = 5

ByK = Mapping[int | None, Spread]


@dataclass(frozen=True, eq=False, repr=False)
class ClusterStability(Result):
    """Each mapping gives, for each k, the spread of the adjusted Rand index (ARI) over pairs."""

    name: str
    #: (None,) for a clusterer that finds its own number of clusters.
    k: tuple[int | None, ...]
    model_seeds: tuple[int, ...]
    #: Between fits of all rows with different seeds.
    seeds: ByK
    #: Between fits of different 80% subsamples, on the rows that they share.
    subsamples: ByK
    #: The same two on uniform points in the data's bounding box. Empty if there is no such box.
    reference_seeds: ByK
    reference_subsamples: ByK
    #: Only the pairs that include the first seed: a common shortcut that can mislead.
    against_first_seed: ByK
    #: The number of clusters in each fit of all rows, not counting noise.
    clusters_found: ByK
    n_init: int | str | None
    #: How many fits of the data stopped before converging.
    unconverged: int
    versions: Mapping[str, str]

    def view(self) -> View:
        table = self._table()
        starts = [] if self.n_init is None else [t("clusters.note.n_init", value=repr(self.n_init))]
        versions = versions_used(self.versions)
        notes = [t("clusters.note.ari"), *starts, *self._cautions(), versions]
        view = View(self._sentence(), notes, self._charts(table), [table])
        return view.quotable(*starts, versions)

    def _sentence(self) -> str:
        def extent(curve: ByK) -> str:
            means = [spread.mean for spread in curve.values()]
            low, high = number(min(means)), number(max(means))
            return low if low == high else t("report.range", low=low, high=high)

        figures = t(
            "clusters.sentence.own_k" if self.k == (None,) else "clusters.sentence",
            name=self.name,
            seeds=len(self.model_seeds),
            k=t("report.range", low=self.k[0], high=self.k[-1]) if self._is_run else some(self.k),
            by_seed=extent(self.seeds),
            by_subsample=extent(self.subsamples),
        )
        if not self.reference_subsamples:
            return t("clusters.sentence.alone", figures=figures)
        noise = extent(self.reference_subsamples)
        return t("clusters.sentence.reference", figures=figures, noise=noise)

    @property
    def _is_run(self) -> bool:
        first = self.k[0] or 0
        return len(self.k) > 2 and self.k == tuple(range(first, first + len(self.k)))

    def _cautions(self) -> list[str]:
        cautions = {
            "clusters.note.no_effect": all(spread.min == 1 for spread in self.seeds.values()),
            "clusters.note.one_cluster": any(s.min < 2 for s in self.clusters_found.values()),
            "clusters.note.no_reference": not self.reference_seeds,
            "clusters.note.unconverged": self.unconverged > 0,
        }
        return [t(key, count=self.unconverged) for key, applies in cautions.items() if applies]

    def _table(self) -> Table:
        curves = {
            "clusters.seeds": self.seeds,
            "clusters.subsamples": self.subsamples,
            "clusters.reference_seeds": self.reference_seeds,
            "clusters.reference_subsamples": self.reference_subsamples,
        }
        known = {t(key): curve for key, curve in curves.items() if curve}
        rows = [[self._label(k), *(mean_and_range(c[k]) for c in known.values())] for k in self.k]
        return Table(t("clusters.table.caption"), [t("clusters.k"), *known], rows)

    def _label(self, k: int | None) -> str:
        found = self.clusters_found[k]
        return str(k or "–".join(dict.fromkeys([f"{found.min:g}", f"{found.max:g}"])))

    def _charts(self, table: Table) -> list[Chart]:
        def chart(title: str, data: ByK, reference: ByK) -> Chart:
            curves = [Curve(t("clusters.chart.data"), list(data.values()))]
            if reference:
                curves.append(Curve(t("clusters.chart.reference"), list(reference.values())))
            labels = [self._label(k) for k in self.k]
            spec = stability_curves(labels, curves, t("clusters.k"), t("clusters.chart.axis"))
            return Chart(title, t("clusters.chart.description"), spec, table)

        return [
            chart(t("clusters.chart.seeds"), self.seeds, self.reference_seeds),
            chart(t("clusters.chart.subsamples"), self.subsamples, self.reference_subsamples),
        ]


def cluster_stability(
    estimator: Any,
    X: Any,
    *,
    k: int | Iterable[int] | None = _DEFAULT_K,
    seeds: int | Iterable[int] = 20,
    n_jobs: int | None = None,
    finished: Iterable[Clustering] = (),
    on_fit: Callable[[Clustering], object] | None = None,
) -> ClusterStability:
    """How well clusterings agree between seeds and between subsamples, for each k.

    `k=None` keeps the estimator's own setting. Leave `k` out for a clusterer such as DBSCAN, which
    finds its own number. Stable does not mean right, so no k is ever named as the best.

    `on_fit` gets each new fit. Those passed back as `finished`, for the same estimator and data,
    are not made again.
    """
    template = template_of(estimator)
    model = final_step(template)[1]
    if not hasattr(template, "fit_predict"):
        raise SeedbookError(t("clusters.error.estimator", name=type(model).__name__))
    features = read_features(X)
    counts = _read_k(k, template, count_rows(features))
    model_seeds = read_seeds("seeds", seeds)
    if not 2 <= len(model_seeds) <= MOST_SEEDS:
        raise SeedbookError(t("clusters.error.seeds", count=len(model_seeds), limit=MOST_SEEDS))
    check_fit_count(4 * len(counts) * len(model_seeds))
    reference = cluster_fits.structureless(template, features, model_seeds[0])
    kinds = list(product([False] if reference is None else [False, True], [False, True], counts))
    jobs = [Job(count, seed, part, noise) for noise, part, count in kinds for seed in model_seeds]
    config = get_config()
    known = {clustering.job: clustering for clustering in finished}
    tasks = ((template, features, reference, config, job) for job in jobs if job not in known)
    tally = _Tally(model_seeds)
    for clustering in (reused := [known[job] for job in jobs if job in known]):
        tally.add(clustering)
    progress = Progress(len(jobs), done=len(reused))
    with results_of(cluster_fits.cluster_once, tasks, n_jobs) as results:
        for clustering in results:
            tally.add(clustering)
            if on_fit:
                on_fit(clustering)
            progress.advance([])

    def curve(name: str) -> ByK:
        return FrozenDict((k, tally.spreads[name, k]) for k in counts if (name, k) in tally.spreads)

    return ClusterStability(
        type(model).__name__,
        counts,
        model_seeds,
        seeds=curve("seeds"),
        subsamples=curve("subsamples"),
        reference_seeds=curve("reference_seeds"),
        reference_subsamples=curve("reference_subsamples"),
        against_first_seed=curve("against_first_seed"),
        clusters_found=curve("clusters_found"),
        n_init=model.get_params().get("n_init"),
        unconverged=tally.unconverged,
        versions=FrozenDict(library_versions(X)),
    )


class _Tally:
    """Reduces each set of fits to its agreement as soon as it is whole, and frees its labels."""

    def __init__(self, seeds: tuple[int, ...]) -> None:
        self.spreads: dict[tuple[str, int | None], Spread] = {}
        self.unconverged = 0
        self._seeds = seeds
        self._waiting: dict[tuple[str, int | None], dict[int, Clustering]] = defaultdict(dict)

    def add(self, clustering: Clustering) -> None:
        job = clustering.job
        self.unconverged += not (clustering.converged or job.on_reference)
        name = "reference_" * job.on_reference + ("subsamples" if job.subsampled else "seeds")
        self._waiting[name, job.k][job.seed] = clustering
        if len(self._waiting[name, job.k]) < len(self._seeds):
            return
        by_seed = self._waiting.pop((name, job.k))
        fits = [by_seed[seed] for seed in self._seeds]
        scores = [adjusted_rand(a.labels, b.labels) for a, b in combinations(fits, 2)]
        self.spreads[name, job.k] = Spread.of(scores)
        if name == "seeds":
            self.spreads["against_first_seed", job.k] = Spread.of(scores[: len(fits) - 1])
            self.spreads["clusters_found", job.k] = Spread.of([fit.found for fit in fits])


def _read_k(k: Any, estimator: Any, n_rows: int) -> tuple[int | None, ...]:
    if n_rows < _FEWEST_ROWS:
        raise SeedbookError(t("clusters.error.too_few_rows", rows=n_rows, limit=_FEWEST_ROWS))
    parameter = cluster_fits.count_parameter(estimator)
    if parameter is None:
        if k is not None and k is not _DEFAULT_K:
            name = type(final_step(estimator)[1]).__name__
            raise SeedbookError(t("clusters.error.own_k", name=name))
        return (None,)
    most = cluster_fits.subsample_size(n_rows)
    if k is None:
        k = estimator.get_params()[parameter]
    elif k is _DEFAULT_K:
        k = [count for count in k if count <= most]
    counts = list(islice(k, most)) if isinstance(k, Iterable) else [k]
    if not counts or not all(is_integer(count) and 2 <= count <= most for count in counts):
        raise SeedbookError(t("clusters.error.k", value=repr(k), limit=most))
    return tuple(sorted(set(map(int, counts))))
