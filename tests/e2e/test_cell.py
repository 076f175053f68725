"""The `<seedbook-cell>` element: its source, its editor, and the life of a run."""

import re

import pytest
from playwright.sync_api import expect

from support.cells import button, cells_page, printed, run, start

SPIN = "print('spinning')\nwhile True: pass"


def code_of(cell):
    return cell.evaluate("cell => cell.code")


def test_source_is_read_however_the_page_holds_it(page, site):
    body = """
    <seedbook-cell>
        for i in range(2):

            print(i &lt; 1)
    </seedbook-cell>
    <seedbook-cell>
      <pre>x = 1\ny = 2</pre>
      <div slot="footer"><pre>not the source</pre></div>
    </seedbook-cell>
    <seedbook-cell><script type="text/python">
      print(1<2, "<b>&amp;")
    </script></seedbook-cell>
    <seedbook-cell>z = 3<button slot="actions">Check</button></seedbook-cell>
    <script>
      const made = document.body.appendChild(document.createElement("seedbook-cell"));
      made.textContent = "made = True";
      window.atOnce = made.code;
    </script>"""
    page.goto(
        site.publish("forms.html", f'<!doctype html><script src="seedbook.js"></script>{body}')
    )
    assert page.locator("seedbook-cell").evaluate_all("cells => cells.map(cell => cell.code)") == [
        "for i in range(2):\n\n    print(i < 1)",
        "x = 1\ny = 2",
        'print(1<2, "<b>&amp;")',
        "z = 3",
        "made = True",
    ]
    assert page.evaluate("atOnce") == "made = True"
    expect(page.get_by_role("textbox").last).to_have_text("made = True")
    expect(button(page, "Check")).to_be_visible()


def test_code_set_before_the_script_loads_is_kept_and_two_scripts_do_no_harm(page, site):
    html = """<!doctype html><seedbook-cell>old</seedbook-cell>
    <script>document.querySelector("seedbook-cell").code = "new"</script>
    <script src="seedbook.js"></script><script src="seedbook.js"></script>"""
    page.goto(site.publish("late.html", html))
    expect(page.get_by_role("textbox")).to_have_text("new")


def test_cells_share_one_python_and_run_in_the_order_asked(page, site):
    page.goto(site.publish("two.html", cells_page("x = 6", "print(x * 7)\n'last value'")))
    results = page.evaluate("""() => {
        const [first, second] = document.querySelectorAll("seedbook-cell");
        const loose = document.createElement("seedbook-cell");
        loose.code = "import asyncio\\nawait asyncio.sleep(0)\\nprint(x)";
        const runs = [first.run(), second.run(), loose.run()];
        loose.code = "print(x + 1)";
        return Promise.all([...runs, loose.run()]);
    }""")
    assert results == [{"stdout": text, "error": None} for text in ("", "42\n", "6\n", "7\n")]
    second = page.locator("seedbook-cell").nth(1)
    expect(second.locator(".stream.value")).to_have_text("'last value'")
    expect(second.locator(".card > [aria-live]")).to_have_text("42 'last value'")


def test_keyboard_alone_edits_runs_and_leaves(page, site):
    page.goto(site.publish("keys.html", cells_page("")))
    cell = page.locator("seedbook-cell")
    page.keyboard.press("Tab")
    expect(page.get_by_role("textbox", name="Python code")).to_be_focused()
    page.keyboard.press("Tab")
    expect(button(page, "Run")).to_be_focused()

    page.keyboard.press("Shift+Tab")
    page.keyboard.type("if True:\nprint(2 + 3)")
    page.keyboard.press("Tab")
    assert code_of(cell) == "if True:\n        print(2 + 3)"
    page.keyboard.press("Shift+Enter")
    expect(cell.locator(".stream")).to_have_text("5")
    assert code_of(cell).count("\n") == 1
    page.keyboard.press("Escape")
    page.keyboard.press("Tab")
    expect(button(page, "Run")).to_be_focused()


def test_reset_can_be_undone(page, site):
    page.goto(site.publish("reset.html", cells_page("x = 1")))
    cell = page.locator("seedbook-cell")
    editor = page.get_by_role("textbox")
    editor.fill("my own work")
    button(page, "Reset").click()
    assert code_of(cell) == "x = 1"
    button(page, "Undo reset").click()
    assert code_of(cell) == "my own work"

    button(page, "Reset").click()
    editor.press("ControlOrMeta+z")
    assert code_of(cell) == "my own work"
    expect(button(page, "Reset")).to_be_visible()


def test_a_traceback_shows_the_students_lines_only(cell_page):
    result = run(cell_page, "print('before')\ndef half(n):\n    return n / 0\nhalf(3)")
    assert result["stdout"] == "before\n"
    assert "return n / 0" in result["error"]
    assert result["error"].strip().endswith("ZeroDivisionError: division by zero")
    assert "seedbook" not in result["error"]
    assert "pyodide" not in result["error"]
    expect(cell_page.locator(".failure-message")).to_have_text("ZeroDivisionError division by zero")
    expect(cell_page.get_by_role("group", name="Traceback")).to_contain_text("half(3)")
    expect(cell_page.locator(".failed-line")).to_have_text("half(3)")

    assert "SyntaxError" in run(cell_page, "x = 1\ny = (")["error"]
    expect(cell_page.locator(".failed-line")).to_have_text("y = (")
    assert run(cell_page, "raise ValueError('<img src=x>')")["error"]
    expect(cell_page.locator(".failure-message")).to_contain_text("<img src=x>")


def test_stop_ends_an_endless_loop_and_the_next_run_works(cell_page):
    printed(cell_page, "kept = 1")
    start(cell_page, SPIN)
    expect(cell_page.locator(".stream")).to_have_text("spinning")
    button(cell_page, "Stop").click()
    result = cell_page.evaluate("pending")
    assert result["stdout"] == "spinning\n"
    assert "variables were lost" in result["error"]
    expect(cell_page.locator(".failure")).to_contain_text("variables were lost")
    expect(cell_page.locator(".stream")).to_have_text("spinning")
    expect(button(cell_page, "Run")).to_be_focused()
    assert code_of(cell_page.locator("seedbook-cell")) == SPIN
    assert printed(cell_page, "print('kept' in globals())") == "False"


def test_stopping_a_waiting_cell_spares_the_running_one(page, site):
    page.goto(site.publish("queue.html", cells_page(SPIN, "print('never')")))
    first, second = page.locator("seedbook-cell").all()
    start(page)
    expect(first.locator(".stream")).to_be_visible()
    button(second, "Run").click()
    expect(second.get_by_role("status")).to_have_text("Waiting for another cell…")
    button(second, "Stop").click()
    expect(second.locator(".failure")).to_have_text("Stopped before the code started.")
    assert first.evaluate("cell => cell.running")

    first.evaluate("cell => document.body.append(cell)")
    assert page.locator("seedbook-cell").last.evaluate("cell => cell.running")
    page.locator("seedbook-cell").last.evaluate("cell => cell.remove()")
    assert "Stopped" in page.evaluate("pending")["error"]


def test_endless_printing_and_a_full_memory_leave_the_page_usable(cell_page):
    start(cell_page, "import sys\nwhile True: print('x' * 50); print('!', file=sys.stderr)")
    expect(cell_page.locator(".output > .note")).to_be_visible()
    button(cell_page, "Stop").click()
    assert set(cell_page.evaluate("pending")["stdout"]) == {"x", "\n"}
    assert cell_page.locator(".output").bounding_box()["height"] < 3000

    assert "MemoryError" in run(cell_page, "bytearray(2**31 - 99), bytearray(2**31 - 99)")["error"]
    assert printed(cell_page, "print('alive')") == "alive"


def test_a_crash_is_explained_and_the_next_run_works(browser, site):
    # Not the `page` fixture, which would take the worker's crash for a fault of the page.
    with browser.new_page() as page:
        page.goto(site.publish("crash.html", cells_page("import os; os.abort()")))
        assert "crashed" in run(page)["error"]
        expect(page.locator(".failure")).to_contain_text("variables were lost")
        assert printed(page, "print('alive')") == "alive"


def test_input_is_answered_in_place_or_stopped(cell_page):
    start(cell_page, "name = input('Name? ')\nprint('Hello', name)")
    field = cell_page.get_by_role("textbox", name="Name?")
    expect(field).to_be_focused()
    field.fill("سارا")
    field.press("Enter")
    assert cell_page.evaluate("pending") == {"stdout": "Hello سارا\n", "error": None}
    expect(cell_page.locator(".stream")).to_have_text("Name? سارا Hello سارا")

    start(cell_page, "input()")
    field = cell_page.get_by_role("textbox", name="Your answer")
    expect(field).to_be_visible()
    button(cell_page, "Stop").click()
    assert "Stopped" in cell_page.evaluate("pending")["error"]
    expect(field).to_have_count(0)


def test_a_hook_runs_first_and_can_refuse_or_be_stopped(page, site):
    page.goto(site.publish("hook.html", cells_page("print(x)", "x = 5")))
    outcome = page.evaluate("""async () => {
        const [cell, needed] = document.querySelectorAll("seedbook-cell");
        const events = [];
        for (const name of ["edit", "start", "end"])
            cell.addEventListener(`seedbook-${name}`, () => events.push(name));
        cell.beforeRun = (signal) => needed.run({ signal });
        cell.code = "print(x + 1)";
        const after = await cell.run();
        const outputs = cell.outputs;

        needed.code = "while True: pass";
        const stopping = cell.run();
        cell.stop();
        const stopped = await stopping;
        cell.beforeRun = async () => "Not yet.";
        return { after, outputs, stopped, refused: await cell.run(), events };
    }""")
    assert outcome["after"] == {"stdout": "6\n", "error": None}
    assert outcome["outputs"] == [{"kind": "stdout", "text": "6\n"}]
    assert "Stopped" in outcome["stopped"]["error"]
    assert outcome["refused"] == {"stdout": "", "error": "Not yet."}
    assert outcome["events"] == ["edit", *["start", "end"] * 3]
    expect(button(page, "Stop")).to_have_count(0)


def test_diagnostics_are_underlined_and_listed(page, site):
    page.goto(site.publish("lint.html", cells_page("a = 1\nb = shuffle(a)")))
    page.locator("seedbook-cell").evaluate("""cell => cell.setDiagnostics([
        { line: 2, column: 4, endColumn: 11, message: "No seed." },
        { line: 99, column: 99, message: "Past the end." },
    ])""")
    expect(page.locator(".diagnostic")).to_have_text("shuffle")
    expect(page.get_by_role("listitem").first).to_have_text("Line 2: No seed.")


def test_far_cells_of_a_long_page_get_their_editors_when_reached(page, site):
    page.goto(site.publish("many.html", cells_page(*(f"x = {i}" for i in range(100)))))
    cells = page.locator("seedbook-cell")
    assert page.get_by_role("textbox").count() < 50
    cells.last.evaluate("cell => { cell.code = 'set = 1'; }")
    expect(cells.last.locator(".editor")).to_have_text("set = 1")
    cells.last.scroll_into_view_if_needed()
    expect(cells.last.get_by_role("textbox")).to_have_text("set = 1")
    cells.nth(60).locator(".editor > pre").focus()
    expect(cells.nth(60).get_by_role("textbox")).to_be_focused()


def test_loading_shows_what_is_happening(cell_page):
    cell_page.locator("seedbook-cell").evaluate("""cell => {
        const status = cell.shadowRoot.querySelector(".status");
        window.said = [];
        new MutationObserver(() => said.push(status.textContent))
            .observe(status, { childList: true, subtree: true });
    }""")
    printed(cell_page, "import pandas")
    said = "|".join(cell_page.evaluate("said"))
    assert re.search(r"Downloading Python…[\d.]+ of [\d.]+ MB.*Loading pandas….*Done in", said)


@pytest.mark.parametrize("hindrance", ["missing", "unsupported"])
def test_a_failed_start_names_its_cause_and_can_be_retried(page, site, hindrance):
    if hindrance == "missing":
        runtime = (path for path in (site.folder / "runtime").rglob("*") if path.is_file())
        site.files |= {path.relative_to(site.folder).as_posix(): None for path in runtime}
        cause = "a file is missing"
    else:
        page.add_init_script("window.hidden = WebAssembly; delete window.WebAssembly")
        cause = "This browser cannot run Python"
    page.goto(site.publish("broken.html", cells_page("print('mended')")))
    assert cause in run(page)["error"]
    expect(page.locator(".failure")).to_contain_text(cause)

    site.files.clear()
    page.evaluate("() => { window.WebAssembly ??= hidden; }")
    button(page, "Try again").click()
    expect(page.locator(".stream")).to_have_text("mended")
