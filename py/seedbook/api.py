"""`Sweep`, the public face of a table of runs, and the functions that make one."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from numpy.typing import ArrayLike

from seedbook.analyses.clusters import Agreement
from seedbook.analyses.comparison import Comparison, Comparisons, compare, read_request
from seedbook.analyses.gap import check_comparable
from seedbook.analyses.summary import Summary, summarize
from seedbook.codec.reading import decode_record
from seedbook.codec.writing import MAX_BYTES, save_record
from seedbook.core.design import FIELDS, Seeds
from seedbook.core.runs import Metric
from seedbook.core.table import RunTable
from seedbook.files import FilePath, read_file
from seedbook.present.view import Result, View
from seedbook.statistics.planning import PLANNED_SPLITS
from seedbook.sweeps.clusterer import DEFAULT_K, plan_clusterer
from seedbook.sweeps.estimator import plan_estimator
from seedbook.sweeps.function import run_function
from seedbook.sweeps.rivals import plan_rivals, read_models
from seedbook.sweeps.scores import table_of_frame, table_of_grid

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Sweep(RunTable, Result):
    """Immutable. `scores` has one row for each split and one column for each model seed."""

    def summary(self) -> Summary:
        """The interval for the mean, the expected best of k, and the outlying runs."""
        return summarize(self)

    def view(self) -> View:
        return self.summary().view()

    def to_frame(self) -> "pd.DataFrame":
        """One row for each finished run, with its other metrics and what a search chose."""
        import pandas as pd

        names = {**FIELDS, "split": "split_seed" if self.splits.seeded else "split"}
        first = [*(names[factor] for factor in self.levels), "score", "converged", "error"]
        rows = [
            {
                **run.other_scores,
                **{f"param_{name}": value for name, value in (run.best_params or {}).items()},
                **({"best_score": run.extras["best_score"]} if "best_score" in run.extras else {}),
                **dict(zip(first, (*run.key, run.score, run.converged, run.error), strict=True)),
            }
            for run in self.runs
        ]
        columns = dict.fromkeys([*first, *self.metrics[1:], *(k for row in rows for k in row)])
        return pd.DataFrame(rows, columns=list(columns)).astype({"score": float})

    @staticmethod
    def from_scores(
        grid: ArrayLike,
        *,
        n_train: float | None = None,
        n_test: float | None = None,
        greater_is_better: bool | None = None,
        metric: str = "score",
        name: str = "",
    ) -> "Sweep":
        """A sweep of scores from any framework.

        `grid` is (splits, model seeds[, order seeds]), or a flat list of one split's scores. NaN
        marks a failed run. With several splits, intervals need `n_train` and `n_test`.
        """
        measured = Metric.named(metric, greater_is_better)
        return table_of_grid(Sweep, grid, (n_train, n_test), measured, name)

    @staticmethod
    def from_frame(
        frame: "pd.DataFrame",
        *,
        score: str | Sequence[str] = "score",
        split: str | None = None,
        model_seed: str | None = None,
        order_seed: str | None = None,
        n_train: float | None = None,
        n_test: float | None = None,
        greater_is_better: bool | None = None,
        metric: str | None = None,
        name: str = "",
    ) -> "Sweep":
        """A sweep of a table with a row for each run, in any order.

        `score`, `split`, `model_seed` and `order_seed` name its columns; `score` may list several.
        """
        columns = list(score) if isinstance(score, list | tuple) else [score]
        metrics = {column: Metric.named(str(column)) for column in columns}
        for main in columns[:1]:
            metrics[main] = Metric.named(metric or str(main), greater_is_better)
        factors = {"split": split, "model": model_seed, "order": order_seed}
        return table_of_frame(Sweep, frame, factors, metrics, (n_train, n_test), name)

    def save(self, path: FilePath) -> None:
        """Write a record that `Sweep.load` and `replay` read."""
        save_record(self, path)

    @staticmethod
    def load(path: FilePath) -> Any:
        """The sweep in a record. That of a clustering gives its `ClusterStability`."""
        return result_of(decode_record(read_file(path, MAX_BYTES)))


@dataclass(frozen=True, eq=False, repr=False)
class ClusterStability(Agreement):
    """How well clusterings agree, for each k, as the adjusted Rand index over pairs of fits."""

    def save(self, path: FilePath) -> None:
        """Write a record that `Sweep.load` and `replay` read."""
        save_record(self.table, path)


def result_of(table: RunTable) -> Sweep | ClusterStability:
    return ClusterStability.of(table) if table.is_clustering else Sweep.of(table)


def seed_sweep(
    estimator: Any,
    X: Any,
    y: Any,
    *,
    model_seeds: Seeds = 5,
    split_seeds: Seeds = 5,
    order_seeds: Seeds | None = None,
    fresh_seeds: bool = False,
    test_size: float = 0.25,
    stratify: bool = False,
    cv: Any = None,
    groups: Any = None,
    scoring: Any = None,
    params: Mapping[str, Any] | None = None,
    n_jobs: int | None = None,
    name: str | None = None,
    seed_parameter: str | None = None,
) -> Sweep:
    """Fit and score a fresh copy of `estimator` for every split and every model seed.

    A count n means seeds 0..n-1, and a list means those seeds. Split seed i is
    `train_test_split(..., random_state=i)`; model seed j is `random_state=j` on the estimator, or
    on a Pipeline's last step. `order_seeds` varies an MLP's batch order apart from its weights.
    With `fresh_seeds`, no two splits share a model seed. `seed_parameter` names another parameter
    to get j, such as "regressor__random_state" for a model inside a wrapper.

    `cv` (a splitter, a number of folds, or index pairs) replaces `split_seeds`. `groups` keeps each
    group on one side. `scoring` and `params` are as in `cross_validate`, but a loss comes out
    positive. `n_jobs` never changes a number. `name` is what sentences call the model.
    """
    plan = plan_estimator(
        Sweep,
        estimator,
        X,
        y,
        model_seeds=model_seeds,
        split_seeds=split_seeds,
        order_seeds=order_seeds,
        fresh_seeds=fresh_seeds,
        test_size=test_size,
        stratify=stratify,
        cv=cv,
        groups=groups,
        scoring=scoring,
        params=params,
        name=name,
        seed_parameter=seed_parameter,
    )
    return plan.run(n_jobs)


def compare_models(
    models: Mapping[str, Any],
    X: Any,
    y: Any,
    *,
    margin: float | None = None,
    model_seeds: Seeds | None = None,
    split_seeds: Seeds = PLANNED_SPLITS,
    order_seeds: Seeds | None = None,
    fresh_seeds: bool | None = None,
    test_size: float = 0.25,
    stratify: bool = False,
    cv: Any = None,
    groups: Any = None,
    scoring: Any = None,
    params: Mapping[str, Any] | None = None,
    n_jobs: int | None = None,
) -> Comparison | Comparisons:
    """Sweep each of `models`, a dictionary of estimators by name, and `compare` them.

    The plan is 25 shared splits with two fresh seeds on each, or one fit on each for a model that
    has no seed. `result.sweep(name)` gives a model's runs. The other options are `seed_sweep`'s. A
    count of `model_seeds` is for each split, and a list of them is shared by all splits.
    """
    named = read_models(models)
    read_request(len(named), margin)
    plans = plan_rivals(
        Sweep,
        named,
        X,
        y,
        model_seeds=model_seeds,
        split_seeds=split_seeds,
        order_seeds=order_seeds,
        fresh_seeds=fresh_seeds,
        test_size=test_size,
        stratify=stratify,
        cv=cv,
        groups=groups,
        scoring=scoring,
        params=params,
    )
    for plan in plans[1:]:
        check_comparable(plans[0].table, plan.table)
    first, second, *more = (plan.run(n_jobs) for plan in plans)
    return compare(first, second, *more, margin=margin, names=list(named))


def sweep_function(
    func: Callable[..., Any],
    *,
    seeds: Seeds | None = None,
    split_seeds: Seeds | None = None,
    model_seeds: Seeds | None = None,
    order_seeds: Seeds | None = None,
    n_train: float | None = None,
    n_test: float | None = None,
    greater_is_better: bool | None = None,
    metric: str | None = None,
    name: str | None = None,
    n_jobs: int | None = None,
) -> Sweep:
    """Call `func(seed)` for each of `seeds` (by default 10), and report on the scores.

    Or name the factors: `split_seeds=3, model_seeds=2` calls `func(split_seed=i, model_seed=j)`.
    `func` returns a score, or a dictionary of scores of which `metric`, or else the first, leads.

    The global generators of NumPy, Python and Torch get the model seed, and are restored after.
    The calls run in order. With `n_jobs` other than 1, each works on its own copy of `func`.
    """
    return run_function(
        Sweep,
        func,
        seeds,
        {"split": split_seeds, "model": model_seeds, "order": order_seeds},
        sizes=(n_train, n_test),
        metric=metric,
        greater_is_better=greater_is_better,
        name=name,
        n_jobs=n_jobs,
    )


def cluster_stability(
    estimator: Any,
    X: Any,
    *,
    k: int | Iterable[int] | None = DEFAULT_K,
    seeds: Seeds = 20,
    n_jobs: int | None = None,
) -> ClusterStability:
    """How well clusterings agree between seeds and between subsamples, for each k.

    `k=None` keeps the estimator's own setting. Leave `k` out for a clusterer such as DBSCAN, which
    finds its own number. Stable does not mean right, so no k is ever named as the best.
    """
    return ClusterStability.of(plan_clusterer(estimator, X, k=k, seeds=seeds).run(n_jobs))
