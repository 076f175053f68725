"""One test for each way in which a student's work could be lost."""

import contextlib
import json

import pytest
from playwright.sync_api import Error, expect

from support.workbook import (
    BLOCK_STORAGE,
    FIXTURES,
    LESSON,
    SCRATCH,
    cell,
    choose,
    downloaded,
    expect_code,
    press,
    ready,
    reload,
    run,
    visit,
    write,
    write_course,
)

ORIGINAL = "print(sum(heights))"
NOT_SAVING = "Your work is not being saved."
# A tab that the browser has frozen hears nothing from the others.
DEAFEN = 'Object.defineProperty(BroadcastChannel.prototype, "onmessage", { set() {} })'


@pytest.fixture
def lesson(page, course):
    return visit(page, course.url + LESSON)


def total(page):
    return cell(page, "total")


def second_tab(page):
    return visit(page.context.new_page(), page.url)


def new_edition(page, course, old, new):
    html = course.files[LESSON].decode()
    assert old in html
    course.publish(LESSON, html.replace(old, new))
    reload(page)


def test_code_answers_and_progress_survive_a_reload_at_once(lesson, course):
    lesson.get_by_label("The same sample").check()
    press(lesson.locator("#why-seed"), "Check answer")
    lesson.locator("#mean input").first.fill("2")
    lesson.get_by_label("No", exact=True).check()
    press(lesson, "Hint 1 of 2")
    press(lesson, "Solution")
    press(lesson, "Report to hand in")
    lesson.get_by_label("Your name").fill("Sara")
    press(lesson, "Cancel")
    write(total(lesson), "x = ")
    lesson.keyboard.type("1234567890")
    reload(lesson)

    expect_code(total(lesson), "x = 1234567890")
    expect(lesson.locator(".versions .note")).to_have_count(0)
    expect(lesson.locator("#why-seed [role=status]")).to_contain_text("That’s right.")
    expect(lesson.locator("#mean input").first).to_have_value("2")
    expect(lesson.get_by_label("No", exact=True)).to_be_checked()
    expect(lesson.locator(".hint:visible")).to_have_count(1)
    expect(lesson.locator(".solution:visible")).to_have_count(1)
    press(lesson, "Report to hand in")
    expect(lesson.get_by_label("Your name")).to_have_value("Sara")
    visit(lesson, course.url + "index.html")
    expect(lesson.locator(".lesson-progress")).to_have_text("1 of 5 done")


def test_a_predictions_explanation_survives_a_reload(lesson):
    explanation = lesson.locator("#twice [role=status]")
    press(lesson, "Find out")
    expect(explanation).to_have_text("Nothing seeds the generator.")
    reload(lesson)
    expect(explanation).to_have_text("Nothing seeds the generator.")


def test_work_survives_a_crash(lesson):
    address, context = lesson.url, lesson.context
    write(total(lesson), "typed = 'just before'")
    with lesson.expect_event("crash"), contextlib.suppress(Error):
        lesson.goto("chrome://crash")
    expect_code(total(visit(context.new_page(), address)), "typed = 'just before'")


def test_reset_can_be_undone_and_is_saved_either_way(lesson):
    write(total(lesson), "mine")
    press(total(lesson), "Reset")
    press(total(lesson), "Undo reset")
    expect_code(total(reload(lesson)), "mine")
    press(total(lesson), "Reset")
    expect_code(total(reload(lesson)), ORIGINAL)
    assert b"mine" not in downloaded(lesson, "Export all work")

    press(total(lesson), "Undo reset")
    expect_code(total(reload(lesson)), "mine")
    press(total(lesson), "Reset")
    write(total(lesson), "anew")
    expect_code(total(reload(lesson)), "anew")
    expect(lesson.get_by_role("button", name="Undo reset")).to_have_count(0)
    expect(lesson.locator(".versions .note")).to_have_count(0)


def test_two_tabs_follow_each_other(lesson):
    other = second_tab(lesson)
    write(total(lesson), "first")
    expect_code(total(other), "first")
    write(cell(other, "reuse"), "second")
    write(total(other), "third")
    expect_code(total(lesson), "third")
    other.close()
    expect_code(cell(reload(lesson), "reuse"), "second")
    expect(lesson.locator(".versions .note")).to_have_count(0)


def test_a_stale_tab_cannot_overwrite_another(lesson):
    stale = lesson.context.new_page()
    stale.add_init_script(DEAFEN)
    visit(stale, lesson.url)
    write(total(lesson), "an hour of work")
    write(total(stale), "a slip")

    expect(lesson.locator(".versions")).to_contain_text(["an hour of work"])
    expect_code(total(lesson), "a slip")
    press(lesson, "Use this version")
    press(reload(lesson), "Discard it")
    expect_code(total(reload(lesson)), "an hour of work")
    expect(lesson.locator(".versions .note")).to_have_count(0)


def test_a_new_edition_shows_both_versions_of_an_edited_cell(lesson, course):
    write(total(lesson), "mine")
    new_edition(lesson, course, ORIGINAL, "print(len(heights))")
    notice = lesson.locator(".versions .note code")
    expect_code(total(lesson), "mine")
    write(total(lesson), "still mine")
    reload(lesson)
    expect(notice).to_have_text("print(len(heights))")

    press(lesson, "Use the new version")
    expect_code(total(reload(lesson)), "print(len(heights))")
    expect(notice).to_have_text("still mine")


def test_keeping_ones_own_version_settles_the_notice(lesson, course):
    write(total(lesson), "mine")
    new_edition(lesson, course, ORIGINAL, "print(len(heights))")
    press(lesson, "Keep mine")
    expect_code(total(reload(lesson)), "mine")
    expect(lesson.locator(".versions .note")).to_have_count(0)


def test_a_saved_copy_never_hides_the_teachers_update(lesson, course):
    write(total(lesson), "mine")
    press(total(lesson), "Reset")
    new_edition(lesson, course, ORIGINAL, "print(len(heights))")
    expect_code(total(lesson), "print(len(heights))")
    expect(lesson.locator(".versions .note")).to_have_count(0)
    press(total(lesson), "Undo reset")
    expect_code(total(lesson), "mine")
    expect(lesson.locator(".versions .note code")).to_have_text("print(len(heights))")


def test_work_outlasts_a_removed_cell_and_a_new_address(lesson, course):
    write(total(lesson), "<b>mine</b>")
    moved = course.publish("en/moved.html", course.files[LESSON])
    new_edition(lesson, course, '"total"', '"another"')
    expect(lesson.locator(".leftovers code")).to_have_text("<b>mine</b>")
    expect_code(total(visit(lesson, moved)), "<b>mine</b>")


def test_with_storage_blocked_all_runs_and_work_can_be_taken_along(page, course, new_context):
    page.context.add_init_script(BLOCK_STORAGE)
    visit(page, course.url + LESSON)
    banner = page.get_by_role("alert")
    expect(banner).to_contain_text(NOT_SAVING)
    write(total(page), "print(max(heights))")
    assert run(total(page)) == "40"

    elsewhere = visit(new_context().new_page(), page.url)
    choose(elsewhere, "Import work", "work.json", downloaded(banner, "Export all work"))
    expect_code(total(elsewhere), "print(max(heights))")
    with page.expect_event("dialog") as asked:
        page.close(run_before_unload=True)
    assert asked.value.type == "beforeunload"
    asked.value.accept()


def test_full_storage_is_announced_and_saving_resumes(page, course):
    def set_quota(**size):
        origin = course.url.split("/some/")[0]
        devtools.send("Storage.overrideQuotaForOrigin", {"origin": origin, **size})

    devtools = page.context.new_cdp_session(page)
    set_quota(quotaSize=1)
    visit(page, course.url + LESSON)
    write(total(page), "too much")
    expect(page.get_by_role("alert")).to_contain_text("storage is full")
    set_quota()
    write(cell(page, "reuse"), "fits")
    expect(page.get_by_text(NOT_SAVING)).to_have_count(0)
    expect_code(total(reload(page)), "too much")


def test_work_stored_by_a_newer_seedbook_is_left_alone(lesson):
    lesson.evaluate("new Promise(done => indexedDB.open('seedbook-work', 2).onsuccess = done)")
    write(total(lesson), "mine")
    expect(lesson.get_by_role("alert")).to_contain_text("newer version of Seedbook")


def test_an_import_never_destroys_newer_or_older_work(lesson, new_context):
    write(total(lesson), "old")
    old = downloaded(lesson, "Export all work")
    write(total(lesson), "new")
    new = downloaded(lesson, "Export all work")
    elsewhere = visit(new_context().new_page(), lesson.url)
    write(cell(elsewhere, "reuse"), "only here")

    for page, files in [(lesson, [old, old]), (elsewhere, [old, new])]:
        for content in files:
            choose(reload(page), "Import work", "work.json", content)
            expect(page.get_by_text("Your work was imported.")).to_be_visible()
        expect_code(total(page), "new")
        expect(page.locator(".versions code")).to_have_text(["old"])
    expect_code(cell(elsewhere, "reuse"), "only here")


def test_the_version_1_sample_opens_on_every_page(lesson, course):
    sample = (FIXTURES / "work-v1.json").read_bytes()
    choose(lesson, "Import work", "cut.json", sample[:-9])
    expect(lesson.get_by_text("cut.json is not a complete file")).to_be_visible()
    expect_code(total(lesson), ORIGINAL)

    choose(lesson, "Import work", "work.json", sample)
    expect(lesson.get_by_text("Your work was imported.")).to_be_visible()
    expect_code(total(lesson), 'print("بذر 種", sum(heights))')
    expect(lesson.locator(".tally")).to_have_text("1 of 5 done")
    exported = json.loads(downloaded(lesson, "Export all work"))["entries"]
    assert sorted(map(str, exported)) == sorted(map(str, json.loads(sample)["entries"]))
    assert run(visit(lesson, course.url + SCRATCH).locator("seedbook-cell")) == "[0, 128, 255]"


@pytest.mark.parametrize("value", [None, -1.5, "x", [[]], {"code": 1, "answers": [{}], "kind": 2}])
def test_imported_values_of_the_wrong_shape_break_nothing(lesson, course, value):
    file = json.loads((FIXTURES / "work-v1.json").read_bytes())
    file["entries"] = [{**entry, "value": value} for entry in file["entries"]]
    choose(lesson, "Import work", "work.json", json.dumps(file))
    expect(lesson.get_by_text("Your work was imported.")).to_be_visible()
    expect_code(total(reload(lesson)), ORIGINAL)
    expect_code(visit(lesson, course.url + SCRATCH).locator("seedbook-cell"), "")


@pytest.mark.parametrize("setting", ["saving", "blocked", "file"])
def test_switching_language_keeps_the_place_and_the_work(page, course, setting, tmp_path):
    if setting == "blocked":
        page.context.add_init_script(BLOCK_STORAGE)
    visit(page, (write_course(tmp_path) if setting == "file" else course.url) + LESSON)
    write(total(page), "mine")
    for blank, answer in zip(page.locator("#mean input").all(), ["25", "seed"], strict=True):
        blank.fill(answer)
    press(page.locator("#mean"), "Check answer")
    page.locator("#repeatable").evaluate("exercise => exercise.scrollIntoView()")

    with page.expect_navigation():
        page.locator("a[hreflang=fa]").first.dispatch_event("click")
    expect_code(total(ready(page)), "mine")
    expect(page.locator("#mean .note.success")).to_have_count(1)
    expect(page.locator("#repeatable")).to_be_in_viewport()
    assert "mine" not in page.url
