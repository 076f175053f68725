"""Model files made to run code, touch files or crash Python. Each is refused while it loads."""

import io
import json
import os
from functools import partial
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import pytest
import skops.io
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.datasets import load_iris
from sklearn.ensemble import (
    GradientBoostingClassifier,
    HistGradientBoostingClassifier,
    RandomForestClassifier,
)
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils import Bunch

from seedbook.errors import SeedbookError
from seedbook.models import archive, dump_model, parse_model
from seedbook.models.portable import to_portable
from support.model_files import members_of, rewritten

X, y = load_iris(return_X_y=True)


@pytest.fixture(scope="module")
def crafted():
    """Any object as a model file, with none of the checks of `save_model` and no self-check."""
    honest = dump_model(Ridge().fit(X, y))

    def craft(model):
        members = members_of(skops.io.dumps(model))
        return rewritten(honest, members=members, manifest={"self_check": {}})

    return craft


def set_node(model, field, value):
    state = model.tree_.__getstate__()
    state["nodes"] = state["nodes"].copy()
    state["nodes"][field][0] = value
    state["values"] = state["values"].copy()
    model.tree_.__setstate__(state)


def setting(name, change):
    return lambda model: setattr(model, name, change(getattr(model, name, None)))


def set_stump(model, field, value):
    model._predictors[0][0].nodes[field][0] = value


def drop_a_column(model):
    model._preprocessor.transformers_[1][2][-1] = False


TREE = partial(DecisionTreeClassifier, random_state=0)
BOOSTING = partial(GradientBoostingClassifier, n_estimators=2)
HISTOGRAM = partial(HistGradientBoostingClassifier, max_iter=2)
CATEGORIES = partial(HISTOGRAM, categorical_features=[0])
ATTACKS = {
    "child past the end": (TREE, lambda m: set_node(m, "left_child", 10**8)),
    "negative child": (TREE, lambda m: set_node(m, "right_child", -5)),
    "endless loop": (TREE, lambda m: set_node(m, "left_child", 0)),
    "feature past the end": (TREE, lambda m: set_node(m, "feature", 10**8)),
    "negative feature": (TREE, lambda m: set_node(m, "feature", -2)),
    "false depth": (TREE, lambda m: setattr(m.tree_, "max_depth", 0)),
    "no width to check": (TREE, lambda m: delattr(m, "n_features_in_")),
    "narrower rows": (TREE, setting("n_features_in_", lambda _: 1)),
    "hidden check": (TREE, setting("_validate_X_predict", lambda _: np.clip)),
    "tree in a forest": (
        partial(RandomForestClassifier, 3),
        lambda m: set_node(m.estimators_[2], "left_child", 10**8),
    ),
    "boosting on narrower rows": (BOOSTING, setting("n_features_in_", lambda _: 1)),
    "more stages than outputs": (BOOSTING, setting("estimators_", lambda e: np.tile(e, 2))),
    "stump child": (HISTOGRAM, lambda m: set_stump(m, "left", 10**8)),
    "stump feature": (HISTOGRAM, lambda m: set_stump(m, "feature_idx", 10**8)),
    "stump category": (HISTOGRAM, lambda m: set_stump(m, "is_categorical", 1)),
    "narrowing preprocessor": (CATEGORIES, drop_a_column),
    "short coefficients": (SVC, setting("_dual_coef_", lambda c: c[:, :1].copy())),
    "short intercepts": (SVC, setting("_intercept_", lambda c: c[:1])),
    "negative support": (SVC, setting("_n_support", lambda n: n + np.int32([99, -99, 0]))),
    "no probabilities": (SVC, setting("probability", lambda _: True)),
    "label past the end": (KNeighborsClassifier, setting("_y", lambda labels: labels + 10**6)),
    "neighbour past the end": (KNeighborsClassifier, setting("_tree", lambda rows: rows + 10**6)),
    "masked label": (
        KNeighborsClassifier,
        setting("_y", lambda y: np.ma.masked_greater(y * 99, 0)),
    ),
    "narrow centres": (KMeans, setting("cluster_centers_", lambda c: c[:, :1].copy())),
}


@pytest.mark.parametrize("name", ATTACKS)
def test_indices_and_sizes_are_checked_before_any_prediction(name, crafted):
    make, attack = ATTACKS[name]
    model = to_portable(make().fit(X, y))
    assert len(parse_model(crafted(model)).predict(X)) == len(X)
    attack(model)
    with pytest.raises(SeedbookError, match="damaged or has been altered"):
        parse_model(crafted(model))


def test_other_parts_with_indices_are_checked(crafted):
    svm = SVC().fit(sparse.csr_matrix(X), y)
    svm.support_vectors_.indices[0] = 10**8
    generator = np.random.RandomState(0)
    generator.set_state(("MT19937", generator.get_state()[1], 10**8))
    bare_tree = Pipeline([("tree", TREE().fit(X, y).tree_)])
    for model in (bare_tree, svm, Ridge(random_state=generator), [1, 2]):
        with pytest.raises(SeedbookError, match="damaged or has been altered"):
            parse_model(crafted(model))


@pytest.mark.parametrize(
    ("model", "named"),
    [
        (FunctionTransformer(os.mkdir), "mkdir"),
        (FunctionTransformer(partial(np.save, "written")), "numpy.save"),
        (FunctionTransformer(eval), "eval"),
        (FunctionTransformer(Ridge().fit), "Ridge"),
        (make_pipeline(Ridge(), memory="cache"), "memory"),
        (GridSearchCV(make_pipeline(Ridge()), {"memory": ["cache"]}), "memory"),
        (CountVectorizer(input="filename"), "input"),
        (Ridge(Bunch(__array_interface__={"data": (8, True)})), "__array_interface__"),
    ],
)
def test_only_the_fixed_list_is_trusted(model, named, crafted):
    with pytest.raises(SeedbookError, match=f"{named}.*not on Seedbook's list"):
        parse_model(crafted(model))


def with_schema(content, /, **changes):
    schema = json.loads(members_of(content)["schema.json"]) | changes
    return rewritten(content, members={"schema.json": json.dumps(schema)})


def test_a_trusted_name_cannot_be_loaded_in_another_way(crafted):
    content = crafted(Ridge())
    with pytest.raises(SeedbookError, match="not on Seedbook's list"):
        parse_model(with_schema(content, __loader__="ConstructorFromReduceNode"))
    with pytest.raises(SeedbookError, match="not on Seedbook's list"):
        parse_model(with_schema(content, __module__="this"))
    with pytest.raises(SeedbookError, match="protocol 0"):
        parse_model(with_schema(content, protocol=0))


def test_a_false_node_count_is_refused(crafted):
    content = crafted(TREE().fit(X, y))
    state = json.loads(members_of(content)["schema.json"])["content"]
    count = state["content"]["tree_"]["content"]["content"]["node_count"]
    count.update(content="2", __id__=1)
    with pytest.raises(SeedbookError, match="ValueError: tree"):
        parse_model(with_schema(content, content=state))


def test_a_key_cannot_be_made_by_a_function(crafted):
    content = crafted(Ridge(np.clip))
    state = json.loads(members_of(content)["schema.json"])["content"]
    function, key_types = state["content"]["alpha"], state["key_types"]["content"]
    for disguise in (function, key_types[0] | {"__id__": function["__id__"]}):
        key_types[1] = disguise
        with pytest.raises(SeedbookError, match=r"key types|object ids"):
            parse_model(with_schema(content, content=state))


def test_what_unpacks_past_the_limit_is_refused(crafted, monkeypatch):
    monkeypatch.setattr(archive, "MAX_BYTES", 2_000_000)
    large = Ridge(np.zeros(300_000))
    nested = Ridge(sparse.csr_matrix(np.ones((1, 300_000))))
    shared = crafted(Ridge([np.zeros(100_000)] * 3))
    schema = json.loads(members_of(shared)["schema.json"])
    for number, node in enumerate(schema["content"]["content"]["alpha"]["content"]):
        node["__id__"] = number + 1
    for content in (crafted(large), crafted(nested), with_schema(shared, **schema)):
        with pytest.raises(SeedbookError, match="limit is 2 MB"):
            parse_model(content)


def test_a_pickle_inside_an_array_is_never_read(crafted):
    content = crafted(Ridge(np.zeros(1)))
    np.save(pickled := io.BytesIO(), np.array([{}], dtype=object))
    arrays = {name: pickled.getvalue() for name in members_of(content) if name.endswith(".npy")}
    with pytest.raises(SeedbookError, match="allow_pickle=False"):
        parse_model(rewritten(content, members=arrays))


def test_a_second_schema_is_refused(crafted):
    buffer = io.BytesIO(crafted(Ridge()))
    with ZipFile(buffer, "a", ZIP_DEFLATED) as twice, pytest.warns(UserWarning, match="Duplicate"):
        twice.writestr("schema.json", "{}")
    with pytest.raises(SeedbookError, match="damaged"):
        parse_model(buffer.getvalue())
