import subprocess
import sys


def test_help_imports_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "seedbook", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "lucky seed" in done.stdout
    assert "click" in imported
    assert not imported & {"sklearn", "pandas", "numpy"}
