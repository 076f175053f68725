"""Every file that a course adds to the site: pages, data and the files that lessons link to."""

import base64
import hashlib
import json
import os
import zlib
from functools import cache, lru_cache
from pathlib import Path
from urllib.parse import urlsplit

import jinja2

from seedbook._version import __version__
from seedbook.publish.course.folder import Course, Edition
from seedbook.publish.course.languages import Strings
from seedbook.publish.course.lesson import HOME, Lesson, read_lesson
from seedbook.publish.course.places import Place, suggestion
from seedbook.publish.course.prose import lesson_id, local_path
from seedbook.publish.node import PROJECT

SITE = PROJECT / "site"


@cache
def templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(SITE / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False}
    return environment


def course_files(course: Course, build: str = "", *, offline: bool = False) -> dict[str, bytes]:
    """By path in the site. `build` marks script addresses, so no cache supplies older ones."""
    tools = sorted(path.stem for path in (SITE / "templates/pages").glob("*.html"))
    if not course.settings.example_deck:
        tools.remove("slides")
    files = _linked_files(course, tools)
    data_scripts = {}
    for name, path in course.data_files.items():
        status = path.stat()
        address, script = _data_script(name, path, (status.st_size, status.st_mtime_ns))
        data_scripts[name], files[address] = address, script
    # For a teacher's own page, which has no list of them.
    files["data/index.js"] = f"self.seedbookFileScripts = {json.dumps(data_scripts)};\n".encode()
    for edition in course.editions:
        context = {
            "course": course.settings,
            "edition": edition,
            "editions": course.editions,
            "language": edition.language.code,
            "t": Strings(SITE / "locales", edition.language),
            "tools": tools,
            "data_scripts": data_scripts,
            "version": __version__,
            "build": build,
            "offline": offline,
        }
        files |= _edition_pages(edition, tools, context, at_root=edition is course.editions[0])
    return files


def _edition_pages(
    edition: Edition, tools: list[str], context: dict[str, object], *, at_root: bool
) -> dict[str, bytes]:
    def render(template: str, page: str, root: str = "../", here: str = "", **own: Lesson) -> bytes:
        values = context | own | {"page": page, "root": root, "here": here}
        return templates().get_template(template).render(values).encode()

    folder = f"{edition.language.code}/"
    pages = {f"{folder}{tool}.html": render(f"pages/{tool}.html", tool) for tool in tools}
    pages[f"{folder}{HOME}.html"] = render("home.html", HOME, lesson=edition.home)
    for lesson in edition.lessons:
        if lesson.id in tools:
            raise Place(lesson.path).error(f"Seedbook has its own {lesson.id}.html. Rename this.")
        pages[f"{folder}{lesson.id}.html"] = render("lesson.html", lesson.id, lesson=lesson)
    if at_root:
        home = read_lesson(edition.home.path, edition.home.path, base=folder)
        pages[f"{HOME}.html"] = render("home.html", HOME, root="", here=folder, lesson=home)
    return pages


@lru_cache(maxsize=64)
def _data_script(name: str, path: Path, _version: tuple[int, int]) -> tuple[str, bytes]:
    """A script, since a page on file:// cannot fetch. Named by content, so no cache is stale."""
    content = path.read_bytes()
    text = base64.b64encode(content).decode()
    script = f'(self.seedbookFiles ??= {{}})[{json.dumps(name)}] = "{text}";\n'.encode()
    return f"data/{hashlib.sha256(script).hexdigest()[:16]}-{zlib.crc32(content)}.js", script


def _linked_files(course: Course, tools: list[str]) -> dict[str, bytes]:
    """Checks every link. Of the course's other files, only those linked to are published."""
    names = [*(page.id for page in course.editions[0].pages), *tools]
    pages = {course.folder / f"{HOME}.html"} | {
        course.folder / edition.language.code / f"{name}.html"
        for edition in course.editions
        for name in names
    }
    files = {}
    for link in (link for e in course.editions for page in e.pages for link in page.links):
        target = local_path(link.target)
        if target is None:
            continue
        path = Path(os.path.normpath(link.place.path.parent / target))
        is_lesson = path.suffix.lower() == ".md"
        # Unlike Path.is_file, this takes a name that no file can have.
        exists = os.path.isfile(path)  # noqa: PTH113
        if (path.with_name(f"{lesson_id(path.name)}.html") if is_lesson else path) in pages:
            if exists and not is_lesson:
                raise link.place.error(f"Seedbook writes its own {path.name}. Rename your file.")
            continue
        if is_lesson or not exists:
            raise link.place.error(f"The link to `{target}` leads nowhere.{_advice(target, path)}")
        if not path.is_relative_to(course.folder) or urlsplit(link.target).path[0] == "/":
            raise link.place.error(f"Link to `{target}` by a relative path inside the course.")
        files[path.relative_to(course.folder).as_posix()] = path.read_bytes()
    return files


def _advice(target: str, path: Path) -> str:
    if "\\" in target:
        return " Write `/` between folders."
    if target.startswith("www."):
        return " Start a web address with `https://`."
    try:
        return suggestion(path.name, sorted(p.name for p in path.parent.iterdir() if p.suffix))
    except (OSError, ValueError):
        return " A path starts in the lesson's own folder, as in `../images/sample.svg`."
