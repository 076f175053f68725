import json
import subprocess

import nbformat
import pytest
from playwright.sync_api import expect

from support.scratch import add, expect_cells, notebook, row
from support.server import ROOT
from support.workbook import (
    BLOCK_STORAGE,
    LESSON,
    SCRATCH,
    choose,
    downloaded,
    press,
    reload,
    run,
    visit,
    write,
    write_course,
)


def test_cells_can_be_added_moved_deleted_and_brought_back(scratch):
    write(row(scratch, 0), "a")
    add(scratch, "Add text", "**b**")
    scratch.keyboard.press("Shift+Enter")
    expect(row(scratch, 1).locator("strong")).to_have_text("b")
    press(row(scratch, 0), "Add code below")
    scratch.keyboard.insert_text("c")
    expect_cells(scratch, ["a", "c", "**b**"])

    press(row(scratch, 2), "Move up")
    scratch.keyboard.press("Enter")
    press(row(scratch, 1), "Move down")
    expect_cells(reload(scratch), ["**b**", "c", "a"])

    press(row(scratch, 1), "Delete cell")
    press(scratch, "Delete all cells")
    expect_cells(scratch, [""])
    scratch.keyboard.press("Control+z")
    press(scratch, "Undo delete")
    expect_cells(reload(scratch), ["**b**", "c", "a"])
    saved = nbformat.reads(downloaded(scratch, "Download .ipynb").decode(), nbformat.NO_CONVERT)
    nbformat.validate(saved)
    assert [each.cell_type for each in saved.cells] == ["markdown", "code", "code"]


def test_two_tabs_share_one_workbook(scratch):
    write(row(scratch, 0), "first")
    other = visit(scratch.context.new_page(), scratch.url)
    add(other, "Add code", "second")
    expect_cells(scratch, ["first", "second"])
    press(row(scratch, 0), "Delete cell")
    expect_cells(other, ["second"])


def test_an_opened_notebook_is_added_sanitised_and_not_run(scratch, course):
    hostile = (
        f'# Title\n<img src="{course.url}leak.png" onerror="self.ran = 1"><style>*{{display:none}}'
        '</style><script>self.ran = 1</script><a href="javascript:self.ran = 1">link</a>'
    )
    cells = notebook(("text", hostile), ("code", "%matplotlib inline\nx = 6"), ("code", "x * 7"))
    write(row(scratch, 0), "print(globals().get('x'))")
    choose(scratch, "Open .ipynb", "mine.ipynb", cells)
    expect(scratch.get_by_role("heading", name="Title")).to_be_visible()
    scratch.get_by_text("link", exact=True).click()
    assert run(row(scratch, 0).locator("seedbook-cell")) == "None"
    assert scratch.evaluate("self.ran") is None
    assert "leak.png" not in course.requests

    press(scratch, "Run all")
    expect(row(scratch, 3).locator(".output")).to_have_text("42")
    press(scratch, "Undo")
    expect_cells(scratch, ["print(globals().get('x'))"])


def test_a_link_in_a_notebook_is_never_handed_the_work(page, course):
    page.add_init_script(BLOCK_STORAGE)
    link = f'<a hreflang="fa" href="{course.publish("elsewhere.html", "")}">link</a>'
    choose(visit(page, course.url + SCRATCH), "Open .ipynb", "a.ipynb", notebook(("text", link)))
    with page.context.expect_page() as opened:
        page.get_by_text("link", exact=True).click()
    expect(opened.value).to_have_url(course.url + "elsewhere.html")


def test_a_refused_file_says_why_and_changes_nothing(scratch, tmp_path):
    write(row(scratch, 0), "mine")
    long = json.dumps({"nbformat": 4, "cells": [{"cell_type": "code", "source": "1"}] * 1000})
    for content, reason in [(b"\x89PNG", "not a complete Jupyter"), (long, "may have 1000 cells")]:
        choose(scratch, "Open .ipynb", "bad.ipynb", content)
        expect(scratch.locator(".note.danger")).to_contain_text(reason)
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(100_000_001)
    scratch.locator("input[multiple]").set_input_files(tmp_path / "huge.csv")
    expect(scratch.locator(".note.danger")).to_contain_text("larger than the limit of 100 MB")
    expect_cells(reload(scratch), ["mine"])


def test_data_files_go_in_and_written_files_come_out(scratch):
    editor = scratch.locator("seedbook-cell")
    write(editor, "print(open('heights.csv').read().split()[-1])")
    assert run(editor) == "40"
    choose(scratch, "Add data files", "heights.csv", "99")
    expect(scratch.get_by_text("heights.csv was added")).to_be_visible()
    assert run(editor) == "99"
    press(scratch, "Remove")
    assert run(editor) == "40"
    press(scratch, "Undo")
    choose(scratch, "Add data files", "heights.csv", "0")
    press(scratch, "Undo")
    choose(scratch, "Add data files", "テ\u3099ータ.bin", b"\x00\xff")
    expect(scratch.locator(".file-list li")).to_have_count(2)

    reload(scratch)
    assert run(editor) == "99"
    write(editor, "with open('out.bin', 'wb') as f: f.write(open('データ.bin', 'rb').read() * 2)")
    run(editor)
    written = scratch.get_by_role("group", name="out.bin")
    assert downloaded(written, "Download") == b"\x00\xff\x00\xff"
    press(written, "Keep")
    expect(written.get_by_role("button", name="Remove")).to_be_visible()
    reload(scratch)
    assert downloaded(written, "Download") == b"\x00\xff\x00\xff"
    press(written, "Remove")
    write(editor, "import os\nprint(os.path.exists('out.bin'))")
    assert run(editor) == "False"


@pytest.mark.parametrize("setting", ["hosted", "file"])
def test_another_page_can_hand_over_code_and_data(page, course, setting, tmp_path):
    bundle = ["npx", "esbuild", "--bundle", "--global-name=lab", "site/src/ui/scratch/handover.ts"]
    script = subprocess.check_output(bundle, cwd=ROOT, text=True)
    root = write_course(tmp_path) if setting == "file" else course.url
    write(row(visit(page, root + SCRATCH), 0), "mine")
    choose(page, "Add data files", "t.csv", "my table")
    expect(page.get_by_text("t.csv was added")).to_be_visible()

    visit(page, root + LESSON).add_script_tag(content=script)
    with page.expect_popup() as opened:
        page.evaluate("""lab.openInScratch(Promise.resolve({
            code: 'read("t.csv")', files: [{ name: "t.csv", bytes: new Uint8Array([7]) }],
        }))""")
    scratch = opened.value
    expect_cells(scratch, ["mine", 'read("t-2.csv")'])
    expect_cells(reload(scratch), ["mine", 'read("t-2.csv")'])
    for name, content in {"t.csv": b"my table", "t-2.csv": b"\x07"}.items():
        assert downloaded(scratch.get_by_role("group", name=name), "Download") == content
