"""Do other seeds and rows give the same clusters, and would points with no clusters too?"""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import Any, Self

from seedbook.core.spread import Spread
from seedbook.core.table import RunTable
from seedbook.estimators.describing import final_parameters
from seedbook.frozen import FrozenDict
from seedbook.i18n import t
from seedbook.present.charts.curves import Curve, stability_curves
from seedbook.present.view import Chart, Result, Table, View
from seedbook.present.wording import mean_and_range, number, some, versions_used
from seedbook.statistics.agreement import adjusted_rand

ByK = Mapping[int | None, Spread]


@dataclass(frozen=True, eq=False, repr=False)
class Agreement(Result):
    """Each mapping gives, for each k, the spread of the adjusted Rand index (ARI) over pairs."""

    table: RunTable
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

    @classmethod
    def of(cls, table: RunTable) -> Self:
        """`table` has all its runs."""
        fits: dict[tuple[Any, ...], list[Any]] = {}
        for run in table.runs:
            fits.setdefault(run.key[2:], []).append(run)
        pairs = {
            kind: [adjusted_rand(a.predictions, b.predictions) for a, b in combinations(runs, 2)]
            for kind, runs in fits.items()
        }

        def curve(values: Mapping[Any, Any], *kind: bool, most: int | None = None) -> ByK:
            known = (k for k in table.levels["k"] if (k, *kind) in values)
            return FrozenDict((k, Spread.of(values[k, *kind][:most])) for k in known)

        found = {kind: [run.score for run in runs] for kind, runs in fits.items()}
        return cls(
            table,
            seeds=curve(pairs, False, False),
            subsamples=curve(pairs, True, False),
            reference_seeds=curve(pairs, False, True),
            reference_subsamples=curve(pairs, True, True),
            against_first_seed=curve(pairs, False, False, most=len(table.model_seeds) - 1),
            clusters_found=curve(found, False, False),
        )

    @property
    def name(self) -> str:
        return self.table.name

    @property
    def k(self) -> tuple[int | None, ...]:
        """(None,) for a clusterer that finds its own number of clusters."""
        return self.table.levels["k"]

    @property
    def model_seeds(self) -> tuple[int, ...]:
        return self.table.model_seeds

    @property
    def versions(self) -> Mapping[str, str]:
        return self.table.versions

    @property
    def n_init(self) -> Any:
        return final_parameters(self.table.provenance["model"]).get("n_init")

    @property
    def unconverged(self) -> int:
        """How many fits of the data stopped before converging."""
        return sum(not run.levels["on_reference"] for run in self.table.unconverged)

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
            k=t("clusters.k_range", low=self.k[0], high=self.k[-1])
            if self._is_run
            else some(self.k),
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
        same, unreached = all(s.min == 1 for s in self.seeds.values()), self.table.unreached
        cautions = {
            "clusters.note.no_effect": same and not unreached,
            "summary.note.unreached": same and bool(unreached),
            "clusters.note.one_cluster": any(s.min < 2 for s in self.clusters_found.values()),
            "clusters.note.no_reference": not self.reference_seeds,
            "clusters.note.unconverged": self.unconverged > 0,
        }
        slots = {"count": self.unconverged, "parts": some(unreached)}
        return [t(key, **slots) for key, applies in cautions.items() if applies]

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
