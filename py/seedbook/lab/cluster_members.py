"""`Members`: the clusters themselves: their sizes, their traits, a map, and each row's place."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from seedbook.core.table import RunTable
from seedbook.i18n import grouped, t
from seedbook.lab.catalogue import SHOWN_CLUSTERS
from seedbook.lab.cluster_traits import traits_of
from seedbook.lab.prepared import Prepared
from seedbook.present.charts.cluster_map import cluster_map
from seedbook.present.view import Chart, Table, View
from seedbook.present.wording import number, percent
from seedbook.statistics.membership import by_size, firmness, most_typical
from seedbook.tables.profile import Column

#: The map and the silhouettes use this many rows, since the latter take every pair of them.
MOST_POINTS = 1000
FIRM = 0.9


@dataclass(frozen=True, eq=False)
class Members:
    experiment: Prepared
    k: int
    seed: int
    #: For each row of the experiment, its cluster. The largest is 1.
    labels: NDArray[Any]
    firmness: NDArray[np.float64]
    #: The positions of some rows, and those rows as k-means sees them.
    sample: NDArray[np.intp]
    points: NDArray[np.float64]
    #: None if the user chose k.
    silhouette: float | None

    @classmethod
    def of(cls, experiment: Prepared, model: int, table: RunTable) -> Self:
        """From finished runs: nothing is clustered again."""
        X = experiment.X
        sample = np.sort(np.random.RandomState(0).permutation(len(X))[:MOST_POINTS])
        points = np.asarray(experiment.estimator(model)[:-1].fit_transform(X), float)[sample]
        wanted = experiment.setup.models[model].parameters.get(SHOWN_CLUSTERS.name)
        counts = [min(wanted, table.levels["k"][-1])] if wanted else table.levels["k"]
        runs: list[Any] = [run for run in table.runs if not run.levels["on_reference"]]

        def typical(k: int) -> Any:
            whole = [run for run in runs if run.levels["k"] == k and not run.levels["subsampled"]]
            return whole[most_typical([run.predictions for run in whole])]

        fits = {k: typical(k) for k in counts}
        scores = {k: _silhouette(points, fit.predictions[sample]) for k, fit in fits.items()}
        k = max(scores, key=scores.__getitem__)
        labels = by_size(fits[k].predictions)
        others = [run.predictions for run in runs if run.levels["k"] == k and run is not fits[k]]
        firm, silhouette = firmness(labels, others), None if wanted else scores[k]
        return cls(experiment, k, fits[k].model_seed, labels, firm, sample, points, silhouette)

    @property
    def sizes(self) -> NDArray[np.intp]:
        return np.bincount(self.labels)[1:]

    def view(self) -> View:
        screening = self.experiment.screening
        features = [each for each in screening.features if each.name not in screening.prose]
        notes, rows = [], []
        for cluster, size in enumerate(self.sizes.tolist(), 1):
            inside = self.labels == cluster
            slots = {"cluster": cluster, "rows": grouped(size)}
            notes.append(t("clusters.members.line", traits=traits_of(features, inside), **slots))
            shares = inside.mean(), self.firmness[inside].mean()
            rows.append([str(cluster), grouped(size), *map(percent, shares)])
        header = [t(f"clusters.members.{n}") for n in ("cluster", "rows", "share", "firmness")]
        table = Table(t("clusters.members.caption"), header, rows)
        sentence = t(
            "clusters.members.sentence",
            k=len(rows),
            sizes=t("clusters.members.separator").join(row[1] for row in rows),
            share=percent(float(np.mean(self.firmness >= FIRM))),
            firm=percent(FIRM),
        )
        about = [t("clusters.members.fit", seed=self.seed)]
        if self.silhouette is not None:
            about.append(t("clusters.members.chosen", k=self.k, value=number(self.silhouette)))
        return View(sentence, notes + about, [self._map(table)], [table]).quotable(*notes)

    def rows(self) -> Iterator[list[object]]:
        """A header, then each row's number, cluster and firmness before the table's own cells."""
        data, used = self.experiment.data, self.experiment.screening.rows
        own = ["row", "cluster", "firmness"]
        while set(own) & data.columns.keys():
            own = [f"_{name}" for name in own]
        yield [*own, *data.columns]
        figures = [data.rows[used], self.labels, self.firmness.round(3)]
        cells = [_cells(column.only(used)) for column in data.columns.values()]
        yield from map(list, zip(*(each.tolist() for each in figures), *cells, strict=True))

    def _map(self, table: Table) -> Chart:
        places, shares = _two_directions(self.points)
        axes = [t("clusters.members.axis", at=n, share=percent(s)) for n, s in enumerate(shares, 1)]
        labels, firm = self.labels[self.sample], self.firmness[self.sample]
        spec = cluster_map(places, labels, firm, axes, t("clusters.members.cluster"))
        description = t("clusters.members.description", count=grouped(len(places)))
        return Chart(t("clusters.members.chart"), description, spec, table)


def _silhouette(points: NDArray[np.float64], labels: NDArray[Any]) -> float:
    from sklearn.metrics import silhouette_score

    is_defined = 1 < len(np.unique(labels)) < len(labels)
    return float(silhouette_score(points, labels)) if is_defined else 0.0


def _two_directions(points: NDArray[np.float64]) -> tuple[NDArray[np.float64], list[float]]:
    """The points along their first principal components, and the share of variance of each."""
    from sklearn.decomposition import PCA

    padded = np.pad(points, [(0, 0), (0, max(0, 2 - points.shape[1]))])
    pca = PCA(2, svd_solver="randomized", random_state=0)
    with np.errstate(invalid="ignore"):  # The sampled rows may all be alike.
        places = pca.fit_transform(padded)
    return places, np.nan_to_num(pca.explained_variance_ratio_).clip(0, 1).tolist()


def _cells(column: Column) -> Iterator[object]:
    for value in column.values.tolist():
        if value != value:
            yield None
        elif column.kind == "number":
            yield int(value) if column.whole else value
        else:
            yield column.label(value)
