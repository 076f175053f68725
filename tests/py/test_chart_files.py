"""Charts as files, whatever their labels say, and a renderer whose failure stays its own."""

import sys
from xml.etree import ElementTree

import numpy as np
import pytest
from sklearn.dummy import DummyClassifier

import seedbook as sb
from seedbook.present import rendering

NAMES = ["a\x0bb", "\x1b[0m", "a\uffff", "a\u2028b", "a\nb", "\\", '"', "'", "<&", "😀", 'a\\"]']
SWEEP = sb.Sweep.from_scores([[0.9, 0.91, 0.92], [0.8, 0.85, 0.81]])
SOURCES = sb.variance_sources(SWEEP)


@pytest.mark.parametrize(
    ("name", "start"), [("a.svg", b"<svg"), ("a.PDF", b"%PDF-"), ("a.png", b"\x89PNG")]
)
def test_the_name_chooses_the_format(tmp_path, name, start):
    SWEEP.save_chart(tmp_path / name)
    assert (tmp_path / name).read_bytes().startswith(start)


def test_a_later_chart_can_be_chosen(tmp_path):
    SOURCES.save_chart(tmp_path / "a.svg", chart=1)
    assert (
        SOURCES.plot().charts[1].title in ElementTree.parse(tmp_path / "a.svg").getroot().itertext()
    )


def test_any_label_gives_well_formed_svg():
    results = [
        sb.confusion_spread(sb.seed_sweep(DummyClassifier(), np.zeros((110, 1)), NAMES * 10))
    ]
    for name in NAMES:
        a, b = (
            sb.Sweep.from_scores(scores, name=name + end, metric=name)
            for scores, end in [([0.9, 0.91, 0.92], ""), ([0.5, 0.52, 0.51], "2")]
        )
        results += [a, sb.compare(a, b)]
    specs = [chart.standalone() for result in results for chart in result.plot().charts]
    drawings = [ElementTree.fromstring(svg) for svg in rendering.render(specs, "svg")]
    assert len(drawings) == len(specs)
    assert {"a b", "\\", '"', "<&", "😀"} <= set(drawings[0].itertext())


def test_mistakes_are_named_and_write_nothing(tmp_path, monkeypatch):
    with pytest.raises(sb.SeedbookError, match=r"\.svg, \.pdf or \.png"):
        SWEEP.save_chart(tmp_path / "a.jpg")
    with pytest.raises(sb.SeedbookError, match=r"no chart 7\. The charts are: 0 \("):
        SWEEP.save_chart(tmp_path / "a.svg", chart=7)
    with pytest.raises(sb.SeedbookError, match="has no chart"):
        sb.audit("x = 1").save_chart(tmp_path / "a.svg")
    with monkeypatch.context() as browser, pytest.raises(sb.SeedbookError, match="press SVG"):
        browser.setattr(sys, "platform", "emscripten")
        SWEEP.save_chart(tmp_path / "a.svg")
    assert not list(tmp_path.iterdir())
