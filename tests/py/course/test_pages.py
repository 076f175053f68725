"""The HTML that a course becomes."""

import html
import json
import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from support.courses import LESSON, SAMPLE, copy_sample, lesson_html, pages_of, write_course


def cells(page):
    return re.findall(r"<seedbook-cell.*?</seedbook-cell>", page.decode(), re.DOTALL)


def test_languages_share_their_code_and_ids():
    pages = pages_of(SAMPLE)
    english, persian = pages["en/first-sample.html"], pages["fa/first-sample.html"]
    assert len(cells(english)) == 5
    assert cells(english) == cells(persian)
    assert re.findall(rb' id="(.*?)"', english) == re.findall(rb' id="(.*?)"', persian)
    assert b'<html lang="en" dir="ltr"' in english
    assert b'<html lang="fa" dir="rtl"' in persian
    assert b"translation-note" in persian
    assert b"translation-note" not in english


@pytest.mark.parametrize(
    "as_typed",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: "\n\n" + text.rstrip(),
        lambda text: re.sub(r"(?m)^(:::.*|@.*|```.*)$", r"\1 ", text),
        lambda text: text.replace("::: ", ":::").replace("[x]", "[X]").replace("[ ]", "[]"),
        lambda text: text.replace("needs=data", "needs = data").replace("min=2", 'min="2"'),
        lambda text: text.replace("```python", "``` Python").replace("\n- ", "\n* "),
        lambda text: re.sub(r"\n\n(@|:::|```)", r"\n\1", text),
    ],
)
def test_a_lesson_reads_the_same_however_it_was_typed_and_saved(tmp_path, as_typed):
    def article(folder):
        return pages_of(folder)["en/first-sample.html"].partition(b"</article>")[0]

    course = copy_sample(tmp_path)
    (course / LESSON).write_bytes(as_typed((course / LESSON).read_text("utf-8")).encode())
    assert article(course) == article(SAMPLE)


def test_needs_are_complete_and_in_running_order(tmp_path):
    options = ["a", "b needs=none", "bad raises=KeyError", "c needs=a", "d needs=c, b", "e"]
    page = lesson_html(
        tmp_path, "# T\n" + "".join(f"```python cell {o}\n1\n```\n" for o in options)
    )
    assert re.findall('data-needs="(.*?)"', page) == ["", "", "a b", "a", "a b c", "a b c d"]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text("<>&\"'/{}%\\ \n:@ab日ی", min_size=1).map(lambda text: f"x{text}</script>x"))
def test_code_reaches_the_page_unchanged(tmp_path, code):
    page = lesson_html(tmp_path, f"# T\n```python cell a\n{code}\n```\n")
    assert html.unescape(re.search("<pre>([^<]*)</pre>", page)[1]) == code


def test_markup_in_a_lesson_stays_text(tmp_path):
    tag = "<img src=x>"
    text = (
        f"# {tag}\n{tag} $\\text{{{tag}}}$ [a](javascript:alert(1))\n## {tag}</script>\n"
        f"::: match m\n{tag}\n- {tag} => {tag}\n- b => c\n@why\n{tag}\n:::\n"
    )
    pages = pages_of(write_course(tmp_path, text))
    for page in (pages["en/lesson.html"], pages["index.html"]):
        assert b"&lt;img src=x&gt;" in page
        assert b"<img" not in page
        assert b'href="javascript' not in page


def test_links_work_from_the_root_and_from_a_language(tmp_path):
    write_course(tmp_path, "# Lesson\n")
    (tmp_path / "en/index.md").write_text("# Home\n[a](1-lesson.md#section-1) ![b](<../a b.png>)")
    (tmp_path / "a b.png").write_bytes(b"picture")
    (tmp_path / "marks.csv").write_text("private")
    pages = pages_of(tmp_path)
    assert b'href="en/lesson.html#section-1"' in pages["index.html"]
    assert b'src="a%20b.png"' in pages["index.html"]
    assert b'href="lesson.html#section-1"' in pages["en/index.html"]
    assert b'src="../a%20b.png"' in pages["en/index.html"]
    assert {name: pages[name] for name in pages if not name.endswith((".html", ".js"))} == {
        "a b.png": b"picture"
    }


def test_lessons_are_ordered_by_number(tmp_path):
    write_course(tmp_path, "# One\n")
    (tmp_path / "en/10-ten.md").write_text("# Ten\n")
    (tmp_path / "en/2 Two.md").write_text("# Two\n")
    (tmp_path / "en/.#10-ten.md").write_text("an editor's lock")
    listed = re.findall(
        rb'class="lesson-progress" data-lesson="(\w+)"', pages_of(tmp_path)["index.html"]
    )
    assert listed == [b"lesson", b"two", b"ten"]


@pytest.mark.parametrize("run", ["0.898–0.918", "-0.02", "k = 5", "5×5", "0.91 ± 0.01", "10%"])
def test_numbers_keep_their_order_in_persian(tmp_path, run):
    page = lesson_html(tmp_path, f"# T\nاز {run} است.\n", "fa")
    assert f'از <bdi dir="ltr">{run}</bdi> است' in page


def test_a_range_of_two_figures_is_one_run(tmp_path):
    text = "# T\nاز [1](=a)–[2](=b)\n```python cell c\n```\n```python figures c\na, b = 1, 2\n```"
    assert '<bdi dir="ltr">1–2</bdi>' in lesson_html(tmp_path, text, "fa")


def test_a_line_break_is_a_space_except_in_japanese(tmp_path):
    assert "<p>同じコード、違う結果。one two</p>" in lesson_html(
        tmp_path, "# T\n同じコード、\n違う結果。one\ntwo", "ja"
    )


def test_prices_are_not_formulas(tmp_path):
    assert "<p>From $5 to $10.</p>" in lesson_html(tmp_path, "# T\nFrom $5 to $10.")


def test_the_notebook_gives_no_answer_away():
    page = pages_of(SAMPLE)["en/first-sample.html"].decode()
    entries = json.loads(re.search('id="lesson-markdown">(.*?)</script>', page)[1])
    text = "".join(entry.get("markdown", "") for entry in entries)
    ids = [entry["cell"] for entry in entries if "cell" in entry]
    assert ids == ["data", "unseeded", "seeded", "too-many", "repeatable"]
    assert "mean height of 12.0 cm" in text
    assert not re.search(r"\[x\]|=>|random_state|\(=", text)
