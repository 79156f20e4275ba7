"""No action loses typed text, and none is done twice."""

import pytest
from playwright.sync_api import expect
from sqlalchemy import delete, func, select

from askance.community import accounts
from askance.store.tables.accounts import Credential
from askance.store.tables.notes import Note
from tests.browser.usable import assert_usable
from tests.serving import on_two_workers, session_secret
from tests.watched import USER, raise_alert

HALF, PASSWORD = "This is a scam. My order never arrived, and", "seven made-up herons wade"
with_and_without_scripts = pytest.mark.parametrize("scripts", [True, False])
# The first tap reaches the service, and the browser drops its reply.
_FIRST_TAP = """button => {
    const body = new FormData(button.form, button);
    const isPlain = button.form.enctype !== "multipart/form-data";
    fetch(button.form.getAttribute("action"), {
        method: "POST", body: isPlain ? new URLSearchParams(body) : body, redirect: "manual",
        credentials: button.form.csrf.value ? "same-origin" : "omit", keepalive: true,
    });
}"""


def tap(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name, exact=True).click()


def tap_twice(page, name):
    page.get_by_role("button", name=name, exact=True).evaluate(_FIRST_TAP)
    tap(page, name)
    expect(page.get_by_role("alert")).to_have_count(0)


def sign_in(page, name):
    page.get_by_label("Name").fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    tap(page, "Sign in")


@on_two_workers
def test_a_double_tap_does_it_once_and_reports_no_failure(visit):
    page = visit("/signup?next=/site?site=twice.example")
    page.locator("main [name=name]").fill("tapper")
    page.locator("main [type=password]").fill(PASSWORD)
    tap_twice(page, page.locator("main button.primary").inner_text())
    page.fill("#note", "Slow post.")
    tap_twice(page, "Save note")
    expect(page.locator("#notes .entries > li")).to_have_count(1)
    page.locator("#notes summary").click()
    tap_twice(page, "Delete this note")
    page.goto("/lists")
    page.set_input_files(
        "#file", {"name": "a.txt", "mimeType": "text/plain", "buffer": b"a.example"}
    )
    tap_twice(page, "Upload and check")
    page.goto("/lists")
    expect(page.locator("tbody tr")).to_have_count(1)
    page.goto("/account")
    page.fill("#label", "Laptop")
    tap_twice(page, "Make a token")
    assert page.input_value("#secret").startswith("askance_")
    page.reload()
    expect(page.get_by_role("button", name="Revoke")).to_have_count(1)
    assert not page.locator("#secret").count() and not page.input_value("#label")


def test_a_reviewer_taps_twice_and_goes_back(visit, service):
    alert = raise_alert(service.database, user=f"{USER}-again")
    page = visit(f"/watch/alerts/{alert.id}", "reviewer")
    page.get_by_label("Reason").fill("Worth a look")
    page.get_by_role("link", name="timeline").click()
    page.get_by_label("Reason to unmask").fill("Case 42")
    tap_twice(page, "Unmask")
    page.get_by_role("link", name="Audit trail").click()
    expect(page.get_by_text("Case 42")).to_have_count(1)
    page.go_back()
    expect(page.get_by_label("Reason to unmask")).to_be_empty()
    page.get_by_role("link", name=f"Alert {alert.id}").first.click()
    expect(page.get_by_label("Reason")).to_have_value("Worth a look")
    tap_twice(page, "Confirm")
    expect(page.get_by_label("Reason")).to_be_empty()


@with_and_without_scripts
def test_back_and_reload_after_a_post(visit, service, scripts):
    page = visit("/", "member", java_script_enabled=scripts, refused=[422])
    page.fill("#text", f"See back{scripts:d}.example or paypa1.example")
    tap(page, "Check")
    page.get_by_role("link", name="back").click()
    page.go_back()
    expect(page.locator(".found a")).to_have_count(2)
    page.go_forward()
    page.fill("#note", "x" * 5001)
    tap(page, "Save note")
    for _ in range(2):
        page.fill("#note", "Slow post.")
        tap(page, "Save note")
        page.reload()
        page.go_back()
    with service.database.session() as db:
        assert (
            db.scalar(select(func.count(Note.id)).filter_by(site=f"back{scripts:d}.example")) == 1
        )


@with_and_without_scripts
def test_half_a_note_outlasts_a_rating_and_a_deletion(visit, scripts):
    page = visit(f"/site?site=half{scripts:d}.example", "member", java_script_enabled=scripts)
    page.fill("#note", "Slow post.")
    tap(page, "Save note")
    page.fill("#note", HALF)
    page.get_by_label("Private").check()
    for stars in 2, 4, 2:
        tap(page, f"{stars} stars")
        expect(page.locator("#rating")).to_contain_text(f"You gave it {stars}")
    page.locator("#notes summary").click()
    tap(page, "Delete this note")
    expect(page.locator("#notes")).to_contain_text("No notes")
    expect(page.locator("#note")).to_have_value(HALF)
    expect(page.get_by_label("Private")).to_be_checked()


def test_a_draft_keeps_its_corrections_and_its_site_until_it_is_discarded(visit):
    page = visit("/site?site=draft.example/basket", "member")
    page.fill("#note", HALF)
    page.locator("#reading-list [value=scam-claim]").uncheck()
    page.goto("/site?site=another.example")
    expect(page.locator("#note")).to_be_empty()
    page.goto("/site?site=draft.example")
    expect(page.locator("#reading-list [value=non-delivery]")).to_be_checked()
    expect(page.locator("#reading-list [value=scam-claim]")).not_to_be_checked()
    tap(page, "Discard it")
    expect(page.locator("#note")).to_be_empty()
    page.fill("#note", HALF)
    tap(page, "Sign out")
    assert not page.evaluate("sessionStorage.length")


@with_and_without_scripts
def test_text_outlasts_an_expired_sign_in(visit, service, scripts):
    with service.database.transaction() as db:
        member = accounts.add(db, f"lapsed{scripts:d}", PASSWORD)
    start = f"/signin?next=/site?site=lapsed{scripts:d}.example"
    page = visit(start, java_script_enabled=scripts, refused=[401, 403])
    sign_in(page, member.name)
    page.fill("#note", HALF)
    page.get_by_label("Private").check()
    with service.database.transaction() as db:
        db.execute(delete(Credential).filter_by(account_id=member.id))
    tap(page, "Save note")
    expect(page.get_by_label("Your text")).to_have_value(HALF)
    if scripts:
        assert_usable(page)
        page.get_by_role("link", name="Sign in and go on").click()
        sign_in(page, member.name)
        tap(page, "Save note")
    else:
        with page.context.expect_page() as opened:
            page.get_by_role("link", name="Sign in and go on").click()
        sign_in(opened.value, member.name)
        tap(page, "Send again")
        tap(page, "Send again")  # Now under the new sign-in.
    expect(page.locator("#notes .entries .user-text")).to_have_text(HALF)
    expect(page.locator("#notes .badge", has_text="Private")).to_be_visible()
    expect(page.locator("#note")).to_be_empty()


def test_a_draft_is_not_shown_to_the_next_member(visit, service):
    with service.database.transaction() as db:
        accounts.add(db, "successor", PASSWORD)
    page = visit("/ask", "member")
    page.fill("#text", HALF)
    page.context.clear_cookies()
    page.goto("/ask")
    sign_in(page, "successor")
    expect(page.locator("#text")).to_be_empty()
    assert HALF not in page.evaluate("JSON.stringify(sessionStorage)")


def test_back_does_not_show_a_draft_to_the_next_member(visit, service):
    with service.database.transaction() as db:
        accounts.add(db, "heir", PASSWORD)
    page = visit("/site?site=left.example", "member")
    page.fill("#note", HALF)
    page.get_by_role("link", name="Your notes").click()
    page.go_back()
    expect(page.locator("#note")).to_have_value(HALF)
    page.go_forward()
    tap(page, "Sign out")
    page.goto("/signin")
    sign_in(page, "heir")
    while "left.example" not in page.url:
        page.go_back()
    page.wait_for_timeout(300)  # The browser refills a form just after the page has loaded.
    assert not page.input_value("#note")


def test_a_question_outlasts_the_search_for_an_expert(visit, service):
    session_secret(service.database, "sage", "expert")
    page = visit("/ask?site=asked.example", "member")
    page.get_by_label("Your question").fill("Is it real?")
    page.get_by_role("link", name="See the experts").click()
    page.get_by_role("link", name="Ask sage").click()
    for field, value in {"site": "asked.example", "text": "Is it real?", "to": "sage"}.items():
        expect(page.locator(f"main [name={field}]")).to_have_value(value)
