"""The Lab answers what was asked: of the right split, the right model and the right table."""

import io

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from support import lab_page as lab
from support.access import PHONE
from support.lab import orchard
from support.workbook import press, visit

CLIPBOARD = ["clipboard-read", "clipboard-write"]
CLASSES = [f"Harvest that is sold at the market: grade {n}" for n in "ABCD"]


def farms():
    """Sixteen farms. A row shows which farm it is from, and a farm has one grade, mostly."""
    random, farm = np.random.default_rng(0), np.repeat(np.arange(16), 10)
    soil = random.normal(size=(16, 2))[farm] + random.normal(0, 0.02, (160, 2))
    grades = np.where(random.random(160) < 0.95, farm % 4, random.integers(0, 4, 160))
    table = pd.DataFrame(soil.round(3), columns=["clay", "lime"])
    return table.assign(place=[f"Farm {n}" for n in farm], label=np.array(CLASSES)[grades])


def as_csv(table):
    return table.to_csv(index=False).encode()


def test_both_questions_a_failing_model_and_a_second_record_on_a_phone(new_context, site):
    page = new_context(viewport=PHONE, permissions=CLIPBOARD).new_page()
    lab.open_table(visit(page, site.url + lab.LAB), "farms.csv", as_csv(farms()))
    question = page.locator(".split-question")
    expect(question).to_contain_text("New rows from these groups: 0.9")
    press(question, "New groups")
    expect(question.get_by_role("button", pressed=True)).to_be_focused()
    expect(lab.field(lab.settled(page), "Column of groups")).to_have_value("place")

    lab.pick_models(page, "Decision tree")
    lab.enter(page, "Split seeds", "2")
    lab.enter(page, "Model seeds", "2")
    lab.field(page, "Weights of classes").select_option("balanced")
    press(page, "Compare with other settings")
    expect(page.locator(".run-controls")).to_contain_text("with the same settings")
    expect(lab.run(page).locator(".results > .note")).to_contain_text("with the same settings")
    page.get_by_label("Weights of classes").last.select_option("None")
    page.get_by_label("Nearest neighbours").check()
    lab.enter(page, "Neighbours", "200")
    lab.run(lab.settled(page), "Continue")
    verdict = page.locator(".answer > .card").first
    expect(verdict).to_contain_text("Which model is better?")
    expect(verdict).to_contain_text("It asks for 200 neighbours")
    apart = lab.scores(page)["Decision tree"]
    press(page.locator(".answer"), "New rows from these groups")
    expect(page.locator(".answer")).to_contain_text("results are for: New rows from these groups")
    lab.settled(page)
    mixed = lab.scores(page)["Decision tree"]
    assert np.mean(apart) < 0.6 < 0.8 < np.mean(mixed)

    matrix = page.locator("figure.chart", has_text="onfusion").first
    matrix.scroll_into_view_if_needed()
    for grade in "ABCD":
        labels = matrix.locator("svg text:not([opacity='0'])", has_text=f"grade {grade}")
        expect(labels).to_have_count(2)
    lab.assert_accessible_from_top(page)
    record = lab.saved(page.get_by_role("group", name="Decision tree", exact=True), "Record")
    press(page, "Copy link")
    address = page.evaluate("navigator.clipboard.readText()")

    other = visit(new_context(permissions=CLIPBOARD).new_page(), address)
    expect(other.locator(".lab-notices")).to_contain_text("This link holds a set-up")
    lab.open_table(other, "farms.csv", as_csv(farms().iloc[1:]))
    expect(other.locator(".table-card")).to_contain_text("another version of the table")
    lab.drop(other, ("record.json", record), ("farms.csv", as_csv(farms())))
    expect(other.locator(".replay")).to_have_attribute("data-status", "exact")
    expect(other.get_by_role("heading", name="Scores: Decision tree", exact=True)).to_be_visible()
    expect(other.locator(".table-card")).not_to_contain_text("another version")
    assert lab.scores(lab.settled(other)) == {"Decision tree": mixed}
    press(other, "Copy the report sentence")
    copied = other.evaluate("navigator.clipboard.readText()")
    assert copied.startswith("This comparison is unfinished: 4 of 12 runs")
    press(other, "Change table")
    names = other.locator(".lab-saved .open").all_inner_texts()
    assert len(set(names)) == 2


def test_a_sheet_keeps_its_set_up_and_clusters_download_and_replay(page, site):
    with pd.ExcelWriter(book := io.BytesIO()) as writer:
        orchard().to_excel(writer, sheet_name="data", index=False)
        pd.DataFrame({"note": ["a", "b"]}).to_excel(writer, sheet_name="notes", index=False)
    lab.open_table(visit(page, site.url + lab.LAB), "book.xlsx", book.getvalue())
    target = page.get_by_label("Column to predict")
    target.select_option("soil")
    lab.pick_models(lab.settled(page), "Decision tree")
    lab.field(page, "Sheet").select_option("notes")
    expect(page.locator(".preview")).to_contain_text("note")
    lab.field(lab.settled(page), "Sheet").select_option("data")
    expect(target).to_have_value("soil")
    expect(lab.settled(page).get_by_label("Decision tree")).to_be_checked()

    target.select_option("None: find clusters")
    lab.enter(lab.settled(page), "Most clusters to try", "3")
    lab.enter(page, "Clusters to describe", "3")
    members = lab.run(page).locator(".card", has_text="The clusters: k-means")
    rows = pd.read_csv(io.BytesIO(lab.saved(page, "Each row’s cluster (CSV)")))
    assert rows["weight"].equals(orchard()["weight"])
    sizes = "; ".join(map(str, rows["cluster"].value_counts()))
    expect(members).to_contain_text(f"With 3 clusters, the sizes are {sizes}.")
    members.scroll_into_view_if_needed()
    expect(members.locator("svg .role-mark path")).to_have_count(120)
    lab.assert_accessible_from_top(page)

    record = lab.saved(page, "Record")
    press(page, "Change table")
    press(page, "Remove book.xlsx")
    lab.drop(page, ("record.json", record))
    expect(page.locator(".lab-notices")).to_contain_text("that it was made from. Start afresh")
    lab.open_table(page, "book.xlsx", book.getvalue())
    expect(page.locator(".replay")).to_have_attribute("data-status", "exact")
    expect(members).to_contain_text(f"the sizes are {sizes}.")
