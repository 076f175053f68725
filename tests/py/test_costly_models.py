"""A small model file cannot ask for much memory or time, and a large honest model still loads."""

import io
import json
import sys
import tracemalloc
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZipFile

import numpy as np
import pytest
import skops.io
from scipy import sparse
from sklearn.datasets import load_iris
from sklearn.decomposition import NMF
from sklearn.feature_extraction.text import CountVectorizer, HashingVectorizer
from sklearn.linear_model import Ridge, SGDClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, PolynomialFeatures
from sklearn.tree import DecisionTreeClassifier

from seedbook.errors import SeedbookError
from seedbook.models import dump_model, parse_model, self_check
from seedbook.models.budget import Budget, TooCostlyError
from support.model_files import edited, members_of, rewritten

X, y = load_iris(return_X_y=True)
TEXTS = ["red apple", "green pear", "red pear"] * 50
COSTLY = "far more memory or time"
DAMAGED = "damaged or has been altered"


def with_part(part):
    """A model that holds anything at all, with no self-check."""
    members = members_of(skops.io.dumps(Ridge(part)))
    return rewritten(dump_model(Ridge().fit(X, y)), members=members, manifest={"self_check": {}})


def assert_refused(content, words):
    with pytest.raises(SeedbookError, match=words):
        parse_model(content)


def test_an_edited_degree_is_refused_before_its_array_is_filled():
    model = make_pipeline(PolynomialFeatures(7), Ridge()).fit(X[:, :3], y)
    tracing = sys.gettrace(), tracemalloc.is_tracing()
    assert_refused(edited(model, {7: 1000, 120: 167_668_501}), COSTLY)
    assert (sys.gettrace(), tracemalloc.is_tracing()) == tracing


@pytest.mark.filterwarnings("ignore")
def test_an_edited_count_of_steps_is_stopped():
    model = NMF(2, solver="mu", tol=0, max_iter=77).fit(X)
    assert_refused(edited(model, {77: 10**12}), COSTLY)


def test_an_import_is_never_cut_short(tmp_path, monkeypatch):
    (tmp_path / "seedbook_long.py").write_text("for line in range(100):\n    pass")
    monkeypatch.syspath_prepend(tmp_path)
    with Budget(10**9, -1).enforced():
        import seedbook_long
    with pytest.raises(TooCostlyError), Budget(10**9, -1).enforced():
        seedbook_long.__loader__.exec_module(seedbook_long)


def test_numbers_that_compiled_code_would_follow_are_checked_first():
    outputs = DecisionTreeClassifier(max_depth=1).fit(X, np.tile(y, (7, 1)).T)
    assert_refused(edited(outputs, {7: 10**9}), DAMAGED)
    assert_refused(edited(CountVectorizer().fit(TEXTS), {3: 10**8}), "vocabulary_")
    generator = np.random.default_rng(np.random.SeedSequence(0, pool_size=77))
    holder = Ridge().fit(X, y).set_params(random_state=generator)
    assert_refused(edited(holder, {77: 10**8}), "generator")
    encoder = OneHotEncoder(max_categories=2).fit(X.round())
    assert len(parse_model(with_part(encoder)).alpha.categories_) == 4
    encoder._default_to_infrequent_mappings[0][0] = 10**8
    assert_refused(with_part(encoder), "categories_")


@pytest.mark.parametrize("empty", [np.zeros((10**9, 0)), np.zeros(10**9, dtype=[])])
def test_an_array_without_content_cannot_be_long(empty):
    np.lib.format.write_array_header_1_0(
        header := io.BytesIO(), np.lib.format.header_data_from_array_1_0(empty)
    )
    content = with_part(np.zeros(1))
    arrays = {name: header.getvalue() for name in members_of(content) if name.endswith(".npy")}
    assert_refused(rewritten(content, members=arrays), COSTLY)


def test_a_shared_part_cannot_double_at_every_level():
    content = with_part([])
    schema = json.loads(members_of(content)["schema.json"])
    node = empty = schema["content"]["content"]["alpha"]
    for level in range(1, 60):
        node = empty | {"__id__": level, "content": [node, empty | {"__id__": node["__id__"]}]}
    schema["content"]["content"]["alpha"] = node
    assert_refused(rewritten(content, members={"schema.json": json.dumps(schema)}), "object ids")


def test_what_unpacks_to_far_more_than_the_file_is_refused():
    content = with_part(sparse.eye(2, format="csr"))
    assert_refused(rewritten(content, members={"schema.json": "[]," * 3 * 10**6}), COSTLY)
    (name,) = (name for name in members_of(content) if name.endswith(".npz"))
    for method, words in [(ZIP_DEFLATED, COSTLY), (ZIP_BZIP2, "compression")]:
        with ZipFile(buffer := io.BytesIO(), "w", method) as inner:
            inner.writestr("data.npy", b"")
            inner.filelist[0].file_size = 900_000_000 if method == ZIP_DEFLATED else 1
        assert_refused(rewritten(content, members={name: buffer.getvalue()}), words)


def test_a_model_that_is_mostly_zeros_keeps_its_self_check():
    model = make_pipeline(HashingVectorizer(), SGDClassifier(random_state=0)).fit(TEXTS, y)
    content = dump_model(model)
    assert json.loads(members_of(content)["seedbook.json"])["self_check"]
    assert parse_model(content).predict(TEXTS).tolist() == model.predict(TEXTS).tolist()


def test_an_honest_model_that_is_wider_than_its_file_loads():
    wide = PolynomialFeatures(2).fit(np.zeros((1, 1400)))
    content = dump_model(wide)
    assert parse_model(content).n_output_features_ == 1401 * 1402 // 2
    # Version 0.1.0 stored a self-check whatever it cost.
    check = self_check.answers(wide, Budget(10**10, 100))
    assert parse_model(rewritten(content, manifest={"self_check": check})).degree == 2
    check["answers"]["transform"]["values"][1] = "1e9"
    assert_refused(rewritten(content, manifest={"self_check": check}), COSTLY)
