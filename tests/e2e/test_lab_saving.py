"""What the Lab keeps through Stop and a reload, and what its links carry."""

import json
import re
from urllib.parse import unquote

from playwright.sync_api import expect

from support import lab_page as lab
from support.server import ROOT
from support.workbook import BLOCK_STORAGE, choose, press, visit

FIXTURES = ROOT / "tests/fixtures"
QUICK = {"models": [{"name": "tree"}], "split_seeds": 2, "model_seeds": 2}


def watched(context):
    context.add_init_script(lab.WATCH_PYTHON)
    return context.new_page()


def copied(page, label):
    press(page, label)
    expect(page.get_by_role("button", name="Copied").first).to_be_visible()
    return page.evaluate("navigator.clipboard.readText()")


def test_finished_runs_survive_stop_and_a_reload_and_are_not_fitted_again(
    new_context, site, tmp_path
):
    page = visit(watched(new_context()), site.url + lab.LAB)
    lab.open_table(page, "plants.csv", lab.plants())
    lab.enter(page, "Trees", "60")
    lab.enter(page, "Split seeds", "3")
    # Stop is pressed from inside the page, so that a slow test cannot miss the run.
    press(page, "Run")
    page.wait_for_function("seen.runs >= 2 && !document.querySelector('[type=submit]').click()")
    expect(page.locator(".results > .note")).to_contain_text("of 15 runs have finished")
    done = page.evaluate("seen.runs")
    assert 2 <= done < 15

    page.reload()
    expect(page.locator(".results > .note")).to_contain_text(f"Only {done} of 15 runs")
    assert "lab.run" not in lab.settled(page).evaluate("seen.calls")
    lab.run(page, "Continue")
    assert page.evaluate("seen.runs") == 15 - done
    expect(page.locator(".results > .note")).to_be_hidden()
    press(page, "Add 5 model seeds")
    expect(page.locator(".sentence").first).to_contain_text("Over 30 runs")
    assert page.evaluate("seen.runs") == 30 - done

    (tmp_path / "plants.csv").write_bytes(lab.plants())
    options = "-t species -m forest:n_estimators=60 --split-seeds 3 --model-seeds 10"
    desktop = lab.command_line("sweep", tmp_path / "plants.csv", *options.split())
    assert lab.scores(page) == {"Random forest": desktop["scores"]}

    lab.enter(page, "Trees", "61")
    expect(page.locator(".results > .note")).to_contain_text("for the earlier set-up")
    assert lab.scores(page) == {"Random forest": desktop["scores"]}
    lab.enter(page, "Trees", "60")
    expect(page.locator(".results > .note")).to_be_hidden()

    press(page, "Change table")
    lab.open_table(page, "renamed.csv", lab.plants())
    expect(page.locator(".sentence").first).to_contain_text("Over 30 runs")
    press(page, "Change table")
    press(page, "Remove renamed.csv")
    press(page, "Undo")
    expect(page.locator(".lab-saved li")).to_contain_text(["Finished runs: 30"])
    press(page, "Remove renamed.csv")
    expect(visit(page.context.new_page(), site.url + lab.LAB).locator(".lab-saved")).to_be_hidden()


def test_a_link_carries_the_set_up_and_no_data_and_runs_nothing(new_context, site):
    page = new_context(permissions=["clipboard-read", "clipboard-write"]).new_page()
    lab.open_table(visit(page, site.url + lab.LAB), "secret-name.csv", lab.plants())
    lab.pick_models(page, "Decision tree")
    lab.field(page, "Split").select_option("Grouped")
    expect(page.locator(".run-controls [role=alert]")).to_contain_text("group")
    expect(page.get_by_label("Decision tree")).to_be_checked()
    lab.field(page, "Column of groups").select_option("id")
    lab.enter(page, "Greatest depth", "2")
    press(page, "Compare with other settings")
    page.get_by_label("Greatest depth").last.fill("")
    press(page.locator(".remarks li", has_text="“code” restates"), "Undo")
    lab.enter(page, "Model seeds", "2")
    ours = lab.scores(lab.run(page))
    assert len(ours) == 2
    address = copied(page, "Copy link")
    for text in (unquote(address), unquote(page.url)):
        assert not re.search(r"secret|ash|elm|oak|clay|sand|P1", text)

    other = visit(watched(new_context()), address)
    expect(other.locator(".lab-notices")).to_contain_text("has the column “species”")
    lab.open_table(other, "their copy.csv", lab.plants())
    assert other.evaluate("seen.calls") == ["lab.begin", "lab.begin", "lab.read", "lab.plan"]
    assert lab.scores(lab.run(other)) == ours

    # Another language finds the table and the runs by the set-up in the address.
    figures = re.findall(r"0\.\d+", other.locator(".sentence").first.inner_text())
    other.locator(".language-switch summary").click()
    other.locator(".language-switch a[hreflang=fa]").click()
    persian = other.locator("[lang=fa] .sentence").first
    expect(persian).to_contain_text(re.compile("[\u0600-\u06ff]"))
    assert sorted(re.findall(r"0\.\d+", persian.inner_text())) == sorted(figures)
    assert "lab.run" not in other.evaluate("seen.calls")


def test_embed_code_works_in_a_sandboxed_frame(new_context, site):
    page = new_context(permissions=["clipboard-read", "clipboard-write"]).new_page()
    lab.settled(visit(page, lab.link(site, dataset="wine", target="cultivar", **QUICK)))
    sentence = lab.run(page).locator(".sentence").first.inner_text()
    code = copied(page, "Copy embed code").replace("<iframe", '<iframe sandbox="allow-scripts"')

    site.headers["Access-Control-Allow-Origin"] = "*"
    page.goto(site.publish("slide.html", code).replace("127.0.0.1", "localhost"))
    frame = page.frame_locator("iframe")
    expect(lab.settled(frame).get_by_label("Decision tree")).to_be_checked()
    expect(frame.locator(".site-header")).to_be_hidden()
    expect(frame.locator(".results")).to_be_hidden()
    expect(lab.run(frame).locator(".sentence").first).to_have_text(sentence)


def test_stored_links_open_and_bad_ones_are_explained_with_storage_blocked(new_context, site):
    context = new_context()
    context.add_init_script(BLOCK_STORAGE)
    sample = (FIXTURES / "lab-link-1.txt").read_text().strip()
    page = lab.settled(visit(context.new_page(), site.url + lab.LAB + sample))
    expect(page.locator(".not-saving")).to_contain_text("not being saved")
    expect(page.locator(".run-controls")).to_contain_text("Fits: 12 · Rows: 178 · Features: 12")
    expect(lab.field(page, "Greatest depth")).to_have_value("3")
    expect(lab.run(page).get_by_role("heading", name="Which model is better?")).to_be_visible()

    for address, cause in [
        (site.url + lab.LAB + sample[:-9], "incomplete or damaged"),
        (lab.link(site, version=2), "newer Seedbook"),
        (lab.link(site, dataset="../wine"), "dataset cannot be"),
        (lab.link(site, dataset="wine", models=[{"name": "os.system"}]), "model cannot be"),
    ]:
        page.evaluate("address => { location.href = address }", address)
        expect(page.locator("main > .messages")).to_contain_text(cause)
        expect(page.get_by_role("heading", name="Which model is better?")).to_be_visible()
    page.evaluate("to => { location.href = to }", lab.link(site, dataset="iris", target="colour"))
    expect(page.locator(".run-controls")).to_contain_text("There is no column “colour”")


def test_the_sample_of_saved_work_opens_but_never_a_half_saved_table(page, site):
    work = json.loads((FIXTURES / "lab-work-1.json").read_bytes())
    entries = {entry["key"].partition(":")[0]: entry for entry in work["entries"]}
    facts = {**entries["setup"]["value"], "name": "half.csv", "size": 3_000_000, "time": 1}
    work["entries"] += [
        {**entries["setup"], "id": "a", "key": "setup:half", "value": facts},
        {**entries["table"], "id": "b", "key": "table:half:0"},
    ]
    visit(page, site.url + "en/scratch.html")
    choose(page, "Import work", "work.json", json.dumps(work))
    expect(page.locator(".messages .note.success")).to_be_visible()
    visit(page, site.url + lab.LAB)
    expect(page.get_by_role("button", name="half.csv", exact=True)).to_be_disabled()
    press(page, "Remove half.csv")
    expect(page.locator(".lab-saved li")).to_have_text([re.compile("heights.csv.*runs: 2")])
    press(page, "heights.csv")
    expect(lab.settled(page).locator(".run-controls")).to_contain_text("Fits: 2 · Rows: 12")
