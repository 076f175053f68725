"""Writes the files that a command was asked for."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import click

from seedbook.errors import SeedbookError
from seedbook.files import write_file
from seedbook.i18n import t
from seedbook.present import markup
from seedbook.present.view import Chart, Section


def write_exports(files: Mapping[Path, Callable[[], bytes]], *, quiet: bool) -> None:
    """A file that cannot be made does not keep the others from being written."""
    failures = []
    for path, make in files.items():
        try:
            write_file(path, make())
        except SeedbookError as error:
            failures.append(str(error))
        else:
            if not quiet:
                click.echo(t("cli.wrote", path=path), err=True)
    if failures:
        raise SeedbookError(" ".join(dict.fromkeys(failures)))


def drawings(sections: Sequence[Section]) -> Callable[[Chart], str]:
    """Gives the SVG of each chart of `sections` in turn, or nothing if they could not be drawn."""
    from seedbook.present.rendering import render

    specs = [chart.standalone() for section in sections for chart in section.view.charts]
    try:
        drawn = iter(render(specs, "svg"))
    except SeedbookError as error:
        click.echo(markup.text([t("cli.report_without_charts", message=error)], []), err=True)
        drawn = iter([])
    return lambda _: next(drawn, b"").decode()
