import json
import re
from pathlib import Path

import pandas as pd
import pytest
from sklearn.datasets import load_wine
from sklearn.tree import DecisionTreeClassifier

import seedbook as sb
from support.lab import experiment, orchard

SWEEP = "sweep orchard.csv --target kind --model tree --model-seeds 2 --split-seeds 3 -j 1"


def test_inspect_lists_an_ambiguity_and_still_succeeds(command):
    data = b"town;crop;trees\nVan;12,345;4\nMus;7,500;?\nKars;1,200;many\nBolu;3,100;9\n"
    found = json.loads(command("inspect - --json", stdin=data).stdout)
    assert (found["rows"], found["columns"]) == (4, ["town", "crop", "trees"])
    assert (found["numeric"], found["missing"]) == (["trees"], 2)
    assert [each["column"] for each in found["ambiguities"]] == ["crop"]
    settled = json.loads(
        command("inspect - --json --decimal , --separator semicolon", stdin=data).stdout
    )
    assert settled["numeric"] == ["crop", "trees"]
    assert "could be a decimal" in command("inspect -", stdin=data).stdout


def test_inspect_gives_the_fingerprint_of_read_table(command):
    found = json.loads(command("inspect orchard.csv --json").stdout)
    assert found["fingerprint"] == sb.fingerprint(sb.read_table("orchard.csv"))


def test_sweep_gives_the_labs_numbers_and_keeps_progress_out_of_its_json(command):
    result = command(f"{SWEEP} --json")
    expected = experiment(orchard()).run().sweeps[0]
    found = json.loads(result.stdout)
    assert found["scores"] == expected.scores.tolist()
    assert (found["mean"], found["task"]) == (expected.mean, "classification")
    assert "6 of 6 fits" in result.stderr
    assert command(f"{SWEEP} --quiet").stderr == ""


def test_a_bundled_data_set_needs_no_file_and_no_target(command):
    assert "Over 25 runs" in command("sweep iris -m knn --save iris.json").stdout
    assert "exact" in command("replay iris.json -j 1").stdout
    clusters = command(
        "sweep iris -m kmeans:max_clusters=3 --seeds 2 --json --csv k.csv --clusters c.csv"
    )
    assert len(json.loads(clusters.stdout)["features"]) == 4
    assert len(pd.read_csv("k.csv")) == 8
    sizes = pd.read_csv("c.csv")["cluster"].value_counts().tolist()
    assert sizes == json.loads(clusters.stdout)["sizes"] == [100, 50]


def test_a_fix_names_the_option_that_undoes_it(command):
    orchard().assign(**{"row id": range(120)}).to_csv("orchard.csv", index=False)
    assert "To undo: --undo 'id:row id'" in command(SWEEP).stdout
    undone = json.loads(command(f"{SWEEP} --undo 'id:row id' --json").stdout)
    assert "row id" in undone["features"]


def test_parameters_follow_the_models_name(command):
    model = "mlp:hidden_layer_sizes=4x3,max_iter=2,alpha=1e-3"
    found = json.loads(command(f"sweep iris -m {model} --seeds 1 --json").stdout)
    expected = {"hidden_layer_sizes": [4, 3], "max_iter": 2, "alpha": 0.001}
    assert found["setup"]["models"] == [{"name": "mlp", "parameters": expected}]
    assert (found["unconverged"], found["std"]) == (1, None)


def test_files_are_written_and_records_compare_and_replay(command):
    files = "--save r.json --report r.html --csv r.csv --python r.py --save-model r.skops"
    command(f"{SWEEP} -m dummy --split-seeds 10 {files}")
    assert "Which model is better?" in Path("r.html").read_text("utf-8")
    assert len(pd.read_csv("r.csv")) == 40
    assert "sb.compare(" in Path("r.py").read_text("utf-8")
    assert sb.load_model("r-tree.skops").score(orchard(), orchard()["kind"]) == 1
    compared = command("compare r-tree.json r-dummy.json --json --expect a_better")
    assert json.loads(compared.stdout)["verdict"] == "a_better"
    command("compare r-dummy.json r-tree.json --expect a_better --expect equivalent", 1)

    replay = "replay r-tree.json orchard.csv -j 1 --json"
    assert json.loads(command(replay).stdout)["status"] == "exact"
    orchard()[1:].to_csv("orchard.csv", index=False)
    changed = json.loads(command(replay, 1).stdout)
    assert (changed["status"], changed["changed"][0]) == ("different", "data")


def test_a_record_is_run_larger_without_refitting(command):
    Path("orchard.csv").write_text("Notes,2,3,4,5\n" + Path("orchard.csv").read_text())
    command(f"{SWEEP} --header-row 2 --drop price --save small.json")
    larger = command("sweep orchard.csv --from small.json --split-seeds 5 --json")
    assert "6 of 10 fits have finished" in larger.stderr
    expected = experiment(orchard(), drop=["price"], split_seeds=5).run().sweeps[0]
    assert json.loads(larger.stdout)["scores"] == expected.scores.tolist()


def test_a_record_made_in_code_replays(command):
    table, tree = sb.read_table("orchard.csv"), DecisionTreeClassifier()
    sb.seed_sweep(tree, table[["sugar", "weight"]], table["kind"]).save("named.json")
    assert "exact" in command("replay named.json orchard.csv -j 1").stdout
    sb.seed_sweep(tree, *load_wine(return_X_y=True)).save("arrays.json")
    assert "exact" in command("replay arrays.json wine -j 1").stdout
    assert "made in code" in command("sweep wine --from arrays.json", 2).stderr
    assert "seedbook replay named.json TABLE" in command("replay named.json", 2).stderr


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("sweep", "Name the table"),
        ("sweep absent.csv -t kind", "Cannot open absent.csv"),
        ("sweep . -t kind", "Cannot open ."),
        ("sweep orchard.csv", "--target.*weight, sugar"),
        ("sweep orchard.csv -t knid", "no column “knid”"),
        ("sweep iris -m xgboost", "Choose one of: mlp"),
        ("sweep iris -m tree:max_depth=deep", "tree.max_depth must be"),
        ("sweep iris -m knn:n_neighbors=500 -q", "Nearest neighbours could not be fitted"),
        ("sweep iris --seeds 0", "not 0"),
        ("sweep iris --seeds many", "not a valid integer"),
        ("sweep iris --colour", "No such option"),
        ("sweep iris --undo leak", "no fix “leak”"),
        ("sweep iris --save nowhere/r.json", "no folder nowhere"),
        ("sweep iris -m kmeans --save-model m.skops", "Clustering has no fitted"),
        ("sweep orchard.csv -t kind --csv orchard.csv", "would overwrite"),
        ("replay orchard.csv", "not a Seedbook record"),
        ("compare one.json", "at least two"),
        ("compare one.json two.json", "one.json"),
    ],
)
def test_a_mistake_is_one_line(command, line, cause):
    result = command(line, 2)
    assert result.stdout == ""
    assert re.fullmatch(f"Error: .*{cause}.*\n", result.stderr)


def test_a_cell_cannot_drive_the_terminal(command):
    orchard().replace({"juice": "a\x1b]0;title\x07"}).head(40).to_csv("orchard.csv", index=False)
    for line in (SWEEP, "inspect orchard.csv"):
        output = command(f"{line} --encoding utf-8").stdout
        assert "]0;title" in output
        assert "\x1b" not in output


def test_every_real_table_needs_only_its_target(shared, command):
    for truth in json.loads((shared / "tables" / "truth.json").read_bytes()):
        if "target" in truth:
            table = shared / "tables" / truth["file"]
            line = f"sweep {table} --target '{truth['target']}' --seeds 1 --json"
            found = json.loads(command(line).stdout)
            assert (found["task"], found["rows"]) == (truth["task"], truth["rows"])
            assert found["mean"] < 0.99 or "penguins" in truth["file"]
