"""WCAG 2.2 AA, as far as axe can tell, and a page that fits a phone."""

from support.server import ROOT

PHONE = {"width": 360, "height": 740}
AXE = ROOT / "node_modules/axe-core/axe.min.js"
TAGS = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]


def violations(page):
    page.evaluate(AXE.read_text("utf-8"))
    return page.evaluate(
        """async tags => {
            const options = { runOnly: tags, resultTypes: ["violations"], preload: false };
            return (await axe.run(options)).violations.flatMap(({ id, nodes }) =>
                nodes.map((node) => `${id} at ${node.target}: ${node.failureSummary}`));
        }""",
        TAGS,
    )


def sideways_scroll(page):
    return page.evaluate("document.documentElement.scrollWidth - innerWidth")


def assert_accessible(page):
    """As the page now stands, in light and in dark."""
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        found = violations(page)
        assert not found, "\n".join([scheme, *found])
    assert sideways_scroll(page) <= 0
