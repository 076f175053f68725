"""What differs between a record and its replay: data, parameters, splits, versions, platform."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from seedbook.codec.writing import model_digest
from seedbook.core.identity import Identity, shared_splits
from seedbook.core.table import RunTable
from seedbook.errors import SeedbookError
from seedbook.estimators.describing import ABSENT, differences
from seedbook.estimators.versions import library_versions
from seedbook.fingerprints import fingerprint_named
from seedbook.i18n import t
from seedbook.present.wording import some
from seedbook.provenance import current_platform, data_form

Kind = Literal["data", "parameters", "splits", "versions", "platform"]
_MAX_PARAMETERS = 10
#: How a column is stored can change a fit, though its values are the same.
_STORAGE_THAT_MATTERS = ("float32", "float16", "category")


@dataclass(frozen=True)
class Change:
    kind: Kind
    key: str
    values: Mapping[str, Any] = field(default_factory=dict)
    #: Whether the experiment is another one, whatever its scores turn out to be.
    decisive: bool = False

    @property
    def message(self) -> str:
        return t(self.key, **self.values)


def data_changes(recorded: RunTable, X: Any, y: Any) -> Iterator[Change]:
    assert recorded.data is not None
    before, after = recorded.provenance["form"], data_form(X, y)
    columns = before["columns"] or []
    if _matches(recorded.data.x_fingerprint, X, None):
        yield from _storage_changes(before, after)
    elif _matches(recorded.data.x_fingerprint, X, columns):
        yield Change("data", "replay.change.names")
        yield from _storage_changes(before, after)
    else:
        yield Change("data", *_what_differs(before, after), decisive=True)
    # No model reads the target's name.
    names = [None, [], [before["target"]]]
    fingerprint = recorded.data.y_fingerprint
    if not any(_matches(fingerprint, form, name) for form in _flat_too(y) for name in names):
        yield Change("data", "replay.change.target", decisive=True)
    if recorded.data.x_fingerprint is None or not (fingerprint or recorded.is_clustering):
        yield Change("data", "replay.change.unchecked")


def _flat_too(y: Any) -> Iterator[Any]:
    yield y
    if np.shape(y)[1:] == (1,):
        yield np.asarray(y)[:, 0]


def _matches(fingerprint: str | None, data: Any, names: list[Any] | None) -> bool:
    try:
        return fingerprint is None or fingerprint == fingerprint_named(data, names)
    except SeedbookError:
        return False


def _what_differs(before: dict[str, Any], after: dict[str, Any]) -> tuple[str, dict[str, Any]]:
    old, new = before["columns"], after["columns"]
    if old and new and old != new:
        if missing := sorted(set(old) - set(new)):
            return "replay.change.missing_columns", {"names": some(missing)}
        if added := sorted(set(new) - set(old)):
            return "replay.change.added_columns", {"names": some(added)}
        return "replay.change.column_order", {}
    if any(a != b for a, b in zip(before["shape"], after["shape"], strict=False)):
        shapes = [" × ".join(map(str, form["shape"])) for form in (before, after)]
        return "replay.change.shape", {"before": shapes[0], "after": shapes[1]}
    if before["sparse"] != after["sparse"]:
        return "replay.change.was_sparse" if before["sparse"] else "replay.change.was_dense", {}
    return "replay.change.values", {}


def _storage_changes(before: dict[str, Any], after: dict[str, Any]) -> Iterator[Change]:
    old, new = set(before["dtypes"]), set(after["dtypes"])
    if old and new and any((dtype in old) != (dtype in new) for dtype in _STORAGE_THAT_MATTERS):
        stored = {"before": ", ".join(sorted(old)), "after": ", ".join(sorted(new))}
        yield Change("data", "replay.change.storage", stored)


def identity_changes(recorded: RunTable, planned: RunTable) -> Iterator[Change]:
    """Everything but the data, whose changes take X and y to explain."""
    old, new = Identity.of(recorded), Identity.of(planned)
    if recorded.provenance.get("model_sha256", digest := model_digest(old.model)) != digest:
        yield Change("parameters", "replay.change.edited")
    found = [
        *differences(old.model, new.model, ""),
        *differences(old.scoring, new.scoring, "scoring"),
        *differences(_as_call(old.params), _as_call(new.params)),
    ]
    for path, before, after in found[:_MAX_PARAMETERS]:
        values = {"name": path, "before": _brief(before), "after": _brief(after)}
        yield Change("parameters", f"replay.change.{'parameter' if path else 'model'}", values)
    if len(found) > _MAX_PARAMETERS:
        yield Change("parameters", "replay.change.more", {"count": len(found) - _MAX_PARAMETERS})
    if count := len(recorded.split_rows) - len(shared_splits(recorded, planned)):
        yield Change("splits", "replay.change.splits", {"count": count})


def environment_changes(recorded: RunTable, *data: Any) -> Iterator[Change]:
    old, versions, platform = Identity.of(recorded), library_versions(*data), current_platform()
    for name, before in old.versions.items():
        if (after := versions.get(name, before)) != before:
            values = {"name": name, "before": before, "after": after}
            yield Change("versions", "replay.change.version", values)
    if old.platform not in (None, platform):
        moved = {"before": old.platform, "after": platform}
        yield Change("platform", "replay.change.platform", moved)


def _as_call(params: Any) -> dict[str, Any]:
    return {"class": "fit", "params": params or {}}


def _brief(described: Any) -> str:
    text = "–" if described is ABSENT else _outline(described)
    return text if len(text) <= 80 else text[:80] + "…"


def _outline(node: Any) -> str:
    match node:
        case {"class": str(path), "args": list(args)}:
            return f"{path.rpartition('.')[2]}({_outline(args)[1:-1]})"
        case {"class": str(path)} | {"name": str(path)} | {"unknown": str(path)}:
            return path.rpartition(".")[2]
        case {"tuple": list(items)}:
            return f"({_outline(items)[1:-1]}{',' * (len(items) == 1)})"
        case {"set": items} | {"dict": items}:
            return _outline(items)
        case {"float": str(word)}:
            return word
        case list():
            return f"[{', '.join(map(_outline, node[:20]))}]"
    return repr(node)
