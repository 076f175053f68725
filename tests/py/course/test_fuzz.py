"""Seeded damage to a course. SEEDBOOK_FUZZ_ROUNDS=20000 makes it a longer hunt."""

import os
import random
import re

import pytest

from seedbook.publish.errors import BuildError
from support.courses import LESSON, TRANSLATION, copy_sample, pages_of

ROUNDS = int(os.environ.get("SEEDBOOK_FUZZ_ROUNDS", "100"))
PIECES = [
    *":@`[]()={}$-#>*|\\\"', \t\n\r\0\f\u2028²０",
    *[
        "\n:::\n",
        "\n```\n",
        "\n- ",
        "\n- [x]",
        "\n  > ",
        "\n## ",
        "\n@why\n",
        "\n@lessons\n",
        "\n\n",
    ],
    *["{{", "}}", "=>", "$$", "![", "](", "](//[", "](=", "](run:", "<http://[>", "%00", "&#0;"],
    *["needs=", "cell=", "nan", "inf", "1e999", "\\frac", "\\begin{x}", "(" * 300, "a" * 300],
]


def damaged(text, chance):
    lines = text.split("\n")
    for _ in range(chance.randint(1, 3)):
        number, other = chance.randrange(len(lines)), chance.choice(lines)
        line = lines[number]
        start, end = sorted(chance.randint(0, len(line)) for _ in range(2))
        piece = chance.choice(PIECES)
        cuts = [line[:start] + piece + line[start:], line[:start] + piece + line[end:]]
        lines[number] = chance.choice(["", other, line[:start], *cuts, *cuts])
    return "\n".join(lines)


@pytest.mark.parametrize("name", [LESSON, TRANSLATION, "course.toml"])
def test_a_damaged_file_builds_or_names_a_line(tmp_path, name):
    course = copy_sample(tmp_path)
    original, outcomes = (course / name).read_text(encoding="utf-8"), set()
    for seed in range(ROUNDS):
        (course / name).write_text(damaged(original, random.Random(seed)), encoding="utf-8")
        try:
            assert b"<h1>" in pages_of(course)["en/first-sample.html"], seed
            outcomes.add("built")
        except BuildError as error:
            assert re.match(rf"{re.escape(str(course))}\S+:[1-9]\d*: ", str(error)), seed
            outcomes.add("refused")
    assert outcomes == {"built", "refused"}
