"""What a hosted site needs so that a browser can keep a copy of it for offline use."""

import base64
import hashlib
import json
import re
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import Any
from urllib.parse import quote

WORKER_SCRIPT = "offline-worker.js"


def saving_files(site: Path, names: Iterable[str]) -> dict[str, bytes]:
    files = [_describe(site, n, (site / n).stat().st_mtime_ns) for n in names if n != WORKER_SCRIPT]
    size = json.dumps({"bytes": sum(file["bytes"] for file in files)}).encode()
    files.append(
        {"url": "offline.json", "revision": size.hex(), "bytes": 0, "integrity": _integrity(size)}
    )
    script = f"self.siteFiles = {json.dumps(files)};\nimportScripts({json.dumps(WORKER_SCRIPT)});\n"
    return {"sw.js": script.encode(), "offline.json": size}


@lru_cache(maxsize=4096)
def _describe(site: Path, name: str, _modified: int) -> dict[str, Any]:
    """`SiteFile` in `site/src/protocol/offline.ts`."""
    content = (site / name).read_bytes()
    file = {
        "url": quote(name),
        "revision": None
        if name.startswith("runtime/")
        else hashlib.sha256(content).hexdigest()[:16],
        "bytes": len(content),
    }
    # A copy made while the host is half updated must fail. Some hosts rewrite HTML, so not that.
    if not name.endswith(".html"):
        file["integrity"] = _integrity(content)
    elif build := re.search(rb"\.js\?v=(\w+)", content):
        file["mark"] = build[1].decode()
    return file


def _integrity(content: bytes) -> str:
    return f"sha256-{base64.b64encode(hashlib.sha256(content).digest()).decode()}"
