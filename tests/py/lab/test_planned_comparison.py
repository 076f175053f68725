import pytest

import seedbook as sb
from seedbook.lab.datasets import BUNDLED, Dataset
from seedbook.lab.experiment import Experiment
from seedbook.lab.setup import Setup
from support.lab_page import command_line

WINE = {"dataset": "wine", "target": BUNDLED["wine"].target}
TWO = [{"name": "tree"}, {"name": "knn"}]


def experiment(version=2, models=TWO, **choices):
    setup = Setup.from_dict({"version": version, **WINE, "models": models, **choices})
    return Experiment(Dataset.bundled("wine"), setup)


@pytest.mark.parametrize(
    ("choices", "shapes", "fresh"),
    [
        ({}, [(25, 2), (25, 1)], True),
        ({"split": "kfold"}, [(25, 2), (25, 1)], True),
        ({"split": "time"}, [(5, 10), (5, 1)], True),
        ({"repeats": 3}, [(25, 2), (25, 1)], True),
        ({"split_seeds": 30, "fresh_seeds": True}, [(30, 2), (30, 1)], True),
        ({"split_seeds": 3}, [(3, 5), (3, 5)], False),
        ({"model_seeds": 2}, [(5, 2), (5, 2)], False),
        ({"fresh_seeds": False}, [(5, 5), (5, 5)], False),
        ({"version": 1}, [(5, 5), (5, 5)], False),
        ({"models": TWO[:1]}, [(5, 5)], False),
    ],
)
def test_only_a_comparison_with_no_counts_is_planned(choices, shapes, fresh):
    chosen = experiment(**choices)
    assert [plan.table.design.shape for plan in chosen.plans] == shapes
    assert chosen.plans[0].table.design.nested == fresh
    assert chosen.total_fits == sum(splits * seeds for splits, seeds in shapes)
    stored = Experiment(chosen.data, Setup.from_dict(chosen.setup.to_dict()))
    assert stored.plans[0].table.design == chosen.plans[0].table.design


def test_it_is_the_plan_of_compare_models_and_its_code_and_can_be_extended():
    planned, finished = experiment(), []
    outcome = planned.run(on_run=finished.append)
    models = {name: planned.estimator(at) for at, name in enumerate(planned.names)}
    result = sb.compare_models(models, planned.X, planned.y, stratify=True)
    assert outcome.comparison.p_value == result.p_value
    exec(outcome.python("wine"), namespace := {})
    sweeps = [each for each in namespace.values() if isinstance(each, sb.Sweep)]
    assert sb.compare(*sweeps).p_value == result.p_value
    assert experiment(split_seeds=30, fresh_seeds=True).count_finished(finished) == 75


def test_the_command_line_finds_the_gap_on_wine(tmp_path):
    line = ["sweep", "wine", "-m", "tree", "-m", "linear"]
    assert (
        command_line(*line, "--save", tmp_path / "run.json")["comparison"]["verdict"] == "b_better"
    )
    assert command_line("replay", tmp_path / "run-tree.json", "wine")["status"] == "exact"
    assert command_line(*line, "--shared-seeds")["comparison"]["verdict"] == "cannot_tell"
