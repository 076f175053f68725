"""A comparison in the Lab plans its own runs, until the user gives a count."""

from playwright.sync_api import expect

from support import lab_page as lab
from support.workbook import press, visit


def test_the_plan_finds_the_gap_on_wine_and_gives_way_to_a_count(page, site):
    visit(page, site.url + lab.LAB)
    press(page, "Wine")
    lab.pick_models(lab.settled(page), "Decision tree", "Logistic regression")
    splits, fresh = lab.field(page, "Split seeds"), page.get_by_label("Fresh seeds for each split")
    expect(splits).to_have_attribute("placeholder", "25")
    expect(fresh).to_be_checked()
    lab.run(page)
    verdict = page.locator(".sentence").first
    expect(verdict).to_contain_text("Logistic regression is better than Decision tree")
    expect(page.locator(".more-seeds")).to_contain_text("more false winners")
    expect(page.get_by_role("button", name="Add 5 model seeds")).to_be_hidden()
    lab.assert_accessible_from_top(page)
    planned = lab.scores(page)["Decision tree"]
    assert [len(seeds) for seeds in planned] == [2] * 25

    lab.run(page, "Add 5 split seeds")
    expect(splits).to_have_value("30")
    extended = lab.scores(page)["Decision tree"]
    assert (len(extended), extended[:25]) == (30, planned)

    fresh.uncheck()
    lab.enter(page, "Split seeds", "")
    expect(lab.field(page, "Model seeds")).to_have_value("5")
    expect(splits).to_have_attribute("placeholder", "5")
    lab.run(lab.settled(page), "Continue")  # The first split has had two of these seeds.
    expect(verdict).to_contain_text("cannot tell")
    expect(page.locator(".answer")).not_to_contain_text("No number of splits")
