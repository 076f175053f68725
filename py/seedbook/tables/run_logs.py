"""A table with a row for each run, as an experiment tracker exports it: which column is which."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import pandas as pd

from seedbook.errors import SeedbookError
from seedbook.i18n import t
from seedbook.tables.remarks import some

Columns = str | Sequence[str] | None

#: No value can tell a method from a data set, so these go by name. The first word that fits wins.
_NAMES = {
    "method": """method algorithm algo model classifier estimator learner approach architecture arch
        optimizer 手法 モデル yöntem algoritma روش مدل الطريقة النموذج""",
    "dataset": """dataset dataset_name data_set data task benchmark environment env problem
        データセット データ veri_seti veri_kümesi veri مجموعه_داده داده مجموعة_البيانات البيانات""",
    "seed": """seed random_seed random_state model_seed split_seed fold split run repeat trial
        シード tohum بذر البذرة""",
    "state": "state status",
}
_PREFIX = re.compile(r"^(params|metrics|tags|config|summary)[./]")
_BOOKKEEPING = re.compile(
    r"^_|(^|[_./])(runtime|duration|time|timestamp|step|epochs?|id)(_|$)|^unnamed"
)
_UNFINISHED = ("crashed", "failed", "killed", "running", "scheduled", "preempted", "pending")


@dataclass(frozen=True)
class RunLog:
    #: The finished runs, with the columns "method", "dataset", "score" and any "split".
    runs: pd.DataFrame
    score: str
    remarks: tuple[str, ...]

    @classmethod
    def of(
        cls,
        frame: pd.DataFrame,
        score: str | None,
        method: Columns,
        dataset: Columns,
        seed: Columns,
    ) -> Self:
        frame = frame.reset_index(drop=frame.index.names == [None]).rename(columns=str)
        methods = _named(frame, "method")[:1] if method is None else _given(frame, method)
        datasets = _named(frame, "dataset")[:1] if dataset is None else _given(frame, dataset)
        seeds = _seeds(frame) if seed is None else _given(frame, seed)
        if not methods:
            raise SeedbookError(t("results.error.no_method", known=some(list(frame), 20)))
        groups, total = [*methods, *datasets], len(frame)
        for column in _named(frame, "state"):
            frame = frame[~frame[column].astype(str).str.lower().isin(_UNFINISHED)]
        score = _score(frame, groups, seeds) if score is None else _given(frame, score)[0]
        values = pd.to_numeric(frame[score], errors="coerce").astype(float)
        if (words := frame[score][values.isna() & frame[score].notna()]).size:
            raise SeedbookError(t("sweep.error.grid", reason=f"{score}: {words.iloc[0]!r}"))
        frame = frame[(values.abs() <= 1e60) & frame[groups].notna().all(axis="columns")]
        _check_distinct(frame, groups, seeds, score)
        runs = pd.DataFrame(
            {
                "method": _joined(frame, methods),
                "dataset": _joined(frame, datasets),
                "score": values[frame.index],
            }
        )
        for labels in (runs["method"], runs["dataset"]):
            _check_spellings(labels.drop_duplicates())
        if splits := [column for column in seeds if re.search("fold|split", column.lower())]:
            runs["split"] = _joined(frame, splits)
        read = {
            "method": some(methods),
            "dataset": some(datasets) or "–",
            "seed": some(seeds) or "–",
        }
        remarks = [t("results.note.columns", score=score, **read)]
        if left_out := total - len(frame):
            remarks.append(t("results.note.left_out", count=left_out, total=total))
        return cls(runs, _PREFIX.sub("", score), tuple(remarks))


def _plain(name: str) -> str:
    return "_".join(re.split(r"[\s-]+", _PREFIX.sub("", name.strip().lower())))


def _named(frame: pd.DataFrame, role: str) -> list[str]:
    """Columns with such a name. Those whose values differ come first."""
    found = [
        column
        for word in _NAMES[role].split()
        for column in frame
        if _plain(column) in (word, f"{word}_name", f"{word}_type", f"{word}.name")
    ]
    return sorted(dict.fromkeys(found), key=lambda column: frame[column].nunique() < 2)


def _seeds(frame: pd.DataFrame) -> list[str]:
    """Not a `split` of "train" and "test", nor a run's own name, which would hide repeats."""
    named = [c for c in _named(frame, "seed") if frame[c].astype(str).str.contains(r"\d").any()]
    return [column for column in named if not frame[column].is_unique] or named


def _given(frame: pd.DataFrame, given: str | Sequence[str]) -> list[str]:
    columns = []
    for name in [given] if isinstance(given, str) else given:
        alike = [name] if name in frame else [c for c in frame if _plain(c) == _plain(str(name))]
        if len(alike) != 1 or frame[alike[0]].ndim != 1:
            raise SeedbookError(t("table.unknown_column", value=name, known=some(list(frame), 20)))
        columns += alike
    return columns


def _score(frame: pd.DataFrame, groups: list[str], seeds: list[str]) -> str:
    numbers = frame.drop(columns=[*groups, *seeds]).select_dtypes("number")
    found = [c for c in numbers if numbers[c].nunique() > 1 and not _BOOKKEEPING.search(_plain(c))]
    # A setting, such as a learning rate, stays the same over the seeds.
    varies = frame.groupby(groups)[found].nunique().gt(1).any()
    for is_likely in (
        lambda name: name.startswith("metrics."),
        lambda name: varies[name],
        lambda name: "train" not in name.lower(),
        lambda name: "test" in name.lower(),
    ):
        found = [name for name in found if is_likely(name)] or found
    if len(found) != 1:
        raise SeedbookError(t("results.error.which_score", known=some(found or list(frame), 20)))
    return str(found[0])


def _check_distinct(frame: pd.DataFrame, groups: list[str], seeds: list[str], score: str) -> None:
    """A seed that comes twice is a second setting or a second try, and no new run."""
    key = [*groups, *seeds]
    if seeds and len(twice := frame[frame.duplicated(key, keep=False)]):
        _, rows = next(iter(twice.groupby(key, dropna=False)))
        levels = ", ".join(f"{column}={rows[column].iloc[0]}" for column in key)
        differing = [c for c in rows if c != score and rows[c].astype(str).nunique() > 1]
        raise SeedbookError(
            t("results.error.twice", levels=levels, known=some(differing, 10) or "–")
        )


def _check_spellings(names: pd.Series) -> None:
    """Adam and adam may be one method, whose runs would be torn in two."""
    plain = names.str.normalize("NFKC").str.casefold().str.rstrip(".")
    if (alike := names[plain.duplicated(keep=False)]).size:
        raise SeedbookError(t("results.error.spellings", names=some(sorted(alike))))


def _joined(frame: pd.DataFrame, columns: list[str]) -> Any:
    labels = (frame[column].astype(str).str.strip() for column in columns)
    return [", ".join(parts) for parts in zip(*labels, strict=True)] if columns else ""
