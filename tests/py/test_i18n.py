import pytest

from seedbook import i18n


@pytest.mark.parametrize(("language", "written"), [("en", "1,797"), ("tr", "1\u00a0797")])
def test_a_count_cannot_be_read_as_a_decimal(monkeypatch, language, written):
    monkeypatch.setattr(i18n, "_language", language)
    assert i18n.grouped(1797) == written
