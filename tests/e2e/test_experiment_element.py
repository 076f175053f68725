"""`<seedbook-experiment>`: a seed sweep with no code."""

from playwright.sync_api import expect

from seedbook.lab.catalogue import FAMILIES
from seedbook.lab.datasets import BUNDLED, Dataset
from seedbook.lab.experiment import Experiment
from seedbook.lab.setup import Model, Setup
from support.access import PHONE, assert_accessible
from support.cells import button, cells_page


def open_experiment(page, site, attributes):
    element = f"<seedbook-experiment {attributes}></seedbook-experiment>"
    page.goto(site.publish("experiment.html", cells_page().replace("<main>", f"<main>{element}")))
    return page.locator("seedbook-experiment")


def on_the_desktop(model, dataset, seeds, splits):
    setup = Setup(
        target=BUNDLED[dataset].target,
        models=(Model(model),),
        model_seeds=seeds,
        split_seeds=splits,
    )
    return Experiment(Dataset.bundled(dataset), setup).run().view().sentence


def test_attributes_and_pickers_give_the_labs_numbers(page, site):
    page.set_viewport_size(PHONE)
    open_experiment(page, site, 'model="tree" dataset="wine" seeds="3" splits="2"')
    button(page, "Run").click()
    expect(page.locator(".sentence")).to_have_text(on_the_desktop("tree", "wine", 3, 2))
    expect(page.locator(".view")).to_contain_text(BUNDLED["wine"].credit)

    page.get_by_label("Model", exact=True).select_option("linear")
    page.get_by_label("Data set").select_option("diabetes")
    page.get_by_label("Splits").fill("4")
    expect(page.locator(".status")).to_have_text("Outdated output")
    button(page, "Run").click()
    expect(page.locator(".sentence")).to_have_text(on_the_desktop("linear", "diabetes", 3, 4))
    expect(page.locator(".plot svg").first).to_be_visible()
    expect(page.locator(".outdated")).to_have_count(0)
    page.locator("seedbook-experiment").evaluate("element => element.setAttribute('seeds', 9)")
    expect(page.locator(".output.outdated")).to_be_visible()
    assert_accessible(page)


def test_the_pickers_offer_what_the_lab_has(page, site):
    open_experiment(page, site, "")

    def choices(name):
        return set(page.locator(f"#{name} option").evaluate_all("all => all.map(o => o.value)"))

    assert choices("dataset") == set(BUNDLED)
    assert choices("model") == set(FAMILIES) - {"kmeans"}


def test_a_wrong_setting_is_named(page, site):
    element = open_experiment(page, site, 'model="tre" dataset="iris"')
    error = element.evaluate("element => element.run()")["error"]
    assert "'tre'" in error
    assert "forest" in error
    element.evaluate("element => element.setAttribute('model', 'tree')")
    page.get_by_label("Model seeds").fill("2.5")
    assert "2.5" in element.evaluate("element => element.run()")["error"]
