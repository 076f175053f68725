"""Records, fingerprints and model files cross between a 32-bit browser and a 64-bit desktop."""

import base64
import hashlib
import inspect
import json

import numpy as np
import pytest
from sklearn.decomposition import NMF
from sklearn.preprocessing import PolynomialFeatures

from seedbook.records import parse_sweep
from support import crossing, models
from support.cells import printed
from support.model_files import edited

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")


def test_files_cross_in_both_directions(cell_page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    helpers = inspect.getsource(crossing).replace("from support.models import", "#")
    printed(cell_page, inspect.getsource(models) + helpers)
    making = "import json\nprint(json.dumps(make_files()))"
    browser, desktop = json.loads(printed(cell_page, making)), crossing.make_files()
    using = f"print(json.dumps(use_files({desktop['files']!r})))"
    in_browser = json.loads(printed(cell_page, using))
    on_desktop = crossing.use_files(browser["files"])

    assert (browser["bits"], desktop["bits"]) == (32, 64)
    assert browser["fingerprints"] == desktop["fingerprints"]
    for made, used in [(browser, on_desktop), (desktop, in_browser)]:
        assert used["probabilities"].keys() == {*models.classifiers(), "categories"}
        for name, expected in made["probabilities"].items():
            np.testing.assert_allclose(
                used["probabilities"][name], expected, atol=1e-12, err_msg=name
            )
        statuses = {name: status for name, (status, _) in used["replays"].items()}
        assert (statuses["forest"], statuses["network"]) == ("exact", "exact")
        assert statuses["ridge"] in ("exact", "close")
        for _, changed in used["replays"].values():
            assert set(changed) - {"versions"} == {"platform"}

    record = parse_sweep(base64.b64decode(browser["files"]["forest.json"]))
    assert record.provenance["source_sha256"] == hashlib.sha256(making.encode()).hexdigest()
    writing = "print(sb.make_script('network.json', load_data='X, y = flats()'))"
    lines = printed(cell_page, printed(cell_page, writing)).splitlines()[1:]
    recorded = parse_sweep(base64.b64decode(desktop["files"]["network.json"]))
    assert [float(line.split()[-1]) for line in lines] == recorded.scores.ravel().tolist()


def test_a_browser_refuses_a_costly_model_and_goes_on(cell_page):
    X = np.arange(1.0, 31).reshape(10, 3)
    files = [
        edited(PolynomialFeatures(7).fit(X), {7: 300, 120: 4_590_551}),
        edited(NMF(2, solver="mu", tol=0, max_iter=77).fit(X), {77: 10**9}),
    ]
    code = f"""
import seedbook as sb
from seedbook.models import parse_model
for content in {files!r}:
    try:
        parse_model(content)
    except sb.SeedbookError as error:
        print(error)
try:
    sb.Sweep.from_scores([0.8, 0.9]).save_chart("chart.pdf")
except sb.SeedbookError as error:
    print(error)
"""
    *refusals, advice = printed(cell_page, code).splitlines()
    assert ["far more memory or time" in line for line in refusals] == [True, True]
    assert "press SVG or PNG" in advice
