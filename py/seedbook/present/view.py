"""How a result shows itself: as text, in our pages and in Jupyter."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from seedbook.errors import SeedbookError
from seedbook.files import FilePath, write_file
from seedbook.i18n import t
from seedbook.present import markup

VIEW_MIME = "application/vnd.seedbook.view+json"
# Our specifications are valid in both versions, and each notebook front end knows only some.
VEGA_LITE_MIMES = ("application/vnd.vegalite.v6+json", "application/vnd.vegalite.v5+json")
FIXED_WIDTH = 560


@dataclass(frozen=True)
class Table:
    """Cells are formatted text, never markup."""

    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str | None = None

    def to_dict(self) -> dict[str, Any]:
        rows = [list(row) for row in self.rows]
        note = {"note": self.note} if self.note else {}
        return {"caption": self.caption, "header": list(self.header), "rows": rows, **note}


@dataclass(frozen=True)
class Chart:
    """A Vega-Lite specification, with its description and its table alternative."""

    title: str
    description: str
    spec: Mapping[str, Any]
    table: Table

    def to_dict(self) -> dict[str, Any]:
        return {
            "title": self.title,
            "description": self.description,
            "spec": _printable(self.spec),
            "table": self.table.to_dict(),
        }

    def standalone(self, width: int = FIXED_WIDTH) -> dict[str, Any]:
        """The specification with its title and a width, for use outside our pages."""
        sized = {"width": width} if self.spec.get("width") == "container" else {}
        words = {"title": self.title, "description": self.description}
        return dict(_printable({**self.spec, **words, **sized}))


@dataclass(frozen=True)
class View:
    """One plain sentence and the charts first; the tables are the details."""

    sentence: str
    notes: Sequence[str] = ()
    charts: Sequence[Chart] = ()
    tables: Sequence[Table] = ()
    #: What to paste in a report, under the keys "text", "markdown" and "latex".
    copy: Mapping[str, str] = field(default_factory=dict)

    def to_dict(self) -> dict[str, Any]:
        return {
            "sentence": self.sentence,
            "notes": list(self.notes),
            "charts": [chart.to_dict() for chart in self.charts],
            "tables": [table.to_dict() for table in self.tables],
            "copy": dict(self.copy),
        }

    def quotable(self, *sentences: str) -> "View":
        """This view with `copy` made of its sentence, `sentences` and its first table."""
        paragraph = " ".join(filter(None, [self.sentence, *sentences]))
        first = self.tables[:1]
        copy = {
            "text": paragraph,
            "markdown": markup.markdown(paragraph, first),
            "latex": markup.latex(paragraph, first),
        }
        return replace(self, copy=copy)


@dataclass(frozen=True)
class Section:
    #: "answer", "verdict", "scores", "sources", "confusion", "errors", "clusters", "members" or
    #: "data"; "grouped" or "time" for a question about the split.
    kind: str
    view: View
    #: The position and the name of the model that it is about, if it is about one.
    model: int | None = None
    name: str = ""

    @property
    def id(self) -> str:
        return self.kind if self.model is None else f"{self.kind}-{self.model}"

    @property
    def title(self) -> str:
        return t(f"lab.section.{self.kind}", model=self.name)

    def to_dict(self) -> dict[str, Any]:
        about = {"id": self.id, "kind": self.kind, "model": self.model, "title": self.title}
        return {**about, "view": self.view.to_dict()}


class Result(ABC):
    """Base of everything that Seedbook answers with. Dataclass heirs pass `repr=False`."""

    @abstractmethod
    def view(self) -> View:
        """The result in the current language."""

    def plot(self) -> "Plot":
        """The charts alone. A cell or a notebook draws them."""
        view = self.view()
        return Plot(view.sentence, tuple(view.charts))

    def save_chart(self, path: FilePath, chart: int = 0) -> None:
        """Write a chart as SVG, PDF or PNG, as `path` ends. `chart` counts from 0."""
        from seedbook.present.rendering import FORMATS, render

        charts = self.view().charts
        file_format = Path(path).suffix.lower().removeprefix(".")
        if file_format not in FORMATS:
            raise SeedbookError(t("report.chart.format", path=path))
        if not charts:
            raise SeedbookError(t("report.chart.none"))
        if chart not in range(len(charts)):
            known = ", ".join(f"{at} ({each.title})" for at, each in enumerate(charts))
            raise SeedbookError(t("report.chart.unknown", value=repr(chart), known=known))
        write_file(path, *render([charts[int(chart)].standalone()], file_format))

    def to_text(self) -> str:
        """The paragraph to paste in a report."""
        return self._copy("text")

    def to_markdown(self) -> str:
        return self._copy("markdown")

    def to_latex(self) -> str:
        """The paragraph and the main table, which needs the package booktabs."""
        return self._copy("latex")

    def _copy(self, kind: str) -> str:
        view = self.view()
        return (view.copy or view.quotable().copy)[kind]

    def __repr__(self) -> str:
        view = self.view()
        return markup.text([view.sentence, *view.notes], view.tables)

    def _repr_mimebundle_(
        self, include: Iterable[str] | None = None, exclude: Iterable[str] | None = None
    ) -> dict[str, Any]:
        view = self.view()
        chart = _chart_bundle(view.charts[0]) if view.charts else {}
        return {**chart, **_text_bundle(view), VIEW_MIME: view.to_dict()}

    def _ipython_display_(self) -> None:
        # Jupyter shows one type from a bundle, so tables and charts go out separately.
        from IPython.display import publish_display_data

        view = self.view()
        for bundle in [_text_bundle(view), *map(_chart_bundle, view.charts)]:
            publish_display_data(bundle)  # type: ignore[no-untyped-call]


@dataclass(frozen=True, repr=False)
class Plot(Result):
    sentence: str
    charts: tuple[Chart, ...]

    def view(self) -> View:
        return View(self.sentence, charts=self.charts)


def _printable(spec: Any) -> Any:
    if isinstance(spec, str):
        return markup.printable(spec)
    if isinstance(spec, list | tuple):
        return [_printable(each) for each in spec]
    if isinstance(spec, Mapping):
        return {key: _printable(value) for key, value in spec.items()}
    return spec


def _text_bundle(view: View) -> dict[str, Any]:
    paragraphs = [view.sentence, *view.notes]
    return {
        "text/plain": markup.text(paragraphs, view.tables),
        "text/html": markup.html(paragraphs, view.tables),
    }


def _chart_bundle(chart: Chart) -> dict[str, Any]:
    return {"text/plain": chart.description, **dict.fromkeys(VEGA_LITE_MIMES, chart.standalone())}
