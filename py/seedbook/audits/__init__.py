"""Where chance enters an estimator or a piece of code, and which of it is unseeded."""

from bisect import bisect_left
from dataclasses import replace
from itertools import accumulate
from os import PathLike
from pathlib import Path
from typing import Any

from seedbook.audits.findings import Audit as Audit
from seedbook.audits.findings import Finding as Finding
from seedbook.audits.source import audit_source as audit_source
from seedbook.errors import SeedbookError
from seedbook.i18n import t
from seedbook.notebooks.cells import SUFFIXES, read_cells
from seedbook.notebooks.source import as_python


def audit(estimator_or_source: Any) -> Audit:
    """Audit an estimator, a splitter, source, a script or a notebook. Nothing is fitted or run."""
    subject = estimator_or_source
    if isinstance(subject, PathLike) or _names_a_script(subject):
        return _audit_file(Path(subject))
    if isinstance(subject, str):
        return audit_source(subject)
    if isinstance(subject, type):
        raise SeedbookError(t("audit.error.class", name=subject.__name__))
    if not (hasattr(subject, "get_params") or hasattr(subject, "get_n_splits")):
        raise SeedbookError(t("audit.error.subject", kind=type(subject).__name__))
    from seedbook.audits.estimators import audit_estimator

    return audit_estimator(subject)


def _names_a_script(subject: Any) -> bool:
    # "train.py" is valid Python too, and would pass as code with nothing unseeded.
    return (
        isinstance(subject, str) and subject.endswith(SUFFIXES) and not set(subject) & set("\n#=")
    )


def _audit_file(path: Path) -> Audit:
    cells = read_cells(path)
    if path.suffix.lower() == ".py":
        return audit_source(cells[0].code)
    codes = [as_python(cell.code) for cell in cells]
    whole = audit_source("\n".join(codes))
    starts = list(accumulate((code.count("\n") + 1 for code in codes), initial=0))

    def in_its_cell(line: int) -> tuple[int, int]:
        cell = bisect_left(starts, line)
        return cell, line - starts[cell - 1]

    def placed(finding: Finding) -> Finding:
        cell, line = in_its_cell(finding.line or 1)
        return replace(
            finding, cell=cell, line=line, end_line=in_its_cell(finding.end_line or 1)[1]
        )

    skipped = tuple("{}:{}".format(*in_its_cell(int(line))) for line in whole.skipped_lines)
    return replace(whole, findings=tuple(map(placed, whole.findings)), skipped_lines=skipped)
