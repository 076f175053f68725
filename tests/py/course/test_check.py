"""`build --check`, in real Pyodide under Node."""

import pytest

from seedbook.publish.course import checker
from seedbook.publish.course.checker import check_course
from seedbook.publish.course.folder import read_course
from seedbook.publish.errors import BuildError
from support.courses import LESSON, TRANSLATION, copy_sample, edit, write_course

FAULTY_CELLS = """\
# Cells

```python cell first
import numpy as np
np.random.seed(0)
open("left.txt", "w").close()
n = 3
```

```python cell forgets needs=none
m = 1
m + n
```

```python cell reads needs=none
open("left.txt")
```

```python cell survives needs=first raises=KeyError
n
```

::: slider k cell=divides min=0 max=4
k
:::

```python cell divides needs=first
k = 2
n / k
```

```python figures divides
half = _ / nothing
```

```python cell draws needs=none
import sys, matplotlib.pyplot as plt, numpy as np
assert sys.platform == "emscripten"
assert np.random.rand() != np.random.RandomState(0).rand()
plt.plot([1, 2])
```
"""


def problems(folder, *only):
    with pytest.raises(BuildError) as raised:
        check_course(read_course(folder), only)
    return [line.removeprefix(f"{folder}/") for line in str(raised.value).splitlines()]


def test_each_cell_runs_after_only_what_it_needs(tmp_path):
    assert problems(write_course(tmp_path, FAULTY_CELLS)) == [
        "en/1-lesson.md:12: `forgets` raised NameError: name 'n' is not defined. "
        "Is a cell missing from `needs`?",
        "en/1-lesson.md:16: `reads` raised FileNotFoundError: "
        "[Errno 44] No such file or directory: 'left.txt'. "
        "Is it in data/, and does the code hold its whole name?",
        "en/1-lesson.md:19: `survives` should raise KeyError, but it ran.",
        "en/1-lesson.md:33: This figure raised NameError: name 'nothing' is not defined.",
        "en/1-lesson.md:29: `divides, with k = 0` raised ZeroDivisionError: division by zero.",
    ]


def test_exercises_and_figures_are_checked_in_every_language(tmp_path):
    course = copy_sample(tmp_path)
    lesson = course / LESSON
    starter = edit(lesson, "starter\npicked = heights.sample(5)", "starter\npicked = heights[:8]")
    wrong = edit(lesson, "wrong\npicked = heights.sample(8)", "wrong\npicked = heights.sample(7)")
    solution = edit(
        lesson, "solution\npicked = np.random.default_rng(7)", "solution\npicked = np.random"
    )
    figure = edit(course / TRANSLATION, "[۲۰]", "[۲۱]")
    assert problems(course, "first-sample") == [
        f"{LESSON}:{starter}: The starter already passes the check.",
        f"{LESSON}:{solution}: This solution should pass, but it gives `no-seed`.",
        f"{LESSON}:{wrong}: This should give `no-seed`, but it gives `size`.",
        f"{TRANSLATION}:{figure}: The text says ۲۱, but it is 20.",
    ]


def test_code_that_ends_python_does_not_end_the_check(tmp_path):
    cells = "```python cell a\nimport os; os._exit(1)\n```\n```python cell b needs=none\n1 / 0\n```"
    ended, divided = problems(write_course(tmp_path, f"# T\n{cells}"))
    assert ended == "en/1-lesson.md:2: `a`, or a cell that it needs, ended Python."
    assert "`b` raised ZeroDivisionError" in divided


def test_an_endless_loop_is_reported(tmp_path, monkeypatch):
    monkeypatch.setattr(checker, "TIME_LIMIT_SECONDS", 1)
    (problem,) = problems(write_course(tmp_path, "# T\n```python cell a\nwhile True: pass\n```"))
    assert problem == "en/1-lesson.md:2: `a`, or a cell that it needs, ran for over 1 s."


def test_input_is_answered_and_a_loop_over_it_ends(tmp_path):
    lesson = """# T
```python cell asks
assert int(input("How many? ")) == 1
```
```python cell insists raises=EOFError
while input() != "quit": pass
```"""
    assert check_course(read_course(write_course(tmp_path, lesson))) is None
