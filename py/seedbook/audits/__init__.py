"""Where chance enters an estimator or a piece of code, and which of it is unseeded."""

import tokenize
from os import PathLike
from pathlib import Path
from typing import Any

from seedbook.audits.findings import Audit as Audit
from seedbook.audits.findings import Finding as Finding
from seedbook.audits.source import audit_source as audit_source
from seedbook.errors import SeedbookError
from seedbook.i18n import t


def audit(estimator_or_source: Any) -> Audit:
    """Audit an estimator, a splitter, Python source or a .py file. Nothing is fitted or run."""
    subject = estimator_or_source
    if isinstance(subject, PathLike) or _names_a_script(subject):
        return audit_source(_read_script(Path(subject)))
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
        isinstance(subject, str)
        and subject.endswith((".py", ".ipynb"))
        and not set(subject) & set("\n#=")
    )


def _read_script(path: Path) -> str:
    if path.suffix == ".ipynb":
        raise SeedbookError(t("audit.error.notebook", path=path))
    try:
        with tokenize.open(path) as file:
            return file.read()
    except (OSError, SyntaxError, UnicodeError) as error:
        raise SeedbookError(t("audit.error.unreadable", path=path, reason=error)) from error
