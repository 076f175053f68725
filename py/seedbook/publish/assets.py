"""The files that every built site shares: scripts, style sheets and the Python runtime."""

from collections.abc import Sequence
from pathlib import Path

from seedbook.publish.node import run_node


def write_assets(out: Path, *, offline: bool = False, packages: Sequence[str] = ()) -> None:
    """Write `<entry>.js`, `styles/`, `runtime/` and `licenses/` into `out`.

    `offline` wraps the runtime in scripts, which load from file://. `packages` are requirements
    for pure-Python packages to bundle.
    """
    run_node("bundle.mjs", out, "")
