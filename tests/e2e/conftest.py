"""Browser tests run against dist/site, which `python3 build.py site` writes."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from support.cells import cells_page
from support.chromium import SCHOOL_HOST, launch_options
from support.server import serve
from support.workbook import SCRATCH, course_pages, visit

LOOPBACK_NAMES = ("127.0.0.1", "localhost", SCHOOL_HOST)
PATIENCE_MS = 120_000
expect.set_options(timeout=PATIENCE_MS)


# Per module: Playwright's event loop would otherwise stay running under later desktop tests.
@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(**launch_options())


@pytest.fixture
def site():
    with serve() as host:
        yield host


@pytest.fixture
def new_context(browser):
    """Opens browser profiles. The test fails if one leaves loopback or has an uncaught error."""
    contexts, faults = [], []

    def note_request(request):
        address = urlsplit(request.url)
        if address.scheme.startswith("http") and address.hostname not in LOOPBACK_NAMES:
            faults.append(f"request to {request.url}")

    def open_context(**options):
        context = browser.new_context(**options)
        context.set_default_timeout(PATIENCE_MS)
        context.on("request", note_request)
        context.on("weberror", lambda event: faults.append(event.error.stack or str(event.error)))
        contexts.append(context)
        return context

    yield open_context
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def page(new_context):
    return new_context().new_page()


@pytest.fixture
def cell_page(page, site):
    """A page with one empty cell, for `support.cells.run` and `printed`."""
    page.goto(site.publish("cells.html", cells_page("")))
    return page


@pytest.fixture
def course(site):
    """The site, with the pages of tests/fixtures/workbook-course in place of its own."""
    site.files.update(course_pages())
    return site


@pytest.fixture
def scratch(page, course):
    return visit(page, course.url + SCRATCH)
