"""A bare page of cells, as someone who embeds Seedbook would write it."""

import html


def cells_page(*sources, script="seedbook.js", lang="en"):
    cells = "".join(f"<seedbook-cell>{html.escape(code)}</seedbook-cell>" for code in sources)
    return (
        f'<!doctype html><html lang="{lang}"><meta charset="utf-8"><title>Cells</title>'
        f'<script src="{script}"></script><main>{cells}</main></html>'
    )


def run(page, code=None):
    """Runs the page's first cell, with new code if given. Returns `{stdout, error}`."""
    return page.locator("seedbook-cell").first.evaluate(
        "(cell, code) => { if (code !== null) cell.code = code; return cell.run(); }", code
    )


def printed(page, code=None):
    result = run(page, code)
    assert result["error"] is None, result["error"]
    return result["stdout"].strip()


def start(page, code=None):
    """Starts the page's first cell without waiting. `page.evaluate("pending")` gives the result."""
    page.locator("seedbook-cell").first.evaluate(
        "(cell, code) => { if (code !== null) cell.code = code; window.pending = cell.run(); }",
        code,
    )


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)
