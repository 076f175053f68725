"""Runs `measure()` of the named modules of this folder, or of all, and prints a Markdown table."""

import sys
from importlib import import_module
from pathlib import Path

HEADER = ("Work", "Seedbook", "Baseline", "Ratio", "Target")


def format_row(ratio):
    if hasattr(ratio, "cells"):
        return f"| {' | '.join(ratio.cells())} |"
    if ratio.at_most is not None:
        result, target = (
            f"{ratio.ours / ratio.baseline:.2f}x the baseline",
            f"≤ {ratio.at_most:.3g}x",
        )
    else:
        better = "faster" if ratio.unit == "s" else "smaller"
        result = f"{ratio.baseline / ratio.ours:.2f}x {better}"
        target = f"≥ {ratio.at_least}x" if ratio.at_least else ""
    figures = [f"{value:.3g} {ratio.unit}" for value in (ratio.ours, ratio.baseline)]
    cells = [ratio.work, *figures, result, target + ("" if ratio.met else " **missed**")]
    return f"| {' | '.join(cells)} |"


def main():
    files = sorted(Path(__file__).parent.glob("*.py"))
    topics = [file.stem for file in files if "\ndef measure(" in file.read_text("utf-8")]
    if unknown := set(sys.argv[1:]) - set(topics):
        sys.exit(f"No benchmark {', '.join(unknown)}. Choose from: {', '.join(topics)}.")
    for topic in sys.argv[1:] or topics:
        module = import_module(f"bench.{topic}")
        header = getattr(module, "HEADER", HEADER)
        print(f"\n### {topic}\n\n| {' | '.join(header)} |\n{'| --- ' * len(header)}|")
        for ratio in module.measure():
            print(format_row(ratio), flush=True)


main()
