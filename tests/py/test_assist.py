"""What the editor is told while the student types, and the list of variables."""

import inspect

import numpy as np
import pandas as pd
from sklearn.svm import SVC

from seedbook.kernel.calls import assist, variables

IMPORTS = "%matplotlib inline\nimport pandas as pd\nfrom sklearn.svm import SVC"


def at(head, tail="", **held):
    listed = [
        {"name": name, "type": type(value).__name__, "module": type(value).__module__}
        for name, value in held.items()
    ]
    return {"earlier": IMPORTS, "head": head, "tail": tail, "variables": listed}


def test_names_come_from_earlier_cells_and_from_what_variables_hold():
    assert assist.complete(at("種 = '🌱'; pd.read_cs")) == ["read_csv"]
    assert assist.complete(at("SVC(kern", ")")) == ["kernel="]
    assert assist.complete(at("table.group")) == []
    assert assist.complete(at("table.group", table=pd.DataFrame())) == ["groupby"]
    assert assist.complete(at("model = unknown()\nif 1:\n  model.fi", model=SVC()))[0] == "fit"
    assert "__len__" not in assist.complete(at("[]."))
    assert "__len__" in assist.complete(at("[].__"))


def test_a_signature_tells_of_the_argument_that_is_being_typed():
    call = assist.signature(at("SVC(C=2, kernel=", ")"))
    names = [each.partition("=")[0] for each in call["parameters"]]
    assert names == list(inspect.signature(SVC).parameters)
    assert names[call["current"]] == "kernel"
    assert call["about"].startswith("C-Support Vector Classification.\nkernel : {")
    overloaded = assist.signature(at("pd.read_csv("))
    assert overloaded["parameters"][0] == "filepath_or_buffer"
    assert overloaded["about"].startswith(inspect.getdoc(pd.read_csv).partition("\n")[0])
    assert assist.signature(at("1 + ")) is None


def test_documentation_is_that_of_a_name_or_of_a_parameter():
    assert assist.documentation(at("SV"), "SVC").startswith(inspect.getdoc(SVC)[:200])
    assert "comma-separated" in assist.documentation(at("pd.read_c"), "read_csv")
    assert assist.documentation(at("SVC(de"), "degree=").startswith("degree : int")


def test_code_is_read_and_never_run(tmp_path):
    path = tmp_path / "ran"
    assist.complete(at(f"open({str(path)!r}, 'w').wri"))
    assert not path.exists()


def test_variables_are_listed_without_running_the_students_code(monkeypatch):
    class Trap(list):
        def __getattribute__(self, name):
            raise AssertionError(name)

        __len__ = __repr__ = None

    held = {
        "X": np.zeros((3, 2)),
        "table": pd.DataFrame({"a": [1], "b": [2]}),
        "score": np.float64(0.5),
        "word": "x" * 1000,
        "huge": 10**5000,
        "trap": Trap([1, 2]),
        "pd": pd,
        "SVC": SVC,
        "at": at,
        "_hidden": 1,
    }
    monkeypatch.setattr(variables, "NAMESPACE", held)
    assert [(v["name"], v["type"], v["shape"], v["value"]) for v in variables.listed()] == [
        ("X", "ndarray", "(3, 2)", "float64"),
        ("table", "DataFrame", "(1, 2)", "a, b"),
        ("score", "float64", "", "0.5"),
        ("word", "str", "1000", "'" + "x" * 58 + "…"),
        ("huge", "int", "", ""),
        ("trap", "Trap", "2", ""),
    ]
