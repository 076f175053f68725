"""`seed_sweep`, and the plan beneath it for callers that resume or stop a sweep."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any

from joblib import effective_n_jobs
from numpy.typing import NDArray
from sklearn import config_context, get_config
from sklearn.base import ClassifierMixin, RegressorMixin
from sklearn.utils import get_tags

from seedbook.errors import SeedbookError
from seedbook.i18n import t
from seedbook.provenance import capture
from seedbook.sweeps import inputs
from seedbook.sweeps.execution import complete
from seedbook.sweeps.fitting import Recipe, run_one, train_model
from seedbook.sweeps.isolation import IN_BROWSER, isolated
from seedbook.sweeps.order import check_order_can_vary, shuffles_batches
from seedbook.sweeps.overlap import overlap_share, row_identities
from seedbook.sweeps.parts import Data, Run, RunKey, Splits
from seedbook.sweeps.scoring import read_scoring
from seedbook.sweeps.seeding import (
    assign_seeds,
    check_fit_count,
    final_step,
    is_integer,
    read_seeds,
    searched_seeds,
    template_of,
    without_caches,
)
from seedbook.sweeps.splitting import Rows, given_splits, group_arguments, random_splits
from seedbook.sweeps.sweep import Sweep
from seedbook.sweeps.versions import library_versions

Seeds = int | Iterable[int]
_MIXINS = {ClassifierMixin: "classifier", RegressorMixin: "regressor"}


def seed_sweep(
    estimator: Any,
    X: Any,
    y: Any,
    *,
    model_seeds: Seeds = 5,
    split_seeds: Seeds = 5,
    order_seeds: Seeds | None = None,
    test_size: float = 0.25,
    stratify: bool = False,
    cv: Any = None,
    groups: Any = None,
    scoring: Any = None,
    n_jobs: int | None = None,
    name: str | None = None,
) -> Sweep:
    """Fit and score a fresh copy of `estimator` for every split and every model seed.

    A count n means seeds 0..n-1, and a list means those seeds. Split seed i is
    `train_test_split(..., random_state=i)`; model seed j is `random_state=j` on the estimator, or
    on a Pipeline's last step. `order_seeds` varies an MLP's batch order apart from its weights.

    `cv` (a splitter, a number of folds, or index pairs) replaces `split_seeds`. `groups` keeps each
    group on one side. `scoring` is scikit-learn's, but a loss comes out positive. `n_jobs` never
    changes a number. `name` is what sentences call the model.
    """
    plan = plan_sweep(
        estimator,
        X,
        y,
        model_seeds=model_seeds,
        split_seeds=split_seeds,
        order_seeds=order_seeds,
        test_size=test_size,
        stratify=stratify,
        cv=cv,
        groups=groups,
        scoring=scoring,
        name=name,
    )
    return plan.run(n_jobs=n_jobs)


@dataclass(frozen=True, eq=False)
class SweepPlan:
    """Checked arguments, with every split and seed fixed and nothing fitted yet."""

    #: The sweep without any runs.
    sweep: Sweep
    recipe: Recipe
    X: Any
    y: NDArray[Any]

    def run(
        self,
        n_jobs: int | None = None,
        finished: Iterable[Run] = (),
        on_run: Callable[[Run], object] | None = None,
    ) -> Sweep:
        """Fit what `finished` lacks, and pass each new run to `on_run` as it ends.

        `finished` must come from the same estimator, data, scoring and way of splitting.
        """
        splits = dict(zip(self.sweep.splits.labels, self.sweep.splits.indices, strict=True))

        def arguments(key: RunKey) -> tuple[Any, ...]:
            split, seeds = splits[key[0]], self.sweep.seeds[key[1]]
            return self.recipe, self.X, self.y, split.train, split.test, key, seeds

        workers = self._estimators_own_workers() if n_jobs is None else n_jobs
        return complete(self.collect(finished), run_one, arguments, workers, on_run)

    def collect(self, runs: Iterable[Run]) -> Sweep:
        """A sweep of those `runs` that the plan asks for. Nothing is fitted."""
        return replace(self.sweep, runs=tuple(runs))

    def fit(self, model_seed: int) -> Any:
        """A model trained on all rows, under the same conditions as a run."""
        with isolated(model_seed), config_context(**self.recipe.config):
            seeds = assign_seeds(self.recipe.estimator, [model_seed])[model_seed]
            return train_model(self.recipe, self.X, self.y, slice(None), seeds, model_seed, None)

    def _estimators_own_workers(self) -> int | None:
        """Each fit has one thread, so the workers that an estimator asks for run whole fits."""
        if IN_BROWSER or effective_n_jobs(None) > 1:
            return None
        asked = [
            value
            for name, value in self.recipe.estimator.get_params().items()
            if name.rpartition("__")[2] == "n_jobs" and is_integer(value) and value not in (0, 1)
        ]
        return max(asked, key=effective_n_jobs, default=None)


def plan_sweep(
    estimator: Any,
    X: Any,
    y: Any,
    *,
    model_seeds: Seeds = 5,
    split_seeds: Seeds = 5,
    order_seeds: Seeds | None = None,
    test_size: float = 0.25,
    stratify: bool = False,
    cv: Any = None,
    groups: Any = None,
    scoring: Any = None,
    name: str | None = None,
) -> SweepPlan:
    """Everything that `seed_sweep` does before its first fit."""
    template = template_of(estimator)
    kind, pairwise = _traits(template, scoring)
    models = read_seeds("model_seeds", model_seeds)
    orders = None if order_seeds is None else read_seeds("order_seeds", order_seeds)
    if orders:
        check_order_can_vary(template)
    fits_per_split = len(models) * len(orders or [None])
    scorer = read_scoring(scoring, kind)
    rows = _read_rows(X, y, groups, kind)
    if cv is None:
        labels = read_seeds("split_seeds", split_seeds)
        check_fit_count(len(labels) * fits_per_split)
        splits = random_splits(rows, labels, test_size, stratify)
    else:
        splits = given_splits(rows, cv, stratify)
        check_fit_count(len(splits.labels) * fits_per_split)
    sweep = Sweep(
        name=type(final_step(template)[1]).__name__ if name is None else str(name),
        metric=scorer.metric,
        splits=splits,
        model_seeds=models,
        order_seeds=orders,
        seeds=assign_seeds(template, models),
        searched_seeds=searched_seeds(template),
        shuffles_batches=shuffles_batches(template),
        data=_remember(X, y, rows, splits),
        versions=library_versions(X, y),
        estimator=template,
        provenance=capture(X, y, scoring),
    )
    recipe = Recipe(
        without_caches(template),
        scorer,
        rows.classes,
        pairwise,
        keeps_predictions=rows.truth is not None,
        keeps_responses=len(splits.labels) == 1 and scorer.metric.scoring is not None,
        config=get_config(),
        groups={} if rows.groups is None else dict.fromkeys(group_arguments(template), rows.groups),
    )
    return SweepPlan(sweep, recipe, rows.X, rows.y)


def _traits(estimator: Any, scoring: Any) -> tuple[str | None, bool]:
    """The estimator's type, and whether it takes a precomputed matrix."""
    tags = get_tags(estimator) if hasattr(estimator, "__sklearn_tags__") else None
    model = final_step(estimator)[1]
    name = type(model).__name__
    # `class Mine(BaseEstimator, ClassifierMixin)` is common, and that order hides the mixin's tag.
    mixed_in = next((kind for mixin, kind in _MIXINS.items() if isinstance(model, mixin)), None)
    kind = (tags.estimator_type if tags else None) or mixed_in
    if scoring is None and kind in ("clusterer", "density_estimator"):
        raise SeedbookError(t("sweep.error.clusterer", name=name))
    if not hasattr(estimator, "predict") and not hasattr(estimator, "score") and scoring is None:
        raise SeedbookError(t("sweep.error.cannot_predict", name=name))
    return kind, bool(tags and tags.input_tags.pairwise)


def _read_rows(X: Any, y: Any, groups: Any, kind: str | None) -> Rows:
    X = inputs.read_features(X)
    if (n_rows := inputs.count_rows(X)) < 2:
        raise SeedbookError(t("sweep.error.too_few_rows", rows=n_rows))
    y = inputs.read_column("y", y, n_rows)
    classes = truth = None
    if y.ndim == 1 and kind == "classifier":
        classes, truth = inputs.read_classes(y)
    elif y.ndim == 1 and kind == "regressor":
        truth = inputs.read_targets(y)
    if groups is not None:
        groups = inputs.encode("groups", inputs.read_column("groups", groups, n_rows))[1]
    return Rows(X, y, classes, truth, groups)


def _remember(X: Any, y: Any, rows: Rows, splits: Splits) -> Data:
    identities = row_identities(rows.X, rows.y if rows.truth is None else rows.truth)
    return Data(
        x_fingerprint=inputs.fingerprint_if_possible(X),
        y_fingerprint=inputs.fingerprint_if_possible(y),
        n_rows=len(rows.y),
        classes=None if rows.classes is None else inputs.plain_labels(rows.classes),
        truth=rows.truth,
        overlap=overlap_share(identities, splits.indices),
        groups=rows.groups,
    )
