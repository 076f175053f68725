"""What a benchmark reports: Seedbook's figure beside a baseline from the same run."""

import time
from dataclasses import dataclass


@dataclass(frozen=True)
class Ratio:
    """`at_least` is a target for baseline / ours, and `at_most` one for ours / baseline."""

    work: str
    ours: float
    baseline: float
    unit: str = "s"
    at_least: float | None = None
    at_most: float | None = None

    @property
    def met(self):
        too_slow = self.at_least is not None and self.baseline / self.ours < self.at_least
        too_costly = self.at_most is not None and self.ours / self.baseline > self.at_most
        return not (too_slow or too_costly)


@dataclass(frozen=True)
class Rate:
    """A share of simulated samples, with its target."""

    case: str
    measure: str
    share: float
    at_least: float | None = None
    at_most: float | None = None

    def cells(self):
        limits = [("≥", self.at_least, 1), ("≤", self.at_most, -1)]
        targets = [
            f"{sign} {limit:.0%}" + " **missed**" * bool(side * (self.share - limit) < -1e-9)
            for sign, limit, side in limits
            if limit is not None
        ]
        return [self.case, self.measure, f"{self.share:.1%}", ", ".join(targets)]


def best_times(*functions, repeats=3):
    """Each function's shortest time. They take turns, so that drift reaches all alike."""
    times = [[] for _ in functions]
    for _ in range(repeats):
        for function, record in zip(functions, times, strict=True):
            start = time.perf_counter()
            function()
            record.append(time.perf_counter() - start)
    return [min(record) for record in times]
