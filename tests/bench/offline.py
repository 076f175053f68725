"""The offline folder from file://, against stock Pyodide over loopback."""

import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

from bench.ratios import Ratio
from bench.starting import FIVE_SEEDS, FIVE_SEEDS_PLAIN, visit
from bench.visits import both_sides, median_times
from support.offline import build_offline_folder


@dataclass
class Folder:
    """Takes the place of a host."""

    path: Path

    def publish(self, name, content):
        (self.path / name).write_text(content, encoding="utf-8")
        return (self.path / name).as_uri()


def measure():
    with tempfile.TemporaryDirectory() as stick, both_sides() as (hosted, stock):
        ours = replace(hosted, host=Folder(build_offline_folder(Path(stick))))
        times = median_times(visit(ours, FIVE_SEEDS), visit(stock, FIVE_SEEDS_PLAIN))
    yield Ratio("Offline folder, to the five-seed result", *times, at_least=2)
