"""`seedbook inspect`."""

from typing import Any

import click

from seedbook.cli.reading import echo_json, json_option, open_table, read_options, take_read_options


@click.command()
@click.argument("table")
@json_option
@read_options
def inspect(table: str, as_json: bool, **options: Any) -> None:
    """Show a table's columns, and how the file was read.

    TABLE is a CSV, ARFF or Excel file, - for standard input, or a bundled data set. What is
    ambiguous in it is listed, and the exit code is still 0.
    """
    reading = open_table(table, take_read_options(options)).reading
    if as_json:
        echo_json(reading.to_dict())
    else:
        click.echo(reading)
