"""The hosted site on poor hosts, and saved in the browser for use with no network."""

import pytest
from playwright.sync_api import expect

from seedbook.publish.course.folder import read_course
from seedbook.publish.course.site import build_site
from support.cells import button, printed
from support.chromium import SCHOOL_HOST
from support.courses import expect_five_seeds, write_course
from support.server import Handler, serve
from support.workbook import reload, visit

LESSON = "# Edition {}\n\n```python cell a\nprint(1)\n```"


class CarelessHost(Handler):
    """Knows no type for anything but pages, and can go off the air."""

    def guess_type(self, path):
        kind = super().guess_type(path)
        return kind if kind.startswith("text/") else "text/plain"

    def do_GET(self):
        if getattr(self.server.host, "is_down", False):
            self.close_connection = True
        else:
            super().do_GET()


def save_for_offline(page):
    page.get_by_role("button", name="Make available offline").click()
    expect(page.get_by_text("Available offline in this browser")).to_be_visible()


def test_plain_http_and_wrong_types(page):
    with serve(handler=CarelessHost) as host:
        visit(page, host.url.replace("127.0.0.1", SCHOOL_HOST))
        assert page.evaluate("isSecureContext") is False
        expect_five_seeds(page)
        expect(page.locator(".offline-copy")).to_be_hidden()


def test_a_saved_site_works_with_the_host_gone(page):
    with serve(handler=CarelessHost) as host:
        # Only the saved copy can then supply a file.
        host.headers["Cache-Control"] = "no-store"
        visit(page, host.url)
        printed(page, "import sklearn")
        files = [path for path in host.folder.rglob("[!.]*") if path.is_file()]
        size = round(sum(path.stat().st_size for path in files) / 1e6)
        expect(button(page, f"Make available offline ({size} MB)")).to_be_visible()
        page.evaluate("""() => {
            const bar = document.querySelector(".offline-copy progress");
            window.shares = new Set();
            new MutationObserver(() => shares.add(bar.value)).observe(bar, { attributes: true });
        }""")
        save_for_offline(page)
        assert page.evaluate("shares.size") > 10
        host.is_down = True

        assert printed(page, "import pandas\nprint(pandas.Series([1, 2]).sum())") == "3"
        button(page, "Reset").click()
        reload(page)
        expect_five_seeds(page)
        assert printed(page, "import matplotlib.pyplot as plt\nprint(len(plt.plot([1])))") == "1"
        visit(page, host.url + "en/scratch.html")


@pytest.fixture
def editions(tmp_path):
    def publish(number):
        course = write_course(tmp_path / "course", LESSON.format(number))
        build_site(read_course(course), tmp_path / "site")

    publish(1)
    with serve(tmp_path / "site") as host:
        yield host, publish


def test_an_update_waits_until_it_is_whole_and_asked_for_and_keeps_work(page, editions):
    host, publish = editions
    visit(page, host.url + "en/lesson.html")
    page.locator(".cm-content").fill("print('mine')")
    save_for_offline(page)
    check_for_update = """async () => {
        const registration = await navigator.serviceWorker.getRegistration();
        await registration.update();
        const worker = registration.installing ?? registration.waiting;
        while (worker?.state === "installing")
            await new Promise((r) => { worker.onstatechange = r; });
    }"""

    publish(2)
    host.files["en/lesson.html"] = None
    page.evaluate(check_for_update)
    reload(page)
    expect(page.locator("h1")).to_have_text("Edition 1")

    host.files.clear()
    page.evaluate(check_for_update)
    expect(page.get_by_text("A new version is ready")).to_be_visible()
    expect(page.locator("h1")).to_have_text("Edition 1")
    button(page, "Update and reload").click()
    expect(page.locator("h1")).to_have_text("Edition 2")
    expect(page.locator("seedbook-cell")).to_have_js_property("code", "print('mine')")

    button(page, "Remove the offline copy").click()
    expect(page.get_by_role("button", name="Make available offline")).to_be_visible()
    assert page.evaluate("caches.keys()") == []


def test_a_damaged_file_is_never_saved(page, editions):
    host, _ = editions
    visit(page, host.url)
    host.files["charts.js"] = "// from another version"
    page.get_by_role("button", name="Make available offline").click()
    expect(page.get_by_text("could not be saved")).to_be_visible()
    host.files.clear()
    save_for_offline(page)
