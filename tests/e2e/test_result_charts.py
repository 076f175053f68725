"""The library's results, computed and drawn in a real browser."""

import numpy as np
import pytest
from playwright.sync_api import expect

from support.cells import cells_page, printed

ANALYSES = """
import seedbook as sb
from sklearn.cluster import KMeans
from sklearn.datasets import load_wine
from sklearn.neural_network import MLPClassifier
from sklearn.tree import ExtraTreeClassifier

X, y = load_wine(return_X_y=True)
X = (X - X.mean(axis=0)) / X.std(axis=0)
names = [["Barolo", "日本", "ایران"][code] for code in y]
network = MLPClassifier((4,), max_iter=5, early_stopping=True, batch_size=16)
three = sb.seed_sweep(network, X, names, split_seeds=3, model_seeds=3, order_seeds=3)
a, b = (
    sb.seed_sweep(ExtraTreeClassifier(max_depth=depth), X, y, split_seeds=1, scoring="f1_macro")
    for depth in (2, 4)
)
sources, verdict = sb.variance_sources(three), sb.compare(a, b)
confusion, clusters = sb.confusion_spread(three), sb.cluster_stability(KMeans(), X, k=3, seeds=3)
figures = [sources.only["order"].high, verdict.low, verdict.detectable, confusion.accuracy.mean]
figures.append(clusters.subsamples[3].mean)
"""


@pytest.fixture
def phone(new_context, site):
    page = new_context(viewport={"width": 360, "height": 740}).new_page()
    page.goto(site.publish("cells.html", cells_page("")))
    return page


def assert_drawn_within_the_screen(page, count):
    drawings = page.locator("figure .plot").locator("svg, canvas")
    expect(drawings).to_have_count(count)
    for drawing in drawings.all():
        box = drawing.bounding_box()
        assert box["width"] > 250 and box["x"] + box["width"] <= 360


def test_every_analysis_matches_the_desktop_and_fits_a_phone(phone):
    desktop = {}
    exec(ANALYSES, desktop)
    shown = "for result in (three, sources, verdict, confusion, clusters): display(result)"
    in_browser = printed(phone, f"{ANALYSES}\n{shown}\nprint(*figures)")
    assert np.array(in_browser.split(), dtype=float) == pytest.approx(desktop["figures"])
    assert_drawn_within_the_screen(phone, 8)


def test_ten_thousand_runs(phone):
    code = """
import numpy as np, seedbook as sb
sweep = sb.Sweep.from_scores(np.random.default_rng(0).normal(0.9, 0.01, (100, 100)))
display(sweep)
sb.variance_sources(sweep)
"""
    printed(phone, code)
    assert_drawn_within_the_screen(phone, 3)
