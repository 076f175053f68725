#!/usr/bin/env python3
"""Set up the development environment, then build, serve, test or benchmark Seedbook."""

import argparse
import hashlib
import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
COMMANDS = {
    "serve": "build the site and serve it on loopback",
    "site": "write dist/site/",
    "offline": "write dist/offline/ and a zip of it",
    "check": "run the linters and type checkers",
    "test": "run every check and test; further arguments select tests for pytest",
    "engines": "run the Firefox and WebKitGTK tests",
    "bench": "time Seedbook against stock Pyodide and plain scikit-learn",
}


def run(*command: str | Path) -> None:
    program = shutil.which(str(command[0]))
    if program is None:
        sys.exit(f"{command[0]} was not found. Seedbook needs Python 3.11+ and Node 20+.")
    status = subprocess.call([program, *map(str, command[1:])], cwd=ROOT)
    if status:
        sys.exit(status)


def step(title: str, *command: str | Path) -> None:
    print(f"==> {title}", flush=True)
    run(*command)


def once(stamp: Path, inputs: list[str], install: Callable[[], None]) -> None:
    """Install unless a finished install of the same inputs is recorded."""
    digest = hashlib.sha256(b"".join((ROOT / name).read_bytes() for name in inputs)).hexdigest()
    if not stamp.exists() or stamp.read_text() != digest:
        install()
        stamp.write_text(digest)


def install_python_packages() -> None:
    step("Creating .venv", sys.executable, "-m", "venv", VENV)
    pip = (PYTHON, "-m", "pip", "install")
    step("Installing Python packages", *pip, "-r", "requirements-dev.txt", "-e", ".")


def install_node_packages() -> None:
    step("Installing Node packages", "npm", "ci", "--ignore-scripts")


def check() -> None:
    step("ruff", PYTHON, "-m", "ruff", "check")
    run(PYTHON, "-m", "ruff", "format", "--check")
    step("mypy", PYTHON, "-m", "mypy")
    step("Import layers", PYTHON.with_name("lint-imports"), "--no-cache")
    step("Biome", "npx", "biome", "ci", "--error-on-warnings")
    step("tsc", "npx", "tsc")


def test(selection: list[str]) -> None:
    if not selection:
        check()
        units = sorted((ROOT / "tests/site").glob("*.test.ts"))
        step("Page logic tests", "node", "site/tools/unit-tests.mjs", *units)
    prepare_browser_tests()
    step("Python and browser tests", PYTHON, "-m", "pytest", *(selection or ["-n", "2"]))


def prepare_browser_tests() -> None:
    step("Finding a browser", PYTHON, "tests/support/chromium.py")
    step("Building the site", PYTHON, "-m", "seedbook.publish", "site")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary, add_help=False)
    arguments, rest = parser.parse_known_args()
    if sys.version_info < (3, 11):  # noqa: UP036 (the one file that an older Python may start)
        sys.exit("Seedbook needs Python 3.11 or newer.")

    once(VENV / "installed", ["requirements-dev.txt"], install_python_packages)
    once(ROOT / "node_modules/.installed", ["package-lock.json"], install_node_packages)
    match arguments.command:
        case "check":
            check()
        case "test":
            test(rest)
        case "engines":
            run(PYTHON, "-m", "pytest", "tests/engines", *rest)
        case "bench":
            prepare_browser_tests()
            os.environ["PYTHONPATH"] = str(ROOT / "tests")
            run(PYTHON, "-m", "bench", *rest)
        case publishing:
            run(PYTHON, "-m", "seedbook.publish", publishing, *rest)


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        sys.exit(130)
