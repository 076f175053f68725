import base64
import hashlib
import json
import subprocess
import sys
import zlib
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.dummy import DummyRegressor
from sklearn.tree import ExtraTreeClassifier

import seedbook as sb
from seedbook.errors import SeedbookError
from seedbook.provenance import running_source
from seedbook.records import dump_sweep, parse_sweep
from support.models import flats
from support.sweeps_to_record import DESIGNS, IRIS, contents, swept

SAMPLE = Path(__file__).parents[1] / "fixtures" / "record-1.json"


def reloaded(sweep):
    return parse_sweep(dump_sweep(sweep))


@pytest.mark.parametrize("design", DESIGNS)
def test_a_record_comes_back_whole(design):
    sweep, *_ = swept(design)
    loaded = reloaded(sweep)
    assert not sweep.failed
    np.testing.assert_array_equal(loaded.scores, sweep.scores)
    assert contents(loaded) == contents(sweep)
    assert loaded.view() == sweep.view()
    assert dump_sweep(loaded) == dump_sweep(sweep)


def test_a_reloaded_sweep_gives_the_same_verdict_and_confusion():
    for options in (
        {"split_seeds": 4},
        {"split_seeds": 1},
        {"split_seeds": 1, "scoring": "f1_macro"},
    ):
        a, b = (sb.seed_sweep(ExtraTreeClassifier(max_depth=d), *IRIS, **options) for d in (1, 5))
        assert sb.compare(reloaded(a), reloaded(b)).view() == sb.compare(a, b).view()
        assert sb.compare(a, reloaded(b)).p_value == sb.compare(a, b).p_value
        assert sb.confusion_spread(reloaded(a)).view() == sb.confusion_spread(a).view()


def test_a_record_is_readable_json_with_every_parameter(tmp_path):
    sweep, X, _ = swept("table")
    sweep.save(tmp_path / "run.json")
    text = (tmp_path / "run.json").read_text("utf-8")
    record = json.loads(text)
    assert (record["format"], record["version"]) == ("seedbook-record", 2)
    assert record["scores"] == sweep.scores.tolist()
    assert json.dumps(sweep.scores[0].tolist()) in text
    assert record["data"]["x_fingerprint"] == sb.fingerprint(X)
    assert record["versions"] == sweep.versions
    assert record["platform"].startswith(sys.platform)
    assert record["seeds"] == [{"extratreeclassifier__random_state": seed} for seed in (4, 0)]
    tree = record["model"]["params"]["steps"][1]["tuple"][1]
    assert tree["params"] == ExtraTreeClassifier(max_depth=3).get_params()


@pytest.mark.parametrize("sample", [SAMPLE, SAMPLE.with_name("record-2.json")])
def test_the_stored_sample_opens_and_replays(sample):
    sweep = sb.Sweep.load(sample)
    assert sweep.scores.tolist() == json.loads(sample.read_bytes())["scores"]
    assert sb.replay(sample, *flats()).status == "exact"


def test_the_running_cell_or_script_is_hashed(tmp_path):
    with running_source("print(1)\r\n"):
        sweep = sb.Sweep.from_scores([0.5])
    assert reloaded(sweep).provenance["source_sha256"] == hashlib.sha256(b"print(1)\n").hexdigest()
    code = b"from seedbook.provenance import source_hash\nprint(source_hash())\n"
    (tmp_path / "train.py").write_bytes(code)
    printed = subprocess.check_output([sys.executable, tmp_path / "train.py"], text=True)
    assert printed.strip() == hashlib.sha256(code).hexdigest()


def test_a_notebook_cell_is_hashed():
    cell = "from seedbook.provenance import source_hash; print(source_hash())"
    shell = "from IPython import InteractiveShell as S; from traitlets.config import Config;"
    shell += "shell = S.instance(config=Config(HistoryManager={'enabled': False}));"
    shell += f"shell.run_cell({cell!r}, store_history=True)"
    printed = subprocess.check_output([sys.executable, "-c", shell], text=True)
    assert printed.strip() == hashlib.sha256(cell.encode()).hexdigest()


SCORES = st.floats(allow_infinity=False, width=64)


@given(st.lists(st.lists(SCORES, min_size=2, max_size=2), max_size=3), st.text())
def test_any_scores_and_names_survive(rows, name):
    sweep = sb.Sweep.from_scores([[0.5, 1], *rows], name=name + "\ud800", greater_is_better=False)
    loaded = parse_sweep(dump_sweep(sweep).encode())
    np.testing.assert_array_equal(loaded.scores, sweep.scores)
    assert (loaded.name, loaded.metric) == (sweep.name, sweep.metric)
    assert len(loaded.failed) == len(sweep.failed)


def test_a_stopped_sweep_stays_stopped():
    sweep, *_ = swept("plain")
    assert reloaded(replace(sweep, runs=sweep.runs[1:])).unfinished == 1


def test_a_setup_travels_with_the_record():
    setup = {"target": "قیمت", "left_out": [], "models": [{"name": "forest", "options": {}}]}
    loaded = parse_sweep(dump_sweep(swept("plain")[0], setup=setup))
    assert reloaded(loaded).provenance["setup"] == setup


def test_equal_predictions_are_stored_once():
    X = np.random.RandomState(0).normal(size=(20_000, 1))
    sweeps = [sb.seed_sweep(DummyRegressor(), X, X[:, 0], model_seeds=n) for n in (1, 10)]
    assert len(dump_sweep(sweeps[1])) < 1.05 * len(dump_sweep(sweeps[0]))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_record_survives_editors_and_other_writers_of_json(encoding):
    sweep, X, y = swept("table")
    whole = json.loads(
        dump_sweep(sweep), parse_float=lambda n: float(n) if float(n) % 1 else int(float(n))
    )
    text = json.dumps(whole, indent=4, sort_keys=True, ensure_ascii=False).replace("\n", "\r\n")
    result = sb.replay(parse_sweep(text.encode(encoding)), X, y)
    assert (result.status, result.changed) == ("exact", ())


def edited(**changes):
    return json.dumps(json.loads(dump_sweep(swept("plain")[0])) | changes)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (lambda: b"", "not a Seedbook record"),
        (lambda: b"\x80\x04pickle", "not a Seedbook record"),
        (lambda: "[1, 2]", "not a Seedbook record"),
        (lambda: "[" * 100_000, "not a Seedbook record"),
        (lambda: dump_sweep(swept("plain")[0])[:900], "cut short at line"),
        (lambda: edited(version=3, scores="a new layout"), "version 3, from a newer Seedbook"),
        (lambda: edited(scores=[[0.5]]), "damaged: scores"),
        (lambda: edited(scores=[["0.5", 1], [1, 1]]), "damaged: scores"),
        (lambda: edited(model_seeds=[0, 0]), "damaged: model_seeds"),
        (lambda: edited(scores=[[np.nan, 1], [1, 1]]), "holds NaN"),
        (lambda: edited(runs=[]), "damaged: runs"),
        (lambda: edited(arrays=[]), "damaged: data.truth"),
        (lambda: edited().replace('"zlib": "eA', '"zlib": "eB', 1), r"damaged: arrays\[0\].zlib"),
        (lambda: edited(arrays=[{"dtype": "|O", "shape": [1], "zlib": ""}]), "dtype"),
        (lambda: edited(arrays=[{"dtype": "<f8", "shape": [10**12], "zlib": ""}]), "limit is"),
    ],
)
def test_a_bad_file_gets_a_clear_error(content, words):
    with pytest.raises(SeedbookError, match=words):
        parse_sweep(content())


def test_reading_imports_nothing_that_the_record_names():
    sweep = parse_sweep(edited(model={"class": "tabnanny.Model", "params": {}}))
    assert sweep.mean == swept("plain")[0].mean
    assert "tabnanny" not in sys.modules


def test_a_small_record_that_stands_for_endless_work_is_refused():
    record, rows, seeds = json.loads(edited()), 2_000_000, list(range(200))
    packed = base64.b64encode(zlib.compress(b"\0\1" * (rows // 2))).decode()
    place = len(record["arrays"])
    record["arrays"].append({"dtype": "|u1", "shape": [rows], "zlib": packed})
    record["data"].update(n_rows=rows, truth=place)
    for split in record["splits"]["rows"]:
        split["test"] = place
    runs = [{"split": s, "model_seed": m, "predictions": place} for s in (0, 1) for m in seeds]
    record.update(model_seeds=seeds, seeds=[{}] * 200, scores=[[0.5] * 200] * 2, runs=runs)
    with pytest.raises(SeedbookError, match="too long to use"):
        parse_sweep(json.dumps(record))


def test_rows_that_a_record_only_claims_are_never_laid_out():
    record = json.loads(dump_sweep(swept("folds")[0]))
    record["data"].update(n_rows=125_000_000, truth=None, classes=None)
    for run in record["runs"]:
        del run["predictions"]
    with pytest.raises(SeedbookError, match="n_train"):
        parse_sweep(json.dumps(record))
    for split in record["splits"]["rows"]:
        split["n_train"] = 125_000_000 - 75
    record["splits"]["splitter"] = None
    claimed = parse_sweep(json.dumps(record))
    assert len(sb.make_script(claimed)) < 10_000
    with pytest.raises(SeedbookError, match="is now 150"):
        sb.replay(claimed, *swept("folds")[1:])
