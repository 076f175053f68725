"""What the scratch workbook says it keeps, and what it lets one undo, holds after a reload."""

import json
import random

from playwright.sync_api import expect

from support.scratch import add, expect_cells, notebook, row
from support.workbook import (
    BLOCK_STORAGE,
    FIXTURES,
    LESSON,
    SCRATCH,
    choose,
    downloaded,
    press,
    reload,
    run,
    visit,
    write,
)

KEPT = "kept with your work"


def listed(page, name):
    return page.locator(".file-list li").filter(has=page.get_by_text(name, exact=True))


def upload(page, name, content):
    choose(page, "Add data files", name, content)
    expect(page.locator(".messages")).to_contain_text(name)
    press(page, "Close")


def expect_files(page, contents):
    expect(page.locator(".file-list .file-name")).to_have_text(sorted(contents))
    for name, content in contents.items():
        assert downloaded(listed(page, name), "Download") == content


def bring_back(page, text):
    page.locator(".trash").evaluate("details => details.open = true")
    press(page.locator(".trash li").filter(has_text=text), "Bring back")


def run_code(page, code):
    write(row(page, 0), code)
    return run(row(page, 0).locator("seedbook-cell"))


def test_a_kept_file_follows_the_code_that_rewrites_it(scratch):
    run_code(scratch, "with open('p.csv', 'w') as f: f.write('old')")
    expect(listed(scratch, "p.csv")).to_contain_text("only until Python restarts")
    press(listed(scratch, "p.csv"), "Keep")
    expect(listed(scratch, "p.csv")).to_contain_text(KEPT)
    elsewhere = "import os; os.mkdir('sub'); os.chdir('sub'); open('p.csv', 'w').write('bad')"
    run_code(scratch, f"open('p.csv', 'w').write('new')\n{elsewhere}")
    expect_files(reload(scratch), {"p.csv": b"new"})

    # Cells that wait for each other, the last of which never ends.
    write(row(scratch, 0), "open('p.csv', 'a').write('1')")
    add(scratch, "Add code", "open('p.csv', 'a').write('2'); 1 / 0")
    add(scratch, "Add code", "print('looping')\nwhile True: pass")
    scratch.locator("seedbook-cell").evaluate_all(
        "cells => Promise.all(cells.map(cell => cell.run()).slice(0, 2))"
    )
    expect(row(scratch, 2).locator(".output")).to_contain_text("looping")
    press(row(scratch, 2), "Stop")
    assert run_code(scratch, "print(open('p.csv').read())") == "new12"

    run_code(scratch, "with open('p.csv', 'a') as f: f.truncate(100_000_001)")
    expect(scratch.get_by_text("p.csv is larger than the limit")).to_be_visible()
    expect(listed(scratch, "p.csv")).to_contain_text("only until Python restarts")
    expect_files(reload(scratch), {"p.csv": b"new12"})
    bring_back(scratch, "before your code changed it")
    assert run_code(scratch, "print(open('p.csv').read())") == "old"


def test_a_file_is_not_called_kept_where_nothing_is_saved(page, course):
    page.add_init_script(BLOCK_STORAGE)
    upload(visit(page, course.url + SCRATCH), "a.csv", "1")
    expect(listed(page, "a.csv")).to_contain_text("not saved")
    press(listed(page, "a.csv"), "Remove")
    press(page, "Undo")
    expect_files(page, {"a.csv": b"1"})


def test_in_a_full_storage_removed_files_take_no_room_and_saving_resumes(page, course):
    devtools, origin = page.context.new_cdp_session(page), {"origin": course.url.split("/some/")[0]}
    devtools.send("Storage.overrideQuotaForOrigin", {**origin, "quotaSize": 2_000_000})
    large = random.Random(0).randbytes(3_000_000)
    upload(visit(page, course.url + SCRATCH), "small.csv", "1")
    upload(page, "large.bin", large)
    expect(listed(page, "large.bin")).to_contain_text("not saved")
    press(listed(page, "small.csv"), "Remove")
    expect(page.get_by_text("Deleted and replaced (1)")).to_be_visible()

    devtools.send("Storage.overrideQuotaForOrigin", origin)
    expect(listed(page, "large.bin")).to_contain_text(KEPT)
    expect(page.get_by_text("not being saved")).to_have_count(0)
    expect_files(reload(page), {"large.bin": large})
    expect(page.locator(".trash")).to_be_hidden()


def test_all_that_is_deleted_or_replaced_can_be_brought_back_after_a_reload(scratch):
    write(row(scratch, 0), "older")
    exported = downloaded(scratch, "Export all work")
    write(row(scratch, 0), "newer")
    choose(scratch, "Import work", "work.json", exported)
    add(scratch, "Add text", "secret")
    rival = scratch.locator(".versions code")
    press(row(scratch, 0), "Delete cell")
    press(scratch, "Undo")
    expect(reload(scratch).locator(".versions code")).to_have_text("older")

    upload(scratch, "a.csv", "first")
    upload(scratch, "a.csv", "second")
    press(listed(scratch, "a.csv"), "Remove")
    press(scratch, "Delete all cells")
    expect_cells(reload(scratch), [""])
    assert json.loads(downloaded(scratch, "Export all work"))["entries"] == []

    press(scratch, "Undo delete")
    bring_back(scratch, "removed")
    expect_files(reload(scratch), {"a.csv": b"second"})
    expect_cells(scratch, ["newer", "secret"])
    expect(rival).to_have_text("older")
    bring_back(scratch, "before it was replaced")
    expect_files(reload(scratch), {"a.csv": b"first"})

    press(row(scratch, 1), "Delete cell")
    scratch.get_by_text("Deleted and replaced (2)").click()
    press(scratch, "Delete these for good")
    expect(reload(scratch).locator(".trash")).to_be_hidden()
    expect(scratch.get_by_role("button", name="Undo delete")).to_be_hidden()


def test_imported_files_never_take_the_names_of_ones_own(scratch, course, new_context):
    mine, theirs = "print(open('data.csv').read())", "print('theirs:', open('data.csv').read())"
    write(row(scratch, 0), mine)
    upload(scratch, "data.csv", "my rows")
    other = visit(new_context().new_page(), scratch.url)
    write(row(other, 0), theirs)
    upload(other, "data.csv", "their rows")
    exported = downloaded(other, "Export all work")

    for page in [LESSON, SCRATCH]:
        choose(visit(scratch, course.url + page), "Import work", "work.json", exported)
        expect(scratch.locator(".note.success")).to_contain_text("The new one is data-2.csv")
    expect_files(reload(scratch), {"data.csv": b"my rows", "data-2.csv": b"their rows"})
    printed = [run(cell) for cell in scratch.locator("seedbook-cell").all()]
    assert sorted(printed) == ["my rows", "theirs: their rows"]

    run_code(scratch, "open('raw.bin', 'w').write('written')")
    expect(listed(scratch, "raw.bin")).to_be_visible()
    choose(scratch, "Import work", "work.json", (FIXTURES / "work-v1.json").read_bytes())
    expect(scratch.locator(".note.success")).to_contain_text("The new one is raw-2.bin")
    assert run_code(scratch, "print(open('raw.bin').read())") == "written"


def test_a_downloaded_notebook_brings_back_its_cells_and_all_its_files(scratch, new_context):
    code = 'for s in ["train", "test"]: print(len(open(f"{s}.csv").read()))'
    files = {"train.csv": b"1,2,3\n" * 300_000, "test.csv": b"4,5,6\n"}
    write(row(scratch, 0), code)
    for name, content in files.items():
        upload(scratch, name, content)
    saved = downloaded(scratch, "Download .ipynb")
    expect(scratch.locator(".messages")).to_contain_text("test.csv and train.csv")

    other = visit(new_context().new_page(), scratch.url)
    choose(other, "Open .ipynb", "mine.ipynb", saved)
    expect(other.locator(".note.success")).to_contain_text("2 data files")
    expect_cells(reload(other), [code])
    expect_files(other, files)
    assert run(other.locator("seedbook-cell")) == "1800000\n6"

    upload(scratch, "データ.csv", "mine")
    choose(scratch, "Open .ipynb", "old.ipynb", (FIXTURES / "notebook-1.json").read_bytes())
    expect_cells(scratch, [code, "# 種", 'import micropip\nprint(open("データ-2.csv").read())'])
    expect_files(scratch, {**files, "データ.csv": b"mine", "データ-2.csv": b"a,b\n1,2\n"})
    press(scratch, "Undo")
    expect_cells(reload(scratch), [code])
    expect_files(scratch, {**files, "データ.csv": b"mine"})


def test_a_long_notebook_is_all_there_after_an_instant_reload(scratch):
    cells = notebook(*[("code", f"x = {number}") for number in range(300)])
    choose(scratch, "Open .ipynb", "long.ipynb", cells)
    expect(scratch.locator(".note.success")).to_be_visible()
    press(reload(scratch), "Delete all cells")
    press(reload(scratch), "Undo delete")
    codes = reload(scratch).locator("seedbook-cell").evaluate_all("all => all.map(c => c.code)")
    assert codes == [f"x = {number}" for number in range(300)]
