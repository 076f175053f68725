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


def write_course_packages(folder: Path, requirements: Sequence[str], python: Path) -> None:
    """With those of their dependencies that `python` lacks."""
    site_packages = folder / "site-packages"

    def installed(name: str) -> Distribution | None:
        places = [str(python / "site-packages"), str(site_packages)]
        return next(iter(distributions(name=name, path=places)), None)

    wanted = [_parse(text) for text in requirements]
    for requirement in wanted:
        if present := installed(requirement.name):
            if not requirement.specifier.contains(present.version, prereleases=True):
                raise BuildError(f"{requirement} is asked for, but the site has {present.version}.")
        elif native := _native_wheels(requirement):
            # The lock says what these need in a browser, which is not what they ask for elsewhere.
            for wheel in native:
                if not installed(wheel.name):
                    files.extract(wheel.path, site_packages)
        else:
            _extract_pure_wheel(requirement, site_packages)
            present = installed(requirement.name)
        for dependency in map(Requirement, (present and present.requires) or []):
            if _applies(dependency, requirement.extras) and dependency not in wanted:
                wanted.append(dependency)
    files.compile_folder(folder)


def _native_wheels(requirement: Requirement) -> list[Wheel]:
    """Its wheel in Pyodide's lock, and those that it needs. With none, PyPI may have a pure one."""
    wheels = locked_wheels(files.lock_file(), [canonicalize_name(requirement.name)])
    if requirement.url or not wheels or wheels[0].file_name.endswith("-none-any.whl"):
        return []
    if libraries := [wheel.name for wheel in wheels if not wheel.file_name.endswith(".whl")]:
        obstacle = f"needs {libraries[0]}, which cannot be bundled"
    elif not requirement.specifier.contains(wheels[0].version, prereleases=True):
        obstacle = f"is version {wheels[0].version}"
    else:
        try:
            obtain(wheels)
            return wheels
        except NotInSourceError:
            obstacle = "is not in this source of wheels. SEEDBOOK_WHEELS=official has it"
    print(f"Pyodide's own build of {requirement.name} {obstacle}.", file=sys.stderr)
    return []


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
