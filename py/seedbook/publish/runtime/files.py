"""Folders laid out as the browser's /lib/python3.14, with bytecode beside the source."""

import os
import shutil
import tempfile
import zipfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import distributions
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement

import seedbook
from seedbook.publish.errors import BuildError
from seedbook.publish.node import node_project, run_node
from seedbook.publish.runtime.wheels import locked_wheels, obtain, pip_download

EXTRAS = Path(__file__).with_name("extras.txt")
SEEDBOOK = Path(seedbook.__file__).parent
DESKTOP_ONLY = ("cli", "publish", "__main__.py", "__pycache__")
#: For compilers and type checkers; nothing reads them in a browser.
UNUSED_SUFFIXES = (".pyi", ".pxd", ".pyx", ".pxi", ".tp", ".h", ".c", ".cpp", ".a")


def pyodide_folder() -> Path:
    return node_project() / "node_modules/pyodide"


def write_python(folder: Path) -> None:
    """The standard library, Pyodide's wheels and `extras.txt`."""
    lock = pyodide_folder() / "pyodide-lock.json"
    wheels = locked_wheels(lock)
    obtain(wheels)
    _extract(pyodide_folder() / "python_stdlib.zip", folder)
    shutil.copy(lock, folder)
    for wheel in wheels:
        _extract(wheel.path, folder / "site-packages")
    with tempfile.TemporaryDirectory() as scratch:
        options = ("--no-deps", "--python-version=3.14", "--platform=manylinux_2_28_x86_64")
        for extra in pip_download(Path(scratch), "Seedbook's packages", *options, "-qr", EXTRAS):
            _extract(extra, folder / "site-packages", ".so")
    _compile(folder, shares=min(4, os.cpu_count() or 1))


def seedbook_sources() -> list[Path]:
    return sorted(path for path in SEEDBOOK.iterdir() if path.name not in DESKTOP_ONLY)


def write_seedbook(folder: Path) -> None:
    target = folder / "site-packages/seedbook"
    shutil.copytree(SEEDBOOK, target, ignore=shutil.ignore_patterns(*DESKTOP_ONLY))
    metadata = folder / f"site-packages/seedbook-{seedbook.__version__}.dist-info/METADATA"
    metadata.parent.mkdir()
    metadata.write_text(f"Metadata-Version: 2.1\nName: seedbook\nVersion: {seedbook.__version__}\n")
    _compile(folder)


def write_course_packages(folder: Path, requirements: Sequence[str], python: Path) -> None:
    """A teacher's pure-Python packages, and those of their dependencies that `python` lacks."""
    site_packages = folder / "site-packages"
    places = [str(python / "site-packages"), str(site_packages)]
    wanted = [_parse(text) for text in requirements]
    for requirement in wanted:
        if present := next(iter(distributions(name=requirement.name, path=places)), None):
            if not requirement.specifier.contains(present.version, prereleases=True):
                raise BuildError(f"{requirement} is asked for, but the site has {present.version}.")
        else:
            _extract_pure_wheel(requirement, site_packages)
            (present,) = distributions(name=requirement.name, path=places)
        for dependency in map(Requirement, present.requires or []):
            if _applies(dependency, requirement.extras) and dependency not in wanted:
                wanted.append(dependency)
    _compile(folder)


def _parse(text: str) -> Requirement:
    try:
        return Requirement(text)
    except InvalidRequirement as error:
        raise BuildError(
            f'"{text}" is not a package requirement such as "tabulate==0.9.0".'
        ) from error


def _applies(dependency: Requirement, extras: set[str]) -> bool:
    browser = {
        "sys_platform": "emscripten",
        "platform_system": "Emscripten",
        "python_version": "3.14",
        "python_full_version": "3.14.0",
    }
    return dependency.marker is None or any(
        dependency.marker.evaluate({**browser, "extra": extra}) for extra in ("", *extras)
    )


def _extract_pure_wheel(requirement: Requirement, folder: Path) -> None:
    wanted = requirement.url or f"{requirement.name}{requirement.specifier}"
    options = ("-q", "--no-deps", "--python-version=3.14", "--platform=any")
    with tempfile.TemporaryDirectory() as scratch:
        (wheel,) = pip_download(Path(scratch), f"a pure-Python wheel of {wanted}", *options, wanted)
        _extract(wheel, folder)


def _extract(archive_path: Path, folder: Path, *left_out: str) -> None:
    with zipfile.ZipFile(archive_path) as archive:
        names = [n for n in archive.namelist() if not n.endswith((*UNUSED_SUFFIXES, *left_out))]
        archive.extractall(folder, names)


def _compile(folder: Path, shares: int = 1) -> None:
    def compile_share(share: int) -> None:
        run_node("image/compile.mjs", folder, str(share), str(shares))

    with ThreadPoolExecutor(shares) as threads:
        list(threads.map(compile_share, range(shares)))
