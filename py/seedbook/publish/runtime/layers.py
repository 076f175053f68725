"""Packages beside the runtime's own. Changing them leaves the snapshot as it is."""

from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path

from seedbook.publish.cache import cached_folder, digest_files
from seedbook.publish.runtime import course_packages, files
from seedbook.publish.runtime.image import python_files

PINS = Path(__file__).with_name("on_import.txt")
#: Last on Python's path (`kernel/startup.py`), so that a course can bring its own version.
ON_IMPORT = "extra/site-packages"


@cache
def on_import_files() -> Path:
    """Holds a `site-packages`."""
    fill = partial(files.write_pinned, pins=PINS, place=ON_IMPORT)
    key = digest_files([PINS], python_files().name)
    title = "Unpacking the packages for notebooks (once)"
    return (cached_folder("on-import-files", key, fill, title) / ON_IMPORT).parent


def course_files(packages: Sequence[str]) -> Path:
    beside = {"python": python_files(), "on_import": on_import_files()}
    fill = partial(course_packages.write_course_packages, requirements=packages, **beside)
    key = digest_files([Path(course_packages.__file__)], str(on_import_files()), *packages)
    return cached_folder("course-files", key, fill, "Unpacking the course's packages")


def package_folders(packages: Sequence[str]) -> list[Path]:
    """Each holds a `site-packages`. They are in the order of Python's path."""
    return [python_files(), *([course_files(packages)] if packages else []), on_import_files()]
