"""Where something stands in a course's files, for messages that lead the teacher there."""

import contextlib
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path

from seedbook.publish.errors import BuildError


@dataclass(frozen=True)
class Place:
    path: Path
    line: int = 1

    def __str__(self) -> str:
        path = self.path
        with contextlib.suppress(ValueError):
            path = path.relative_to(Path.cwd())
        return f"{path}:{self.line}"

    def below(self, lines: int) -> "Place":
        return Place(self.path, self.line + lines)

    def error(self, message: str) -> BuildError:
        return BuildError(f"{self}: {message}")


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        place = Place(path).below(error.object.count(b"\n", 0, error.start))
        raise place.error("This file is not UTF-8. Save it with that encoding.") from None


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence to append, with its leading space, or nothing."""
    choices = list(known)
    if close := get_close_matches(word, choices, n=1):
        return f" Did you mean `{close[0]}`?"
    return f" Choose from: {', '.join(choices)}." if choices else ""
