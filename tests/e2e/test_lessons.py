"""Known figures appear in Seedbook's own lessons, from cells that a student starts at.

"Published" figures are printed in the public course lessons that this course covers. The others
were measured with plain scikit-learn 1.8.0, and are equal on a desktop and in stock Pyodide.
"""

import re

import pytest
from playwright.sync_api import expect

from support.workbook import cell, press, reload, run, visit, write

PUBLISHED_SCORES = [0.918, 0.898, 0.909, 0.916, 0.916]
PUBLISHED_MEAN_MIN_MAX = [0.911, 0.898, 0.918]
CORRECT_OF_450 = [413, 404, 409, 412, 412]
GRID_CORRECT_OF_450 = [
    *(434, 432, 434, 431, 432),
    *(435, 435, 436, 433, 434),
    *(422, 423, 428, 424, 426),
    *(436, 430, 438, 435, 437),
    *(434, 435, 436, 439, 434),
]
PUBLISHED_FIRST_TEST_ROWS = [178, 178, 133]
PUBLISHED_SHUFFLE_SPLITS = ["train [1 3 0 4] test [5 2]", "train [4 0 2 5] test [1 3]"]
PUBLISHED_BLOB_LABELS = [1, 1, 2, 0, 1, 2, 0, 2, 0, 0]
COIN_MATRIX = [9, 99, 111, 781]
ARI_FOR_K_2_TO_9 = [1.0, 0.334, 0.798, 1.0, 0.911, 0.804, 0.801, 0.758]


@pytest.fixture
def lesson(page, site):
    return lambda name: visit(page, f"{site.url}en/{name}.html")


def numbers(text):
    return [float(number) for number in re.findall(r"\d+(?:\.\d+)?", text)]


def test_five_seeds_give_the_published_scores(lesson):
    page = lesson("same-code")
    printed = numbers(run(cell(page, "five-seeds")))
    assert printed == [*PUBLISHED_SCORES, *CORRECT_OF_450, *PUBLISHED_MEAN_MIN_MAX]

    run(cell(page, "sweep"))
    expect(cell(page, "sweep").locator(".mark-symbol").first).to_be_visible()
    report = run(cell(page, "report"))
    assert set(PUBLISHED_MEAN_MIN_MAX) <= set(numbers(report))
    assert "scikit-learn 1.8.0" in report


def test_unseeded_runs_differ_and_a_seed_picks_its_score(lesson):
    page = lesson("same-code")
    # Three runs can tie by chance, but hardly five times in a row.
    assert any(len(set(numbers(run(cell(page, "unseeded"))))) > 1 for _ in range(5))

    seeded = cell(page, "seeded")
    assert numbers(run(seeded)) == [PUBLISHED_SCORES[0]] * 2
    write(seeded, seeded.evaluate("cell => cell.code").replace("seed = 0", "seed = 1"))
    assert numbers(run(seeded)) == [PUBLISHED_SCORES[1]] * 2


def test_the_grid_matches_plain_scikit_learn_before_and_after_a_reload(lesson):
    page = lesson("init-versus-split")
    assert numbers(run(cell(page, "grid"))) == GRID_CORRECT_OF_450
    assert numbers(run(cell(page, "by-hand"))) == [GRID_CORRECT_OF_450[2 * 5]]
    run(cell(page, "sources"))
    expect(cell(page, "sources").locator(".mark-rect").first).to_be_visible()
    assert numbers(run(cell(reload(page), "grid"))) == GRID_CORRECT_OF_450


def test_splits_give_the_published_rows(lesson):
    page = lesson("how-you-split")
    assert numbers(run(cell(page, "three-splits")))[1::2] == PUBLISHED_FIRST_TEST_ROWS
    assert run(cell(page, "six-rows")).splitlines() == PUBLISHED_SHUFFLE_SPLITS
    assert numbers(run(cell(page, "perfect")))[:11] == [*PUBLISHED_BLOB_LABELS, 1.0]


def test_two_coins_give_the_known_matrix(lesson):
    assert numbers(run(cell(lesson("where-it-is-wrong"), "coins")))[:4] == COIN_MATRIX


def test_kmeans_gives_the_known_agreement(lesson):
    printed = numbers(run(cell(lesson("are-clusters-real"), "every-k")))
    assert printed[::2] == list(range(2, 10))
    assert printed[1::2] == ARI_FOR_K_2_TO_9


def test_a_student_can_start_at_an_exercise_that_needs_the_laptop_table(lesson):
    page = lesson("next-year")
    exercise = page.locator("#spot-the-change")
    feedback = exercise.locator(":scope > .messages .note")
    press(exercise, "Check answer")
    expect(feedback).to_contain_text("We changed one cell")

    write(cell(page, "spot-the-change"), "unchanged = laptops.equals")
    press(exercise, "Check answer")
    expect(page.locator(".lesson-status")).to_contain_text("1 of 5 done")
