from playwright.sync_api import expect

from askance.store.tables.notes import Note
from tests.browser.usable import assert_usable
from tests.serving import add_account


def test_labelling_by_keyboard_alone(service, visit):
    with service.database.transaction() as db:
        author = add_account(db, "labelled")
        for thing in ("parcel", "kettle", "lamp", "chair"):
            db.add(Note(site="keys.example", author=author, text=f"About my {thing}", concepts={}))
    page = visit("/workbench", "expert")
    page.wait_for_selector("#question", timeout=180_000)
    page.wait_for_load_state()
    assert_usable(page)

    def press(key):
        with page.expect_navigation():
            page.keyboard.press(key)

    box = page.locator("[name=concept][value=spam]")
    was_ticked = box.is_checked()
    page.keyboard.type(page.locator("label", has=box).locator("kbd").inner_text())
    assert box.is_checked() != was_ticked
    page.keyboard.type("+unusual")  # Its letters are shortcuts elsewhere.
    press("Enter")
    last = page.locator("form[action*=undo]")
    expect(last).to_contain_text("unusual")
    press("s")
    expect(last).to_contain_text("skipped")
    press("u")
    press("r")
    expect(page.locator("tbody tr", has_text="unusual")).to_have_count(1)
    expect(page.locator("tbody")).not_to_contain_text("skipped")
    assert_usable(page)
    page.get_by_role("link", name="Change").click()
    expect(page.locator("#question .notice")).to_contain_text("unusual")
    assert_usable(page)

    page.goto("/workbench")
    page.get_by_role("link", name="Rename a concept").click()
    page.get_by_label("Concept", exact=True).select_option("unusual")
    assert_usable(page)
    page.get_by_label("New name").fill("odd parcel")
    page.get_by_role("button", name="Rename").click()
    expect(page.locator("main li", has_text="odd parcel")).to_contain_text("in 1 answer")
