"""Tables for the Lab page, and the steps that a user takes on it."""

import base64
import csv
import io
import json
import tempfile
from urllib.parse import quote

import numpy as np
from click.testing import CliRunner
from playwright.sync_api import expect

from seedbook.cli import seedbook
from support.access import assert_accessible
from support.workbook import downloaded, press, ready

LAB = "en/lab.html"
#: Collects the name of each call that the page sends to Python, and each finished run.
WATCH_PYTHON = """
self.seen = { calls: [], runs: 0 };
const post = Worker.prototype.postMessage;
Worker.prototype.postMessage = function (message, ...rest) {
  const target = message?.a?.[1]?.target;
  if (target?.startsWith("lab.")) seen.calls.push(target);
  this.counter ??= ({ data }) => { if (data?.a?.[1]?.kind === "event") seen.runs++; };
  this.addEventListener("message", this.counter);
  return post.call(this, message, ...rest);
};
"""
#: A read waits for every write that was begun before it.
AWAIT_WRITES = """async () => {
    const result = (ask) => new Promise((end) => { ask.onsuccess = () => end(ask.result); });
    const database = await result(indexedDB.open("seedbook-work"));
    await result(database.transaction("versions").objectStore("versions").count());
}"""


def plants(rows=90):
    """As a spreadsheet saves it, with an id, a leak, gaps, a row with no target and a twin."""
    random = np.random.default_rng(0)
    lines = ["id;height;width;soil;code;species"]
    for number in range(rows):
        kind = number % 3
        height, width = (f"{x:.2f}".replace(".", ",") for x in random.normal(5 + kind, 1, 2))
        soil, species = random.choice(["clay", "sand"]), ["ash", "elm", "oak"][kind]
        lines.append(
            f"P{number};{height if number % 20 else 'NA'};{width};{soil};S{kind};{species}"
        )
    lines += ["P900;4,5;4,5;clay;S0;", lines[2].replace("P1;", "P901;")]
    return "\r\n".join(lines).encode()


def visits(seed=0):
    """Twenty patients, each seen four times."""
    random = np.random.default_rng(seed)
    lines = [
        f"P{n // 4:02},{random.normal(120, 9):.1f},{random.choice(['sick', 'well'])}"
        for n in range(80)
    ]
    return "\n".join(["patient_id,pressure,outcome", *lines]).encode()


def link(site, **setup):
    return f"{site.url}{LAB}#setup={quote(json.dumps({'version': 1, **setup}))}"


def drop(page, *files):
    """Each file is a name and bytes."""
    transfer = page.evaluate_handle(
        """files => {
            const transfer = new DataTransfer();
            for (const [name, text] of files)
                transfer.items.add(new File([Uint8Array.fromBase64(text)], name));
            return transfer;
        }""",
        [[name, base64.b64encode(content).decode()] for name, content in files],
    )
    page.locator("main").dispatch_event("drop", {"dataTransfer": transfer})


def settled(page):
    page.locator(".bench[data-activity=none]").wait_for()
    return page


def open_table(page, name, content):
    drop(ready(page), (name, content))
    expect(page.get_by_role("heading", level=1)).to_have_text(name)
    return settled(page)


def field(page, label):
    """Opens the fold that it is in."""
    control = page.locator(".labelled", has=page.locator("> label", has_text=label)).first
    for fold in page.locator(
        "details:not([open])", has=page.locator("label", has_text=label)
    ).all():
        fold.locator("summary").click()
    return control.locator(".field")


def enter(page, label, text):
    field(page, label).fill(text)
    field(page, label).blur()


def pick_models(page, *names):
    for box in page.get_by_role("group", name="Models").locator("label:visible").all():
        box.get_by_role("checkbox").set_checked(box.inner_text() in names)


def run(page, button="Run"):
    press(page, button)
    expect(page.locator(".lab-status")).to_have_text("The results are ready.")
    return settled(page)


def assert_accessible_from_top(page):
    """axe takes a control that has scrolled half under the header for one that is too small."""
    page.evaluate("scrollTo(0, 0)")
    assert_accessible(page)


def scores(page):
    """From the downloaded runs: for each model, a row of scores for each split."""
    grids = {}
    for row in csv.DictReader(io.StringIO(saved(page, "Runs (CSV)").decode("utf-8-sig"))):
        score = float(row["score"] or "nan")
        grids.setdefault(row["model"], {}).setdefault(row["split"], []).append(score)
    return {name: list(grid.values()) for name, grid in grids.items()}


def saved(scope, label):
    content = downloaded(scope, label)
    settled(getattr(scope, "page", scope))
    return content


def command_line(*arguments):
    """What `seedbook ... --json` prints on this desktop."""
    with tempfile.TemporaryDirectory() as cache:
        line = [*map(str, arguments), "--json", "--jobs", "1"]
        result = CliRunner(env={"SEEDBOOK_CACHE": cache}).invoke(seedbook, line)
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)
