"""A report as one HTML file that loads nothing and runs nothing."""

from base64 import b64encode
from collections.abc import Callable, Sequence
from pathlib import Path

from seedbook.i18n import RIGHT_TO_LEFT, get_language, t
from seedbook.present import markup
from seedbook.present.markup import escape
from seedbook.present.view import Chart, Section, Table

#: Gives a chart's SVG, or nothing if it could not be drawn.
Draw = Callable[[Chart], str]

_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"


def html_report(
    title: str, sentence: str, sections: Sequence[Section], draw: Draw, code: str = ""
) -> str:
    language = get_language()
    title = escape(title)
    style = Path(__file__).with_name("report.css").read_text("utf-8")
    parts = [_section(section, draw) for section in sections]
    if code:
        listing = f'<pre dir="ltr"><code>{escape(code)}</code></pre>'
        parts.append(f"<section>\n<h2>{escape(t('lab.report.python'))}</h2>\n{listing}\n</section>")
    body = "\n".join(parts)
    return f"""<!doctype html>
<html lang="{language}" dir="{"rtl" if language in RIGHT_TO_LEFT else "ltr"}">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>{style}</style>
</head>
<body>
<main>
<header>
<p class="kicker">{escape(t("lab.report.kicker"))}</p>
<h1>{title}</h1>
<p class="answer">{escape(sentence)}</p>
</header>
{body}
</main>
</body>
</html>
"""


def _section(section: Section, draw: Draw) -> str:
    view = section.view
    notes = "".join(f"<li>{escape(note)}</li>" for note in view.notes)
    parts = [
        f"<h2>{escape(section.title)}</h2>",
        f"<p>{escape(view.sentence)}</p>",
        *(_figure(chart, draw) for chart in view.charts),
        f"<ul>{notes}</ul>" if notes else "",
        _tables(view.tables),
    ]
    return "<section>\n" + "\n".join(filter(None, parts)) + "\n</section>"


def _figure(chart: Chart, draw: Draw) -> str:
    if not (drawing := draw(chart)):
        return f"<p>{escape(t('report.chart.as_table'))}</p>\n{_tables([chart.table])}"
    # As an image, a drawing can run no script, whatever a label in it says.
    source = f"data:image/svg+xml;base64,{b64encode(drawing.encode()).decode()}"
    return (
        f'<figure><img src="{source}" alt="{escape(chart.description)}"></figure>\n'
        f"<details><summary>{escape(t('lab.report.as_table'))}</summary>"
        f"{_tables([chart.table])}</details>"
    )


def _tables(tables: Sequence[Table]) -> str:
    return "\n".join(
        f'<div class="scroll" tabindex="0">{markup.html([], [table])}</div>' for table in tables
    )
