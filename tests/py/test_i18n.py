import pytest

from seedbook import i18n
from seedbook.present import markup


@pytest.mark.parametrize(("language", "written"), [("en", "1,797"), ("tr", "1\u00a0797")])
def test_a_count_cannot_be_read_as_a_decimal(monkeypatch, language, written):
    monkeypatch.setattr(i18n, "_language", language)
    assert i18n.grouped(1797) == written


@pytest.mark.parametrize("language", i18n.RIGHT_TO_LEFT)
def test_a_right_to_left_phrase_carries_its_direction(monkeypatch, language):
    monkeypatch.setattr(i18n, "_language", language)
    label = i18n.t("compare.minus", a="SVC", b="MLP")
    assert label.startswith("\u200f\u2067")
    assert label.endswith("\u2069\u200f")
    assert markup.latex(label, []).isprintable()
