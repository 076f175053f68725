"""How many real notebooks reach their last score in the workbook, with clicks and no typing.

SEEDBOOK_NOTEBOOKS names a folder with one folder for each notebook, as a student would drop it.
The browser can reach nothing but the site.
"""

import os
import re
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import TimeoutError as OutOfTime
from playwright.sync_api import sync_playwright

from seedbook.kernel.missing_packages import NOT_FOR_BROWSERS
from support.chromium import launch_options
from support.server import serve
from support.workbook import SCRATCH, press, visit

HEADER = ("Notebook", "Result", "Clicks on edits", "Detail")
TARGET = 0.85
MOST_ROUNDS = 12
PATIENCE_MS = 900_000
SCORE = re.compile(
    r"^[^#\n]*(_score\(|\.score\(|classification_report\(|_error\(|best_score_|cross_validate\()"
)
#: A site built from Pyodide's own distribution has these. One built from `pypi` does not.
OPTIONAL = ("lightgbm", "statsmodels", "xgboost")
REACHED, STOPPED, SLOW = "reached", "**stopped**", "**still running**"
NO_DATA, NO_PACKAGE, NOT_BUILT = "lacks data", "no browser has it", "not in this build"
#: Sets `ending` when the cell with this index ends or one before it fails.
WATCH = """last => {
  const cells = [...document.querySelectorAll("seedbook-cell")];
  window.ending = null;
  window.watching?.abort();
  const { signal } = (window.watching = new AbortController());
  addEventListener("seedbook-end", ({ target, detail: { outcome } }) => {
    const index = cells.indexOf(target);
    if (index === last || outcome?.status !== "done") window.ending ??= { index, ...outcome };
  }, { signal });
}"""


@dataclass
class Row:
    name: str
    result: str
    clicks: int | str = ""
    detail: str = ""

    def cells(self):
        detail = " ".join(self.detail.replace("|", "/").split())[:160]
        return [self.name, self.result, str(self.clicks), detail]


def measure():
    if not (root := os.environ.get("SEEDBOOK_NOTEBOOKS")):
        print("Skipped: set SEEDBOOK_NOTEBOOKS to a folder of notebooks.", file=sys.stderr)
        return
    options = launch_options()
    options["args"].append("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
    rows = []
    with sync_playwright() as playwright, serve() as site:
        browser = playwright.chromium.launch(**options)
        for folder in sorted(path for path in Path(root).iterdir() if path.is_dir()):
            with browser.new_context() as context:
                rows.append(try_notebook(visit(context.new_page(), site.url + SCRATCH), folder))
            yield rows[-1]
    counted = [row.result == REACHED for row in rows if row.result in (REACHED, STOPPED, SLOW)]
    share = sum(counted) / max(len(counted), 1)
    target = f"target {TARGET:.0%}" + " **missed**" * (share < TARGET)
    yield Row("**All**", f"{sum(counted)} of {len(counted)}, {share:.0%}", detail=target)


def try_notebook(page, folder):
    with page.expect_file_chooser() as chooser:
        press(page, "Add a folder")
    chooser.value.set_files(folder)
    message = page.locator(".scratch .messages .note").first
    message.wait_for()
    codes = page.locator("seedbook-cell").evaluate_all("cells => cells.map(cell => cell.code)")
    if not any(codes):
        return Row(folder.name, STOPPED, detail=message.inner_text())
    last, line = last_score(codes)
    clicks, start = 0, time.monotonic()
    for _ in range(MOST_ROUNDS):
        page.evaluate(WATCH, last)
        press(page, "Run all")
        try:
            ending = page.wait_for_function("ending", timeout=PATIENCE_MS, polling=200).json_value()
        except OutOfTime:
            return Row(folder.name, SLOW, clicks)
        error = ending.get("error") or {"type": ending.get("status"), "message": "", "line": 0}
        if ending["index"] == last and (ending["status"] == "done" or (error["line"] or 0) > line):
            return Row(folder.name, REACHED, clicks, f"{time.monotonic() - start:.0f} s")
        detail = f"cell {ending['index'] + 1}: {error['type']}: {error['message']}"
        # An edit that installs a package would need the internet.
        edits = page.locator(".offer:not(:has-text('%pip'))").get_by_role(
            "button", name="Make this edit"
        )
        if obstacle(error) != STOPPED or not edits.count():
            break
        while edits.count():
            edits.last.click()
            clicks += 1
    return Row(folder.name, obstacle(error), clicks, detail)


def last_score(codes):
    """The cell and the line. Where a module computes the scores, the notebook's very end."""
    lines = [
        (index, number, text)
        for index, code in enumerate(codes)
        for number, text in enumerate(code.split("\n"), 1)
        if text.strip()
    ]
    index, number, text = ([each for each in lines if SCORE.match(each[2])] or lines)[-1]
    # An error on a later line does not show that an indented one has run.
    return index, float("inf") if text[0].isspace() else number


def obstacle(error):
    """Only what the target leaves out is not counted."""
    words = set(re.findall(r"\w+", error["message"]))
    if error["type"] == "MissingFileError" and error["message"].count("None of your files"):
        return NO_DATA
    if error["type"] == "ModuleNotFoundError" and words.intersection(NOT_FOR_BROWSERS):
        return NO_PACKAGE
    if error["type"] == "ModuleNotFoundError" and words.intersection(OPTIONAL):
        return NOT_BUILT
    return STOPPED
