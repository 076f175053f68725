"""`seedbook sweep` for a notebook or a script."""

import os
from pathlib import Path
from typing import Any

import click

from seedbook.cli.exports import drawings, write_exports
from seedbook.cli.journal import Journal
from seedbook.cli.reading import echo_json
from seedbook.cli.workers import progress_bar, workers
from seedbook.errors import SeedbookError
from seedbook.i18n import t
from seedbook.lucky.result import NotebookSweep
from seedbook.lucky.sweeping import Study
from seedbook.notebooks.cells import read_cells
from seedbook.present import markup
from seedbook.present.report import html_report

_OWN = {"seeds", "split_seeds", "model_seeds", "role", "variable", "save", "report"}
_OWN |= {"jobs", "scheduler", "quiet"}


def sweep_notebook(path: str, as_json: bool, options: dict[str, Any]) -> None:
    given = {name: value for name, value in options.items() if value not in (None, ())}
    if unusable := [name for name in given if name not in _OWN]:
        raise click.UsageError(f"--{unusable[0].replace('_', '-')} is for a table, not a notebook.")
    files = {given[name]: name for name in ("save", "report") if name in given}
    for file in files:
        if not file.parent.is_dir():
            raise SeedbookError(t("cli.no_folder", path=file.parent))
        if file.resolve() == Path(path).resolve() or len(files) < len(
            given.keys() & {"save", "report"}
        ):
            raise SeedbookError(t("cli.would_overwrite", path=file))
    cells, quiet = read_cells(path), options["quiet"]
    click.echo(markup.text([t("cli.runs_code", path=path)], []), err=True)
    os.environ["MPLBACKEND"] = "agg"
    study = Study(
        cells,
        path,
        split_seeds=given.get("split_seeds", given.get("seeds", 5)),
        model_seeds=given.get("model_seeds", given.get("seeds", 5)),
        roles=dict(text.rpartition("=")[::2] for text in options["role"]),
        variables=options["variable"],
    )
    journal = Journal([study.key])
    if (done := len(study.stored(finished := journal.read()))) and not quiet:
        click.echo(t("cli.resuming", done=done, total=study.total), err=True)
    jobs, scheduler = options["jobs"], options["scheduler"]
    try:
        with workers(jobs, scheduler) as n_jobs, progress_bar(study.total, quiet=quiet):
            result = study.run(n_jobs if jobs or scheduler else None, finished, journal.add)
    except KeyboardInterrupt:
        if done := len(study.stored(journal.read())):
            click.echo(t("cli.kept", done=done, total=study.total), err=True)
        raise
    if as_json:
        echo_json(result.to_dict())
    else:
        click.echo(_as_text(result))
    makers = {"save": result.record, "report": lambda: _report(result)}
    write_exports({file: makers[kind] for file, kind in files.items()}, quiet=quiet)
    journal.remove()


def _as_text(result: NotebookSweep) -> str:
    answer, *usual = result.sections()
    # A terminal shows the end of the text, so the answer goes there.
    blocks = [markup.text([], answer.view.tables).strip()]
    for section in [*usual[::-1], answer]:
        notes = answer.view.notes if section is answer else []
        title = click.style(markup.text([section.title], []), bold=True)
        lines = [section.view.sentence, *(f"- {note}" for note in notes)]
        blocks.append(f"{title}\n{markup.text(lines, [])}")
    return "\n\n".join(blocks)


def _report(result: NotebookSweep) -> bytes:
    sections = result.sections()
    return html_report(result.table.name, result.to_text(), sections, drawings(sections)).encode()
