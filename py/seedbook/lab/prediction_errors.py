"""How far a regression's predictions are from the truth, over the runs of a sweep."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from seedbook.api import Sweep
from seedbook.i18n import grouped, t
from seedbook.present.charts.parts import GREY, dots, quantity, short, specification
from seedbook.present.view import Chart, Table, View
from seedbook.present.wording import number

MOST_DOTS = 1000
WORST_ROWS = 10


def errors_view(sweep: Sweep, target: str, row_numbers: NDArray[Any]) -> View:
    """`sweep` has at least one scored run, and `row_numbers` are the file's for its rows."""
    assert sweep.data is not None and sweep.data.truth is not None
    truth = sweep.data.truth
    total, times = np.zeros(len(truth)), np.zeros(len(truth))
    measures, baselines = [], {}
    for run in sweep.runs:
        if run.score is None or run.predictions is None:
            continue
        split = sweep.split_rows[run.split]
        errors = run.predictions - truth[split.test]
        total[split.test] += run.predictions
        times[split.test] += 1
        sizes = np.abs(errors)
        measures.append((sizes.mean(), np.median(sizes), np.sqrt(np.mean(sizes**2)), errors.mean()))
        if run.split not in baselines:
            baselines[run.split] = np.abs(truth[split.test] - truth[split.train].mean()).mean()
    by_measure = np.array(measures).T
    spreads = [[number(float(f(each))) for f in (np.mean, np.min, np.max)] for each in by_measure]
    names = ("mean_absolute", "median_absolute", "root_mean_squared", "mean_signed")
    table = Table(
        t("lab.errors.caption"),
        [t(f"lab.errors.{name}") for name in ("error", "mean", "lowest", "highest")],
        [[t(f"lab.errors.{name}"), *spread] for name, spread in zip(names, spreads, strict=True)],
    )
    mean, low, high = spreads[0]
    notes = [t("lab.errors.baseline", error=number(sum(baselines.values()) / len(baselines)))]
    tested = np.flatnonzero(times)
    if len(tested) > MOST_DOTS:
        notes.append(t("lab.errors.sample", shown=grouped(MOST_DOTS), count=grouped(len(tested))))
    chart = _chart(row_numbers[tested], truth[tested], total[tested] / times[tested])
    sentence = t("lab.errors.sentence", target=target, mean=mean, low=low, high=high)
    return View(sentence, notes, [chart], [table]).quotable()


def _chart(rows: NDArray[Any], actual: NDArray[Any], predicted: NDArray[Any]) -> Chart:
    by_error = np.argsort(-np.abs(predicted - actual), kind="stable")
    # Evenly through the ranks of error, so that the sample is true to the whole and has the worst.
    shown = by_error[np.linspace(0, len(rows) - 1, min(len(rows), MOST_DOTS)).astype(np.intp)]
    points = [
        {"row": int(rows[at]), "actual": short(actual[at]), "predicted": short(predicted[at])}
        for at in shown
    ]
    titles = {name: t(f"lab.errors.{name}") for name in ("row", "actual", "predicted")}
    axis = {"tickCount": 5, "format": "~s" if np.abs(actual).max() >= 1e6 else "~g"}
    x, y = (
        quantity(name, titles[name], scale={"zero": False}, axis=axis)
        for name in ("actual", "predicted")
    )
    ends = [{"actual": end, "predicted": end} for end in map(short, (actual.min(), actual.max()))]
    diagonal = {
        "data": {"values": ends},
        "mark": {"type": "line", "strokeDash": [4, 4], "color": GREY},
    }
    tooltip = [quantity(name, title) for name, title in titles.items()]
    cloud = {
        "data": {"values": points},
        "mark": dots(len(points)),
        "encoding": {"tooltip": tooltip},
    }
    spec = specification(280, [diagonal, cloud], encoding={"x": x, "y": y})
    worst = [
        [str(rows[at]), number(actual[at]), number(predicted[at])] for at in by_error[:WORST_ROWS]
    ]
    table = Table(t("lab.errors.worst"), list(titles.values()), worst)
    return Chart(t("lab.errors.chart"), t("lab.errors.description"), spec, table)
