"""What runs found beside their score: other metrics, and the choices of a search."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from seedbook.analyses.facts import metric_title
from seedbook.core.spread import Spread
from seedbook.core.table import RunTable
from seedbook.i18n import t
from seedbook.present.view import Table
from seedbook.present.wording import amount, number, percent

_MOST_CHOICES = 10


@dataclass(frozen=True)
class SearchChoices:
    #: Each choice of parameters with the number of runs that it won, the commonest first.
    wins: tuple[tuple[Mapping[str, Any], int], ...]
    #: `best_score_`, and the search's own scorer on the test rows. More is better in both.
    best_score: Spread
    held_out: Spread

    @classmethod
    def of(cls, sweep: RunTable) -> Self | None:
        runs = [run for run in sweep.scored if run.best_params is not None]
        if not runs:
            return None
        counts = Counter(tuple(sorted((run.best_params or {}).items())) for run in runs)
        scored = [run.extras for run in runs if {"best_score", "held_out"} <= run.extras.keys()]
        return cls(
            tuple((dict(choice), count) for choice, count in counts.most_common()),
            *(Spread.of([each[name] for each in scored]) for name in ("best_score", "held_out")),
        )

    @property
    def optimism(self) -> float:
        """How far `best_score_` flatters the held-out score, on average."""
        return self.best_score.mean - self.held_out.mean


def extra_notes(sweep: RunTable) -> list[str]:
    if (search := SearchChoices.of(sweep)) is None:
        return []
    (choice, count), total = search.wins[0], sum(count for _, count in search.wins)
    notes = [t("summary.search.wins", choice=_spelled(choice), wins=count, total=total)]
    if search.best_score.n:
        key = "summary.search.flatters" if search.optimism > 0 else "summary.search.modest"
        scores = {"best": number(search.best_score.mean), "held_out": number(search.held_out.mean)}
        notes.append(t(key, gap=amount(search.optimism), **scores))
    return notes


def extra_tables(sweep: RunTable) -> list[Table]:
    tables = []
    if sweep.other_metrics:
        header = [
            t(f"summary.row.{name}") for name in ("metric", "runs", "mean", "sd", "min", "max")
        ]
        rows = [
            [metric_title(s), str(len(s.scored)), number(s.mean), amount(s.std), *map(number, ends)]
            for s in map(sweep.for_metric, sweep.metrics)
            for ends in [(s.min, s.max)]
        ]
        tables.append(Table(t("summary.table.metrics"), header, rows))
    if search := SearchChoices.of(sweep):
        total = sum(count for _, count in search.wins)
        rows = [[_spelled(c), str(n), percent(n / total)] for c, n in search.wins[:_MOST_CHOICES]]
        header = [t("summary.search.choice"), t("summary.row.runs"), t("summary.search.share")]
        more = t("report.first_rows", shown=len(rows), total=len(search.wins))
        note = more if len(rows) < len(search.wins) else None
        tables.append(Table(t("summary.search.caption"), header, rows, note))
    return tables


def _spelled(choice: Mapping[str, Any]) -> str:
    return ", ".join(f"{name}={value!r}" for name, value in choice.items()) or "–"
