"""What each column of a table holds."""

from dataclasses import asdict, dataclass
from typing import Any, Literal

import pandas as pd

from seedbook.tables.remarks import some

Kind = Literal["number", "text", "boolean", "date", "empty"]
_KINDS: dict[str, Kind] = {"i": "number", "u": "number", "f": "number", "b": "boolean", "M": "date"}


@dataclass(frozen=True)
class Profile:
    name: str
    kind: Kind
    missing: int
    distinct: int
    #: The range, or the first few values.
    values: str

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def profile_columns(frame: pd.DataFrame) -> list[Profile]:
    return [_profile(name, column) for name, column in frame.items()]


def _profile(name: str, column: pd.Series) -> Profile:
    distinct = column.unique()
    distinct = distinct[~pd.isna(distinct)]
    kind = _KINDS.get(column.dtype.kind, "text") if len(distinct) else "empty"
    if kind in ("number", "date") and len(distinct) > 1:
        values = f"{as_text(distinct.min())} … {as_text(distinct.max())}"
    else:
        values = some(map(as_text, distinct), 3)
    return Profile(name, kind, int(column.isna().sum()), len(distinct), values)


def as_text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.12g}"
    return str(value).removesuffix(" 00:00:00") if isinstance(value, pd.Timestamp) else str(value)
