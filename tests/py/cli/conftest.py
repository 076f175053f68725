import shlex

import pytest
from click.testing import CliRunner

from seedbook.cli import seedbook
from support.lab import orchard, run_log


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The working folder, with orchard.csv and results.csv in it and a cache of its own."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SEEDBOOK_CACHE", str(tmp_path / "cache"))
    orchard().to_csv("orchard.csv", index=False)
    run_log().to_csv("results.csv", index=False)
    return tmp_path


@pytest.fixture
def command(folder):
    """Runs `seedbook ...` in this process, and checks its exit code."""

    def run(line, exit_code=0, stdin=None):
        result = CliRunner().invoke(seedbook, shlex.split(line), stdin, catch_exceptions=False)
        assert result.exit_code == exit_code, result.output
        return result

    return run
