"""Packages beside the runtime's own. Changing them leaves the snapshot as it is."""

import re
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path

from seedbook.publish.cache import cached_folder, digest_files
from seedbook.publish.runtime import course_packages, files
from seedbook.publish.runtime.image import python_files
from seedbook.publish.runtime.packs import list_files

PINS = Path(__file__).with_name("on_import.txt")
#: Last on Python's path (`kernel/startup.py`), so that a course can bring its own version.
ON_IMPORT = "extra/site-packages"
#: The offline folder has no room for tests, or for the languages that IPython never colours.
LEFT_OUT = re.compile(
    r"/tests/|/pygments/lexers/(__pycache__/)?+(?!(__init__|_mapping|_css_builtins|css|data|diff"
    r"|html|javascript|jvm|lilypond|_lilypond_builtins|lisp|_scheme_builtins|markup|perl|python"
    r"|ruby|shell|special)\.)"
)


@cache
def on_import_files() -> Path:
    """Holds a `site-packages`."""

    def fill(folder: Path) -> None:
        files.write_pinned(folder, PINS, ON_IMPORT)
        for path in filter(LEFT_OUT.search, list_files(folder)):
            (folder / path).unlink()

    key = digest_files([PINS], python_files().name, LEFT_OUT.pattern)
    title = "Unpacking the packages for notebooks (once)"
    return (cached_folder("on-import-files", key, fill, title) / ON_IMPORT).parent


def course_files(packages: Sequence[str]) -> Path:
    python = python_files()
    fill = partial(course_packages.write_course_packages, requirements=packages, python=python)
    key = digest_files([Path(course_packages.__file__)], python.name, *packages)
    return cached_folder("course-files", key, fill, "Unpacking the course's packages")


def package_folders(packages: Sequence[str]) -> list[Path]:
    """Each holds a `site-packages`. They are in the order of Python's path."""
    return [python_files(), *([course_files(packages)] if packages else []), on_import_files()]
