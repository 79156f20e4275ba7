import csv
import re

from playwright.sync_api import expect

from tests.browser.made_up import MARKUP
from tests.serving import on_both

pytestmark = on_both
NEVER_CAME = "I paid and my order never arrived."
PASSWORD = "seven made-up herons wade"


def tab_to(page, target):
    for _ in range(60):
        page.keyboard.press("Tab")
        if target.evaluate("element => element === document.activeElement"):
            assert target.evaluate("element => getComputedStyle(element).outlineStyle") != "none"
            return
    raise AssertionError(f"The keyboard does not reach {target}")


def test_a_newcomer_checks_a_site_joins_and_asks(visit):
    page = visit("/")
    page.get_by_label("An address, or a message").fill("https://paypa1.example/login")
    page.get_by_role("button", name="Check").click()
    expect(page.locator(".ruling")).to_contain_text("Suspicious")
    expect(page.get_by_role("table", name="Evidence")).to_contain_text("paypal.com")
    assert all(href[0] in "/#" for href in page.eval_on_selector_all(
        "a", "links => links.map(link => link.getAttribute('href'))"
    ))  # fmt: skip
    page.get_by_role("link", name="Sign in to leave a note").click()
    page.locator("main a[href^='/signup']").click()
    page.locator("main [name=name]").fill("newcomer")
    for field in page.locator("main [type=password]").all():
        field.fill(PASSWORD)
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("paypa1.example")
    page.get_by_role("link", name="Ask a question").click()
    page.locator("main textarea").fill("Is this really PayPal?")
    page.locator("main button.primary").click()
    page.wait_for_url("**/questions/*")
    page.goto("/site?site=paypa1.example")
    expect(page.get_by_text("Is this really PayPal?")).to_be_visible()
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_role("link", name="Sign in", exact=True)).to_be_visible()


def test_by_keyboard_alone(visit):
    page = visit("/", "member")
    keys = page.keyboard
    tab_to(page, page.get_by_role("link", name="Skip to the content"))
    keys.press("Enter")
    keys.press("Tab")
    keys.type("keyboard.example\n")
    page.wait_for_url("**/site?*")
    tab_to(page, page.get_by_label("Your note", exact=True))
    keys.type(NEVER_CAME)
    expect(page.locator("#reading-status")).to_contain_text("Understood")
    tab_to(page, page.get_by_label("I have gone over these"))
    keys.press("Space")
    tab_to(page, page.get_by_role("button", name="Save note"))
    keys.press("Enter")
    expect(page.locator("#concepts blockquote").first).to_contain_text("never arrived")
    tab_to(page, page.get_by_role("button", name="2 stars"))
    keys.press("Enter")
    expect(page.locator("#rating")).to_contain_text("You gave it 2 out of 5")


def test_a_pasted_message_stays_out_of_the_address_bar(visit):
    page = visit("/")
    page.get_by_label("An address, or a message").fill("Dear Ann,\nsee a.example or paypa1.example")
    page.keyboard.press("Enter")
    expect(page.locator(".found a")).to_have_text(["paypa1.example", "a.example"])
    assert "Ann" not in page.url


def test_markup_stays_text(visit):
    page = visit("/site?site=markup.example", "member")
    text = f"This <img src=x> is a scam. They took my money. {MARKUP}"
    page.get_by_label("Your note", exact=True).fill(text)
    expect(page.locator("#reading-list")).to_contain_text("<img")
    assert not page.locator("main :is(img, b, script)").count()
    page.get_by_role("button", name="Save note").click()
    expect(page.locator("#notes li .user-text")).to_have_text(text)
    assert not page.locator("main :is(img, b, script)").count()


def test_a_private_note_without_scripts(visit):
    page = visit("/site?site=plain.example", "member", java_script_enabled=False)
    page.get_by_label("Your note", exact=True).fill(NEVER_CAME)
    page.get_by_label("Private").check()
    page.get_by_role("button", name="Save note").click()
    expect(page.locator("#notes li .badge")).to_have_text("Private")
    assert "never arrived" not in visit("/site?site=plain.example", "admin").content()
    page.locator("#notes summary", has_text="Delete").click()
    page.get_by_role("button", name="Delete this note").click()
    expect(page.locator("#notes")).to_contain_text("No notes")


def test_a_list_is_uploaded_watched_and_downloaded(visit):
    page = visit("/lists", "member")
    sites = ["paypa1.example", *(f"shop{n}.example" for n in range(120))]
    file = {"name": "shops.txt", "mimeType": "text/plain", "buffer": "\n".join(sites).encode()}
    page.get_by_label("File").set_input_files(file)
    page.get_by_role("button", name="Upload and check").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download CSV").click()
    rows = list(csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines()))
    assert [row["input"] for row in rows] == sites
    page.get_by_role("link", name="Next rows").click()
    expect(page.locator("tbody tr")).to_have_count(21)
    page.get_by_role("link", name="Suspicious").click()
    suspicious = [row["input"] for row in rows if row["verdict"] == "suspicious"]
    expect(page.locator("tbody a")).to_have_text(suspicious)


def test_a_note_is_found_among_ones_own_and_edited(visit):
    page = visit("/site?site=edited.example", "expert")
    before = page.locator(".score strong").inner_text()
    page.get_by_label("Your note", exact=True).fill(f"This is a scam. {NEVER_CAME}")
    page.locator("#reading-list [value=scam-claim]").uncheck()
    page.get_by_role("button", name="Save note").click()
    expect(page.locator(".score strong")).not_to_have_text(before)
    page.get_by_role("link", name="Your notes").click()
    page.get_by_role("link", name="Edit note").click()
    expect(page.locator("#reading-list [value=scam-claim]")).not_to_be_checked()
    page.get_by_label("Your note", exact=True).fill(f"This is a scam. {NEVER_CAME} It was in May.")
    page.get_by_label("Category").select_option("Useless")
    page.get_by_label("Private").check()
    page.get_by_role("button", name="Save note").click()
    expect(page.locator("#notes .entries > li")).to_contain_text(
        re.compile("Edited.*Private.*Useless.*in May", re.DOTALL)
    )
    expect(page.locator("#notes .chip")).to_have_text(["Non delivery"])
    expect(page.locator(".score strong")).to_have_text(before)
    expect(page.locator("#note")).to_be_empty()


def test_a_notes_concepts_are_corrected_without_scripts(visit):
    page = visit("/site?site=corrected.example", "member", java_script_enabled=False)
    page.get_by_label("Your note", exact=True).fill(NEVER_CAME)
    page.get_by_role("button", name="Save note").click()
    page.get_by_role("link", name="Edit note").click()
    page.get_by_text("Correct what").click()
    page.locator("[name=removed][value=non-delivery]").check()
    page.locator("[name=added][value=spam]").check()
    page.get_by_role("button", name="Save note").click()
    expect(page.locator("#notes .chip")).to_have_text(["Spam"])


def test_a_member_hears_of_an_answer_and_of_rulings(visit, service):
    def follow(words):
        """The one new notice leads where its one mail does."""
        mail = service.inbox.get(timeout=30)
        assert mail["Subject"] == words
        page.goto("/")
        page.get_by_role("link", name="Notices 1 unread").click()
        link = page.get_by_role("link", name=words)
        assert service.url + link.get_attribute("href") in mail.get_content()
        link.click()
        return page.locator(":target")

    page, moderator = visit("/notices", "member"), visit("/", "moderator")
    page.get_by_label("Your e-mail address").fill("ann@corp.example")
    page.get_by_role("button", name="Mail me").click()
    page.goto(re.search(r"http\S+code=\S+", service.inbox.get(timeout=30).get_content())[0])
    expect(page.locator("#mail")).to_contain_text("are mailed to ann@corp.example")

    page.goto("/ask?site=heard.example")
    page.get_by_label("Your question").fill("Is it real?")
    page.get_by_role("button", name="Ask").click()
    page.wait_for_url("**/questions/*")
    moderator.goto(page.url)
    moderator.get_by_label("Your answer").fill("It is.")
    moderator.get_by_role("button", name="Answer").click()
    expect(follow("Your question was answered")).to_contain_text("It is.")

    page.goto("/site?site=heard.example")
    page.get_by_label("Your note", exact=True).fill(NEVER_CAME)
    page.get_by_role("button", name="Save note").click()
    page.wait_for_url("**#note-*")
    moderator.goto("/site?site=heard.example")
    moderator.get_by_role("link", name="Moderate note").click()
    moderator.get_by_label("Reason").fill("It is about another shop.")
    moderator.get_by_role("button", name="Hide").click()
    expect(follow("Your note was hidden by a moderator")).to_contain_text("Hidden by a moderator")

    page.get_by_role("link", name="Appeal against").click()
    page.get_by_label("Why is the verdict wrong?").fill("We are honest.")
    page.get_by_role("button", name="Send the appeal").click()
    page.get_by_text("Waiting").wait_for()
    moderator.goto("/moderation")
    card = moderator.locator("form", has_text="heard.example")
    card.get_by_label("Reason").fill("No token was published.")
    card.get_by_role("button", name="Reject").click()
    expect(follow("Your appeal was rejected")).to_contain_text("No token was published.")
    assert service.inbox.empty()
