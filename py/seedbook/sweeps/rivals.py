"""Planning the runs of several models for a comparison."""

from collections.abc import Mapping
from typing import Any

from seedbook.core.design import Seeds, read_seeds
from seedbook.core.limits import is_integer
from seedbook.errors import SeedbookError
from seedbook.estimators.seeding import may_draw, template_of
from seedbook.i18n import t
from seedbook.statistics.planning import planned_seeds
from seedbook.sweeps.estimator import EstimatorPlan, plan_estimator
from seedbook.sweeps.execution import Kind


def read_models(models: Any) -> dict[str, Any]:
    named = (
        {str(name): each for name, each in models.items()} if isinstance(models, Mapping) else {}
    )
    if len(named) < 2 or len(named) < len(models):
        raise SeedbookError(t("compare.error.models"))
    return {name: template_of(model) for name, model in named.items()}


def plan_rivals(
    kind: type[Kind],
    models: Mapping[str, Any],
    X: Any,
    y: Any,
    *,
    split_seeds: Seeds,
    model_seeds: Seeds | None,
    order_seeds: Seeds | None,
    fresh_seeds: bool | None,
    cv: Any,
    **options: Any,
) -> list[EstimatorPlan[Kind]]:
    """A plan for each model, on the same splits. Every argument is checked before any fit."""
    counted = model_seeds is None or is_integer(model_seeds)
    options |= {
        "split_seeds": read_seeds("split_seeds", split_seeds),
        "order_seeds": None if order_seeds is None else read_seeds("order_seeds", order_seeds),
        "fresh_seeds": counted if fresh_seeds is None else fresh_seeds,
        # Pairs from a generator can be read only once.
        "cv": list(cv) if hasattr(cv, "__next__") else cv,
    }
    seeds = model_seeds if counted else read_seeds("model_seeds", model_seeds)
    n_splits = len(options["split_seeds"])
    if cv is not None and seeds is None:
        trial = plan_estimator(kind, next(iter(models.values())), X, y, model_seeds=1, **options)
        n_splits = len(trial.table.split_seeds)

    def plan(name: str, model: Any) -> EstimatorPlan[Kind]:
        planned = planned_seeds(n_splits) if may_draw(model) or n_splits == 1 else 1
        own = planned if seeds is None else seeds
        return plan_estimator(kind, model, X, y, model_seeds=own, name=name, **options)

    return [plan(name, model) for name, model in models.items()]
