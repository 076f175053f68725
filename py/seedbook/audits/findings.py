"""What an audit answers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from seedbook.i18n import t
from seedbook.present.view import Result, Table, View

Role = Literal["split", "estimator", "sample", "generator"]
#: "keyword": pass `random_state`. "argument": pass the generator a seed. "numpy" and "python":
#: it draws from that library's global generator. "function": it was passed on without a seed.
#: "clock": its seed is the time. "stream": its seed is a generator, which moves on with each fit.
Cause = Literal["keyword", "argument", "numpy", "python", "function", "clock", "stream"]


@dataclass(frozen=True, kw_only=True)
class Finding:
    """One place where chance enters."""

    #: The class or function, such as "KFold" or "np.random.rand".
    name: str
    role: Role
    #: Why it is unseeded. None when it is seeded.
    cause: Cause | None
    #: False when only some data sets, such as large ones, make it draw.
    certain: bool = True
    #: In an estimator: the parameter, and what seeds it.
    path: str | None = None
    seed: str | None = None
    #: In source: lines count from 1, columns are characters from 0, and the end is exclusive.
    #: In a notebook, lines count within the code `cell`.
    cell: int | None = None
    line: int | None = None
    column: int | None = None
    end_line: int | None = None
    end_column: int | None = None

    @property
    def seeded(self) -> bool:
        return self.cause is None

    @property
    def place(self) -> str:
        if self.cell:
            return t("lucky.place", cell=self.cell, line=self.line)
        return str(self.line or self.path)

    @property
    def message(self) -> str:
        if self.cause is None:
            return t("audit.seeded", name=self.name, seed=self.seed)
        parameter = parameter_of(self.path or "random_state")
        if self.cause == "keyword" and parameter != "random_state":
            return t("audit.other_parameter", name=self.name, parameter=parameter)
        if self.cause != "keyword":
            return t(f"audit.cause.{self.cause}", name=self.name)
        return t(f"audit.role.{self.role}" if self.certain else "audit.sometimes", name=self.name)


@dataclass(frozen=True, repr=False)
class Audit(Result):
    """Of an estimator, every place where chance enters. Of source, the unseeded places."""

    subject: Literal["estimator", "source"]
    findings: tuple[Finding, ...]
    #: Lines that are not valid Python, and so were not checked. In a notebook, "cell:line".
    skipped_lines: tuple[int | str, ...] = ()
    #: Libraries, classes and calls that the audit cannot see into. Chance may enter there too.
    unchecked: tuple[str, ...] = ()

    @property
    def unseeded(self) -> tuple[Finding, ...]:
        return tuple(finding for finding in self.findings if not finding.seeded)

    def view(self) -> View:
        notes = []
        if self.skipped_lines:
            lines = _some(self.skipped_lines, 10)
            notes.append(t("audit.skipped", count=len(self.skipped_lines), lines=lines))
        place = t("audit.column.line" if self.subject == "source" else "audit.column.parameter")
        rows = [[found.place, found.message] for found in self.findings]
        table = Table(t("audit.caption"), [place, t("audit.column.finding")], rows)
        sentence = self._sentence()
        if self.unchecked:
            sentence += " " + t("audit.unchecked", names=_some(self.unchecked, 30))
        return View(sentence, notes, tables=[table] if rows else []).quotable()

    def _sentence(self) -> str:
        total, unseeded = len(self.findings), len(self.unseeded)
        if (self.unchecked or self.skipped_lines) and not unseeded:
            return t("audit.partly_clean")
        if self.subject == "source":
            if {finding.cause for finding in self.findings} == {"stream"}:
                return t("audit.source.streams")
            return t("audit.source.unseeded", count=total) if total else t("audit.source.clean")
        if unseeded:
            return t("audit.estimator.unseeded", count=total, unseeded=unseeded)
        return t("audit.estimator.seeded", count=total) if total else t("audit.estimator.none")


def parameter_of(path: str) -> str:
    return re.split(r"__|\.", path)[-1]


def _some(items: Sequence[object], most: int) -> str:
    return ", ".join(map(str, items[:most])) + ("…" if len(items) > most else "")
