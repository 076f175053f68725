"""The slow part of a build, done once: the interpreter, every package, and the snapshot."""

import json
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

from seedbook.publish.cache import cached_folder, digest_files
from seedbook.publish.node import PROJECT, run_node
from seedbook.publish.runtime import files
from seedbook.publish.runtime.packs import write_gzip_asset, write_packs
from seedbook.publish.runtime.trampolines import build_trampolines

HERE = Path(__file__).parent
SCRIPTS = HERE / "scripts"
#: Parts are unpacked while later ones download, each without holding up the page for long.
HEAP_PART_BYTES = 6 << 20


@cache
def python_files() -> Path:
    inputs = [
        files.lock_file(),
        PROJECT / "site/tools/image/compile.mjs",
        *(HERE / name for name in ("files.py", "extras.txt")),
    ]
    title = "Unpacking and compiling Python's packages (once)"
    return cached_folder("python", digest_files(inputs), files.write_python, title)


def image() -> Path:
    """A folder of assets, and `contents.json`, which says what each is."""
    python = python_files()
    start_up = ("interpreter.ts", "lazy-files.ts", "snapshot.ts")
    inputs = [
        SCRIPTS,
        PROJECT / "site/tools/image",
        *(HERE / name for name in ("image.py", "packs.py", "trampolines.py")),
        *(PROJECT / "site/src/worker" / name for name in start_up),
    ]
    key = digest_files(inputs, python.name)
    title = "Making the snapshot and the packs (once)"
    return cached_folder("image", key, lambda out: _write_image(python, out), title)


def _write_image(python: Path, out: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor() as threads:
        snapshot = Path(scratch)
        run_node("image/record.mjs", python, SCRIPTS / "snapshot.py", snapshot)
        layout = (snapshot / "layout.json").read_bytes()
        trampolines = build_trampolines(
            json.loads(layout)["libraries"],
            lambda path: (python / path.removeprefix("/lib/python3.14/")).read_bytes(),
        )
        (snapshot / "trampolines").write_bytes(trampolines)
        heap = (snapshot / "heap").read_bytes()
        heap_parts = threads.map(
            lambda start: write_gzip_asset(out, "heap", heap[start : start + HEAP_PART_BYTES]),
            range(0, len(heap), HEAP_PART_BYTES),
        )
        interpreter = (files.pyodide_folder() / "pyodide.asm.wasm").read_bytes()
        description = {
            "packed": write_packs(python, out, *_groups(python, snapshot)),
            "interpreter": write_gzip_asset(out, "interpreter", interpreter),
            "snapshot": {
                "layout": write_gzip_asset(out, "layout", layout),
                "trampolines": write_gzip_asset(out, "trampolines", trampolines),
                "heap": list(heap_parts),
            },
        }
    (out / "contents.json").write_text(json.dumps(description))


def _groups(python: Path, snapshot: Path) -> tuple[dict[str, list[str]], list[list[str]]]:
    """Files that are wanted together, found by running Python and watching it read."""

    def trace(start: str | Path, *scripts: str) -> list[list[str]]:
        result = snapshot / "trace.json"
        run_node("image/trace.mjs", python, start, result, *(SCRIPTS / s for s in scripts))
        traces: list[list[str]] = json.loads(result.read_bytes())
        return traces

    (cold,) = trace("cold", "kernel.py")
    restored, later = trace(snapshot, "first_result.py", "later_work.py")
    at_start = {"always": sorted(set(cold) & set(restored)), "cold": cold, "restored": restored}
    imported = json.loads((snapshot / "imported.json").read_bytes())
    # The snapshot's other native libraries are wanted one by one, so they stay in small packs.
    libraries = {path for path in imported if path.endswith(".so")}
    return at_start, [[p for p in paths if p not in libraries] for paths in (later, imported)]
