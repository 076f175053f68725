from pathlib import Path

from seedbook.lab.catalogue import FAMILIES

PAGE = (Path(__file__).parents[3] / "docs" / "command-line.md").read_text("utf-8")


def test_every_command_in_the_manual_runs(command):
    lines = [line for line in PAGE.splitlines() if line.startswith("seedbook ")]
    assert len(lines) > 10
    for line in lines:
        serial = " --jobs 1" if line.split()[1] in ("sweep", "replay") else ""
        assert command(line.removeprefix("seedbook ") + serial).stdout


def test_the_manual_lists_every_model_and_parameter():
    for family in FAMILIES.values():
        (row,) = (line for line in PAGE.splitlines() if line.startswith(f"| `{family.name}` |"))
        (shared,) = (line for line in PAGE.splitlines() if "also take `class_weight=" in line)
        said = row + shared * (f"`{family.name}`" in shared)
        assert all(f"`{parameter.name}=" in said for parameter in family.parameters)
