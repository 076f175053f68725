"""Several named notebooks, each with its own cells and files."""

import json

from playwright.sync_api import expect

from support.access import assert_accessible
from support.scratch import drop, expect_cells, notebook, row
from support.workbook import (
    BLOCK_STORAGE,
    FIXTURES,
    SCRATCH,
    choose,
    downloaded,
    press,
    ready,
    reload,
    visit,
    write,
)


def expect_open(page, name, cells, files=()):
    expect(page.get_by_role("heading", level=1).first).to_have_text(name)
    expect_cells(ready(page), cells)
    expect(page.locator(".file-list .file-name")).to_have_text(list(files))


def go_to(page, name):
    page.get_by_role("navigation", name="Notebooks").get_by_role("link", name=name).click()


def test_notebooks_are_named_kept_apart_deleted_and_exported(scratch, new_context):
    write(row(scratch, 0), "first")
    choose(scratch, "Add data files", "t.csv", "mine")
    press(scratch, "New notebook")
    expect_open(scratch, "Untitled notebook", [""])
    write(row(scratch, 0), "second")
    press(scratch, "Rename")
    scratch.keyboard.type("<b>Week 2\n")
    expect_open(reload(scratch), "<b>Week 2", ["second"])

    drop(scratch, {"iris.ipynb": notebook(("code", "read('t.csv')")), "t.csv": "theirs"})
    expect_open(scratch, "iris", ["read('t.csv')"], ["t.csv"])
    assert downloaded(scratch.locator(".file-list"), "Download") == b"theirs"
    go_to(scratch, "Scratch workbook")
    expect_open(scratch, "Scratch workbook", ["first"], ["t.csv"])
    choose(scratch, "Open .ipynb", "iris.ipynb", notebook(("code", "secret")))
    press(scratch, "Open as a new notebook instead")
    expect_open(scratch, "iris 2", ["secret"])
    press(scratch, "Delete notebook")
    expect_open(scratch, "Scratch workbook", ["first"], ["t.csv"])
    exported = downloaded(scratch, "Export all work").decode()
    assert "secret" not in exported
    assert_accessible(scratch)
    press(scratch.get_by_role("group", name="iris 2"), "Bring back")
    expect_open(scratch, "iris 2", ["secret"])

    other = visit(new_context().new_page(), scratch.url.partition("?")[0])
    drop(other, {"work (1).txt": exported})
    expect_open(other, "Scratch workbook", ["first"], ["t.csv"])
    expect(other.locator(".notebooks a")).to_have_text(["Scratch workbook", "<b>Week 2", "iris"])
    go_to(other, "iris")
    expect_open(other, "iris", ["read('t.csv')"], ["t.csv"])


def test_the_samples_of_saved_work_open_when_dropped(scratch):
    for name in ["work-v1.json", "work-v2.json"]:
        drop(scratch, {name: (FIXTURES / name).read_text("utf-8")})
        expect(scratch.locator(".note.success")).to_contain_text("imported")
        press(scratch, "Close")
    drop(scratch, {"data.json": json.dumps({"format": "table"})})
    expect(scratch.locator(".file-list .file-name")).to_have_text(["data.json", "raw.bin"])
    go_to(scratch, "種")
    expect_open(scratch, "種", ["print(1)"], ["a.csv"])


def test_without_storage_a_dropped_notebook_joins_the_one_that_is_open(page, course):
    page.add_init_script(BLOCK_STORAGE)
    write(row(visit(page, course.url + SCRATCH), 0), "mine")
    drop(page, {"a.ipynb": notebook(("code", "theirs")), "t.csv": "1"})
    expect_open(page, "Scratch workbook", ["mine", "theirs"], ["t.csv"])
    expect(page.get_by_role("button", name="New notebook")).to_be_hidden()
