"""`Sweep`: the scores of one model over seeds and splits, and all that is needed to redo them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from os import PathLike
from typing import Any

import numpy as np
from numpy.typing import NDArray

from seedbook.frozen import FrozenDict, read_only
from seedbook.sweeps.parts import Data, Metric, Run, RunKey, Splits


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Sweep:
    """Immutable. `scores` has one row for each split and one column for each model seed."""

    #: What sentences call the model, such as "MLPClassifier".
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

    def save(self, path: str | PathLike[str]) -> None:
        """Write a record that `Sweep.load` and `replay` read."""
        from seedbook.records import save_sweep

        save_sweep(self, path)

    @staticmethod
    def load(path: str | PathLike[str]) -> "Sweep":
        from seedbook.records import load_sweep

        return load_sweep(path)
