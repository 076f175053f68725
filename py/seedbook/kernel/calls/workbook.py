"""What lesson pages and the scratch workbook ask of Python, apart from checking exercises."""

from itertools import islice
from pathlib import Path
from typing import Any

from seedbook.kernel.needs import cells_to_run as cells_to_run
from seedbook.kernel.needs import sources_of as sources_of

MOST_LISTED_FILES = 200


def marks(code: str, before: str, after: str) -> list[dict[str, Any]]:
    """Unseeded randomness in `code`. The code around it may seed it, or hand it to a sweep."""
    from seedbook.audits import audit_source

    offset = before.count("\n") + 1
    lines = dict(enumerate(code.split("\n"), offset + 1))

    def editor_column(line: int, column: int) -> int:
        return len(lines[line][:column].encode("utf-16-le", "surrogatepass")) // 2

    return [
        {
            "line": line - offset,
            "column": editor_column(line, finding.column or 0),
            "endLine": end - offset,
            "endColumn": editor_column(end, finding.end_column or 0),
            "message": finding.message,
        }
        for finding in audit_source(f"{before}\n{code}\n{after}").findings
        if finding.certain
        and (line := finding.line or 0) in lines
        and (end := finding.end_line or 0) in lines
    ]


def list_files() -> list[dict[str, Any]]:
    files = (path for path in Path().rglob("*") if _is_users(path) and path.is_file())
    return [
        {"name": path.as_posix(), "size": path.stat().st_size}
        for path in sorted(islice(files, MOST_LISTED_FILES))
    ]


def read_file(name: str) -> bytes:
    return Path(name).read_bytes()


def _is_users(path: Path) -> bool:
    return not any(part.startswith(".") or part == "__pycache__" for part in path.parts)
