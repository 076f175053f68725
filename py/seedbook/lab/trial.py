"""A quick forest, fitted to find out whether the way that rows are split changes the score."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any
from warnings import catch_warnings

import numpy as np
from numpy.typing import NDArray
from sklearn.model_selection import GroupKFold, TimeSeriesSplit

from seedbook.lab.scorers import scorer_of
from seedbook.lab.splitting import split_units
from seedbook.tables.profile import Column

#: The smallest loss that is worth a question, as a share of the loss of guessing. For
#: regression that is 0.05 of R², about what one split differs from the next in a small table.
MATTERS = 0.05
TREES = 20
#: A quarter of the rows is tested, and five periods, as in an experiment's default splits.
FOLDS, PERIODS = 4, 5
#: With more features than this, each tree's node tries only that many.
MOST_TRIED = 8
#: A reader can check this many columns for whether they are known in time.
MOST_CARRIERS = 4


@dataclass(frozen=True)
class Result:
    score: float
    #: For each row, its squared error as a share of guessing's. NaN if it was never tested.
    losses: NDArray[np.float64]

    def is_worse_than(self, other: "Result", units: NDArray[Any]) -> bool:
        """By enough to matter, and by two standard errors, with each unit counted once."""
        tested = ~np.isnan(self.losses)
        usual = float(np.nanmean(other.losses))
        gaps = (self.losses - np.nan_to_num(other.losses, nan=usual))[tested]
        sums = np.bincount(np.unique(units[tested], return_inverse=True)[1], gaps - gaps.mean())
        if usual > 1 - MATTERS:  # The other is no better than guessing, so it flatters nothing.
            return False
        return bool(gaps.mean() > max(MATTERS, 2 * np.sqrt(sums @ sums) / len(gaps)))

    def is_mostly_worse_than(self, other: "Result", times: NDArray[Any]) -> bool:
        """In most periods, so that a first one which lacks a class does not decide."""
        losses = self.losses[np.argsort(times, kind="stable")]
        periods = np.array_split(losses[~np.isnan(losses)], PERIODS)
        usual = np.median([period.mean() for period in periods])
        return bool(usual > np.nanmean(other.losses) + MATTERS) and self.is_worse_than(other, times)


@dataclass(frozen=True)
class Trial:
    features: Sequence[Column]
    target: NDArray[np.float64]
    classes: bool
    scoring: str

    def apart(self, units: NDArray[Any], without: str | None = None) -> Result:
        """Tested on units that it has not seen."""
        splitter = GroupKFold(FOLDS, shuffle=True, random_state=0)
        return self._run(splitter.split(units, groups=units), without)

    def later(self, times: NDArray[Any], without: str | None = None) -> Result:
        return self._run(split_units([TimeSeriesSplit(PERIODS)], times, times), without)

    def carriers(self, units: NDArray[Any]) -> list[str]:
        """The fewest of the weightiest features that do as well as all. None if it takes many."""
        order = np.argsort(-self._fit(self._X(None), self._y).feature_importances_, kind="stable")
        best = self.apart(units).losses.mean()
        if best > 1 / 2:  # The forest misses most of what the user's model found.
            return []
        for count in range(1, min(MOST_CARRIERS, len(order)) + 1):
            few = [self.features[at] for at in order[:count]]
            if replace(self, features=few).apart(units).losses.mean() < best + MATTERS:
                return [column.name for column in few]
        return []

    @property
    def _y(self) -> NDArray[Any]:
        return np.unique(self.target, return_inverse=True)[1] if self.classes else self.target

    def _X(self, without: str | None) -> NDArray[np.float64]:
        columns = [each.values for each in self.features if each.name != without]
        return np.column_stack(columns or [np.zeros(len(self.target))])

    def _fit(self, X: Any, y: Any) -> Any:
        from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

        if self.classes:
            with catch_warnings(action="ignore"):  # That a few rows have many classes.
                return RandomForestClassifier(TREES, random_state=0).fit(X, y)
        tried = MOST_TRIED if X.shape[1] > MOST_TRIED else None
        return RandomForestRegressor(TREES, max_features=tried, random_state=0).fit(X, y)

    def _run(self, splits: Any, without: str | None) -> Result:
        X, y = self._X(without), self._y
        truth = np.eye(y.max() + 1)[y] if self.classes else y[:, None]
        predicted, scores = np.full(truth.shape, np.nan), []
        for train, test in splits:
            forest = self._fit(X[train], y[train])
            if self.classes:
                predicted[test] = 0
                predicted[np.ix_(test, forest.classes_)] = forest.predict_proba(X[test])
            else:
                predicted[test, 0] = forest.predict(X[test])
            scores.append(self._score(forest, X[test], y[test]))
        losses = ((predicted - truth) ** 2).sum(axis=1) / (truth.var(axis=0).sum() or 1)
        defined = [score for score in scores if np.isfinite(score)]
        score = float(np.mean(defined)) if defined else np.nan
        return Result(-score if self.scoring.startswith("neg_") else score, losses)

    def _score(self, forest: Any, X: Any, y: Any) -> float:
        """NaN where the metric needs a class that one side lacks."""
        with catch_warnings(action="ignore"):
            try:
                return float(scorer_of(self.scoring, self._y)(forest, X, y))
            except ValueError:
                return np.nan
