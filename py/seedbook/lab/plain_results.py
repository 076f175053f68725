"""Results as plain numbers, for programs and spreadsheets. Keys and headers are not translated."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from seedbook.api import Sweep
from seedbook.core.spread import Spread
from seedbook.lab.findings import Findings

CURVES = ("seeds", "subsamples", "reference_seeds", "reference_subsamples")


def outcome_figures(outcome: Findings) -> dict[str, Any]:
    """The first model's figures stand at the top too, since most experiments have one model."""
    experiment = outcome.experiment
    about = experiment.to_dict()
    models = [_sweep_figures(outcome, at) for at in range(len(outcome.sweeps))]
    models += [_cluster_figures(outcome, at) for at in outcome.clusters]
    for figures, model in zip(models, experiment.setup.models, strict=True):
        figures["model"] = model.name
    remarks = experiment.data.own.remarks if experiment.data.own else ()
    return {
        "sentence": outcome.sentence,
        **{name: about["setup"][name] for name in ("target", "task", "metric")},
        **models[outcome.with_results[0]],
        "models": models,
        "comparison": outcome.comparison and comparison_figures(outcome.comparison),
        **{name: about[name] for name in ("rows", "features", "fixes", "questions", "setup")},
        "notes": [*(remark.message for remark in remarks), *about["notes"]],
    }


def _sweep_figures(outcome: Findings, model: int) -> dict[str, Any]:
    sweep, sources = outcome.sweeps[model], outcome.sources[model]
    if reason := outcome.failures.get(model):
        return {"name": sweep.name, "failed": len(sweep.failed), "error": reason}
    summary = sweep.summary()
    return {
        "name": sweep.name,
        **{
            name: getattr(summary, name)
            for name in ("mean", "min", "max", "std", "low", "high", "withheld", "baseline")
        },
        "greater_is_better": sweep.metric.greater_is_better,
        "scores": sweep.scores.tolist(),
        "carried_by": outcome.experiment.carriers if outcome.carried_by(model) else [],
        "failed": len(sweep.failed),
        "unconverged": len(sweep.unconverged),
        "sources": sources and {name: asdict(each) for name, each in sources.only.items()},
    }


def _cluster_figures(outcome: Findings, model: int) -> dict[str, Any]:
    stability, members = outcome.clusters[model], outcome.members[model]
    curves = {
        curve: {str(k): _ends(spread) for k, spread in getattr(stability, curve).items()}
        for curve in CURVES
    }
    return {"name": stability.name, **curves, "sizes": members.sizes.tolist()}


def _ends(spread: Spread) -> dict[str, float]:
    return {"mean": spread.mean, "min": spread.min, "max": spread.max}


def comparison_figures(comparison: Any) -> dict[str, Any]:
    sentence = {"sentence": comparison.view().sentence}
    if hasattr(comparison, "pairs"):
        pairs = [comparison_figures(pair) for pair in comparison.pairs]
        return {**sentence, "best": comparison.best, "pairs": pairs}
    names = ("verdict", "difference", "low", "high", "p_value", "margin", "runs_needed", "withheld")
    figures = {name: getattr(comparison, name) for name in names}
    return {**sentence, "a": comparison.names[0], "b": comparison.names[1], **figures}


def run_rows(outcome: Findings) -> Iterator[list[object]]:
    if outcome.experiment.task == "clustering":
        yield ["model", "agreement_between", "k", "mean_ari", "min_ari", "max_ari"]
        for model, stability in outcome.clusters.items():
            name = outcome.experiment.names[model]
            for curve in CURVES:
                for k, spread in getattr(stability, curve).items():
                    yield [name, curve, k, *_ends(spread).values()]
        return
    yield ["model", "target", "metric", "split", "model_seed", "score", "converged", "error"]
    for sweep in outcome.sweeps:
        yield from _sweep_rows(sweep, outcome.experiment.setup.target)


def _sweep_rows(sweep: Sweep, target: str | None) -> Iterator[list[object]]:
    for run in sweep.runs:
        about = [sweep.name, target, sweep.metric.name]
        yield [*about, run.split, run.model_seed, run.score, run.converged, run.error]
