"""One worker's NumPy with the faster loops, against the same worker with NumPy's own."""

import json
from pathlib import Path

from playwright.sync_api import sync_playwright

from bench.ratios import Ratio
from support.cells import cells_page, printed
from support.chromium import launch_options
from support.server import serve

HERE = Path(__file__).parent


def measure():
    with serve() as host, sync_playwright() as playwright:
        page = playwright.chromium.launch(**launch_options()).new_page()
        page.goto(host.publish("cells.html", cells_page("")))
        for script in ("ratios.py", "in_browser/speedups_work.py"):
            printed(page, (HERE / script).read_text("utf-8"))
        rows = json.loads(printed(page, "report(best_times)"))
    for work, target, ours, stock in rows:
        yield Ratio(work, ours, stock, at_least=target)
