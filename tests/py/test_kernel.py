"""Running a cell, with a stand-in for the page."""

import asyncio

import pytest

from seedbook.kernel import host
from seedbook.kernel.dispatch import dispatch


@pytest.fixture
def outputs(monkeypatch):
    sent = []

    class Page(host.Host):
        def send(self, message, *arguments):
            if message == "emit":
                sent.extend(arguments)

    monkeypatch.setattr(host, "current", Page())
    monkeypatch.setattr("seedbook.kernel.execute.NAMESPACE", {"__name__": "__main__"})
    return sent


def run(code, name="cell"):
    request = dispatch("cell.run", {"code": code, "name": name}, "en", lambda reply: reply)
    return asyncio.run(request)["error"]


@pytest.mark.parametrize(
    ("code", "shown"),
    [
        ("x = 2\nx + 1", ["3"]),
        ("x = 2\nx + 1;  # quiet", []),
        ("'é' * 2 ;", []),
        ("1; 2", ["2"]),
        ("None", []),
        ("# only a comment", []),
        ("import asyncio\nx = await asyncio.sleep(0, 5)\nawait asyncio.sleep(0, x)", ["5"]),
        ("import pandas\npandas.DataFrame", ["<class 'pandas.DataFrame'>"]),
        ("from sklearn.svm import SVC\nSVC(C=2)", ["SVC(C=2)"]),
    ],
)
def test_the_last_expression_is_shown(outputs, code, shown):
    assert run(code) is None
    assert [output["text"] for output in outputs] == shown


def test_a_table_is_shown_as_html(outputs):
    run("import pandas\npandas.DataFrame({'<b>': [1]})")
    assert "<th>&lt;b&gt;</th>" in outputs[0]["html"]


def test_a_crowded_figure_stays_small_and_keeps_its_text(outputs):
    code = """
from matplotlib.figure import Figure
figure = Figure()
axes = figure.subplots()
axes.scatter(range(30_000), range(30_000), label="points")
axes.set(title="دقت مدل MLP", xlabel="正解率")
axes.legend()
figure
"""
    assert run(code) is None
    (image,) = outputs
    assert len(image["data"]) < 200_000
    assert ">\u2067دقت مدل MLP\u2069<" in image["data"]
    assert ">正解率<" in image["data"]
    assert image["alt"] == "Figure: دقت مدل MLP; 正解率; points"


def test_a_traceback_keeps_a_functions_own_lines_after_its_cell_is_edited(outputs):
    run("def divide():\n    return 1 / 0", name="edited")
    error = run("# new text\n\ndivide()", name="edited")
    assert (error["type"], error["line"]) == ("ZeroDivisionError", 3)
    assert "return 1 / 0" in error["traceback"]
    assert "seedbook" not in error["traceback"]


def test_a_syntax_error_points_at_its_line(outputs):
    error = run("x = 1\nprint(x")
    assert (error["type"], error["line"]) == ("SyntaxError", 2)
    assert "ast.py" not in error["traceback"]


@pytest.mark.parametrize("code", ["raise SystemExit", "raise KeyboardInterrupt"])
def test_an_exit_is_an_error_like_any_other(outputs, code):
    assert run(code)["type"] == code.removeprefix("raise ")


@pytest.mark.parametrize(
    ("code", "advice"),
    [
        ("seed = \u06f42", "Type 4 in"),
        ("seed = 4\u0662", "Type 2 in"),
        ("max(1\u060c 2)", "Type , in"),
        ("print(\u00aba\u00bb)", 'Type " in'),
        ("print\uff081)", "Type ( in"),
        ("seed = \u200f3", "invisible character"),
        ("price = 3 \u20ac", "invalid character"),
    ],
)
def test_a_sign_from_another_keyboard_is_explained(outputs, code, advice):
    error = run(code)
    assert advice in error["message"]
    assert (error["type"], error["line"]) == ("SyntaxError", 1)
