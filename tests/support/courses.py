"""Courses for tests: the stored sample, edited copies of it, and lessons written on the spot."""

import shutil

from seedbook.publish.course.folder import read_course
from seedbook.publish.course.pages import course_files
from support.server import ROOT

#: English and Persian, with every construct of format 1.
SAMPLE = ROOT / "tests/fixtures/course-1"
LESSON = "en/01-first-sample.md"
TRANSLATION = "fa/01-first-sample.md"


def copy_sample(folder):
    return shutil.copytree(SAMPLE, folder / "course")


def edit(path, old, new):
    """Replaces the first `old`, and returns the line where it started."""
    text = path.read_text(encoding="utf-8")
    path.write_text(text.replace(old, new, 1), encoding="utf-8")
    return text.count("\n", 0, text.index(old)) + 1


def write_course(folder, lesson, *, language="en", settings=""):
    (folder / language).mkdir(parents=True, exist_ok=True)
    files = {
        "course.toml": f'id = "test"\ntitle = "Test"\nlanguage = "{language}"\n{settings}',
        f"{language}/index.md": "# Home\n",
        f"{language}/1-lesson.md": lesson,
    }
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def pages_of(folder):
    return course_files(read_course(folder))


def lesson_html(folder, text, language="en"):
    page = pages_of(write_course(folder, text, language=language))[f"{language}/lesson.html"]
    return page.decode().partition("<article")[2].partition("</article>")[0]
