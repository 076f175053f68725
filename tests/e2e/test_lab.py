"""The Lab page from a table to results, and what can be taken away."""

import json

import numpy as np
import pytest
from playwright.sync_api import expect
from sklearn.datasets import load_iris, load_wine
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import train_test_split
from sklearn.tree import DecisionTreeClassifier

import seedbook as sb
from seedbook.lab.datasets import BUNDLED
from support import lab_page as lab
from support.access import PHONE
from support.workbook import downloaded, press, ready, visit

CLIPBOARD = ["clipboard-read", "clipboard-write"]


def test_a_bundled_data_set_gives_plain_scikit_learns_scores_in_two_clicks(page, site):
    visit(page, site.url + lab.LAB)
    offered = page.locator(".lab-bundled button").evaluate_all("all => all.map(b => b.value)")
    assert sorted(offered) == sorted(BUNDLED)
    press(page, "Wine")
    lab.run(page)

    X, y = load_wine(return_X_y=True)
    X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=3, stratify=y)
    forests = [RandomForestClassifier(random_state=seed) for seed in range(5)]
    (grid,) = lab.scores(page).values()
    assert grid[3] == [each.fit(X_train, y_train).score(X_test, y_test) for each in forests]
    expect(page.locator(".sentence").first).to_contain_text(f"{np.mean(grid):.3f}")
    for title in ("Scores", "Seed or split", "Confusion matrix"):
        section = page.locator(".answer .card", has=page.get_by_role("heading", name=title))
        expect(section.locator(".plot svg").first).to_be_visible()
    assert not [name for name in site.requests if "pandas" in name]


def test_a_dropped_file_gives_the_command_lines_numbers_and_a_record_that_replays(
    new_context, site, tmp_path
):
    table = tmp_path / "plants.csv"
    table.write_bytes(lab.plants())
    page = visit(new_context(permissions=CLIPBOARD).new_page(), site.url + lab.LAB)
    lab.open_table(page, table.name, table.read_bytes())
    expect(page.get_by_label("Column to predict")).to_have_value("species")
    expect(page.get_by_label("Task")).to_have_value("Classification")
    heading = page.locator(".preview thead th", has_text="height")
    expect(heading).to_have_text("heightnumber5 missing")
    for words in ("“id” looks like", "“code” restates", "Row 92 has no usable", "repeats another"):
        expect(page.locator(".remarks")).to_contain_text(words)

    lab.pick_models(page, "Neural network (MLP)", "Decision tree")
    lab.enter(page, "Units in each hidden layer", "８، ۴")
    lab.enter(page, "Most iterations", "20")
    lab.enter(page, "Learning rate", "0,05")
    lab.enter(page, "Test rows", "30%")
    lab.enter(page, "Split seeds", "۳")
    lab.enter(page, "Model seeds", "2")
    lab.run(page)

    mlp = "mlp:hidden_layer_sizes=8x4,max_iter=20,learning_rate_init=0.05"
    options = f"-t species -m {mlp} -m tree --test-size 0.3 --split-seeds 3 --model-seeds 2"
    desktop = lab.command_line("sweep", table, *options.split())
    assert lab.scores(page) == {model["name"]: model["scores"] for model in desktop["models"]}
    expect(page.locator(".sentence").first).to_have_text(desktop["comparison"]["sentence"])
    press(page, "Copy the report sentence")
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert desktop["comparison"]["sentence"] in page.evaluate("navigator.clipboard.readText()")
    page.get_by_role("radio", name="Decision tree").check()
    expect(page.get_by_role("heading", name="Confusion matrix: Decision tree")).to_be_visible()

    tree = page.locator(".exports").get_by_role("group", name="Decision tree")
    record = tmp_path / "record.json"
    record.write_bytes(lab.saved(tree, "Record"))
    assert sb.Sweep.load(record).scores.tolist() == desktop["models"][1]["scores"]
    assert lab.command_line("replay", record, table)["status"] in ("exact", "close")

    (tmp_path / "model.skops").write_bytes(lab.saved(tree, "Fitted model"))
    rows = sb.read_table(table).iloc[:90]
    predicted = sb.load_model(tmp_path / "model.skops").predict(rows[["height", "width", "soil"]])
    assert predicted.tolist() == rows["species"].tolist()

    with page.expect_popup() as popup:
        press(page, "Open as Python")
    cell = ready(popup.value).locator("seedbook-cell").last
    expect(popup.value.locator(".file-list")).to_contain_text("plants.csv")
    printed = cell.evaluate("cell => cell.run()")
    assert printed["error"] is None
    assert desktop["comparison"]["sentence"].partition(":")[2] in printed["stdout"]
    popup.value.close()

    # Someone else gets the record, and is asked for the table.
    other = visit(new_context().new_page(), site.url + lab.LAB)
    lab.drop(other, (record.name, record.read_bytes()))
    expect(other.locator(".lab-notices")).to_contain_text("It has the column “species”")
    lab.drop(other, (table.name, table.read_bytes()))
    expect(other.locator(".replay")).to_have_attribute("data-status", "exact")
    expect(other.locator(".run-controls")).to_contain_text("Already finished: 6")
    lab.drop(lab.settled(other), ("again.json", record.read_bytes()))
    expect(other.locator(".replay")).to_contain_text("again.json")
    press(lab.settled(other), "Change table")
    expect(other.locator(".lab-saved")).to_contain_text("Finished runs: 6")
    changed = table.read_bytes().replace(b";sand;", b";clay;", 1)
    lab.drop(other, (record.name, record.read_bytes()), ("changed.csv", changed))
    expect(other.locator(".replay")).to_have_attribute("data-status", "different")


def test_a_record_made_with_code_replays_on_the_data_set_that_is_chosen(page, site, tmp_path):
    sweep = sb.seed_sweep(DecisionTreeClassifier(), *load_iris(return_X_y=True), model_seeds=2)
    sweep.save(tmp_path / "run.json")
    record = (tmp_path / "run.json").read_bytes()
    visit(page, site.url + lab.LAB)
    lab.drop(page, ("run.json", record[:900]))
    expect(page.locator("main > .messages")).to_contain_text("cut")
    newer = json.dumps({**json.loads(record), "version": 99}).encode()
    lab.drop(page, ("run.json", newer))
    expect(page.locator("main > .messages")).to_contain_text("newer")

    lab.drop(page, ("renamed.txt", record))
    expect(page.locator(".lab-notices .sentence")).to_have_text(sweep.view().sentence)
    press(page, "Iris")
    expect(page.locator(".replay")).to_be_visible()
    assert page.locator(".replay").get_attribute("data-status") in ("exact", "close")


@pytest.mark.parametrize("task", ["regression", "clustering"])
def test_other_tasks_match_the_command_line_and_give_a_report_that_stands_alone(
    new_context, site, tmp_path, task
):
    page = visit(new_context(viewport=PHONE).new_page(), site.url + lab.LAB)
    if task == "regression":
        press(page, "Diabetes")
        lab.pick_models(lab.settled(page), "Decision tree")
        page.get_by_label("Metric").select_option("Mean absolute error")
        lab.field(page, "Split").select_option("k-fold")
        lab.enter(page, "Folds", "3")
        lab.enter(page, "Greatest depth", "3")
        options = (
            "diabetes -m tree:max_depth=3 --metric mean_absolute_error --split kfold --folds 3"
        )
    else:
        press(page, "Iris")
        page.get_by_label("Column to predict").select_option("None: find clusters")
        lab.enter(lab.settled(page), "Most clusters to try", "3")
        options = "iris -m kmeans:max_clusters=3"
    lab.run(page)
    answer = lab.command_line("sweep", *options.split())["sentence"]
    sentence = page.locator(".sentence").first.inner_text()
    assert answer.startswith(sentence)
    title = "Errors" if task == "regression" else "Cluster stability"
    section = page.locator(".answer .card", has=page.get_by_role("heading", name=title))
    expect(section.locator(".plot svg").first).to_be_visible()
    lab.assert_accessible_from_top(page)
    chart = section.locator("figure").first
    assert downloaded(chart, "Save chart as SVG").startswith(b"<svg")
    assert downloaded(chart, "Save chart as PNG").startswith(b"\x89PNG")

    charts = page.locator("figure.chart").count()
    (tmp_path / "report.html").write_bytes(lab.saved(page, "Report (HTML)"))
    page.reload()
    expect(page.locator(".sentence").first).to_have_text(sentence)
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.locator("main")).to_contain_text(sentence)
    widths = page.locator("img").evaluate_all("all => all.map(image => image.naturalWidth)")
    assert len(widths) == charts
    assert min(widths) > 0


def test_the_keyboard_alone_gets_a_verdict_and_more_seeds(page, site):
    def tab_to(control, key="Tab"):
        for _ in range(60):
            page.keyboard.press(key)
            if control.evaluate("control => control === document.activeElement"):
                return
        pytest.fail(f"The keyboard does not reach {control}")

    visit(page, site.url + lab.LAB)
    tab_to(page.get_by_role("button", name="Wine"))
    page.keyboard.press("Enter")
    expect(lab.settled(page).get_by_role("heading", name="Wine")).to_be_focused()
    for name in ("Decision tree", "Random forest", "Dummy baseline"):
        tab_to(page.get_by_label(name))
        page.keyboard.press("Space")
    tab_to(page.locator("summary", has_text="Splits and seeds"))
    page.keyboard.press("Enter")
    seeds = page.get_by_label("Model seeds")
    tab_to(seeds)
    page.keyboard.type("2.5\n")
    expect(seeds).to_have_accessible_description("Enter a whole number from 1 to 10000.")
    expect(page.locator(".results")).to_be_hidden()
    page.keyboard.press("Control+a")
    page.keyboard.type("2\n")
    spoken = page.locator(".results > [role=status]")
    expect(spoken).to_contain_text("Decision tree")
    expect(lab.settled(page).get_by_role("button", name="Run", exact=True)).to_be_focused()

    tab_to(page.get_by_role("button", name="Add 5 split seeds"))
    page.keyboard.press("Enter")
    expect(page.locator(".run-controls")).to_contain_text("Already finished: 40")
    expect(page.get_by_role("heading", name="Results")).to_be_focused()
    for summary in page.locator(".fold:not([open]) > summary:visible").element_handles():
        summary.click()
    lab.assert_accessible_from_top(page)
