"""Every result shows itself as text, HTML and charts, and users' text stays text."""

import json
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from markdown_it import MarkdownIt
from sklearn.cluster import KMeans
from sklearn.datasets import load_wine
from sklearn.tree import ExtraTreeClassifier

import seedbook as sb
from seedbook.present.rendering import render
from seedbook.present.view import VEGA_LITE_MIMES, VIEW_MIME
from seedbook.present.wording import amount, number

MARKUP = "<img src=x onerror=\"f('\\')\"> | *50%*"
X, y = load_wine(return_X_y=True)


@pytest.fixture(scope="module")
def results():
    labels = np.array([MARKUP, "日本", "ایران"])[y]
    a, b, c = (
        sb.seed_sweep(ExtraTreeClassifier(max_depth=depth), X, labels, split_seeds=3, name=MARKUP)
        for depth in (1, 3, 9)
    )
    comparisons = [sb.compare(a, b, margin=0.01), sb.compare(a, b, c)]
    clusters = sb.cluster_stability(KMeans(), X, k=[2, 3], seeds=2)
    return [a, sb.confusion_spread(a), *comparisons, sb.variance_sources(a), clusters]


def test_every_chart_draws_with_marks(results):
    charts = [chart for result in results for chart in result.plot().charts]
    drawings = render([chart.standalone(360) for chart in charts], "svg")
    for chart, svg in zip(charts, map(bytes.decode, drawings), strict=True):
        drawing = ElementTree.fromstring(svg)
        assert float(drawing.get("width")) <= 380
        assert re.search(r"mark-(symbol|rect) role-mark[^>]*><path", svg), chart.title
        assert "NaN" not in svg
        assert chart.table.rows


def test_users_text_stays_text(results):
    for result in results[:4]:
        assert MARKUP in str(result)
        assert "<img" not in result._repr_mimebundle_()["text/html"]
        rendered = MarkdownIt().enable("table").render(result.to_markdown())
        assert "<table>" in rendered
        assert not re.search("<img|<em>", rendered)
        assert not re.search(r"(?<!\\)%", result.to_latex())


def test_jupyter_gets_the_table_and_each_chart(results):
    shell = InteractiveShell.instance()
    try:
        with capture_output() as captured:
            shell.display_formatter.format(results[4])
    finally:
        InteractiveShell.clear_instance()
    text, *charts = (output.data for output in captured.outputs)
    assert "<table" in text["text/html"]
    assert [chart[VEGA_LITE_MIMES[0]]["width"] for chart in charts] == [560, 560]


@given(
    arrays(
        float,
        array_shapes(max_dims=3, max_side=4),
        elements=st.sampled_from([0.0, 0.1, 0.5, 1.0, -3e7, 1e-9, 1e59, 1e300, np.nan, np.inf]),
    ),
    st.booleans(),
)
def test_any_scores_give_valid_json_or_a_clear_error(grid, greater_is_better):
    def sweep(scores=grid):
        return sb.Sweep.from_scores(
            scores, n_train=3, n_test=1, greater_is_better=greater_is_better
        )

    for make in (
        sweep,
        lambda: sb.variance_sources(sweep()),
        lambda: sb.compare(sweep(), sweep(grid[::-1] / 2)),
    ):
        try:
            view = make()._repr_mimebundle_()[VIEW_MIME]
        except sb.SeedbookError:
            continue
        assert json.loads(json.dumps(view, allow_nan=False))["sentence"].endswith(".")


def test_numbers_keep_their_meaning_at_any_size():
    shown = [number(value) for value in (0.91111, 1, 45.321, 1204500.4, 0.001234, -0.5, 3e-9)]
    assert shown == ["0.911", "1.000", "45.32", "1,204,500", "0.00123", "-0.500", "3e-09"]
    assert amount(0.00816) == "0.0082"
