"""What the pool may send to a helper, and how it arrives."""

import functools
import os
import sys
from types import ModuleType

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from joblib import Memory
from scipy import sparse, stats
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.frozen import FrozenEstimator
from sklearn.metrics import get_scorer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.svm import SVC

from seedbook.kernel.pool import pickling
from seedbook.kernel.pool.originals import Originals
from seedbook.notebooks.paths import finding_files

STEPS = st.sampled_from([1, 2, 3, -1, -2])


@given(st.tuples(STEPS, STEPS, STEPS), st.permutations(range(3)), st.sampled_from("fdiO"))
def test_an_array_keeps_its_layout(steps, axes, dtype):
    whole = np.random.default_rng(0).normal(0, 99, (5, 6, 7)).astype(dtype)
    for array in (
        whole[tuple(slice(None, None, step) for step in steps)].transpose(axes),
        np.broadcast_to(whole[0, :: steps[0]], (4, *whole[0, :: steps[0]].shape)),
    ):
        copy = pickling.loads(pickling.dumps(array))
        assert (copy.strides, copy.flags.writeable) == (array.strides, array.flags.writeable)
        assert (copy.tolist(), copy.sum()) == (array.tolist(), array.sum())


def test_data_and_the_libraries_own_code_travel():
    days = pd.date_range("2020-01-01", periods=2, tz="UTC")
    table = pd.DataFrame({"a": ["x", None], "b": pd.Categorical([1, 2]), "c": days})
    table["d"] = pd.array([1, None], "Int64")
    assert pickling.loads(pickling.dumps(table)).equals(table)
    steps = FunctionTransformer(np.log1p), FunctionTransformer(functools.partial(np.clip, min=0))
    models = make_pipeline(*steps, CountVectorizer(), SVC())
    pickling.dumps([models, get_scorer("f1"), stats.loguniform(1, 2), sparse.eye(3).tocsr()])


class Mine(SVC):
    pass


@pytest.mark.parametrize(
    "value",
    [
        lambda X: X,
        Mine,
        Mine(),
        print,
        os.getcwd,
        pd.read_csv,
        np.load,
        np.save,
        np.random.rand,
        np.random.default_rng(0),
        SVC().fit,
        SVC(random_state=np.random.RandomState(0)),
        SVC(verbose=True),
        FrozenEstimator(SVC()),
        CountVectorizer(input="filename"),
        make_pipeline(SVC(), memory="cache"),
        Memory(None),
        iter([]),
        object(),
        np.array([Mine()]),
    ],
)
def test_code_generators_and_files_stay(value):
    with pytest.raises(pickling.NotPortable):
        pickling.dumps({"deep": [(FunctionTransformer(kw_args={"inside": value}),)]})


LIBRARY = """
import numpy as np
TABLES = {"inner": {"a": 1}, "order": [1, 2]}
LIMITS, calls, cache = np.zeros(2), 0, {}
def work(x=1, *, y=2):
    global calls
    calls += 1
    cache[x] = y
class Base:
    @property
    def size(self): return 1
class Model(Base): pass
ready = Model()
"""


@pytest.mark.parametrize(
    ("change", "is_patch"),
    [
        ("work(); import copy; copy.copy(Model()); submodule = np", False),
        ("Model.size = Base.size", False),
        ("TABLES['inner']['a'] = 2", True),
        ("TABLES['inner']['b'] = 2", True),
        ("TABLES['order'].reverse()", True),
        ("LIMITS = np.ones(2)", True),
        ("ready._worked_out = 1", False),
        ("ready.predict = print", True),
        ("ready._predict = print", True),
        ("del work", True),
        ("len = print", True),
        ("work.__defaults__ = (2,)", True),
        ("work.__kwdefaults__['y'] = 3", True),
        ("Base.size.fget.__code__ = (lambda self: 2).__code__", True),
        ("Model.size = 2", True),
        ("Model.__len__ = lambda self: 2", True),
    ],
)
def test_patches_are_told_from_a_librarys_own_housekeeping(monkeypatch, change, is_patch):
    module = ModuleType("sklearn.made_up")
    exec(LIBRARY, vars(module))
    monkeypatch.setitem(sys.modules, module.__name__, module)
    originals = Originals()
    originals.note_new_modules()
    exec(change, vars(module))
    assert any(originals.patches()) == is_patch


def test_finding_a_notebooks_files_is_no_patch(tmp_path):
    before = Originals()
    before.note_new_modules()
    with finding_files(tmp_path, print):
        meanwhile = Originals()
        meanwhile.note_new_modules()
        assert not list(before.patches())
    assert not list(meanwhile.patches())
