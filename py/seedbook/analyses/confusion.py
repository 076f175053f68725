"""`confusion_spread`: where a classifier is wrong, and how much that moves from run to run."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from seedbook.analyses import facts
from seedbook.core.data import Label
from seedbook.core.spread import Spread
from seedbook.core.table import RunTable
from seedbook.errors import SeedbookError
from seedbook.frozen import FrozenDict, read_only
from seedbook.i18n import t
from seedbook.present.charts.heat import Side, heat_map
from seedbook.present.view import Chart, Result, Table, View
from seedbook.present.wording import between, mean_and_range, metric_name, number, versions_used
from seedbook.statistics.classes import RATES, ClassCounts
from seedbook.statistics.spread import Floats

MOST_CLASSES = 2000
_MOST_SHOWN = 20


@dataclass(frozen=True, eq=False, repr=False)
class ConfusionSpread(Result):
    sweep: RunTable
    labels: tuple[Label, ...]
    #: Each cell's count over the runs. Rows are the truth, and columns the predictions.
    mean: Floats
    min: NDArray[Any]
    max: NDArray[Any]
    accuracy: Spread
    #: The accuracy of always answering the commonest class outside the test rows.
    baseline: Spread
    #: By label, then "accuracy", "precision", "recall", "specificity" or "f1". A spread counts the
    #: runs in which the rate is defined, and is NaN if there are none.
    per_class: Mapping[Label, Mapping[str, Spread]]
    #: The same rates for the baseline.
    baseline_per_class: Mapping[Label, Mapping[str, Spread]]

    def view(self) -> View:
        shown = self._shown()
        notes = [*facts.run_notes(self.sweep), *facts.data_notes(self.sweep)]
        if self.accuracy.mean <= self.baseline.mean:
            notes.insert(0, t("confusion.note.no_skill"))
        if len(shown) < len(self.labels):
            notes.append(t("confusion.note.shown", shown=len(shown), total=len(self.labels)))
        versions = versions_used(self.sweep.versions)
        matrix = self._matrix_table(shown)
        tables = [
            self._rates_table(t("confusion.table.rates"), self.per_class, shown),
            matrix,
            self._rates_table(t("confusion.table.baseline"), self.baseline_per_class, shown),
        ]
        view = View(self._sentence(), [*notes, versions], [self._chart(shown, matrix)], tables)
        return view.quotable(versions)

    @property
    def _mistakes(self) -> Floats:
        return self.mean - np.diag(np.diag(self.mean))

    def _shown(self) -> list[int]:
        """Every class, or those that take part in the most mistakes."""
        involved = self._mistakes.sum(axis=0) + self._mistakes.sum(axis=1)
        return sorted(np.argsort(-involved, kind="stable")[:_MOST_SHOWN].tolist())

    def _sentence(self) -> str:
        truth, guess = np.unravel_index(self._mistakes.argmax(), self.mean.shape)
        return t(
            "confusion.sentence" if self._mistakes.any() else "confusion.sentence.perfect",
            count=self.accuracy.n,
            name=self.sweep.name or t("report.the_model"),
            accuracy=number(self.accuracy.mean),
            baseline=number(self.baseline.mean),
            truth=repr(self.labels[truth]),
            guess=repr(self.labels[guess]),
            rows=_count(self.mean[truth, guess]),
            min=self.min[truth, guess],
            max=self.max[truth, guess],
        )

    def _matrix_table(self, shown: list[int]) -> Table:
        def cell(row: int, column: int) -> str:
            low, high = self.min[row, column], self.max[row, column]
            if low == high:
                return str(low)
            spread = between(low, high, str)
            return t("report.mean_and_range", mean=_count(self.mean[row, column]), range=spread)

        corner = t("report.corner", rows=t("confusion.truth"), columns=t("confusion.predicted"))
        names = [str(self.labels[position]) for position in shown]
        rows = [[str(self.labels[row]), *(cell(row, column) for column in shown)] for row in shown]
        return Table(t("confusion.table.matrix"), [corner, *names], rows)

    def _rates_table(
        self, caption: str, rates: Mapping[Label, Mapping[str, Spread]], shown: list[int]
    ) -> Table:
        def cell(spread: Spread) -> str:
            text = mean_and_range(spread)
            if 0 < spread.n < self.accuracy.n:
                return t("confusion.partly_defined", value=text, count=self.accuracy.n - spread.n)
            return text

        labels = [self.labels[position] for position in shown]
        rows = [[str(label), *(cell(rates[label][rate]) for rate in RATES)] for label in labels]
        undefined = any(not rates[label][rate].n for label in labels for rate in RATES)
        header = [t("confusion.class"), *map(metric_name, RATES)]
        return Table(caption, header, rows, t("confusion.table.undefined") if undefined else None)

    def _chart(self, shown: list[int], table: Table) -> Chart:
        names = [str(self.labels[position]) for position in shown]
        block = np.ix_(shown, shown)
        shares = (self.mean / self.mean.sum(axis=1, keepdims=True).clip(min=1e-12))[block]
        texts = [[_brief_count(v) for v in row] for row in self.mean[block]]
        if len(shown) <= 4:
            for (row, column), low in np.ndenumerate(self.min[block]):
                if low < (high := self.max[block][row, column]):
                    texts[row][column] += f"\n{low}–{high}"
        spec = heat_map(
            Side(t("confusion.truth"), names, named=True),
            Side(t("confusion.predicted"), names, named=True),
            shares,
            texts,
            {"title": t("confusion.chart.legend"), "format": ".0%"},
        )
        return Chart(t("confusion.chart.title"), t("confusion.chart.description"), spec, table)


def confusion_spread(sweep: RunTable) -> ConfusionSpread:
    """The confusion matrix and each class's rates, over all the runs of a classifier's sweep."""
    facts.check_sweep(sweep, "confusion_spread")
    data = sweep.data
    if data is None:
        raise SeedbookError(t("confusion.error.no_predictions"))
    if (
        data.classes is None
        or data.truth is None
        or any(r.predictions is None for r in sweep.scored)
    ):
        raise SeedbookError(t("confusion.error.not_classes", name=sweep.name))
    if (size := len(data.classes)) > MOST_CLASSES:
        raise SeedbookError(t("confusion.error.too_many", count=size, limit=MOST_CLASSES))
    class_sizes = np.bincount(data.truth, minlength=size)
    total = np.zeros((size, size))
    least, most = np.full((size, size), data.n_rows), np.zeros((size, size), dtype=int)
    of_model, of_baseline = [], []
    for run in sweep.scored:
        assert run.predictions is not None
        cells = (
            data.truth[sweep.split_rows[run.split].test].astype(np.intp) * size + run.predictions
        )
        matrix = np.bincount(cells, minlength=size * size).reshape(size, size)
        total += matrix
        least, most = np.minimum(least, matrix), np.maximum(most, matrix)
        actual = matrix.sum(axis=1)
        of_model.append((matrix.diagonal().copy(), actual, matrix.sum(axis=0)))
        majority = np.arange(size) == (class_sizes - actual).argmax()
        of_baseline.append((majority * actual, actual, majority * actual.sum()))
    model, baseline = (
        ClassCounts(*np.array(counts, dtype=float).swapaxes(0, 1))
        for counts in (of_model, of_baseline)
    )
    return ConfusionSpread(
        sweep,
        data.classes,
        mean=read_only(total / len(sweep.scored)),
        min=read_only(least),
        max=read_only(most),
        accuracy=_accuracy(model),
        baseline=_accuracy(baseline),
        per_class=_per_class(data.classes, model),
        baseline_per_class=_per_class(data.classes, baseline),
    )


def _accuracy(counts: ClassCounts) -> Spread:
    return Spread.of(counts.hits.sum(axis=1) / counts.actual.sum(axis=1))


def _per_class(
    labels: tuple[Label, ...], counts: ClassCounts
) -> Mapping[Label, Mapping[str, Spread]]:
    rates = {rate: getattr(counts, rate) for rate in RATES}
    return FrozenDict(
        (label, FrozenDict((rate, Spread.of(rates[rate][:, column])) for rate in RATES))
        for column, label in enumerate(labels)
    )


def _brief_count(mean: float) -> str:
    """In three letters where it can be, so that ten classes fit a phone."""
    count = _count(mean if mean < 10 else round(mean))
    return count[1:] if count.startswith("0.") else count


def _count(mean: float) -> str:
    """A mean number of rows. A mistake that happened at all never shows as 0."""
    return f"{mean:.1g}" if mean < 0.1 else f"{mean:.1f}".removesuffix(".0")
