"""How often the public library is wrong, on fresh samples of a known population."""

import warnings
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.metrics import get_scorer

import seedbook as sb
from seedbook.statistics.anova import Anova
from seedbook.statistics.uncertainty import Term, Uncertainty, seed_terms
from support.populations import BETTER, EQUAL, ONE, columns, on_block


@dataclass(frozen=True)
class Case:
    """`options` are `seed_sweep`'s."""

    model: Any
    population: Any
    rows: int
    scoring: str = "accuracy"
    options: dict = field(default_factory=dict)

    def samples(self, count):
        rng = np.random.default_rng(self.rows)
        return (self.population.draw(rng, self.rows) for _ in range(count))

    def sweep(self, X, y, block, **options):
        size = self.population.group_size
        usual = {
            "model_seeds": 5 if "random_state" in self.model.get_params() else 1,
            "groups": np.arange(self.rows) // size if size else None,
            "scoring": self.scoring,
        }
        with warnings.catch_warnings(action="ignore"):
            return sb.seed_sweep(self.model, columns(X, block), y, **usual | self.options | options)

    def truth(self, block, fits=300):
        """By plain scikit-learn: the mean score on new rows, of fits to new training sets."""
        rng, scorer, scores = np.random.default_rng(0), get_scorer(self.scoring), []
        n_train = round(self.rows * (1 - 1 / self.options.get("cv", 4)))
        for seed in range(fits):
            (X, y), (new_X, new_y) = (self.population.draw(rng, n) for n in (n_train, 2000))
            model = clone(self.model)
            if "random_state" in model.get_params():
                model.set_params(random_state=seed)
            scores.append(scorer(model.fit(columns(X, block), y), columns(new_X, block), new_y))
        return np.mean(scores) * (-1 if self.scoring.startswith("neg_") else 1)


@dataclass(frozen=True)
class Intervals:
    #: Shares of the samples. The rest have an interval that misses the truth.
    covered: float
    withheld: float
    #: The mean width, against that of the textbook interval from the scores alone.
    width: float

    @classmethod
    def of(cls, results):
        """From (low, high, truth, textbook width)."""
        given = np.array([each for each in results if each[0] is not None]).reshape(-1, 4)
        low, high, truth, textbook = given.T
        covered = np.sum((low <= truth) & (truth <= high)) / len(results)
        width = np.sum(high - low) / textbook.sum() if len(given) else np.nan
        return cls(covered, 1 - len(given) / len(results), width)


def mean_intervals(case, samples, fits=300):
    truth, results = case.truth(ONE, fits), []
    for X, y in case.samples(samples):
        sweep = case.sweep(X, y, ONE)
        summary, grid, sizes = sweep.summary(), sweep.scores, sweep.splits
        spread = grid.mean(axis=1).var(ddof=1)
        of_splits = Term("splits", spread, len(grid), spread * sizes.n_test / sizes.n_train)
        low, high = Uncertainty((of_splits, *seed_terms(grid))).interval(sweep.mean)
        high = min(high, 1) if sweep.metric.greater_is_better else high
        results.append((summary.low, summary.high, truth, high - low))
    return Intervals.of(results)


def sd_intervals(case, tables, bare=False):
    """For the split and the model seed: parts of 5 x 5 against the whole of a 30 x 30 grid."""
    rng, results = np.random.default_rng(0), ([], [])
    for X, y in case.samples(tables):
        whole = case.sweep(X, y, ONE, split_seeds=30, model_seeds=30)
        for _ in range(100):
            chosen = np.ix_(*(rng.choice(30, 5, replace=False) for _ in range(2)))
            part = whole.with_runs(
                whole.runs[at] for at in np.arange(900).reshape(30, 30)[chosen].flat
            )
            grid = whole.scores[chosen]
            anova, found = (
                Anova(grid),
                sb.variance_sources(sb.Sweep.from_scores(grid) if bare else part),
            )
            for axis, sd in enumerate(found.only.values()):
                textbook = np.ptp(np.sqrt(anova.interval(anova.alone(axis))))
                truth = np.sqrt(whole.scores.var(axis=axis, ddof=1).mean())
                results[axis].append((sd.low, sd.high, truth, textbook))
    return tuple(map(Intervals.of, results))


def winners_among_equals(case, samples):
    def has_winner(X, y):
        return sb.compare(case.sweep(X, y, ONE), case.sweep(X, y, EQUAL)).verdict != "cannot_tell"

    return np.mean([has_winner(X, y) for X, y in case.samples(samples)])


def winners_at_any_look(case, samples, looks=(5, 10, 15, 20, 25, 30)):
    """Among equals, for someone who adds splits until a winner appears."""

    def finds_one(X, y):
        both = [case.sweep(X, y, block, split_seeds=max(looks)) for block in (ONE, EQUAL)]
        so_far = ([s.with_runs(r for r in s.runs if r.split < n) for s in both] for n in looks)
        return any(sb.compare(*sweeps).verdict != "cannot_tell" for sweeps in so_far)

    return np.mean([finds_one(X, y) for X, y in case.samples(samples)])


def gap_intervals(case, samples, fits=300):
    """The share that is "equivalent" within a margin just under the true gap, and the coverage."""
    gap = case.truth(BETTER, fits) - case.truth(ONE, fits)
    pairs = [
        sb.compare(case.sweep(X, y, BETTER), case.sweep(X, y, ONE), margin=0.99 * abs(gap))
        for X, y in case.samples(samples)
    ]
    honest = [pair.low is None or pair.low <= gap <= pair.high for pair in pairs]
    return np.mean([pair.verdict == "equivalent" for pair in pairs]), np.mean(honest)


def planned_verdicts(case, samples, rival):
    """The verdicts of `compare_models`, with the model on the block `rival` as a."""
    models = {"rival": on_block(case.model, rival), "one": on_block(case.model, ONE)}
    options = {"scoring": case.scoring, **case.options}
    found = (sb.compare_models(models, X, y, **options) for X, y in case.samples(samples))
    return np.array([each.verdict for each in found])
