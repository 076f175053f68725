"""joblib on web workers: sooner, and otherwise as if there were one Python."""

import pytest

from support.cells import cells_page, printed, run
from support.stock import serve_stock, stock_page
from support.workers import UNTIL_SHARED, emulate, remove_snapshot

WEIGHTS = """
import hashlib
from sklearn.datasets import load_digits
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
X, y = load_digits(return_X_y=True)
X, y = X[:400] / 16, y[:400]

def weights(i, X, y):
    solvers = ("adam", "lbfgs")
    models = [MLPClassifier((32,), max_iter=4, solver=s, random_state=i % 3) for s in solvers]
    arrays = [layer for model in models for layer in model.fit(X, y).coefs_]
    arrays.append(LogisticRegression(max_iter=5).fit(X, y).coef_)
    return hashlib.sha256(b"".join(array.tobytes() for array in arrays)).hexdigest()

results, names = until_shared(weights, X, y)
print(len(names), sorted({(i % 3, digest) for i, digest in enumerate(results)}))
"""


@pytest.fixture(scope="module")
def stock_weights(browser):
    with serve_stock() as host:
        page = browser.new_page()
        page.set_default_timeout(0)
        page.goto(host.publish("stock.html", stock_page()))
        weights = printed(page, UNTIL_SHARED + WEIGHTS).removeprefix("1 ")
        page.close()
    return weights


def open_pool(page, site, **device):
    emulate(page, **device)
    page.goto(site.publish("cells.html", cells_page(UNTIL_SHARED)))
    printed(page)
    return page


@pytest.fixture
def pool(page, site):
    return open_pool(page, site)


@pytest.mark.parametrize("restored", [True, False], ids=["restored", "cold"])
@pytest.mark.parametrize("workers", [1, 2, 4])
def test_weights_equal_stock_pyodides(page, site, stock_weights, workers, restored):
    if not restored:
        remove_snapshot(site)
    open_pool(page, site, cores=workers)
    assert printed(page, WEIGHTS) == f"{workers} {stock_weights}"


def test_without_jspi_work_is_serial_and_equal(page, site, stock_weights):
    open_pool(page, site, cores=4, jspi=False)
    assert printed(page, WEIGHTS) == f"1 {stock_weights}"
    assert page.evaluate("workers.size") == 1
    assert "cannot pause" in run(page, "input()")["error"]


def test_a_sweep_uses_the_pool_for_a_class_from_a_cell(pool):
    code = """
import seedbook as sb
from sklearn.dummy import DummyClassifier

class Guesser(DummyClassifier):
    def fit(self, X, y):
        time.sleep(0.03)
        print(me())
        return super().fit(X, y)

X, y = np.arange(80.0).reshape(-1, 1), np.arange(80) % 3
until_shared(lambda i, model, sweep: None, Guesser(), sb.seed_sweep)
pooled, serial = (sb.seed_sweep(Guesser(strategy="uniform"), X, y, n_jobs=n) for n in (None, 1))
assert (pooled.scores == serial.scores).all()
"""
    names = printed(pool, code).split()
    assert len(names) == 50
    assert (len(set(names[:25])), len(set(names[25:]))) == (2, 1)


def test_workers_draw_different_unseeded_numbers_and_get_the_data_once(pool):
    code = """
import random
def draw(i, data):
    data[0] += 1
    return me(), random.random(), np.random.rand(), data[0]
results, names = until_shared(draw, np.zeros(100_000))
print(len({number for result in results for number in result[1:3]}) == 2 * len(results))
helper_counts = [count for name, *_, count in results if name != me()]
print(np.diff(helper_counts).tolist() == [1] * (len(helper_counts) - 1))
"""
    assert printed(pool, code).split() == ["True", "True"]


@pytest.mark.parametrize("death", ["os.abort()", "__import__('js').close(); time.sleep(9)"])
def test_a_dead_worker_loses_no_run(pool, death):
    code = f"""
until_shared(lambda i: i)
main = me()
def fragile(i):
    if me() != main:
        {death}
    time.sleep(0.1)
    return i
print(Parallel(n_jobs=-1)(delayed(fragile)(i) for i in range(10)))
"""
    assert printed(pool, code) == str(list(range(10)))
    assert pool.evaluate("workers.size") == 1
    assert printed(pool, "print(len(until_shared(lambda i: i)[1]))") == "2"


def test_what_only_the_main_python_has_still_works(pool):
    code = """
import threading
from pathlib import Path
until_shared(lambda i: i)
Path("data.txt").write_text("5")
Path("mine.py").write_text("VALUE = 6")
lock = threading.Lock()

def caught(action):
    time.sleep(0.05)
    try:
        return action()
    except Exception as error:
        return repr(error)

for action in (
    lambda: Path("data.txt").read_text(),
    lambda: __import__("mine").VALUE,
    lambda: lock.locked(),
    lambda: Path(f"out-{os.urandom(4).hex()}").write_text("1"),
):
    print(set(Parallel(n_jobs=-1)(delayed(caught)(action) for _ in range(8))))
print(len(list(Path().glob("out-*"))))
"""
    assert printed(pool, code).split() == ["{'5'}", "{6}", "{False}", "{1}", "8"]


def test_a_function_that_changes_a_cells_variables_runs_as_in_a_plain_loop(pool):
    code = """
import seedbook as sb
until_shared(lambda i, sweep: i, sb.sweep_function)
generator, history = np.random.default_rng(0), []
def score(seed):
    time.sleep(0.05)
    history.append(seed)
    return generator.random()
scores = sb.sweep_function(score, seeds=12).scores.ravel()
print(history == list(range(12)), (scores == np.random.default_rng(0).random(12)).all())
"""
    assert printed(pool, code) == "True True"


def test_an_error_in_a_task_shows_the_students_line(pool):
    error = run(pool, "def fails(i):\n    return 1 / (i - 4)\nuntil_shared(fails)")["error"]
    assert "return 1 / (i - 4)" in error
    assert "ZeroDivisionError" in error


def test_the_pool_goes_away_when_idle(page, site):
    page.clock.install()
    open_pool(page, site)
    printed(page, "until_shared(lambda i: i);")
    assert page.evaluate("workers.size") == 2
    page.clock.run_for(31_000)
    assert page.evaluate("workers.size") == 1


def test_stop_ends_busy_pool_workers(pool):
    printed(pool, "until_shared(lambda i: i);")
    cell = pool.locator("seedbook-cell")
    code = """
main = me()
def spin():
    time.sleep(0.5)
    print("spin" + "ning")
    while True: pass
Parallel(n_jobs=-1)(delayed(spin)() for _ in range(4))
"""
    cell.evaluate("(cell, code) => { cell.code = code; window.running = cell.run(); }", code)
    pool.get_by_text("spinning").first.wait_for()
    pool.evaluate("window.before = [...workers]")
    cell.evaluate("cell => { cell.stop(); return running; }")
    assert pool.evaluate("before.map((worker) => workers.has(worker))") == [False, False]
    assert printed(pool, "print(6 * 7)") == "42"
