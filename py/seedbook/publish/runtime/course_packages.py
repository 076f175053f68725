"""The packages that a course adds: native ones from Pyodide's lock, and pure ones from PyPI."""

import sys
import tempfile
from collections.abc import Sequence
from importlib.metadata import Distribution, distributions
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from seedbook.publish.errors import BuildError
from seedbook.publish.runtime import files
from seedbook.publish.runtime.wheels import (
    NotInSourceError,
    Wheel,
    locked_wheels,
    obtain,
    pip_download,
)

BROWSER = {
    "sys_platform": "emscripten",
    "platform_system": "Emscripten",
    "python_version": "3.14",
    "python_full_version": "3.14.0",
}


def available(names: Sequence[str]) -> list[str]:
    """Those of these packages in Pyodide's lock that the source of wheels has."""
    found = []
    for name in names:
        if not (wheels := locked_wheels(files.lock_file(), [canonicalize_name(name)])):
            raise BuildError(f"`optional_packages` names {name}, which is not in Pyodide's lock.")
        try:
            obtain(wheels)
            found.append(name)
        except NotInSourceError:
            print(f"Leaving out {name}: the source of wheels lacks it.", file=sys.stderr)
    return found


def write_course_packages(
    folder: Path, requirements: Sequence[str], python: Path, on_import: Path
) -> None:
    """With those of their dependencies that the site lacks.

    Another version of a package in `on_import` is added, and comes first on Python's path.
    """
    site_packages = folder / "site-packages"

    def installed(name: str, *places: Path) -> Distribution | None:
        path = [str(place / "site-packages") for place in places]
        return next(iter(distributions(name=name, path=path)), None)

    def fits(requirement: Requirement, version: str) -> bool:
        return not requirement.url and requirement.specifier.contains(version, prereleases=True)

    wanted = [_parse(text) for text in requirements]
    for requirement in wanted:
        present = installed(requirement.name, python, folder)
        if present and not requirement.specifier.contains(present.version, prereleases=True):
            raise BuildError(f"{requirement} is asked for, but the site has {present.version}.")
        shipped = installed(requirement.name, on_import)
        if not present and shipped and fits(requirement, shipped.version):
            present = shipped
        elif not present:
            native = [w for w in _native_wheels(requirement.name) if not installed(w.name, python)]
            if native and fits(requirement, native[0].version) and _obtained(native, requirement):
                for wheel in native:
                    if not installed(wheel.name, folder):
                        files.extract(wheel.path, site_packages)
                continue
            _extract_pure_wheel(requirement, site_packages)
            present = installed(requirement.name, folder)
        for dependency in map(Requirement, (present and present.requires) or []):
            if _applies(dependency, requirement.extras) and dependency not in wanted:
                wanted.append(dependency)
    files.compile_folder(folder)


def _native_wheels(name: str) -> list[Wheel]:
    """Its wheel in Pyodide's lock and those that it needs, unless it is pure Python."""
    wheels = locked_wheels(files.lock_file(), [canonicalize_name(name)])
    return wheels if wheels and not wheels[0].file_name.endswith("-none-any.whl") else []


def _obtained(wheels: list[Wheel], requirement: Requirement) -> bool:
    """If not, PyPI may still have a pure wheel: some packages' native parts are optional."""
    if libraries := [wheel.file_name for wheel in wheels if not wheel.file_name.endswith(".whl")]:
        print(f"{requirement} needs {libraries[0]}, which cannot be bundled.", file=sys.stderr)
        return False
    try:
        obtain(wheels)
    except NotInSourceError as error:
        print(f"{error}. SEEDBOOK_WHEELS=official has them all.", file=sys.stderr)
        return False
    return True


def _parse(text: str) -> Requirement:
    try:
        return Requirement(text)
    except InvalidRequirement as error:
        raise BuildError(
            f'"{text}" is not a package requirement such as "tabulate==0.9.0".'
        ) from error


def _applies(dependency: Requirement, extras: set[str]) -> bool:
    return dependency.marker is None or any(
        dependency.marker.evaluate({**BROWSER, "extra": extra}) for extra in ("", *extras)
    )


def _extract_pure_wheel(requirement: Requirement, folder: Path) -> None:
    wanted = requirement.url or f"{requirement.name}{requirement.specifier}"
    options = ("-q", "--no-deps", "--python-version=3.14", "--platform=any")
    with tempfile.TemporaryDirectory() as scratch:
        (wheel,) = pip_download(Path(scratch), f"a pure-Python wheel of {wanted}", *options, wanted)
        files.extract(wheel, folder)
