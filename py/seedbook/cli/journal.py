"""Finished runs on disk, so that an interrupted sweep resumes. A sweep that ends removes them."""

import json
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import click

from seedbook.i18n import t
from seedbook.publish.cache import cache_folder


class Journal:
    """One file of JSON lines for each of `Experiment.keys`."""

    def __init__(self, keys: Iterable[str]) -> None:
        self._folder = cache_folder() / "runs"
        self._paths = {key: self._folder / f"{key}.jsonl" for key in keys}
        self.writable = True

    def read(self) -> list[Any]:
        entries = []
        for path in self._paths.values():
            with suppress(OSError), path.open("rb") as lines:
                for line in lines:
                    # A line that a crash cut short is fitted again.
                    with suppress(ValueError, RecursionError):
                        entries.append(json.loads(line))
        return entries

    def add(self, entry: Any) -> None:
        # A fit that ran out of memory deserves another try.
        if not self.writable or "error" in entry["run"]:
            return
        try:
            # Predictions can give away the user's data.
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with self._paths[entry["key"]].open("ab") as file:
                file.write(b"\n" + json.dumps(entry).encode())
        except OSError as error:
            self.writable = False
            click.echo(t("cli.no_journal", path=self._folder, cause=error.strerror), err=True)

    def remove(self) -> None:
        for path in self._paths.values():
            with suppress(OSError):
                path.unlink()
