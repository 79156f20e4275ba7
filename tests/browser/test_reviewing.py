import pytest
from playwright.sync_api import expect

from tests.browser.usable import assert_usable
from tests.watched import MARKUP, USER, raise_alert


def test_a_reviewer_follows_a_lead(visit, service):
    def check():
        expect(page.locator("main")).to_contain_text("not a finding")
        assert_usable(page)

    raise_alert(service.database, user="another", subject="W" * 80)
    alert = raise_alert(service.database)
    page = visit("/", "reviewer")
    page.get_by_role("link", name="Watch").click()
    check()
    page.get_by_role("link", name=f"Alert {alert.id}").click()
    expect(page.locator(".entries")).to_contain_text(MARKUP)
    check()
    page.get_by_label("Reason").fill("Seconded to the bid team")
    page.get_by_role("button", name="Widen the profile").click()
    expect(page.locator("#state")).to_have_text("Dismissed")

    page.get_by_role("link", name="timeline").click()
    expect(page.get_by_role("img", name="The risk was highest")).to_be_visible()
    check()
    page.get_by_label("Reason to undo it").fill("The secondment is over")
    page.get_by_role("button", name="Undo mergers").click()
    expect(page.locator("#widenings")).to_have_count(0)

    page.get_by_label("Reason to unmask").fill("Case 41")
    page.get_by_role("button", name="Unmask").click()
    expect(page.locator("#name")).to_have_text(USER)
    check()
    page.get_by_role("link", name="Audit trail").click()
    expect(page.get_by_role("table")).to_contain_text("Case 41")
    check()


@pytest.mark.parametrize(
    ("button", "state"), [("Confirm", "Confirmed"), ("Widen the profile", "Dismissed")]
)
def test_a_double_click_decides_once(visit, service, button, state):
    alert = raise_alert(service.database, user=f"clicked {state}")
    page = visit(f"/watch/alerts/{alert.id}", "reviewer")
    expect(page.locator("#profile")).to_contain_text("pumps")
    page.get_by_label("Reason").fill("Seen twice")

    def twice(route):  # The browser drops the reply to the first click, and shows the second's.
        if route.request.method == "POST":
            assert route.fetch(max_redirects=0).status == 303
        route.continue_()

    page.route(page.url, twice)
    page.get_by_role("button", name=button).dblclick()
    expect(page.locator("#state")).to_have_text(state)
    expect(page.locator("main")).not_to_contain_text("nothing was saved")
    page.get_by_role("link", name="timeline").click()
    expect(page.get_by_role("cell", name="Seen twice", exact=True)).to_have_count(1)
