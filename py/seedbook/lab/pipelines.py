"""Models with their preprocessing, in plain scikit-learn classes, fitted inside each run."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sklearn.pipeline import Pipeline
from sklearn.preprocessing import MaxAbsScaler, OneHotEncoder, StandardScaler

from seedbook.errors import SeedbookError
from seedbook.estimators.isolation import IN_BROWSER
from seedbook.i18n import grouped, t
from seedbook.lab.catalogue import Task
from seedbook.lab.setup import Model
from seedbook.tables.profile import Column

MAX_ENCODED_WIDTH = 20_000
MAX_ENCODED_CELLS = 25_000_000 if IN_BROWSER else 500_000_000
#: A text column gets a column for each of its commonest values, fewer in a long table.
MOST_CATEGORIES = 200
FEWEST_CATEGORIES = 10
CATEGORY_CELLS = 10_000_000
#: Free text gets this many columns, fewer in a long table. Every model then takes them as dense.
MOST_PIECES, FEWEST_PIECES = 2048, 128
MAX_PROSE_CELLS = 12_000_000


@dataclass(frozen=True)
class Encoding:
    """How the features become numbers."""

    numbers: list[str]
    words: list[str]
    prose: list[str]
    #: How many columns each of `prose` becomes.
    pieces: int
    width: int
    imputes: bool
    most_categories: int
    #: The text columns with more values than that.
    crowded: list[str]
    #: Whether the features come as a DataFrame.
    by_name: bool

    @classmethod
    def of(cls, features: Sequence[Column], prose: list[str], *, own: bool) -> "Encoding":
        words = [
            column for column in features if column.kind == "text" and column.name not in prose
        ]
        numbers = [column for column in features if column.kind != "text"]
        rows = len(features[0].values)
        affordable = CATEGORY_CELLS // (rows * max(1, len(words)))
        most = max(FEWEST_CATEGORIES, min(MOST_CATEGORIES, affordable))
        pieces = max(
            FEWEST_PIECES, min(MOST_PIECES, MAX_PROSE_CELLS // (rows * max(1, len(prose))))
        )
        width = (
            len(numbers)
            + len(prose) * pieces
            + sum(min(most, len(column.levels) + bool(column.missing)) for column in words)
        )
        if width > MAX_ENCODED_WIDTH or width * rows > MAX_ENCODED_CELLS:
            sizes = {
                "width": width,
                "rows": rows,
                "most": MAX_ENCODED_WIDTH,
                "cells": MAX_ENCODED_CELLS,
            }
            raise SeedbookError(
                t("lab.error.too_wide", **{k: grouped(n) for k, n in sizes.items()})
            )
        return cls(
            [column.name for column in numbers],
            [column.name for column in words],
            prose,
            pieces,
            width,
            any(column.missing for column in numbers),
            most,
            [column.name for column in words if len(column.levels) + bool(column.missing) >= most],
            own or bool(words),
        )

    def steps(self, *, scaled: bool) -> list[tuple[str, Any]]:
        numeric: list[tuple[str, Any]] = []
        if self.imputes:
            from sklearn.impute import SimpleImputer

            numeric.append(("impute", SimpleImputer(strategy="median", keep_empty_features=True)))
        if scaled:
            numeric.append(("scale", StandardScaler()))
        if not self.by_name:
            return numeric
        from sklearn.compose import ColumnTransformer

        encoder = OneHotEncoder(
            handle_unknown="infrequent_if_exist",
            max_categories=self.most_categories if self.crowded else None,
            sparse_output=False,
        )
        parts: list[tuple[str, Any, Any]] = [
            ("numbers", Pipeline(numeric) if numeric else "passthrough", self.numbers),
            ("words", encoder, self.words),
        ]
        parts += [(f"text{at}", self._text(), name) for at, name in enumerate(self.prose, 1)]
        dense = {"sparse_threshold": 0} if self.prose else {}
        return [("prepare", ColumnTransformer([part for part in parts if part[2]], **dense))]

    def _text(self) -> Any:
        """Characters need no spaces between words. Hashed, they put no user's text in a model."""
        from sklearn.feature_extraction.text import HashingVectorizer, TfidfTransformer

        count = HashingVectorizer(
            analyzer="char_wb",
            ngram_range=(1, 3),
            n_features=self.pieces,
            alternate_sign=False,
            norm=None,
        )
        weigh = TfidfTransformer(sublinear_tf=True)
        # Weights are tiny beside scaled numbers, so a penalised model would hardly use them.
        return Pipeline([("count", count), ("weigh", weigh), ("scale", MaxAbsScaler())])


def build_pipeline(model: Model, task: Task, encoding: Encoding) -> Any:
    family = model.family
    estimator = family.build(task, model.parameters)
    if task == "regression" and family.scales_target:
        from sklearn.compose import TransformedTargetRegressor

        estimator = TransformedTargetRegressor(estimator, transformer=StandardScaler())
    steps = [] if model.name == "dummy" else encoding.steps(scaled=family.scales_features)
    return Pipeline([*steps, ("model", estimator)]) if steps else estimator
