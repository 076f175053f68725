"""A course's folder: its settings, its lessons in each language, and its files."""

import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from seedbook.publish.course.data_paths import check_data_paths
from seedbook.publish.course.languages import Language
from seedbook.publish.course.lesson import HOME, Lesson, read_lesson
from seedbook.publish.course.places import Place
from seedbook.publish.course.prose import lesson_id
from seedbook.publish.course.settings import ID, ID_RULE, LANGUAGE, Settings, read_settings
from seedbook.publish.errors import BuildError

#: A data file travels as one base64 string and stays in the page's memory.
MAX_DATA_BYTES = 100_000_000


@dataclass(frozen=True)
class Edition:
    """The course in one language."""

    language: Language
    title: str
    home: Lesson
    lessons: list[Lesson]

    @property
    def pages(self) -> list[Lesson]:
        return [self.home, *self.lessons]


@dataclass(frozen=True)
class Course:
    folder: Path
    settings: Settings
    #: The source language first.
    editions: list[Edition]
    data_files: dict[str, Path]


def read_course(folder: Path) -> Course:
    """Reports the first mistake of every file that has one."""
    folder = folder.resolve()
    settings = read_settings(folder)
    sources = _lesson_files(folder / settings.language)
    if HOME not in sources:
        raise Place(folder / settings.language / "index.md").error(
            "The home page is missing. Its folder is the `language` of course.toml."
        )
    others = [Language(path.name) for path in folder.iterdir() if _is_translation(path, settings)]
    problems = _stray_lessons(folder, settings.language)
    editions = []
    for language in [Language(settings.language), *sorted(others, key=lambda o: o.menu_order)]:
        lessons = _read_lessons(folder / language.code, sources, problems)
        if not problems:
            home, title = lessons.pop(HOME), settings.title_in(language.code)
            editions.append(Edition(language, title, home, list(lessons.values())))
    if problems:
        # A mistake in a source is met again by each of its translations.
        raise BuildError("\n".join(dict.fromkeys(problems)))
    data_files = _data_files(folder / "data")
    for lesson in editions[0].pages:
        check_data_paths(lesson, data_files)
    return Course(folder, settings, editions, data_files)


def _is_translation(path: Path, settings: Settings) -> bool:
    if not LANGUAGE.fullmatch(path.name) or path.name == settings.language:
        return False
    # Three letters are more often `old` or `img` than a language, so the title must name them.
    is_named = isinstance(settings.title, dict) and path.name in settings.title
    return (len(path.name) != 3 or is_named) and bool(_lesson_files(path))


def _stray_lessons(folder: Path, language: str) -> list[str]:
    """Files that look like lessons, and would be left out without a word."""
    inside = _visible(folder / language)
    misnamed = [p for p in inside if p.name.lower().endswith((".md.txt", ".markdown"))]
    misplaced = [p for p in _visible(folder) if re.fullmatch(r"\d{1,3}[-_. ].*\.md", p.name)]
    return [
        *(f"{Place(path)}: A lesson's name ends in `.md`. Rename this." for path in misnamed),
        *(f"{Place(path)}: A lesson belongs in {language}/. Move this." for path in misplaced),
    ]


def _visible(folder: Path) -> list[Path]:
    """Without what editors and operating systems leave beside a file."""
    paths = folder.iterdir() if folder.is_dir() else []
    litter = (".", "~", "#", "Thumbs.db", "desktop.ini")
    return sorted(path for path in paths if not path.name.startswith(litter))


def _lesson_files(folder: Path) -> dict[str, Path]:
    def order(path: Path) -> int:
        digits = len(path.name) - len(path.name.lstrip("0123456789"))
        return int(path.name[:digits] or 10**9)

    files: dict[str, Path] = {}
    for path in sorted((p for p in _visible(folder) if p.suffix.lower() == ".md"), key=order):
        name = lesson_id(path.name)
        if not ID.fullmatch(name):
            raise Place(path).error(
                f"The file's name gives the id `{name}`. {ID_RULE} "
                "The title inside it can be in any script."
            )
        if files.setdefault(name, path) != path:
            raise Place(path).error(f"{files[name].name} has the same id, `{name}`. Rename one.")
    return files


def _read_lessons(folder: Path, sources: dict[str, Path], problems: list[str]) -> dict[str, Lesson]:
    files, lessons = _lesson_files(folder), {}
    for name in files.keys() - sources.keys():
        problems.append(f"{Place(files[name])}: The source language has no lesson `{name}`.")
    for name, source in sources.items():
        try:
            if name not in files:
                raise Place(folder / source.name).error("This translation is missing.")
            lessons[name] = read_lesson(files[name], source)
        except BuildError as error:
            problems.append(str(error))
    return lessons


def _data_files(folder: Path) -> dict[str, Path]:
    for path in _visible(folder):
        if not path.is_file():
            raise BuildError(f"{path} is not a file. Put data files directly in data/.")
        if path.stat().st_size > MAX_DATA_BYTES:
            raise BuildError(f"{path} is over the {MAX_DATA_BYTES // 10**6} MB limit for data.")
    # macOS may store a name with its accents apart, which nobody types.
    return {unicodedata.normalize("NFC", path.name): path for path in _visible(folder)}
