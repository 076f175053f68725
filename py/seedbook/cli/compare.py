"""`seedbook compare`."""

from pathlib import Path

import click

from seedbook.cli import CHECK_FAILED
from seedbook.cli.reading import echo_json, json_option

VERDICTS = ("a_better", "b_better", "equivalent", "cannot_tell")


@click.command()
@click.argument("records", nargs=-1, required=True, metavar="A B [MORE]...")
@click.option("--margin", type=float, help="The largest difference that does not matter.")
@click.option(
    "--expect",
    multiple=True,
    type=click.Choice(VERDICTS),
    help="Exit with 1 unless A against each other record has such a verdict. Repeatable.",
)
@json_option
def compare(
    records: tuple[str, ...], margin: float | None, expect: tuple[str, ...], as_json: bool
) -> None:
    """Say whether one model is really better.

    Each argument is a record, saved by the Lab, by `seedbook sweep --save` or by `sweep.save`.
    They must share their data, splits and metric.
    """
    if len(records) < 2:
        raise click.UsageError("Give at least two records. To make them: seedbook sweep --save")
    from seedbook.analyses.comparison import compare as compare_sweeps
    from seedbook.lab.plain_results import comparison_figures
    from seedbook.records import table_of

    sweeps = [table_of(path) for path in records]
    alike = len({sweep.name for sweep in sweeps}) < len(sweeps)
    files = [Path(path).stem for path in records]
    names = files if alike and len(set(files)) == len(files) else None
    result = compare_sweeps(*sweeps, margin=margin, names=names)
    if as_json:
        echo_json(comparison_figures(result))
    else:
        click.echo(result)
    with_first = getattr(result, "pairs", [result])[: len(records) - 1]
    if expect and any(pair.verdict not in expect for pair in with_first):
        raise SystemExit(CHECK_FAILED)
