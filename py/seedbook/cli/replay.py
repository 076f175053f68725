"""`seedbook replay`."""

from functools import partial
from typing import Any

import click

from seedbook.cli import CHECK_FAILED
from seedbook.cli.reading import echo_json, json_option, open_table, read_options, take_read_options
from seedbook.cli.workers import jobs_option, progress_bar, quiet_option, scheduler_option, workers
from seedbook.errors import SeedbookError
from seedbook.i18n import t


@click.command()
@click.argument("record")
@click.argument("table", required=False)
@click.option("--target", "-t", metavar="COLUMN", help="For a record that does not name it.")
@click.option("--exact", is_flag=True, help="Exit with 1 for close, too.")
@click.option("--tolerance", type=float, help="What is close, as a share of the largest score.")
@json_option
@jobs_option
@scheduler_option
@quiet_option
@read_options
def replay(record: str, table: str | None, exact: bool, as_json: bool, **options: Any) -> None:
    """Refit a record: exact, close or different?

    TABLE is the table or the notebook that the record was made from; a bundled data set needs
    none. The exit code is 0 for exact and close, and 1 for different.
    """
    from seedbook.lab.records import replay_on, setup_of
    from seedbook.lab.setup import Setup
    from seedbook.records import is_of_notebook, table_of
    from seedbook.records import replay as replay_record

    recorded = table_of(record)
    setup = setup_of(recorded) or Setup()
    if not (table := table or setup.dataset):
        raise SeedbookError(t("cli.replay_needs_table", record=record))
    if is_of_notebook(recorded):
        click.echo(t("cli.runs_code", path=table), err=True)
        again = partial(replay_record, recorded, table)
    else:
        data = open_table(table, setup.reading.overridden_by(take_read_options(options)))
        again = partial(replay_on, recorded, data, options["target"])
    tolerance = {} if options["tolerance"] is None else {"tolerance": options["tolerance"]}
    with (
        workers(options["jobs"], options["scheduler"]) as n_jobs,
        progress_bar(None, quiet=options["quiet"]),
    ):
        result = again(n_jobs=n_jobs, **tolerance)
    if as_json:
        names = ("status", "changed", "reasons", "largest_difference", "tolerance")
        figures = {name: getattr(result, name) for name in names}
        echo_json({**figures, "sentence": result.view().sentence})
    else:
        click.echo(result)
    if result.status == "different" or (exact and result.status == "close"):
        raise SystemExit(CHECK_FAILED)
