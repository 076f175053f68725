"""`Sweep`: the scores of one model over seeds and splits, and all that is needed to redo them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from os import PathLike
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from seedbook.frozen import FrozenDict, read_only
from seedbook.statistics.spread import Spread
from seedbook.sweeps.parts import Data, Metric, Run, RunKey, Splits
from seedbook.view import Result, View

if TYPE_CHECKING:
    import pandas as pd

    from seedbook.analyses.summary import Summary

#: What can vary, in the order of the axes of `Sweep.scores`.
FACTORS = ("split", "model", "order")


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Sweep(Result):
    """Immutable. `scores` has one row for each split and one column for each model seed."""

    #: What sentences call the model, such as "MLPClassifier". It may be empty.
    name: str
    metric: Metric
    splits: Splits
    model_seeds: tuple[int, ...]
    order_seeds: tuple[int, ...] | None = None
    #: Finished runs, in the order of `scores.flat`. Those of a stopped sweep are fewer.
    runs: tuple[Run, ...] = ()
    #: For each model seed, the value that each seed parameter got. A path is a `set_params` name,
    #: or such a name and ".random_state" for a splitter.
    seeds: Mapping[int, Mapping[str, int]] = field(default_factory=dict)
    #: Seeds inside a search's grid. The search sets them, so the sweep cannot.
    searched_seeds: tuple[str, ...] = ()
    #: Whether the model is an MLP that trains on shuffled batches.
    shuffles_batches: bool = False
    #: None for `from_scores` and `sweep_function`.
    data: Data | None = None
    versions: Mapping[str, str] = field(default_factory=dict)
    #: An unfitted copy, as it was at sweep time. None in a loaded record.
    estimator: Any = None
    #: JSON values that a record keeps beside the fields above.
    provenance: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        seeds = {seed: FrozenDict(paths) for seed, paths in self.seeds.items()}
        runs = {run.key: run for run in self.runs}
        object.__setattr__(self, "runs", tuple(runs[key] for key in self.keys() if key in runs))
        object.__setattr__(self, "seeds", FrozenDict(seeds))
        object.__setattr__(self, "versions", FrozenDict(self.versions))
        object.__setattr__(self, "provenance", FrozenDict(self.provenance))

    def keys(self) -> list[RunKey]:
        """(split, model seed, order seed) of every planned run, in the order of `scores.flat`."""
        return list(product(self.splits.labels, self.model_seeds, self.order_seeds or (None,)))

    @cached_property
    def scores(self) -> NDArray[np.float64]:
        """(splits, model seeds[, order seeds]). A failed or stopped run is NaN."""
        known = {run.key: run.score for run in self.runs}
        orders = (len(self.order_seeds),) if self.order_seeds else ()
        flat = np.array([known.get(key) for key in self.keys()], dtype=np.float64)
        return read_only(flat.reshape(len(self.splits.labels), len(self.model_seeds), *orders))

    @cached_property
    def scored(self) -> tuple[Run, ...]:
        """The runs that have a score. Statistics count these alone."""
        return tuple(run for run in self.runs if run.score is not None)

    @property
    def failed(self) -> tuple[Run, ...]:
        return tuple(run for run in self.runs if run.score is None)

    @property
    def unconverged(self) -> tuple[Run, ...]:
        return tuple(run for run in self.scored if not run.converged)

    @property
    def unfinished(self) -> int:
        """How many planned runs a stop prevented."""
        return self.scores.size - len(self.runs)

    @property
    def levels(self) -> dict[str, tuple[int, ...]]:
        """The labels along each axis of `scores`, by factor."""
        axes = (self.splits.labels, self.model_seeds, self.order_seeds)
        return {factor: axis for factor, axis in zip(FACTORS, axes, strict=True) if axis}

    @property
    def varied(self) -> tuple[str, ...]:
        return tuple(factor for factor, axis in self.levels.items() if len(axis) > 1)

    @property
    def mean(self) -> float:
        return self._spread.mean

    @property
    def min(self) -> float:
        return self._spread.min

    @property
    def max(self) -> float:
        return self._spread.max

    @property
    def median(self) -> float:
        return self._spread.median

    @property
    def std(self) -> float:
        """The sample standard deviation. One run has none: NaN."""
        return self._spread.std

    @cached_property
    def _spread(self) -> Spread:
        return Spread.of(self.scores)

    def summary(self) -> "Summary":
        """The interval for the mean, the expected best of k, and the outlying runs."""
        from seedbook.analyses.summary import summarize

        return summarize(self)

    def view(self) -> View:
        return self.summary().view()

    def to_frame(self) -> "pd.DataFrame":
        """One row for each finished run."""
        import pandas as pd

        split = "split_seed" if self.splits.seeded else "split"
        frame = pd.DataFrame(
            [(*run.key, run.score, run.converged, run.error) for run in self.runs],
            columns=[split, "model_seed", "order_seed", "score", "converged", "error"],
        ).astype({"score": float})
        return frame if self.order_seeds else frame.drop(columns="order_seed")

    @staticmethod
    def from_scores(
        grid: ArrayLike,
        *,
        n_train: float | None = None,
        n_test: float | None = None,
        greater_is_better: bool = True,
        metric: str = "score",
        name: str = "",
    ) -> "Sweep":
        """A sweep of scores from any framework.

        `grid` is (splits, model seeds[, order seeds]), or a flat list of one split's scores. NaN
        marks a failed run. With several splits, intervals need `n_train` and `n_test`.
        """
        from seedbook.sweeps.external import sweep_of_scores

        return sweep_of_scores(grid, n_train, n_test, Metric(metric, greater_is_better), name)

    def save(self, path: str | PathLike[str]) -> None:
        """Write a record that `Sweep.load` and `replay` read."""
        from seedbook.records import save_sweep

        save_sweep(self, path)

    @staticmethod
    def load(path: str | PathLike[str]) -> "Sweep":
        from seedbook.records import load_sweep

        return load_sweep(path)
