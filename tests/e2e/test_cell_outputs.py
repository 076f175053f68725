"""What a cell shows: text, tables, figures, results and the progress of a sweep."""

import re
from xml.etree import ElementTree

from playwright.sync_api import expect

from support.access import assert_accessible
from support.cells import button, cells_page, printed, run, start

SWEEP = """
import seedbook as sb
from sklearn.datasets import load_iris
from sklearn.tree import DecisionTreeClassifier
X, y = load_iris(return_X_y=True)
sweep = sb.seed_sweep(DecisionTreeClassifier(max_features=1), X, y, model_seeds=7, split_seeds=1)
print(f"{sweep.mean:.3f}")
sweep
"""
DOTS = ".plot .mark-symbol.role-mark path"


def showing_html(html):
    return f"class Page:\n    def _repr_html_(self): return {html!r}\nPage()"


def test_text_tables_and_figures_appear_in_order(cell_page):
    result = run(
        cell_page,
        """
import sys
import matplotlib.pyplot as plt
import pandas as pd
for percent in (1, 50, 100):
    print(f"\\r{percent}%", end="", flush=True)
print("careful", file=sys.stderr)
display(pd.DataFrame({"<b>name</b>": ["=1+1"], "size": [2.5]}))
plt.plot([1, 3, 2])
plt.show()
""",
    )
    assert result == {"stdout": "\r1%\r50%\r100%", "error": None}
    text, warning, table, figure = cell_page.locator(".output > *").all()
    expect(text).to_have_text("100%")
    expect(warning).to_have_text("careful")
    expect(table.locator("thead th")).to_have_text(["", "<b>name</b>", "size"])
    expect(table.locator("td")).to_have_text(["=1+1", "2.5"])
    assert figure.evaluate("image => image.decode().then(() => image.naturalWidth)") > 100
    assert figure.get_attribute("alt")


def test_html_neither_runs_nor_loads_nor_restyles_the_page(cell_page, site):
    probe = f"{site.url}probe"
    html = f"""
    <style>p {{ color: rgb(1, 2, 3) }} button {{ display: none }}</style>
    <style>@import "{probe}1"; b {{ background: u\\72l({probe}2) }}</style>
    <p>kept <b style="background: image-set('{probe}3' 1x)">bold</b></p>
    <div style="position: fixed; inset: 0; z-index: 9"></div>
    <script>window.ran = true</script>
    <img src="{probe}4" srcset="{probe}5" onerror="window.ran = true">
    <table background="{probe}6"><tr><td>cell</table>
    <video poster="{probe}7"></video><iframe src="{probe}8"></iframe>
    <input type="image" src="{probe}9"><link rel="stylesheet" href="{probe}10">
    <svg><image href="{probe}11"/><rect width="9" height="9" mask="url({probe}12#m)"/></svg>
    <a href="javascript:window.ran = true">link</a><seedbook-cell>1</seedbook-cell>"""
    printed(cell_page, showing_html(html))
    expect(cell_page.locator(".html-output p")).to_have_css("color", "rgb(1, 2, 3)")
    assert cell_page.locator(".html-output a").get_attribute("href") is None
    expect(cell_page.locator("seedbook-cell")).to_have_count(1)
    button(cell_page, "Run").click()
    expect(cell_page.get_by_role("status")).to_contain_text("Done")
    assert cell_page.evaluate("window.ran") is None
    assert not [name for name in site.requests if "probe" in name]


def test_a_result_shows_its_sentence_chart_tables_and_exports(new_context, site):
    page = new_context(permissions=["clipboard-read", "clipboard-write"]).new_page()
    page.goto(site.publish("sweep.html", cells_page(SWEEP)))
    assert "charts.js" not in site.requests
    mean = printed(page)
    sentence = page.locator(".sentence")
    expect(sentence).to_contain_text(mean)
    expect(page.locator(".card > [aria-live]")).to_have_text(sentence.inner_text())
    expect(page.locator(".progress")).to_have_count(0)
    chart = page.locator(".chart").first
    expect(chart.locator(DOTS)).to_have_count(7)

    expect(page.locator("table")).to_have_count(0)
    button(chart, "Table").click()
    expect(chart.locator("tbody tr")).to_have_count(7)
    button(page, "Details").click()
    expect(page.locator(".view > .disclosed")).to_contain_text(mean)

    for label, method in [("Copy", "to_text"), ("Markdown", "to_markdown"), ("LaTeX", "to_latex")]:
        button(page, label).click()
        copied = page.evaluate("navigator.clipboard.readText()")
        expected = page.evaluate(
            """code => Object.assign(document.createElement("seedbook-cell"), { code }).run()""",
            f"print(sweep.{method}(), end='')",
        )
        assert copied == expected["stdout"]

    def saved(kind):
        with page.expect_download() as download:
            button(chart, f"Save chart as {kind}").click()
        return download.value.path().read_bytes()

    assert ElementTree.fromstring(saved("SVG")).tag.endswith("svg")
    assert saved("PNG").startswith(b"\x89PNG")

    page.set_viewport_size({"width": 360, "height": 700})
    expect(chart.locator(".plot svg")).to_have_attribute("width", re.compile(r"^[23]\d\d$"))
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_dots_arrive_one_by_one_and_outlast_stop(cell_page):
    code = """
import seedbook as sb
sb.sweep_function(lambda seed: float(input("Score? ")), seeds=5, n_jobs=1)
"""
    start(cell_page, code)
    for done, score in enumerate(["0.25", "0.75"], start=1):
        field = cell_page.get_by_role("textbox", name="Score?")
        field.fill(score)
        field.press("Enter")
        expect(cell_page.locator(DOTS)).to_have_count(done)
        expect(cell_page.get_by_role("progressbar")).to_have_attribute("value", str(done))
    button(cell_page, "Stop").click()
    expect(cell_page.locator(".failure")).to_contain_text("variables were lost")
    expect(cell_page.locator(".progress")).to_contain_text("2 of 5")
    expect(cell_page.locator(DOTS)).to_have_count(2)
    button(cell_page, "Table").click()
    expect(cell_page.locator("tbody tr")).to_contain_text(["0.25", "0.75"])


def test_a_chart_that_did_not_load_says_so_and_can_be_retried(cell_page, site):
    site.files["charts.js"] = None
    mean = printed(cell_page, SWEEP)
    chart = cell_page.locator(".chart").first
    expect(chart).to_contain_text("charts.js did not load")
    expect(cell_page.locator(".sentence")).to_contain_text(mean)
    del site.files["charts.js"]
    button(chart, "Try again").click()
    expect(chart.locator(DOTS)).to_have_count(7)


def test_a_right_to_left_page_keeps_axes_in_order_and_passes_axe(page, site):
    html = cells_page(f"{SWEEP}display(sweep)  # note\n1 / 0").replace(
        "<html ", '<html dir="rtl" style="color-scheme: light dark" '
    )
    page.goto(site.publish("rtl.html", html))
    run(page)
    expect(page.locator(DOTS)).to_have_count(7)
    labels = page.locator(".plot .role-axis-label").first.locator("text").all()
    placed = sorted((label.bounding_box()["x"], float(label.text_content())) for label in labels)
    values = [value for _, value in placed]
    assert len(values) > 1
    assert values == sorted(values)
    button(page, "Details").click()
    assert_accessible(page)


def test_a_chart_of_many_runs_follows_the_theme(cell_page):
    code = "import numpy as np, seedbook as sb\n"
    printed(cell_page, f"{code}sb.Sweep.from_scores(np.random.default_rng(0).random((50, 50)))")
    # The top rows of pixels hold only the mean's label.
    has_ink = """isLight => {
        const canvas = document.querySelector("seedbook-cell").shadowRoot.querySelector("canvas");
        const pixels = canvas?.getContext("2d").getImageData(0, 0, canvas.width, 20).data ?? [];
        return pixels.some((alpha, at) =>
            at % 4 === 3 && alpha > 200 && (isLight ? pixels[at - 1] > 200 : pixels[at - 1] < 50));
    }"""
    cell_page.wait_for_function(has_ink, arg=False)
    cell_page.locator("seedbook-cell").evaluate("cell => { cell.dataset.theme = 'dark'; }")
    cell_page.wait_for_function(has_ink, arg=True)
