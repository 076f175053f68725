"""A table is read, screened and split alike in a 32-bit browser and on a desktop."""

import inspect
import json
from base64 import b64encode

import pandas as pd

from seedbook import inspect_table
from seedbook.lab.datasets import Dataset
from seedbook.lab.records import replay_on
from seedbook.records import parse_sweep
from support.cells import printed
from support.lab import orchard


def study(files):
    from base64 import b64decode

    from seedbook import inspect_table
    from seedbook.lab.datasets import Dataset
    from seedbook.lab.experiment import Experiment
    from seedbook.lab.setup import Model, Setup

    tables = [inspect_table(b64decode(file)) for file in files]
    setup = Setup(target="kind", models=[Model("tree")], model_seeds=2)
    made = Experiment(Dataset.from_reading(tables[0]), setup)
    outcome = made.run(n_jobs=1)
    same = [[table.to_dict() for table in tables], made.to_dict(), outcome.runs_csv().decode()]
    return {"same": same, "record": outcome.record().decode()}


def test_the_browser_and_a_desktop_agree(cell_page, tmp_path):
    table = orchard().assign(şehir=["Muğla", "Iğdır", "İzmir"] * 40)
    table["price"] *= 5_000_000
    table = pd.concat([table, table[:30]]).assign(
        id=range(50_000_000_000, 50_000_000_150),
        day=pd.date_range("2040-01-13", periods=150).strftime("%d.%m.%Y"),
    )
    table.to_excel(tmp_path / "table.xlsx", index=False)
    data = table.to_csv(index=False, sep=";", decimal=",").encode("cp1254")
    files = [b64encode(each).decode() for each in (data, (tmp_path / "table.xlsx").read_bytes())]

    code = f"{inspect.getsource(study)}\nimport json\nprint(json.dumps(study({files!r})))"
    found = json.loads(printed(cell_page, code))
    assert found["same"] == study(files)["same"]
    (text, sheet), experiment, _ = found["same"]
    assert text["fingerprint"] == sheet["fingerprint"]
    assert [fix["id"] for fix in experiment["fixes"]] == ["id:id", "date:day", "duplicates"]
    replayed = replay_on(parse_sweep(found["record"]), Dataset.from_reading(inspect_table(data)))
    assert replayed.status == "exact"
