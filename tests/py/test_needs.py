from hypothesis import given
from hypothesis import strategies as st

from seedbook.kernel.needs import cells_to_run, sources_of

DATA = {"id": "data", "code": "import math\nX = [16]\nmodel = 'mlp'"}
FIT = {"id": "fit", "code": "scores = [x + 1 for x in X]"}


def ran(*cells, succeeded=True):
    return [{**cell, "succeeded": succeeded} for cell in cells]


def other(code):
    return {"id": "other", "code": code}


def test_needed_cells_run_once():
    assert cells_to_run("scores", [DATA, FIT], []) == ["data", "fit"]
    assert cells_to_run("scores", [DATA, FIT], ran(DATA)) == ["fit"]
    assert cells_to_run("scores", [DATA, FIT], ran(DATA, FIT)) == []


def test_a_failed_or_edited_cell_runs_again_with_what_reads_it():
    assert cells_to_run("scores", [DATA, FIT], ran(DATA) + ran(FIT, succeeded=False)) == ["fit"]
    edited = {**DATA, "code": "X = [0]"}
    assert cells_to_run("scores", [edited, FIT], ran(DATA, FIT)) == ["data", "fit"]
    assert cells_to_run("scores", [edited, FIT], ran(DATA, FIT, edited)) == ["fit"]


def test_a_variable_that_a_later_cell_replaced_is_restored():
    assert cells_to_run("print(model)", [DATA], ran(DATA, other("model = 'ridge'"))) == ["data"]
    assert cells_to_run("X += [1]", [DATA], ran(DATA, other("X += [1]"))) == ["data"]


def test_nothing_reruns_for_names_that_are_only_reused():
    for code in [
        "model = 1\nprint(model)",
        "for model in (1, 2): print(model)",
        "[model for model in X]",
        "def f(model): return model",
        "import math\nmath.pi",
        "model = = 1",
    ]:
        assert cells_to_run(code, [DATA], ran(DATA, other(code), other("model = 0"))) == [], code


names = st.sampled_from("abc")
lines = st.builds("{} = {} * 3 + {}".format, names, names, st.integers(1, 9))


@given(st.lists(lines, min_size=2, max_size=5), st.lists(st.integers(0, 5), max_size=12))
def test_cells_run_in_any_order_give_what_they_give_from_the_top(sources, clicks):
    sources = ["a = b = c = 1", *sources]
    cells = [{"id": f"cell-{n}", "code": code} for n, code in enumerate(sources)]
    variables, history = {}, []
    for click in (click % len(cells) for click in clicks):
        first = cells_to_run(sources[click], cells[:click], history)
        for cell in [*(cell for cell in cells if cell["id"] in first), cells[click]]:
            exec(cell["code"], variables)
            history += ran(cell)
        from_the_top = {}
        exec("\n".join(sources[: click + 1]), from_the_top)
        assert variables[sources[click][0]] == from_the_top[sources[click][0]]


def test_the_sources_of_a_value_are_its_last_assignment_and_what_altered_it_since():
    earlier = ["m = 0", "m = M()", "m.fit(X)", "print(m)", "t = T()", "t.a['b'] = 1", "z = m.f()"]
    assert sources_of("print(m.score())", earlier) == [1, 2]
    assert sources_of("t, z", earlier) == [4, 5, 6]
    assert sources_of("m = 1\nm", earlier) == sources_of("m +", earlier) == []
