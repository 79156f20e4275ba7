"""A note's concepts, as it is typed."""

import pytest
from playwright.sync_api import expect
from sqlalchemy import select

from askance.store.tables.notes import Note

TEXT = "This is a scam. My order never arrived."
SCAM, UNDELIVERED, OTHER = "scam-claim", "non-delivery", "counterfeit"


@pytest.fixture
def page(visit):
    page = visit("/site?site=typing.example", "member", refused=[422, 503])
    page.fill("#note", TEXT)
    expect(box(page, UNDELIVERED)).to_be_checked()
    return page


@pytest.fixture
def save(page, service):
    def saved():
        page.get_by_role("button", name="Save note").click()
        page.wait_for_url("**#note-*")
        with service.database.transaction() as db:
            note = db.scalar(select(Note).order_by(Note.id.desc()))
        return set(note.concepts), note.confirmed

    return saved


def box(page, concept):
    return page.locator(f"#reading-list [value={concept}]")


def type_and_hold(page, text):
    """The request to read this text, which waits until the test lets it go on."""
    held = []
    page.route("**/concepts/read", lambda route: held.append(route), times=1)
    page.fill("#note", text)
    while not held:
        page.wait_for_timeout(20)
    return held[0]


def release(page, route):
    with page.expect_request_finished():
        route.continue_()
    page.wait_for_timeout(200)  # For the script to act on it.


def test_concepts_that_were_only_shown_are_not_confirmed(save):
    assert save() == ({SCAM, UNDELIVERED}, False)


def test_accepting(page, save):
    page.check("#accept")
    assert save() == ({SCAM, UNDELIVERED}, True)


def test_removing_and_adding(page, save):
    box(page, SCAM).uncheck()
    expect(page.get_by_role("status")).to_contain_text("Removed")
    page.select_option("#other-concept", OTHER)
    page.click("#add-concept")
    assert save() == ({UNDELIVERED, OTHER}, True)


def test_more_typing_keeps_a_correction_and_withdraws_the_acceptance(page, save):
    box(page, SCAM).uncheck()
    page.fill("#note", f"{TEXT} That was in May.")
    assert save() == ({UNDELIVERED}, False)


def test_a_late_reply_does_not_undo_a_correction(page):
    late = type_and_hold(page, f"{TEXT} Again.")
    box(page, SCAM).uncheck()
    release(page, late)
    expect(box(page, SCAM)).not_to_be_checked()
    expect(box(page, SCAM)).to_be_focused()


def test_a_late_reply_does_not_replace_a_newer_one(page):
    late = type_and_hold(page, f"{TEXT} Again.")
    page.fill("#note", "This is a scam.")
    expect(box(page, UNDELIVERED)).to_have_count(0)
    release(page, late)
    assert not box(page, UNDELIVERED).count()


def test_accepting_before_the_reply_confirms_nothing_unseen(page, save):
    type_and_hold(page, f"{TEXT} They sell fake goods.")
    page.check("#accept")
    assert save() == ({SCAM, UNDELIVERED, OTHER}, False)


def test_a_note_can_be_saved_when_reading_fails(page, save):
    type_and_hold(page, "This is a scam.").fulfill(status=503)
    expect(page.get_by_role("status")).to_contain_text("You can still save it")
    assert save() == ({SCAM}, False)


def test_a_refused_note_comes_back_with_its_corrections(page):
    box(page, SCAM).uncheck()
    page.fill("#note", TEXT + " etc." * 1000)
    page.get_by_role("button", name="Save note").click()
    expect(page.get_by_role("alert")).to_contain_text("the limit is 5,000")
    assert page.input_value("#note").startswith(TEXT)
    page.fill("#note", TEXT)
    expect(box(page, SCAM)).not_to_be_checked()
