"""Whether rounds of run and Stop leave workers or memory behind."""

import time

from bench.ratios import Ratio
from bench.visits import both_sides, tab_megabytes, wait_until_quiet
from support.cells import printed, start
from support.workers import emulate

ROUNDS = 50
SETTLED_AFTER = 5
BUSY = """
import numpy
from sklearn.linear_model import SGDRegressor
from sklearn.model_selection import cross_val_score
endless = SGDRegressor(max_iter=10**9, tol=None, random_state=0)
X = numpy.ones((10**5, 10))
print("spin" + "ning")
cross_val_score(endless, X, X[:, 0], n_jobs=-1)
"""


def measure():
    with both_sides() as (ours, _), ours.browser() as page:
        emulate(page)
        ours.visit(page, "import sklearn")
        session = page.context.new_cdp_session(page)

        def after(rounds):
            for _ in range(rounds):
                start(page, BUSY)
                page.get_by_text("spinning").first.wait_for()
                page.wait_for_function("workers.size === 2")
                page.locator("seedbook-cell").evaluate("cell => { cell.stop(); return pending; }")
                printed(page, "import sklearn")
            # Chromium gives a busy worker two seconds before it ends the thread.
            time.sleep(3)
            wait_until_quiet()
            session.send("HeapProfiler.collectGarbage")
            wait_until_quiet()
            return tab_megabytes("VmRSS"), len(page.workers)

        early_memory, early_workers = after(SETTLED_AFTER)
        memory, workers = after(ROUNDS - SETTLED_AFTER)
    rounds = f"after {ROUNDS} rounds of run and Stop, against {SETTLED_AFTER}"
    yield Ratio(f"Memory {rounds}", memory, early_memory, "MB", at_most=1.2)
    yield Ratio(f"Workers {rounds}", workers, early_workers, "workers", at_most=1)
