"""A build replaces and deletes only what a build wrote."""

import json
import shutil
import zipfile

import pytest

from seedbook.publish.course.output import LIST_NAME, OutputFolder
from seedbook.publish.errors import BuildError
from support.server import ROOT


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != LIST_NAME)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_stale_pages_go_and_the_teachers_files_stay(tmp_path):
    (tmp_path / "CNAME").write_bytes(b"mine")
    OutputFolder(tmp_path).write("course", {"en/a.html": b"1", "ja/a.html": b"1", "tr/a.html": b""})
    (tmp_path / "ja/slides.html").write_bytes(b"mine")
    OutputFolder(tmp_path).write("course", {"en/a.html": b"2"})
    assert contents(tmp_path) == {"CNAME": b"mine", "ja/slides.html": b"mine", "en/a.html": b"2"}
    assert not (tmp_path / "tr").exists()


def test_a_list_of_format_1_is_read(tmp_path):
    shutil.copy(ROOT / "tests/fixtures/site-files-1.json", tmp_path / LIST_NAME)
    (tmp_path / "index.html").write_bytes(b"old")
    OutputFolder(tmp_path).write("course", {"index.html": b"new"})
    assert contents(tmp_path) == {"index.html": b"new"}


def test_someone_elses_file_is_not_replaced(tmp_path):
    (tmp_path / "index.html").write_bytes(b"mine")
    with pytest.raises(BuildError, match="in the way"):
        OutputFolder(tmp_path).write("course", {"a.html": b"", "index.html": b""})
    assert contents(tmp_path) == {"index.html": b"mine"}


def test_assets_are_made_again_only_when_changed_or_damaged(tmp_path):
    made = []

    def build(key):
        def fill(folder):
            made.append(key)
            (folder / f"{key}.js").write_bytes(b"")

        OutputFolder(tmp_path).generate("assets", key, fill)

    for key in "aab":
        build(key)
    (tmp_path / "b.js").unlink()
    build("b")
    assert made == ["a", "b", "b"]
    assert contents(tmp_path) == {"b.js": b""}


def test_a_failed_build_leaves_the_last_site(tmp_path):
    def fail(folder):
        (folder / "a.js").write_bytes(b"half")
        raise BuildError("no network")

    OutputFolder(tmp_path).generate("assets", "1", lambda out: (out / "a.js").write_bytes(b"whole"))
    with pytest.raises(BuildError):
        OutputFolder(tmp_path).generate("assets", "2", fail)
    assert contents(tmp_path) == {"a.js": b"whole"}


@pytest.mark.parametrize(("listed", "words"), [({"format": 2}, "newer Seedbook"), ([], "damaged")])
def test_a_list_that_cannot_be_read_is_refused(tmp_path, listed, words):
    (tmp_path / LIST_NAME).write_text(json.dumps(listed))
    with pytest.raises(BuildError, match=words):
        OutputFolder(tmp_path)


def test_the_zip_replaces_only_an_earlier_one_of_ours(tmp_path):
    output, archive = OutputFolder(tmp_path / "dist"), tmp_path / "site.zip"
    for content in (b"1", b"2"):
        output.write("course", {"index.html": content})
        output.archive(archive, "site")
    with zipfile.ZipFile(archive) as file:
        assert {name: file.read(name) for name in file.namelist()} == {"site/index.html": b"2"}
    archive.write_bytes(b"mine")
    with pytest.raises(BuildError, match="not written by Seedbook"):
        output.archive(archive, "site")
    assert archive.read_bytes() == b"mine"
