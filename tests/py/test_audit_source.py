import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seedbook import audit
from seedbook.audits import audit_source
from seedbook.errors import SeedbookError
from support.lucky import notebook

UNSEEDED = [
    "train_test_split(X, y)",
    "train_test_split(*arrays, random_state=None)",
    "KFold(5, shuffle=True)",
    "StratifiedGroupKFold(3, True)",
    "ShuffleSplit()",
    "MLPClassifier((32,)).fit(X, y)",
    "model = DecisionTreeClassifier()",
    "LogisticRegression(solver='saga')",
    "SVC(probability=True)",
    "PCA(2)",
    "Perceptron(random_state=None)",
    "make_blobs(10)",
    "SelectKBest(mutual_info_classif)",
    "SelectKBest(partial(mutual_info_classif, n_neighbors=2))",
    "BaggingClassifier(DecisionTreeClassifier())",
    "VotingClassifier([('a', DecisionTreeClassifier()), ('b', SVC())])",
    "table.sample(frac=1)",
    "stats.norm.rvs(size=3)",
    "np.random.rand(3)",
    "np.random.seed()",
    "np.random.default_rng()",
    "np.random.RandomState(None)",
    "np.random.Generator(np.random.PCG64())",
    "KMeans(random_state=np.random.RandomState())",
    "KMeans(random_state=int(time.time()))",
    "random.shuffle(rows)",
    "random.Random()",
    "import numpy.random as nr\nnr.normal()",
    "from numpy import random\nrandom.randint(3)",
    "from random import choice\nchoice(rows)",
    "from sklearn.utils import shuffle\nshuffle(X)",
    "from sklearn.cluster import KMeans as Groups\nGroups()",
    "import sklearn.model_selection as ms\nms.ShuffleSplit()",
    "from sklearn import ensemble\nensemble.RandomForestClassifier()",
    "seed = None\nKMeans(random_state=seed)",
    "options = dict(n_init=1)\nKMeans(**options)",
    "np.random.seed(0)\nnp.random.default_rng()",
    "random.seed(0)\nnp.random.rand()",
    "np.random.seed(0)\nrandom.random()",
    "def score(seed):\n    return MLPClassifier().fit(X, y)",
    "await micropip.install('x')\nKMeans()",
    "x = 1\nmodel = KMeans(); model.fit(X); sb.cluster_stability(model, X)",
]

QUIET = [
    "KFold()",
    "KFold(5, shuffle=False)",
    "KFold(shuffle=wanted)",
    "train_test_split(X, y, random_state=0)",
    "train_test_split(X, y, shuffle=False)",
    "LogisticRegression(); Ridge(); Lasso(); SVC(); DummyClassifier(); PCA(); PCA(0.9)",
    "PCA(2, svd_solver='full'); KMeans(init=centres); Perceptron(); KNeighborsClassifier()",
    "StratifiedGroupKFold(3, True, 0)",
    "for seed in range(5):\n    MLPClassifier(random_state=seed)",
    "def fit(seed=None):\n    KMeans(random_state=seed)",
    "KMeans(**options)",
    "options = {'random_state': 0}\nKMeans(**options)",
    "options = {}\noptions['random_state'] = 0\nKMeans(**options)",
    "np.random.seed(0)\nnp.random.rand(); train_test_split(X); table.sample(3)",
    "model = KMeans()\nnp.random.seed(0)\nmodel.fit(X)",
    "def draw():\n    return np.random.rand()\nnp.random.seed(0)\ndraw()",
    "random.seed(1)\nrandom.sample(rows, 3)",
    "rng = np.random.default_rng(0)\nrng.shuffle(X); rng.normal(); np.random.get_state()",
    "rng = random.Random(0)\nrng.sample(rows, 2); rng.sample(rows, k=2)",
    "table.resample('D'); table.sample(3, random_state=0)",
    "mixture = GaussianMixture(random_state=0).fit(X)\nmixture.sample(5)",
    "SelectKBest(partial(mutual_info_classif, random_state=0))",
    "BaggingClassifier(DecisionTreeClassifier(), random_state=0)",
    "tree = DecisionTreeClassifier()\nAdaBoostClassifier(tree, random_state=0).fit(X, y)",
    "sb.seed_sweep(MLPClassifier(), X, y)",
    "net = MLPClassifier()\nnet = make_pipeline(StandardScaler(), net)\nsb.seed_sweep(net, X, y)",
    "for model in [MLPClassifier(), DecisionTreeClassifier()]:\n    sb.seed_sweep(model, X, y)",
    "models = {'a': MLPClassifier()}\n[seed_sweep(m, X, y) for name, m in models.items()]",
    "model = KMeans()\nmodel.set_params(random_state=0)\nmodel.fit(X)",
    "model = KMeans()\nmodel.random_state = 0\nmodel.fit(X)",
    "model = KMeans()\nclone(model).set_params(random_state=0).fit(X)",
    "GridSearchCV(MLPClassifier(), {'random_state': [0, 1]})",
    "class KMeans: pass\nKMeans()",
    "from mine import train_test_split\ntrain_test_split(X)",
    "# KMeans()\nprint('train_test_split(X)')",
    "",
]


@pytest.mark.parametrize("code", UNSEEDED)
def test_the_unseeded_line_is_found(code):
    assert [found.line for found in audit(code).findings] == [code.count("\n") + 1]


@pytest.mark.parametrize("code", QUIET)
def test_no_false_alarm(code):
    result = audit(code)
    assert (result.findings, result.skipped_lines) == ((), ())


def test_a_seed_that_comes_too_late_does_not_count():
    assert [found.line for found in audit("np.random.rand()\nnp.random.seed(0)").findings] == [1]


def test_ranges_count_characters():
    code = "سن = '😀'; split = KFold(\r\n    shuffle=True)"
    (found,) = audit(code).findings
    assert (found.line, found.column, found.end_line, found.end_column) == (1, 18, 2, 17)
    assert "KFold" in found.message


@pytest.mark.parametrize(
    "broken",
    [
        "model = MLPClassifier(",
        "x = (1,\n     2,",
        "print('abc",
        "for seed in",
        "def f():",
        "try:\n    x = 1",
        "if x:\n    y = = 2\nelse:\n    y = 3",
        "    x = 1",
        "%pip install x\n!ls",
        '"""',
        "x = \0",
    ],
)
def test_half_typed_code_hides_nothing_around_it(broken):
    code = f"KMeans()\n{broken}\nShuffleSplit()"
    assert [found.line for found in audit(code).findings] == [1, code.count("\n") + 1]


def test_the_body_of_a_half_typed_loop_is_checked_and_the_gap_is_told():
    result = audit("for seed in range(\n    KMeans()\n")
    assert [found.line for found in result.findings] == [2]
    assert "Line 1 is not valid Python" in str(result)


PIECES = [*UNSEEDED, *QUIET, "(", ")", "\n", "\n    ", "\r", "\f", ":", "'", "\\", "é", "\ud800"]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=8), st.integers(0, 400))
def test_any_text_gets_an_answer(pieces, typed):
    result = audit_source("\n".join(pieces)[:typed])
    assert all(found.end_line >= found.line >= 1 and found.message for found in result.findings)


def test_deep_code_gets_an_answer():
    assert audit("x = " + "1 + " * 50_000 + "1").findings == ()
    assert len(audit("m = KMeans()\n" + "m = Wrap(m)\n" * 500).findings) == 1


def test_a_script_is_read_and_never_run(tmp_path):
    script = tmp_path / "train.py"
    script.write_text(f"open({str(tmp_path / 'ran')!r}, 'w')\nKMeans()\n", encoding="utf-8-sig")
    assert audit(script) == audit(str(script))
    assert str(audit(script)).startswith("This code has 1 unseeded place")
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("subject", "words"),
    [("missing.py", "missing.py"), ("a.ipynb", "a.ipynb"), (3, "int"), (dict, "class")],
)
def test_what_cannot_be_audited_is_named(subject, words):
    with pytest.raises(SeedbookError, match=words):
        audit(subject)


def test_nothing_heavy_is_imported():
    code = "import sys, seedbook; str(seedbook.audit('KMeans()')); print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


def test_a_notebook_is_audited_cell_by_cell(tmp_path):
    cells = "%time parts = train_test_split(X)", "!ls\n\nExtraTreeClassifier()", "np.random.seed(0)"
    found = audit(notebook(tmp_path, *cells, "np.random.rand()"))
    assert [(place.cell, place.line) for place in found.findings] == [(2, 1), (3, 3)]
    assert "Cell 3, line 3" in str(found)
