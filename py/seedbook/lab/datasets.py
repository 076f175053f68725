"""The table of an experiment: one of scikit-learn's bundled data sets, or the user's own."""

import unicodedata
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray

from seedbook.errors import SeedbookError
from seedbook.i18n import t
from seedbook.lab.suspects import is_id
from seedbook.tables.options import ReadOptions
from seedbook.tables.profile import Column, describe_columns, preview
from seedbook.tables.remarks import some

if TYPE_CHECKING:
    from seedbook.tables.reading import Reading

_SAME_LETTERS = str.maketrans(
    {"ي": "ی", "ك": "ک", "ı": "i", "ـ": None, "\u0307": None, "\u200c": " "}
)
LIKELY_CLASSES = 30
TARGET_NAMES = (
    *("target", "label", "class", "outcome", "species", "diagnosis", "survived", "churn", "result"),
    *("quality", "price", "y", "目的変数", "ラベル", "クラス", "価格", "hedef", "sınıf", "sonuç"),
    *("fiyat", "هدف", "برچسب", "کلاس", "قیمت", "الهدف", "الفئة", "النتيجة", "السعر"),
)
YEAR_NAMES = ("year", "yil", "年", "سال", "السنة")


@dataclass(frozen=True)
class Bundled:
    target: str
    #: Who made the data, as scikit-learn's description of it says.
    credit: str


BUNDLED = {
    "digits": Bundled("digit", "E. Alpaydin (1998), UCI Machine Learning Repository"),
    "iris": Bundled("species", "R. A. Fisher (1936)"),
    "wine": Bundled("cultivar", "M. Forina et al., PARVUS; UCI Machine Learning Repository"),
    "breast_cancer": Bundled(
        "diagnosis",
        "W. H. Wolberg, W. N. Street and O. L. Mangasarian (1995), UCI Machine Learning Repository",
    ),
    "diabetes": Bundled(
        "progression", "B. Efron, T. Hastie, I. Johnstone and R. Tibshirani (2004)"
    ),
}


def describe_bundled() -> list[dict[str, str]]:
    return [
        {
            "name": name,
            "label": t(f"lab.dataset.{name}"),
            "target": each.target,
            "credit": each.credit,
        }
        for name, each in BUNDLED.items()
    ]


def folded(text: str) -> str:
    """What is left of a word when case, width and the keyboard that typed it do not count."""
    letters = unicodedata.normalize("NFKC", text).casefold().translate(_SAME_LETTERS)
    return " ".join(letters.split()).rstrip(".。")


@dataclass(frozen=True, eq=False)
class Dataset:
    columns: Mapping[str, Column]
    #: For each row, its number as a spreadsheet shows it.
    rows: NDArray[Any]
    #: A key of `BUNDLED`, or None for the user's own table.
    name: str | None = None
    own: "Reading | None" = None
    #: What took fits to find out, by the choices that it depends on.
    measured: dict[Any, Any] = field(default_factory=dict, repr=False)

    @classmethod
    def bundled(cls, name: str) -> Self:
        from sklearn import datasets

        if name not in BUNDLED:
            known = ", ".join(BUNDLED)
            raise SeedbookError(
                t("lab.error.choice", name="dataset", value=repr(name), known=known)
            )
        bunch = getattr(datasets, f"load_{name}")()
        columns = [
            Column(str(feature), "number", values)
            for feature, values in zip(bunch.feature_names, bunch.data.T, strict=True)
        ]
        names = bunch.get("target_names", np.array([]))
        labels = tuple(names.tolist()) if names.dtype.kind == "U" else ()
        target = bunch.target.astype(np.float64)
        columns.append(Column(BUNDLED[name].target, "text" if labels else "number", target, labels))
        return cls({each.name: each for each in columns}, np.arange(1, len(target) + 1), name)

    @classmethod
    def open(cls, source: Any, name: str | None, options: ReadOptions) -> Self:
        """The user's table, or without a `source` the bundled data set of that name."""
        if source is None:
            return cls.bundled(name or "")
        from seedbook.tables.reading import inspect_table

        return cls.from_reading(inspect_table(source, **options.to_dict()))

    @classmethod
    def from_reading(cls, reading: "Reading") -> Self:
        columns = {column.name: column for column in reading.columns}
        return cls(columns, reading.rows, own=reading)

    def to_dict(self) -> dict[str, Any]:
        """What a page shows: `Reading.overview`, the first rows and a likely target."""
        columns = list(self.columns.values())
        unread: dict[str, Any] = {"decisions": {}, "sheets": [], "ambiguities": [], "remarks": []}
        described = self.own.overview() if self.own else {**describe_columns(columns), **unread}
        return {**described, "preview": preview(columns), "target": propose_target(self)}

    @cached_property
    def reading(self) -> "Reading":
        """The table as a DataFrame. For a bundled data set this imports pandas."""
        if self.own is not None:
            return self.own
        import pandas as pd

        from seedbook.tables.reading import Reading

        frame = pd.DataFrame({name: cells(column) for name, column in self.columns.items()})
        return Reading(frame, self.rows)

    def find(self, name: str) -> str:
        """The column that the user means by `name`."""
        return find_column(name, self.columns)


def find_column(name: str, names: Collection[str]) -> str:
    if name in names:
        return name
    if len(alike := [each for each in names if folded(each) == folded(name)]) == 1:
        return alike[0]
    known = some(dict.fromkeys([*get_close_matches(name, names, 3), *names]), 20)
    raise SeedbookError(t("table.unknown_column", value=name, known=known))


def cells(column: Column) -> NDArray[Any]:
    """A column with no missing cells, as its words, whole numbers or numbers."""
    if column.kind == "text":
        return np.array(column.labels, dtype=object)[column.values.astype(np.intp)]
    if column.kind == "boolean":
        return column.values.astype(bool)
    exact = column.whole and np.abs(column.levels).max() < 2**53
    return column.values.astype(np.int64) if exact else column.values


def propose_target(data: Dataset) -> str | None:
    """The column that is most likely there to be predicted."""
    if data.name is not None:
        return BUNDLED[data.name].target
    usable = [
        column
        for column in data.columns.values()
        if len(column.levels) > 1
        and column.kind != "date"
        and (column.kind != "text" or len(column.levels) <= LIKELY_CLASSES)
        and not is_id(column)
    ]
    by_name = {folded(column.name): column.name for column in usable}
    named = [by_name[name] for name in map(folded, TARGET_NAMES) if name in by_name]
    if named or not usable:
        return next(iter(named), None)
    # Tables end with their target, or else begin with it.
    first, last = usable[0], usable[-1]
    ends_table = last.name == list(data.columns)[-1] and folded(last.name) not in YEAR_NAMES
    return last.name if ends_table else first.name
