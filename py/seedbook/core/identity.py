"""Is this the same experiment? Resuming, replaying and comparing all ask here."""

import hashlib
import json
from dataclasses import dataclass
from typing import Any

import numpy as np

from seedbook.core.table import RunTable


@dataclass(frozen=True)
class Identity:
    """All that decides a run's result, other than its levels and the rows of its split."""

    #: The fingerprints of X and y.
    data: tuple[str | None, str | None] | None
    #: Described, as are the next two.
    model: Any
    scoring: Any
    params: Any
    metrics: tuple[str, ...]
    versions: dict[str, str]
    platform: str | None

    @classmethod
    def of(cls, table: RunTable) -> "Identity":
        kept = table.provenance
        return cls(
            (table.data.x_fingerprint, table.data.y_fingerprint) if table.data else None,
            kept.get("model"),
            table.metric.scoring or kept.get("scorer"),
            kept.get("params"),
            table.metrics,
            dict(table.versions),
            kept.get("platform"),
        )


def resume_key(table: RunTable, splitting: Any = None, seed_parameter: str | None = None) -> str:
    """What finished fits are stored under. `splitting` is JSON for the rule that makes each split.

    Stored keys must keep matching, so the layout of what is hashed cannot change.
    """
    own = Identity.of(table)
    facts = [own.data, own.model, splitting]
    if own.data and table.is_clustering:
        facts = [own.data[0], own.model]
    facts += [*(() if table.is_clustering else own.metrics), own.versions, own.platform]
    facts += [each for each in (own.params, seed_parameter) if each]
    text = json.dumps(facts, sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:24]


def split_digests(table: RunTable) -> dict[Any, str]:
    """By level, what identifies each split's rows. Empty where the rows are not known."""
    if table.splits.indices:
        return {level: split.digest for level, split in table.split_rows.items()}
    drawn = {run.split: run.extras.get("split_digest") for run in table.scored}
    return drawn if all(drawn.values()) and len(drawn) == len(table.split_seeds) else {}  # type: ignore[return-value]


def shared_splits(a: RunTable, b: RunTable) -> set[Any]:
    """The levels that hold the same rows in both."""
    return {level for level, _ in split_digests(a).items() & split_digests(b).items()}


def same_targets(a: RunTable, b: RunTable) -> bool:
    """Whether both have the same y, whatever its name. Both must have `data`."""
    assert a.data and b.data
    if a.data.truth is None or b.data.truth is None:
        return a.data.y_fingerprint == b.data.y_fingerprint
    return a.data.classes == b.data.classes and np.array_equal(a.data.truth, b.data.truth)
