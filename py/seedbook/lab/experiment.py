"""`Experiment`: runs what a table and a set-up ask for, and resumes from stored fits."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any

from seedbook.api import ClusterStability
from seedbook.codec.finished import Entry, entry_of, stored_runs
from seedbook.core.identity import resume_key
from seedbook.core.runs import Run
from seedbook.lab.datasets import Dataset
from seedbook.lab.outcome import Outcome
from seedbook.lab.prepared import Prepared
from seedbook.lab.setup import Setup
from seedbook.sweeps.execution import AllRunsFailed


class Experiment(Prepared):
    @cached_property
    def keys(self) -> list[str]:
        """For each model, the key of its entries."""
        splitting = self.scheme and self.scheme.identity()
        return [
            resume_key(plan.table, splitting, path)
            for plan, path in zip(self.plans, self.seed_parameters, strict=True)
        ]

    def run(
        self,
        *,
        n_jobs: int | None = None,
        finished: Iterable[Entry] = (),
        on_run: Callable[[Entry], object] | None = None,
    ) -> Outcome:
        """Fit what `finished` lacks. `on_run` gets each new run, to store for a later `finished`.

        An entry counts only for the same data, model, splits, metric, versions and platform, so
        entries of any other experiment may be mixed in. A model that cannot be fitted does not
        keep the others from running.
        """

        def fit(model: int, runs: list[Run]) -> Any:
            def store(run: Run) -> object:
                runs.append(run)
                return on_run and on_run(entry_of(self.keys[model], run))

            with suppress(AllRunsFailed):
                return self.plans[model].run(n_jobs, runs, store)
            return self.plans[model].table.with_runs(runs)

        outcome = self._outcome([fit(*each) for each in enumerate(self._stored(finished))])
        if not outcome.with_results:
            raise AllRunsFailed(" ".join(outcome.failures.values()))
        return outcome

    def collect(self, finished: Iterable[Entry]) -> Outcome:
        """The results so far, as after Stop. Nothing is fitted."""
        stored = zip(self.plans, self._stored(finished), strict=True)
        return self._outcome([plan.table.with_runs(runs) for plan, runs in stored])

    def count_finished(self, finished: Iterable[Entry]) -> int:
        """How many of `total_fits` need not be fitted again."""
        return sum(map(len, self._stored(finished)))

    def _stored(self, finished: Iterable[Entry]) -> list[list[Run]]:
        entries = list(finished)
        # On one split, a verdict by ROC AUC needs what the runs of several splits do not keep.
        needs_more = self.setup.metric == "roc_auc" and self.scheme and self.scheme.count == 1
        return [
            [
                r
                for r in stored_runs(entries, key, plan.table)
                if not needs_more or r.responses is not None
            ]
            for plan, key in zip(self.plans, self.keys, strict=True)
        ]

    def _outcome(self, tables: list[Any]) -> Outcome:
        if self.scheme:
            kept = {"setup": self.setup.to_dict()}
            return Outcome(self, [replace(s, provenance={**s.provenance, **kept}) for s in tables])
        # Agreement is measured between all seeds, so there is none until every fit is done.
        whole = {at: table for at, table in enumerate(tables) if not table.unfinished}
        return Outcome(self, clusters={at: ClusterStability.of(each) for at, each in whole.items()})


def prepare_table(source: Any, setup: Mapping[str, Any]) -> tuple[Any, Any]:
    """X and y, as the Lab and the command line make them from a table with this set-up.

    `source` is what `read_table` takes, or None for the set-up's bundled data set.
    """
    chosen = Setup.from_dict(setup)
    prepared = Prepared(Dataset.open(source, chosen.dataset, chosen.reading), chosen)
    return prepared.X, prepared.y
