"""A table is read, screened and split alike in a 32-bit browser and on a desktop."""

import inspect
import json
from base64 import b64encode
from pathlib import Path

import numpy as np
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


def test_questions_free_text_and_other_formats_agree_too(cell_page):
    random, herd = np.random.default_rng(0), np.arange(120) // 6
    table = pd.DataFrame(random.normal(size=(20, 2))[herd] + random.normal(0, 0.05, (120, 2)))
    table = table.add_prefix("m").assign(
        name=[f"h{number}_{at % 6}" for at, number in enumerate(herd)],
        ticket=50_200_000_000 + random.choice(40_000, 120, replace=False),
        note=["".join(random.choice(["元気", "食欲", "咳が", "良好"], 8)) for _ in herd],
        kind=random.permutation(["low", "high"] * 10)[herd],
    )
    xls = (Path(__file__).parents[1] / "fixtures/harvest.xls").read_bytes()
    arff = b"@relation r\n@attribute a {x, y}\n@attribute n numeric\n@data\nx,1\ny,2\n"
    files = [b64encode(each).decode() for each in (table.to_csv(index=False).encode(), xls, arff)]

    code = f"{inspect.getsource(study)}\nimport json\nprint(json.dumps(study({files!r})))"
    (tables, plan, _), (here, planned, _) = (
        json.loads(printed(cell_page, code))["same"],
        study(files)["same"],
    )
    assert (tables, plan["fixes"]) == (here, planned["fixes"])
    assert [fix["id"] for fix in plan["fixes"]] == ["text:note", "id:name", "serial:ticket"]
    mixed, apart = plan["questions"][0]["answers"]
    assert mixed["score"] > 0.9 > 0.75 > apart["score"]
