"""The Lab page and files as people have them: decisions, mistakes, hostile text and size."""

import io
import json

import numpy as np
import openpyxl
import pandas as pd
from playwright.sync_api import expect

from support import lab_page as lab
from support.access import PHONE
from support.workbook import press, visit

MARKUP = "<img src=x onerror=self.pwned=1>"
AWAIT_SAVED_BYTES = """async size => {
    const result = (ask) => new Promise((end) => { ask.onsuccess = () => end(ask.result); });
    const database = await result(indexedDB.open("seedbook-work"));
    for (let saved = 0; saved < size; ) {
        const all = await result(database.transaction("versions").objectStore("versions").getAll());
        saved = all.reduce((sum, { value }) => sum + (value.byteLength ?? 0), 0);
    }
}"""


def preview_row(page):
    return page.locator(".preview tbody tr").first.locator("td")


def remark(page, words):
    return page.locator(".remarks li", has_text=words)


def workbook():
    book = openpyxl.Workbook()
    for name, sheet in (("spring", book.active), ("autumn", book.create_sheet())):
        sheet.title = name
        for row in [[f"{name} rain", "class"], *([n * n % 7, "ab"[n % 2]] for n in range(12))]:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def test_every_decision_about_a_file_can_be_seen_and_overridden(page, site):
    lab.open_table(visit(page, site.url + lab.LAB), "plants.csv", lab.plants())
    expect(lab.field(page, "Separator")).to_have_value("Automatic: semicolon")
    expect(lab.field(page, "Decimal mark")).to_have_value("Automatic: Comma: 1.234,5")
    plan = page.locator(".run-controls")
    expect(plan).to_contain_text("Rows: 91 · Features: 3")
    press(remark(page, "“code” restates"), "Undo")
    expect(plan).to_contain_text("Features: 4")
    expect(remark(page, "“code” is used").get_by_role("button")).to_be_focused()
    page.locator("summary", has_text="Columns").click()
    page.get_by_label("Use soil").uncheck()
    expect(plan).to_contain_text("Features: 3")
    expect(page.get_by_label("Use soil")).to_be_focused()
    page.get_by_label("Type of width").select_option("text")
    expect(page.locator(".preview th", has_text="width")).to_contain_text("text")
    lab.enter(page, "Missing marks", "NA, clay")
    expect(page.locator(".preview th", has_text="soil")).to_contain_text("missing")
    lab.assert_accessible_from_top(lab.settled(page))
    lab.enter(page, "Header row", "2")
    expect(page.locator(".bench > header")).to_contain_text("Rows: 91 ·")
    expect(lab.settled(page).locator(".run-controls [role=alert]")).to_be_empty()
    press(page, "Make every choice automatic")
    expect(page.locator(".bench > header")).to_contain_text("Rows: 92 ·")

    rows = [f"{n % 7 + 1}2,{n + 100};{'ab'[n % 2]}" for n in range(20)]
    lab.open_table(page, "doubt.csv", "\n".join(["weight;class", *rows]).encode())
    expect(page.locator(".run-controls [role=alert]")).to_contain_text("“weight”")
    press(remark(page, "could be a decimal"), "Point: 1,234.5")
    expect(preview_row(page)).to_have_text(["a", "12100"])
    lab.field(page, "Decimal mark").select_option("Comma: 1.234,5")
    expect(preview_row(page)).to_have_text(["a", "12.1"])

    lab.open_table(page, "towns.csv", "şehir,sınıf\nIğdır,a\nMuğla,b\n".encode("cp1254"))
    lab.field(page, "Encoding").select_option("cp1252")
    expect(page.locator(".preview")).to_contain_text("Iðdýr")

    lab.open_table(page, "seasons.xlsx", workbook())
    press(remark(page, "The sheet “spring”"), "Change")
    expect(lab.field(page, "Sheet")).to_be_focused()
    lab.field(page, "Sheet").select_option("autumn")
    expect(page.locator(".preview")).to_contain_text("autumn rain")


def test_a_bad_file_gets_its_cause_and_loses_nothing(page, site):
    lab.open_table(visit(page, site.url + lab.LAB), "plants.csv", lab.plants())
    lab.enter(page, "Model seeds", "7")
    lab.settled(page)
    page.evaluate(
        """() => {
            const huge = new File([], "huge.csv");
            Object.defineProperty(huge, "size", { value: 250_000_001 });
            huge.arrayBuffer = () => { throw new Error("A file past the limit was read"); };
            const event = new Event("drop");
            event.dataTransfer = { types: ["Files"], files: [huge] };
            dispatchEvent(event);
        }"""
    )
    messages = page.locator("main > .messages")
    expect(messages).to_have_text("huge.csv is larger than the limit of 250 MB.")
    lab.drop(page, ("a.csv", b"a\n1"), ("b.csv", b"b\n2"))
    expect(messages).to_contain_text("one table at a time")

    one_class = "x,class\n" + "".join(f"{n * n % 11},a\n" for n in range(20))
    for name, content, cause in [
        ("empty.csv", b"", "empty"),
        ("photo.csv", b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 8, "binary"),
        ("cut.xlsx", workbook()[:2000], "cut off"),
        ("one-row.csv", b"x,y\n1,2\n", "at least 8"),
        ("one-class.csv", one_class.encode(), "only one value"),
    ]:
        lab.open_table(page, name, content)
        if name == "one-class.csv":
            page.get_by_label("Column to predict").select_option("class")
        expect(page.locator(".bench .note.danger:visible")).to_contain_text(cause)

    press(page, "Change table")
    expect(page.locator(".lab-saved .open")).to_have_text(
        ["one-class.csv", "one-row.csv", "plants.csv"]
    )
    press(page, "plants.csv")
    expect(lab.field(lab.settled(page), "Model seeds")).to_have_value("7")


def test_users_text_stays_text_on_a_right_to_left_phone(new_context, site, tmp_path):
    page = new_context(viewport=PHONE).new_page()
    visit(page, site.url + lab.LAB).evaluate("document.documentElement.dir = 'rtl'")
    random = np.random.default_rng(0)
    columns = {"__proto__": random.normal(size=40), "x" * 200: 1, MARKUP: ["=1+1", MARKUP] * 20}
    lab.open_table(page, f"{MARKUP}.csv", pd.DataFrame(columns).to_csv(index=False).encode())
    expect(page.get_by_label("Column to predict")).to_have_value(MARKUP)
    expect(preview_row(page).first).to_have_text("=1+1")
    lab.pick_models(page, "Decision tree")
    lab.run(page)
    expect(page.locator(".sentence").last).to_contain_text(MARKUP)
    expect(page.locator("figure.chart").last.locator("svg text").first).to_be_attached()
    for summary in page.locator(".fold > summary").all():
        summary.click()
    lab.assert_accessible_from_top(page)
    assert page.evaluate("[self.pwned, document.images.length]") == [None, 0]

    (tmp_path / "report.html").write_bytes(lab.saved(page, "Report (HTML)"))
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.locator("h1")).to_contain_text(MARKUP)
    assert page.locator("img:not([src^='data:'])").count() == 0


def test_100_000_rows_by_50_columns_load_and_come_back_after_a_reload(page, site, tmp_path):
    values = np.random.default_rng(0).integers(0, 1000, (100_000, 50))
    values[:, -1] %= 3
    header = ",".join([*(f"x{number}" for number in range(49)), "class"])
    np.savetxt(tmp_path / "large.csv", values, "%d", ",", header=header, comments="")
    visit(page, site.url + lab.LAB).locator("input[type=file]").set_input_files(
        tmp_path / "large.csv"
    )
    expect(page.locator(".run-controls")).to_contain_text("Rows: 100,000 · Features: 49")
    expect(preview_row(page)).to_have_text([str(value) for value in np.roll(values[0], 1)])
    # The page stays responsive because its size does not follow the table's.
    assert page.locator("main *").count() < 2000
    page.evaluate(AWAIT_SAVED_BYTES, (tmp_path / "large.csv").stat().st_size)
    page.reload()
    expect(page.locator(".bench > header")).to_contain_text("Rows: 100,000 · Columns: 50")


def test_real_tables_get_a_result(page, site, shared):
    visit(page, site.url + lab.LAB)
    for truth in json.loads((shared / "tables/truth.json").read_bytes()):
        lab.open_table(page, truth["file"], (shared / "tables" / truth["file"]).read_bytes())
        if "target" not in truth:
            expect(page.locator(".run-controls")).to_contain_text("at least 8 usable rows")
            continue
        size = "Rows: {rows:,} · Columns: {columns} · Missing cells: {missing_cells}"
        expect(page.locator(".bench > header")).to_contain_text(size.format_map(truth))
        page.get_by_label("Column to predict").select_option(truth["target"])
        expect(lab.settled(page).get_by_label("Task")).to_have_value(truth["task"].title())
        lab.pick_models(page, "Decision tree")
        lab.enter(page, "Model seeds", "1")
        expect(lab.run(page).locator(".sentence").first).to_contain_text("Over 5 splits")
