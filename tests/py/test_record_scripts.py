import ast
import json
import runpy
import shlex
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import sklearn
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from packaging.requirements import Requirement
from scipy import sparse

import seedbook as sb
from seedbook.cli import seedbook
from seedbook.errors import SeedbookError
from seedbook.records import dump_sweep, parse_sweep
from support.lab import orchard
from support.sweeps_to_record import DESIGNS, swept


def edited(design, edit):
    record = json.loads(dump_sweep(swept(design)[0]))
    edit(record)
    return parse_sweep(json.dumps(record))


def data_files(X, y, folder):
    if isinstance(X, pd.DataFrame):
        pd.concat([y, X], axis=1).to_csv(folder / "table.csv", index=False)
        return [folder / "table.csv"]
    np.save(folder / "y.npy", y)
    if sparse.issparse(X):
        sparse.save_npz(folder / "X.npz", X)
        return [folder / "X.npz", folder / "y.npy"]
    np.save(folder / "X.npy", X)
    return [folder / "X.npy", folder / "y.npy"]


def printed_scores(output):
    return [float(line.split()[-1]) for line in output.splitlines()[1:]]


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("design", DESIGNS)
def test_the_script_prints_the_same_scores(design, tmp_path, monkeypatch, capsys):
    sweep, X, y = swept(design)
    script = tmp_path / "script.py"
    script.write_text(sb.make_script(parse_sweep(dump_sweep(sweep))), "utf-8")
    monkeypatch.setattr(sys, "argv", [script, *map(str, data_files(X, y, tmp_path))])
    runpy.run_path(script, run_name="__main__")
    assert printed_scores(capsys.readouterr().out) == sweep.scores.ravel().tolist()


def test_a_script_on_a_bundled_data_set_needs_neither_files_nor_seedbook():
    sweep = swept("order")[0]
    code = "import sys; sys.modules['seedbook'] = None\n" + sb.make_script(sweep)
    output = subprocess.check_output([sys.executable, "-W", "ignore", "-c", code], text=True)
    assert printed_scores(output) == sweep.scores.ravel().tolist()


def test_the_caller_can_say_how_the_data_is_loaded(capsys):
    sweep = swept("table")[0]
    script = sb.make_script(sweep, load_data="from support.models import flats\nX, y = flats()")
    exec(script, {"__name__": "__main__"})
    assert printed_scores(capsys.readouterr().out) == sweep.scores.ravel().tolist()


def test_defaults_are_spelled_out_for_another_version():
    assert "criterion" not in sb.make_script(swept("plain")[0])
    older = edited("plain", lambda record: record["versions"].update({"scikit-learn": "1.2.0"}))
    assert "criterion='gini'" in sb.make_script(older)


def shape_of(script):
    return [type(node) for node in ast.walk(ast.parse(script))]


@given(st.text() | st.sampled_from(["'); import os #", '"""\nimport os', "\\", "\u2028x", "{0}"]))
def test_text_from_a_record_is_only_ever_a_literal(text):
    def script_with(words):
        def edit(record):
            record["name"] = record["metric"]["name"] = record["platform"] = words
            record["versions"]["scikit-learn"] = record["data"]["form"]["target"] = words + "?"
            record["data"]["form"]["columns"][3] = words + "!"
            record["model"]["params"]["steps"][1]["tuple"][1]["params"]["criterion"] = words
            record["seeds"] = [{words.replace(".", "") + "random_state": 0}] * 2

        return sb.make_script(edited("table", edit))

    assert shape_of(script_with(text)) == shape_of(script_with("plain"))


def test_requirements_pin_the_few_libraries_that_decide_the_numbers():
    lines = sb.make_requirements(swept("table")[0]).splitlines()
    pins = {pin.name: str(pin.specifier) for pin in map(Requirement, lines[1:])}
    assert lines[0] == f"# Python {sys.version.split()[0]}"
    assert pins.keys() == {"numpy", "pandas", "scikit-learn", "scipy"}
    assert pins["scikit-learn"] == f"=={sklearn.__version__}"


@pytest.mark.parametrize(
    "version", ["1.0\n-e .", "1.0 --index-url x", "1.0; x", "١.٠", "1.0\n", ""]
)
def test_requirements_refuse_what_is_not_a_version(version):
    with pytest.raises(SeedbookError, match="not a version"):
        sb.make_requirements(edited("plain", lambda r: r["versions"].update(numpy=version)))


def test_a_record_cannot_add_a_package():
    sweep = edited("plain", lambda record: record["versions"].update({"other-package": "1.0"}))
    assert "other-package" not in sb.make_requirements(sweep)


def test_a_script_that_gets_other_scores_fails():
    code = "from support.models import flats\nX, y = flats()\ny = y[::-1]"
    with pytest.raises(SystemExit, match="not the record's"):
        exec(sb.make_script(swept("table")[0], load_data=code), {"__name__": "__main__"})


@pytest.mark.parametrize(
    "choices",
    [
        "messy.csv -t kind",
        "messy.csv -t price --split kfold --folds 2 --drop soil",
        "wine",
        "iris --drop 'petal length (cm)' --split random",
        "diabetes",
    ],
)
def test_the_script_of_a_lab_record_prints_its_scores(choices, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SEEDBOOK_CACHE", str(tmp_path))
    table = orchard()
    table.loc[::6, "kind"] = table["kind"][::6].str.title()
    table.loc[::9, "weight"] = -999
    pd.concat([table, table[:20]]).to_csv("messy.csv", sep=";", decimal=",", index=False)
    line = shlex.split(f"sweep {choices} -m tree --seeds 2 -q -j 1 --save run.json")
    assert CliRunner().invoke(seedbook, line).exit_code == 0
    monkeypatch.setattr(sys, "argv", ["script.py", "messy.csv"])
    exec(script := sb.make_script("run.json"), {"__name__": "__main__"})
    scores = sb.Sweep.load("run.json").scores
    assert printed_scores(capsys.readouterr().out) == scores.ravel().tolist()
    assert ("seedbook" in script) == (" " in choices)
