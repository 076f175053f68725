"""What the Lab says and gives when an experiment is stopped, lopsided, or partly impossible."""

import io
import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import TransformedTargetRegressor
from sklearn.datasets import load_diabetes
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, r2_score
from sklearn.model_selection import train_test_split
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import seedbook as sb
from seedbook.kernel.calls import lab
from seedbook.lab.datasets import Dataset
from seedbook.lab.experiment import Experiment
from seedbook.lab.records import finished_in, replay_on
from seedbook.lab.setup import Model, Setup
from seedbook.records import parse_sweep
from support.lab import experiment, orchard

NETWORK = Setup(
    target="progression", models=[Model("mlp", {"max_iter": 5})], model_seeds=2, split_seeds=1
)
TOO_MANY = Model("knn", {"n_neighbors": 200})


def network(seed):
    regressor = MLPRegressor(hidden_layer_sizes=(32,), max_iter=5, random_state=seed)
    wrapped = TransformedTargetRegressor(regressor, transformer=StandardScaler())
    return make_pipeline(StandardScaler(), wrapped)


def by_hand(seed):
    X, X_test, y, y_test = train_test_split(*load_diabetes(return_X_y=True), random_state=0)
    return r2_score(y_test, network(seed).fit(X, y).predict(X_test))


def exported(outcome, name="table.csv"):
    exec(outcome.python(name), names := {})
    return names


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_a_regression_network_gets_the_model_seed_itself_and_old_work_keeps_its_own():
    data, entries = Dataset.bundled("diabetes"), []
    new, old = Experiment(data, NETWORK), Experiment(data, replace(NETWORK, rules=1))
    now, then = new.run(), old.run(on_run=entries.append)
    assert now.sweeps[0].scores[0] == pytest.approx([by_hand(0), by_hand(1)])
    assert exported(now)["sweep"].scores == pytest.approx(now.sweeps[0].scores)
    assert now.fitted_model()[-1].regressor_.random_state == 0

    assert then.sweeps[0].scores[0, 0] == pytest.approx(by_hand(846433025))
    assert "earlier version" in old.notes[0]
    record = parse_sweep(then.record())
    assert replay_on(record, data).status == "exact"
    assert (old.count_finished(entries), len(finished_in(record, old))) == (2, 2)
    assert (new.count_finished(entries), finished_in(record, new)) == (0, [])

    X, y = load_diabetes(return_X_y=True)
    plain = sb.seed_sweep(network(None), X, y, model_seeds=1, split_seeds=1)
    assert 0 not in plain.seeds[0].values()
    with pytest.raises(sb.SeedbookError, match=r"no seed parameter 'x'.*regressor__random_state"):
        sb.seed_sweep(network(None), X, y, seed_parameter="x")


@pytest.mark.parametrize("labels", [("sick", "well"), (0, 1), (True, False)])
def test_average_precision_finds_the_rarer_class_with_balanced_weights(labels, tmp_path):
    table = orchard()
    rare = table.pop("price") > 12_500
    table = table[["weight", "sugar"]].assign(kind=np.where(rare, *labels))
    model = Model("linear", {"class_weight": "balanced"})
    made = experiment(table, models=[model], metric="average_precision", split="random")
    outcome = made.run()
    X, X_test, y, y_test = train_test_split(table[["weight", "sugar"]], rare, random_state=0)
    fitted = make_pipeline(StandardScaler(), LogisticRegression(class_weight="balanced")).fit(X, y)
    expected = average_precision_score(y_test, fitted.decision_function(X_test))
    assert outcome.sweeps[0].scores[0, 0] == pytest.approx(expected)
    assert f"rarer class, “{labels[0]}”" in made.notes[-1]
    assert "mean average precision" in outcome.sentence
    table.to_csv(path := tmp_path / "table.csv", index=False)
    assert exported(outcome, str(path))["sweep"].scores[0, 0] == pytest.approx(expected)
    with pytest.raises(sb.SeedbookError, match="Average precision needs two classes"):
        experiment(orchard(), "soil", metric="average_precision")


def test_a_model_that_cannot_be_fitted_is_explained_and_the_others_run(tmp_path):
    made, entries = experiment(orchard(), models=[TOO_MANY, "tree", "dummy"]), []
    outcome = made.run(on_run=entries.append)
    reason = "It asks for 200 neighbours, and a split has only 90 rows"
    for each in (outcome, made.collect(entries), made.run(finished=entries)):
        assert reason in each.sentence
        assert "ValueError" not in json.dumps(each.to_dict())
        assert {section.model for section in each.sections()} == {None, 1, 2}
        assert each.comparison.names == ("Decision tree", "Dummy baseline")
    figures = outcome.figures()
    assert (figures["model"], reason in figures["models"][0]["error"]) == ("tree", True)
    orchard().to_csv(path := tmp_path / "table.csv", index=False)
    assert exported(outcome, str(path))["result"].verdict == outcome.comparison.verdict
    with pytest.raises(sb.SeedbookError, match=reason):
        outcome.model_file(0)
    with pytest.raises(sb.SeedbookError, match=reason):
        experiment(orchard(), models=[TOO_MANY]).run()


@pytest.mark.parametrize("done", [6, 9])
def test_the_sentence_of_a_stopped_comparison_says_so(done):
    made, entries = experiment(orchard(), models=["tree", "dummy"]), []
    assert "unfinished" not in made.run(on_run=entries.append).sentence
    stopped = made.collect(entries[:done])
    assert stopped.sentence.startswith(f"This comparison is unfinished: {done} of 12 runs")
    assert "Decision tree" in stopped.sentence
    assert ("Dummy baseline" in stopped.sentence) == (done > 6)
    assert stopped.sentence.count("scikit-learn") == 1
    assert stopped.sections()[0].view.copy["text"] == stopped.sentence


def test_a_model_that_is_compared_with_itself_says_why_there_is_no_verdict():
    first = experiment(orchard(), models=["tree", "tree"]).run().sections()[0]
    assert (first.kind, "same settings" in first.view.sentence) == ("verdict", True)


def test_advice_names_what_its_reader_can_choose():
    table = pd.concat([orchard(40)] * 2)
    made = experiment(table, undo=["duplicates"])
    outcome = made.run()
    for view in (outcome.view(), parse_sweep(outcome.record()).view()):
        assert "on one side with a grouped split." in " ".join(view.notes)
    in_code = sb.seed_sweep(made.estimator(0), made.X, made.y, model_seeds=1)
    assert "on one side with groups=." in " ".join(in_code.view().notes)


def test_a_link_notices_another_version_of_its_table(tmp_path):
    def opened(name, table, setup):
        table.to_csv(path := tmp_path / name, index=False)
        return lab.read(str(path), json.dumps(setup))

    table = orchard()
    link = opened("a.csv", table, {"version": 1, "target": "kind"})["setup"]
    assert opened("b.csv", table, link)["table"]["caution"] is None
    table.loc[77, "sugar"] += 0.01
    other = opened("c.csv", table, link)
    assert "another version of the table" in other["table"]["caution"]
    assert opened("d.csv", table, other["setup"])["table"]["caution"] is None


def test_a_sheet_gets_back_the_set_up_that_it_was_left_with(tmp_path):
    with pd.ExcelWriter(book := io.BytesIO()) as writer:
        orchard().to_excel(writer, sheet_name="data", index=False)
        pd.DataFrame({"note": ["a", "b"]}).to_excel(writer, sheet_name="notes", index=False)
    (path := tmp_path / "book.xlsx").write_bytes(book.getvalue())
    mine = {"target": "soil", "models": [{"name": "knn"}], "drop": ["kind"], "metric": "f1_macro"}
    reading = {"sheet": "data", "text": ["price"]}
    first = read = lab.read(str(path), json.dumps({"version": 2, "reading": reading, **mine}))
    earlier = []
    for sheet in ("notes", "data"):
        setup = json.dumps(read["setup"] | {"reading": read["setup"]["reading"] | {"sheet": sheet}})
        earlier.append({"columns": read["table"]["columns"], "setup": setup})
        read = lab.read(str(path), setup, earlier)
        assert (read["setup"]["target"] == "soil") == (sheet == "data")
    assert read == first
