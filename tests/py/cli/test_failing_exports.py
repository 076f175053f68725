"""One export's failure does not take the others with it."""

import sys

from seedbook.errors import SeedbookError
from seedbook.lab.outcome import Outcome
from seedbook.present import rendering

SWEEP = "sweep orchard.csv -t kind -m tree --seeds 2 -j 1 --report r.html --csv runs.csv"


def test_a_renderer_that_dies_leaves_a_report_with_tables(command, folder, monkeypatch):
    dies = "import os; os.write(2, b'\\n#\\n# Out of memory\\n'); os._exit(133)"
    monkeypatch.setattr(rendering, "_COMMAND", (sys.executable, "-c", dies))
    assert "could not be drawn (Out of memory)" in command(SWEEP).stderr
    report = (folder / "r.html").read_text("utf-8")
    assert "This chart could not be drawn" in report
    assert "<img" not in report
    assert (folder / "runs.csv").exists()


def test_the_other_files_are_written_and_the_fits_kept(command, folder, monkeypatch):
    def refuse(*_):
        raise SeedbookError("No record.")

    monkeypatch.setattr(Outcome, "record", refuse)
    assert "No record." in command(f"{SWEEP} --save run.json", exit_code=2).stderr
    assert "<img" in (folder / "r.html").read_text("utf-8")
    assert (folder / "runs.csv").exists()
    assert "Resuming" in command(SWEEP).stderr
