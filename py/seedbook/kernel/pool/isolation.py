"""Notices when a task in a pool worker reaches for something that only the main Python has.

A sweep catches a fit's errors, so a missing file there would pass for a failed run, and a file
written there would be lost.
"""

import os
import sys
from typing import Any

FILE_EVENTS = {"open", "os.listdir", "os.scandir", "os.mkdir", "os.remove", "os.rename"}
#: Alike in every worker.
COMMON_FOLDERS = ("/lib/", "/dev/")


class Watch:
    def __init__(self) -> None:
        self.used_files = False
        self.missed_imports: set[str] = set()
        sys.addaudithook(self._audit)
        sys.meta_path.append(self)

    def reset(self) -> None:
        self.used_files = False
        self.missed_imports = set()

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        """Last in `sys.meta_path`, so only asked about modules that nothing else found."""
        if path is None:
            self.missed_imports.add(name)

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event in FILE_EVENTS and not isinstance(path := arguments[0], int):
            name = os.fsdecode(path or ".")
            # The importer lists the working folder, and tracebacks look for files named <cell>.
            is_importer = sys._getframe(1).f_code.co_filename.startswith("<frozen importlib")
            self.used_files |= not (is_importer or name.startswith((*COMMON_FOLDERS, "<")))
