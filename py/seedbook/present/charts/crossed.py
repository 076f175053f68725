"""A crossed sweep's scores as a heat map."""

import numpy as np

from seedbook.core.table import RunTable
from seedbook.i18n import t
from seedbook.present.charts.dots import factor_title, runs_table
from seedbook.present.charts.heat import Side, heat_map
from seedbook.present.charts.parts import MOST_TABLE_ROWS
from seedbook.present.view import Chart, Table
from seedbook.present.wording import metric_name, number


def crossed_heat_map(sweep: RunTable) -> Chart:
    """The first two factors that vary, averaged over a third."""
    down, across, *rest = sweep.varied
    cells = np.ma.masked_invalid(sweep.scores.squeeze())
    values = (cells.mean(axis=2) if rest else cells).filled(np.nan)
    rows, columns = (
        Side(factor_title(sweep, factor), [str(label) for label in sweep.levels[factor]])
        for factor in (down, across)
    )
    texts = [[number(value) for value in row] for row in values.tolist()]
    title = t("variance.heat.title_averaged" if rest else "variance.heat.title")
    table = runs_table(sweep)
    if values.size <= 2 * MOST_TABLE_ROWS:
        corner = t("report.corner", rows=rows.title, columns=columns.title)
        body = [[label, *row] for label, row in zip(rows.labels, texts, strict=True)]
        table = Table(title, [corner, *columns.labels], body)
    legend = {"title": metric_name(sweep.metric.name)}
    description = t("variance.heat.description", rows=rows.title, columns=columns.title)
    return Chart(title, description, heat_map(rows, columns, values, texts, legend), table)
