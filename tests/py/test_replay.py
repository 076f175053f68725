import json
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn import config_context
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.tree import ExtraTreeClassifier

import seedbook as sb
from seedbook.errors import SeedbookError
from seedbook.estimators import allow_list
from seedbook.estimators.describing import describe
from seedbook.records import dump_sweep, parse_sweep
from support.sweeps_to_record import DESIGNS, IRIS, swept


def recorded(design, edit=lambda record: None):
    """(loaded sweep, X, y), after `edit` has changed the JSON."""
    sweep, X, y = swept(design)
    record = json.loads(dump_sweep(sweep))
    edit(record)
    return parse_sweep(json.dumps(record)), X, y


@pytest.mark.parametrize("design", DESIGNS)
def test_every_design_replays_exactly(design):
    result = sb.replay(*recorded(design))
    assert (result.status, result.changed) == ("exact", ())
    assert str(result).startswith("The replay is exact")
    np.testing.assert_array_equal(result.replayed.scores, swept(design)[0].scores)


def test_every_listed_name_exists_and_is_written_as_listed():
    for path in allow_list.ESTIMATORS | allow_list.PARTS | allow_list.FUNCTIONS | allow_list.TYPES:
        assert describe(allow_list.resolve(path)) == {"name": path}


def moving(gap):
    return lambda record: record["scores"][0].__setitem__(0, record["scores"][0][0] - gap)


def test_close_ends_at_the_tolerance():
    top = swept("plain")[0].max
    assert sb.replay(*recorded("plain", moving(1e-15))).status == "close"
    assert sb.replay(*recorded("plain", moving(0.0049 * top))).status == "close"
    far = sb.replay(*recorded("plain", moving(0.0051 * top)))
    assert (far.status, far.largest_difference) == ("different", pytest.approx(0.0051 * top))
    assert "1 of 4 scores moved" in str(far)
    assert "all match" in str(far)
    assert sb.replay(*recorded("plain", moving(0.05)), tolerance=0.1).status == "close"


def test_versions_and_platform_are_named():
    def edit(record):
        record["versions"]["scikit-learn"] = "1.2.0"
        record["platform"] = "emscripten wasm32 32-bit"

    result = sb.replay(*recorded("plain", edit))
    assert (result.status, result.changed) == ("exact", ("versions", "platform"))
    assert "scikit-learn was 1.2.0" in result.reasons[0]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda X, y: (X.assign(price=X["price"].mask(X.index == 5, 1)), y), "other values"),
        (lambda X, y: (X[::-1], y[::-1]), "another order"),
        (lambda X, y: (X[:100], y[:100]), "was 120 × 4 and is now 100 × 4"),
        (lambda X, y: (X.drop(columns="town"), y), "lacks the recorded columns .*town"),
        (lambda X, y: (X.assign(id=1), y), "extra columns .*id"),
        (lambda X, y: (X[X.columns[::-1]], y), "columns of X are in another order"),
        (lambda X, y: (X, y.replace("small", "tiny")), "y has other values"),
    ],
)
def test_changed_data_is_different_and_named(change, words):
    sweep, X, y = recorded("table")
    result = sb.replay(sweep, *change(X, y))
    assert (result.status, result.changed[0]) == ("different", "data")
    assert re.search(words, str(result))


def test_the_same_values_in_another_form_still_replay():
    sweep, X, y = recorded("table")
    assert sb.replay(sweep, X.astype({"rooms": "int32"}), y.to_numpy()).changed == ()
    frame = pd.DataFrame(IRIS[0]).add_prefix("x")
    result = sb.replay(recorded("plain")[0], frame, IRIS[1].tolist())
    assert result.status == "exact"
    assert "other column names" in str(result)


def test_fewer_rows_than_the_recorded_folds_need():
    sweep, X, y = recorded("pairs")
    result = sb.replay(sweep, X[:120], y[:120])
    assert (result.status, result.replayed) == ("different", None)
    assert "none of the runs could be fitted" in str(result)


def test_changed_parameters_are_named():
    sweep, X, y = recorded("table")
    model = clone(DESIGNS["table"][0]).set_params(
        extratreeclassifier__max_depth=1,
        extratreeclassifier__random_state=9,
        columntransformer__numbers__simpleimputer__strategy="median",
    )
    result = sb.replay(sweep, X, y, estimator=model)
    assert (result.status, result.changed) == ("different", ("parameters",))
    assert [reason.split(": ")[1] for reason in result.reasons] == [
        "columntransformer__numbers__simpleimputer__strategy was 'mean' and is now 'median'.",
        "extratreeclassifier__max_depth was 3 and is now 1.",
    ]


def test_an_edited_model_or_a_parameter_that_no_longer_exists_is_named():
    result = sb.replay(
        *recorded("plain", lambda r: r["model"]["params"].update(max_depth=1, old=2))
    )
    assert result.status == "different"
    assert "edited" in result.reasons[0]
    assert "old was 2" in result.reasons[1]


def test_a_value_that_this_version_rejects_is_a_difference_with_its_reason():
    def edit(record):
        record["model"]["params"]["max_features"] = "auto"
        record["versions"]["scikit-learn"] = "1.0.2"

    result = sb.replay(*recorded("plain", edit))
    assert (result.status, result.changed[-1]) == ("different", "versions")
    assert "max_features" in result.failure


def test_only_finished_runs_are_refitted():
    sweep, X, y = swept("plain")
    result = sb.replay(parse_sweep(dump_sweep(replace(sweep, runs=sweep.runs[2:]))), X, y)
    assert (result.status, len(result.replayed.runs)) == ("exact", 2)


def test_the_output_setting_of_the_day_is_kept():
    X, y = swept("table")[1:]
    by_name = make_column_transformer(("passthrough", ["area"]))
    with config_context(transform_output="pandas"):
        model = make_pipeline(SimpleImputer(), by_name, ExtraTreeClassifier())
        sweep = sb.seed_sweep(model, X[["area", "rooms"]], y, model_seeds=1, split_seeds=1)
    assert sb.replay(parse_sweep(dump_sweep(sweep)), X[["area", "rooms"]], y).status == "exact"


class Threshold(ClassifierMixin, BaseEstimator):
    def __init__(self, at=2.5):
        self.at = at

    def fit(self, X, y):
        self.classes_ = np.unique(y)
        return self

    def predict(self, X):
        return (X[:, 2] > self.at).astype(int)


def test_your_own_estimator_and_scorer_must_be_passed():
    def scorer(model, X, y):
        return float(np.mean(model.predict(X) == y))

    sweep = parse_sweep(dump_sweep(sb.seed_sweep(Threshold(), *IRIS, scoring=scorer)))
    with pytest.raises(SeedbookError, match=r"Threshold.*estimator="):
        sb.replay(sweep, *IRIS)
    with pytest.raises(SeedbookError, match=r"scorer.*scoring="):
        sb.replay(sweep, *IRIS, estimator=Threshold())
    assert sb.replay(sweep, *IRIS, estimator=Threshold(), scoring=scorer).status == "exact"
    assert "at was 2.5" in str(sb.replay(sweep, *IRIS, estimator=Threshold(1), scoring=scorer))


def call(path, *args, **params):
    return {"class": path, "args": list(args), "params": params}


def piped(**params):
    described = describe(make_pipeline(FunctionTransformer(), Ridge()))
    return described | {"params": described["params"] | params}


def with_function(function):
    step = call("sklearn.preprocessing.FunctionTransformer", func=function)
    return piped(steps=[{"tuple": ["a", step]}, {"tuple": ["b", describe(Ridge())]}])


SEARCH = "sklearn.model_selection.GridSearchCV"
HOSTILE = [
    call("os.mkdir", "made"),
    call("sklearn.datasets.dump_svmlight_file"),
    call("sklearn.pipeline.Pipeline", [], memory=None),
    piped(memory="made"),
    piped(memory=call("joblib.Memory", "made")),
    piped(memory=call("numpy.array", "made", dtype={"name": "builtins.str"})),
    piped(**{"x=open('made', 'w'), y": 1}),
    with_function({"name": "numpy.save"}),
    with_function({"name": "builtins.eval"}),
    with_function({"name": "numpy.log.__class__"}),
    with_function(call("functools.partial", {"name": "os.mkdir"}, "made")),
    with_function(call("functools.partial", {"name": "sklearn.pipeline.Pipeline"}, [])),
    call(SEARCH, estimator=piped(), param_grid={"dict": [["memory", ["made"]]]}),
    call(SEARCH, estimator=piped(), param_grid={"dict": [["a__memory", {"set": ["made"]}]]}),
    call(SEARCH, estimator=piped(), param_grid={"dict": []}, pre_dispatch="9**9**9"),
    call("sklearn.feature_extraction.text.CountVectorizer", input="filename"),
    piped() | {"output": "made"},
]


@pytest.mark.parametrize("model", HOSTILE)
def test_a_strangers_record_builds_nothing_unlisted(model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sweep, X, y = recorded("plain", lambda record: record.update(model=model))
    for use in (lambda: sb.replay(sweep, X, y), lambda: sb.make_script(sweep)):
        with pytest.raises(
            SeedbookError, match=r"not on Seedbook's list|could reach files|damaged"
        ):
            use()
    assert not list(tmp_path.iterdir())


def test_what_cannot_be_replayed_says_why():
    with pytest.raises(SeedbookError, match="no model to refit"):
        sb.replay(sb.Sweep.from_scores([0.5]), *IRIS)
    with pytest.raises(SeedbookError, match="ndarray is not a record"):
        sb.replay(*IRIS, "run.json")
    with pytest.raises(SeedbookError, match="tolerance=-1"):
        sb.replay(*recorded("plain"), tolerance=-1)
    with pytest.raises(SeedbookError, match="str"):
        sb.replay(recorded("plain")[0], "table.csv", IRIS[1])
