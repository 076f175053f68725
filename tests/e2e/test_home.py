"""The main job, from the home page of the built site.

The five scores are a published course's. The grid is plain scikit-learn 1.8.0's.
"""

import gzip
import json
import re
from urllib.parse import unquote, urljoin, urlsplit

import pytest
from playwright.sync_api import expect
from sklearn.datasets import load_digits
from sklearn.ensemble import RandomForestClassifier
from sklearn.neural_network import MLPClassifier

from support.cells import printed, run
from support.courses import expect_five_seeds
from support.server import SITE
from support.workbook import reload, visit

GRID_OF_450 = [
    [434, 432, 434, 431, 432],
    [435, 435, 436, 433, 434],
    [422, 423, 428, 424, 426],
    [436, 430, 438, 435, 437],
    [434, 435, 436, 439, 434],
]
PRINT_COUNTS = "\nprint((sweep.scores * 450).round().astype(int).tolist())"
GRID = "sweep = sb.seed_sweep(model, X / 16, y, model_seeds=5, split_seeds=5)" + PRINT_COUNTS
UNSEEDED = "print(MLPClassifier((8,), max_iter=1).fit(X / 16, y).coefs_[0].sum())"


def test_one_click_gives_the_published_scores_and_a_reload_changes_only_the_unseeded(page, site):
    requests, unseeded = [], []
    page.context.on("request", lambda request: requests.append(request.url))
    visit(page, site.url)
    for _ in range(2):
        expect(page.locator("seedbook-cell")).not_to_contain_text("0.918")
        expect_five_seeds(page)
        assert json.loads(printed(page, GRID)) == GRID_OF_450
        unseeded += [printed(page, UNSEEDED), printed(page)]
        page.get_by_role("button", name="Reset", exact=True).click()
        reload(page)
    assert len(set(unseeded)) == 4
    assert {url for url in requests if url.startswith("http") and site.url not in url} == set()


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_a_changed_seed_or_model_matches_plain_scikit_learn_also_after_stop(page, site):
    X, y = load_digits(return_X_y=True)

    def plain(make, seeds):
        models = [make(seed).fit(X[:1347] / 16, y[:1347]) for seed in seeds]
        return [[int((model.predict(X[1347:] / 16) == y[1347:]).sum()) for model in models]]

    cell = visit(page, site.url).locator("seedbook-cell")
    code = cell.evaluate("cell => cell.code").replace("sb.seed_sweep", "sweep = sb.seed_sweep")
    other_seeds = code.replace("model_seeds=5", "model_seeds=[7, 42]")
    assert json.loads(printed(page, other_seeds + PRINT_COUNTS)) == plain(
        lambda seed: MLPClassifier((32,), max_iter=100, random_state=seed), [7, 42]
    )

    cell.evaluate("cell => { cell.code = 'print(6 * 7)\\nwhile True: pass'; cell.run(); }")
    expect(cell).to_contain_text("42")
    cell.get_by_role("button", name="Stop").click()
    assert "NameError" in str(run(page, "X")["error"])

    forest = "from sklearn.ensemble import RandomForestClassifier\n" + code.replace(
        "MLPClassifier((32,), max_iter=100)", "RandomForestClassifier(10)"
    )
    assert json.loads(printed(page, forest + PRINT_COUNTS)) == plain(
        lambda seed: RandomForestClassifier(10, random_state=seed), range(5)
    )


def built_pages():
    pages = {path: path.read_text(encoding="utf-8") for path in SITE.rglob("*.html")}
    assert SITE / "index.html" in pages
    return pages


def local_files(page, pattern, text):
    addresses = (urlsplit(urljoin(page.as_uri(), found)) for found in re.findall(pattern, text))
    return {SITE / unquote(a.path).split("/dist/site/")[1] for a in addresses if a.scheme == "file"}


def test_a_lesson_with_its_styles_and_scripts_is_under_250_kb():
    for page, text in built_pages().items():
        if 'class="lesson' in text:
            files = local_files(page, r'<(?:link|script)[^>]* (?:href|src)="([^"]*)"', text)
            assert SITE / "lesson.js" in files
            assert sum(len(gzip.compress(f.read_bytes(), 6)) for f in {page, *files}) < 250_000


def test_no_link_in_the_site_is_broken():
    for page, text in built_pages().items():
        files = local_files(page, r'<\w[^>]* (?:href|src)="([^"]*)"', text)
        assert [file for file in files if not file.is_file()] == []
