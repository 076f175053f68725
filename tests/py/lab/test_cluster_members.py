"""The clusters themselves, on tables whose clusters are known."""

import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import seedbook as sb
from seedbook.lab.setup import Model
from seedbook.present.charts.labels import LINE_BREADTH, breadth, fitted
from seedbook.statistics.membership import firmness
from support.lab import experiment

SIZES = [50, 30, 20]


def shoppers():
    random, group = np.random.default_rng(0), np.repeat([0, 1, 2], SIZES)
    return pd.DataFrame(
        {
            "age": (np.array([25, 70, 25])[group] + random.normal(0, 2, 100)).round(1),
            "spend": (np.array([-10, -10, 90])[group] + random.normal(0, 4, 100)).round(2),
            "cluster": np.array(["=1+1", "b", "b"])[group],
        }
    )


def clustered(table, **parameters):
    model = Model("kmeans", {"max_clusters": 4, "n_init": 3, **parameters})
    return experiment(table, None, [model], model_seeds=3).run()


def test_planted_clusters_get_their_sizes_traits_map_and_rows():
    table = shoppers()
    outcome = clustered(table)
    view = outcome.sections()[1].view
    assert view.sentence.startswith("With 3 clusters, the sizes are 50; 30; 20. 100% of the rows")
    assert "“cluster” is more often “=1+1” (100%; all rows 50%)" in view.notes[0]
    assert f"(rows: 30): high “age” (mean {table.age[50:80].mean():.0f};" in view.notes[1]
    assert "(rows: 20): high “spend”" in view.notes[2]
    points = pd.DataFrame(view.charts[0].spec["data"]["values"])
    assert points.groupby("c").size().tolist() == SIZES
    assert points.groupby("c").x.std().max() < points.x.std() / 5

    rows = pd.read_csv(io.BytesIO(outcome.clusters_csv()))
    assert rows["_row"].tolist() == list(range(2, 102))
    assert rows["_cluster"].tolist() == np.repeat([1, 2, 3], SIZES).tolist()
    assert rows[["age", "spend"]].equals(table[["age", "spend"]])
    assert set(rows["cluster"]) == {"'=1+1", "b"}


def test_a_chosen_number_is_described_and_a_forced_cut_is_less_firm():
    members = clustered(shoppers(), n_clusters=6).members[0]
    assert (len(members.sizes), members.silhouette) == (6, None)
    assert members.firmness.mean() < 0.9


def test_one_feature_with_fewer_values_than_clusters_has_a_map():
    view = clustered(pd.DataFrame({"x": [0, 0, 0, 5, 5] * 4})).members[0].view()
    assert "the sizes are 12; 8." in view.sentence


def test_firmness_ignores_the_numbering_and_unseen_rows():
    reference = np.array([1, 1, 1, 2, 2, 2])
    others = [np.array([2, 2, 1, 1, 1, 1]), np.array([0, 1, 1, 2, 2, 0])]
    assert firmness(reference, others).tolist() == [1, 1, 0.5, 1, 1, 1]


def test_the_arabic_headline_keeps_its_range_out_of_a_formula():
    outcome = clustered(shoppers())
    sb.set_language("ar")
    try:
        sentence = "".join(filter(str.isprintable, outcome.view().sentence))
    finally:
        sb.set_language("en")
    assert sentence.startswith("حين يكون عدد العناقيد من 2 إلى 4،")


@pytest.mark.parametrize("lines", [1, 3])
@given(st.lists(st.text("ab ", min_size=1, max_size=60), min_size=1, max_size=20, unique=True))
def test_long_class_names_fit_an_axis_and_stay_apart(lines, ends):
    cut = fitted([f"a class with a long name {end}." for end in ends], lines)
    assert len(set(map(tuple, cut))) == len(ends)
    assert all(len(each) <= lines and max(map(breadth, each)) <= LINE_BREADTH for each in cut)
