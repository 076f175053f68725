"""A saved model predicts from new rows that are as messy as its training table."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from seedbook import read_table
from seedbook.errors import SeedbookError
from seedbook.lab.datasets import Dataset
from seedbook.lab.experiment import Experiment
from seedbook.lab.setup import Model, Setup
from seedbook.models import parse_model
from seedbook.tables.reading import TableWarning, inspect_table

HEADER = "area;city;rooms;lift;sold"
CLEAN = "80,5;Ankara;2;true;2024-03-02"


def houses():
    random = np.random.default_rng(0)
    table = pd.DataFrame(
        {
            "area": random.uniform(40, 200, 90).round(1),
            "city": random.choice(["Ankara", "Bursa", "Van"], 90),
            "rooms": random.choice(["1", "2", "3+"], 90),
            "lift": random.choice([True, False], 90),
            "sold": pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(0, 300, 90), "D"),
        }
    )
    return table.assign(price=table.area + 30 * (table.city == "Ankara") + random.normal(0, 9, 90))


def saved(model="linear", **choices):
    text = houses().to_csv(index=False, sep=";", decimal=",", date_format="%d.%m.%Y")
    data = Dataset.from_reading(inspect_table(text.encode()))
    setup = Setup(target="price", models=(Model(model),), model_seeds=1, split_seeds=1, **choices)
    return parse_model(Experiment(data, setup).run().model_file())


@pytest.fixture(scope="module")
def model():
    return saved(undo=("date:sold",))


def predict(model, *rows, header=HEADER):
    table = inspect_table("\n".join([header, *rows]).encode(), header_row=1).frame
    return model.predict(table).tolist()


def test_it_predicts_as_plain_scikit_learn_does():
    table = houses()
    plain = make_pipeline(StandardScaler(), Ridge()).fit(table[["area", "lift"]], table.price)
    found = saved(drop=("city", "rooms")).predict(table)
    assert found == pytest.approx(plain.predict(table[["area", "lift"]]))


@pytest.mark.parametrize(
    "row",
    [
        CLEAN,  # Alone, its rooms are read as a number.
        "80,5; ANKARA. ;2;TRUE;2024-03-02",
        "۸۰٫۵;ankara;۲;true;02.03.2024",
        "80,5;Ankara;2;true;45353",
    ],
)
def test_a_row_means_the_same_however_it_is_written(model, row):
    assert predict(model, row) == pytest.approx(predict(model, CLEAN, "50;Van;3+;;")[:1])


def test_columns_may_be_retyped_moved_or_added(model):
    header = "Sold;note;LIFT;rooms;city;Area"
    assert predict(model, "2024-03-02;x;true;2;Ankara;80,5", header=header) == predict(model, CLEAN)


@pytest.mark.parametrize("area", ["3310000000", "-999", "ask", "inf"])
def test_a_slip_is_named_and_gets_the_median(model, area):
    median = str(houses().area.median()).replace(".", ",")
    with pytest.warns(TableWarning, match="“area”"):
        found = predict(model, CLEAN.replace("80,5", area))
    assert found == pytest.approx(predict(model, CLEAN.replace("80,5", median)))


@pytest.mark.parametrize("name", ["linear", "knn", "dummy"])
def test_cells_may_be_missing_although_none_was_in_training(name):
    assert np.isfinite(predict(saved(name, undo=("date:sold",)), "80,5;;;;", "?;;;;")).all()


def test_a_wrong_table_gets_a_message(model):
    with pytest.raises(SeedbookError, match="no column “city”"):
        model.predict(read_table(b"area,town\n80,Van\n"))
    with pytest.raises(SeedbookError, match="named columns"):
        model.predict([[80, "Van", "2", True, "2024-03-02"]])
