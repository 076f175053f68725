"""`RunTable`: the runs of one model, and all that is needed to question or to redo them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from seedbook.core.data import Data, Split, Splits
from seedbook.core.design import Design, RunKey
from seedbook.core.runs import Metric, Run
from seedbook.core.spread import Spread
from seedbook.errors import SeedbookError
from seedbook.frozen import FrozenDict, freeze_fields, read_only
from seedbook.i18n import t


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class RunTable:
    #: What sentences call the model, such as "MLPClassifier". It may be empty.
    name: str
    metric: Metric
    other_metrics: tuple[Metric, ...] = ()
    design: Design
    splits: Splits
    #: Finished runs, in the order of `scores.flat`. Those of a stopped sweep are fewer.
    runs: tuple[Run, ...] = ()
    #: For each model seed, the value that each seed parameter got. A path is a `set_params` name,
    #: or such a name and ".random_state" for a splitter.
    seeds: Mapping[int, Mapping[str, int]] = field(default_factory=dict)
    #: Seeds inside a search's grid. The search sets them, so the sweep cannot.
    searched_seeds: tuple[str, ...] = ()
    #: The classes of parts that may hold chance, but have no seed that could be set.
    unreached: tuple[str, ...] = ()
    #: The classes of parts that were fitted before the sweep, and that no run fits again.
    frozen: tuple[str, ...] = ()
    #: Whether the model is an MLP that trains on shuffled batches.
    shuffles_batches: bool = False
    #: None for scores that were made elsewhere.
    data: Data | None = None
    versions: Mapping[str, str] = field(default_factory=dict)
    #: An unfitted copy, as it was at sweep time. None in a loaded record.
    estimator: Any = None
    #: JSON values that a record keeps beside the fields above, such as the described model.
    provenance: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        places = self.design.positions
        placed = {places.get(run.key): run for run in self.runs}
        if None in placed or len(placed) < len(self.runs):
            raise ValueError("Each run needs a place of its own in the design")
        object.__setattr__(self, "runs", tuple(placed[at] for at in sorted(placed)))  # type: ignore[type-var]
        object.__setattr__(self, "seeds", {k: FrozenDict(v) for k, v in self.seeds.items()})
        freeze_fields(self, "seeds", "versions", "provenance")

    @classmethod
    def of(cls, table: "RunTable") -> Self:
        """The same table, as this class."""
        return cls(**{each.name: getattr(table, each.name) for each in fields(RunTable)})

    def with_runs(self, runs: Iterable[Run]) -> Self:
        return replace(self, runs=tuple(runs))

    def keys(self) -> list[RunKey]:
        """The levels of every planned run, in the order of `scores.flat`."""
        return list(self.design.positions)

    @property
    def levels(self) -> Mapping[str, tuple[Any, ...]]:
        return self.design.levels

    @property
    def varied(self) -> tuple[str, ...]:
        return self.design.varied

    @property
    def split_seeds(self) -> tuple[Any, ...]:
        return self.levels["split"]

    @property
    def model_seeds(self) -> tuple[Any, ...]:
        return self.levels["model"]

    @property
    def order_seeds(self) -> tuple[Any, ...] | None:
        return self.levels.get("order")

    @property
    def is_clustering(self) -> bool:
        return "k" in self.levels

    @cached_property
    def split_rows(self) -> Mapping[Any, Split]:
        """By level. Empty for scores that were made elsewhere."""
        return dict(zip(self.split_seeds, self.splits.indices, strict=False))

    @cached_property
    def scores(self) -> NDArray[np.float64]:
        """(splits, model seeds[, order seeds]). A failed or stopped run is NaN."""
        flat = np.full(self.design.size, np.nan)
        flat[[self.design.positions[run.key] for run in self.scored]] = [
            run.score for run in self.scored
        ]
        return read_only(flat.reshape(self.design.shape))

    @property
    def metrics(self) -> tuple[str, ...]:
        """The names of all metrics, the main one first."""
        return tuple(metric.name for metric in (self.metric, *self.other_metrics))

    def for_metric(self, name: str) -> Self:
        """The same runs, judged by another of their metrics alone."""
        if name in (self.metric.name, self.metric.scoring):
            return self
        chosen = next((m for m in self.other_metrics if name in (m.name, m.scoring)), None)
        if chosen is None:
            known = ", ".join(self.metrics)
            raise SeedbookError(t("sweep.error.metric", value=repr(name), known=known))

        def judged(run: Run) -> Run:
            score = run.other_scores.get(chosen.name)
            error = None if score is not None else run.error or t("sweep.no_score", metric=name)
            return replace(run, score=score, error=error, other_scores={}, responses=None)

        scorer = self.provenance.get("other_scorers", {}).get(chosen.name)
        kept = {**self.provenance, "scorer": scorer, "other_scorers": {}}
        runs = tuple(map(judged, self.runs))
        return replace(self, metric=chosen, other_metrics=(), runs=runs, provenance=kept)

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
        return self.design.size - len(self.runs)

    @cached_property
    def spread(self) -> Spread:
        return Spread.of(self.scores)

    @property
    def mean(self) -> float:
        return self.spread.mean

    @property
    def min(self) -> float:
        return self.spread.min

    @property
    def max(self) -> float:
        return self.spread.max

    @property
    def median(self) -> float:
        return self.spread.median

    @property
    def std(self) -> float:
        """The sample standard deviation. One run has none: NaN."""
        return self.spread.std
