"""Steps in the scratch workbook."""

import nbformat
from playwright.sync_api import expect

from support.workbook import expect_code, press

EDITORS = "seedbook-cell, seedbook-text"


def row(page, index):
    return page.locator(".sheet > *").nth(index)


def expect_cells(page, sources):
    editors = page.locator(EDITORS)
    expect(editors).to_have_count(len(sources))
    for index, source in enumerate(sources):
        expect_code(editors.nth(index), source)


def add(page, label, source):
    press(page, label)
    page.keyboard.insert_text(source)


def notebook(*cells):
    make = {"code": nbformat.v4.new_code_cell, "text": nbformat.v4.new_markdown_cell}
    return nbformat.writes(nbformat.v4.new_notebook(cells=[make[k](text) for k, text in cells]))


def drop(page, files):
    """Drops files, given as text by name, on the page."""
    page.evaluate(
        """files => {
            const dataTransfer = new DataTransfer();
            for (const [name, text] of files) dataTransfer.items.add(new File([text], name));
            document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
        }""",
        list(files.items()),
    )
