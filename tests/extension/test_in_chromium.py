"""The extension in a real browser, with a real server, behind a proxy that sees every request."""

import random
import re
from urllib.parse import parse_qs, quote, unquote, urlsplit

import pytest
from playwright.sync_api import expect

from askance.sites.address.parsing import parse_address
from tests.browser.usable import assert_usable
from tests.extension import made_up
from tests.serving import bearer
from tests.sites.wrapped import disguised

LIST_PATHS = re.compile(r"/api/v1/warnings(/hosts|/shards/\d\d?)?")
BROWSERS_OWN = re.compile(r"(http://)?[\w.-]*\b(google|gstatic|googleapis|gvt1)\.com[:/].*")
USUAL_HEADERS = re.compile(
    r"host|proxy-connection|user-agent|accept.*|origin|sec-.*|pragma|cache-control|if-none-match"
    r"|access-control-request-.*"
)
MARKUP = "<img src=x onerror=alert(1)> <b>bold</b>"
SIGN_IN = """<title>PayPal: Log in</title><meta name=csrf-token content=hush><!-- hush -->
<h1>PayPal</h1><p id=drawn data-session=hush></p><p hidden>hush</p><div id=host></div>
<a href="/reset/hush0123456789abcdef;id=hush?token=hush#hush">Forgot it?</a>
<form action="/in?hush"><input type=hidden name=childNodes value=hush><input name=city value=hush>
<input id=mail oninput="this.setAttribute('value', this.value); echo.textContent = this.value">
<input id=word type=password><textarea>hush</textarea><input type=submit value="Log in now"></form>
<p id=echo></p><div contenteditable>hush</div><script>const token = "hush";
drawn.textContent = "Drawn by" + " a script";
host.attachShadow({mode: "open"}).innerHTML = "In a" + " shadow <input value=hush>"</script>"""
expect.set_options(timeout=30_000)


def to_server(proxy, since=0):
    return [sent for sent in proxy.sent[since:] if sent.url.startswith(proxy.target)]


def warned(page, url):
    page.evaluate("url => { location.href = url }", url)
    expect(page.get_by_role("heading")).to_have_text("This is likely a scam")
    expect(page.locator("#why")).not_to_be_empty()
    return page


def test_browsing_sends_no_address_or_identifier(browser, proxy, service):
    options = browser.options
    token = bearer(service.database, "browsing")["Authorization"].split()[1]
    options.fill("#token", token)
    options.press("#token", "Enter")
    expect(options.locator("#who")).to_have_text("browsing")
    signing_in = [sent for sent in to_server(proxy) if sent.url.endswith("/me")]
    start = len(proxy.sent)

    page = browser.visit("http://honest.example/secret?secret#secret")
    warned(page, "http://noted.example/secret")
    assert not to_server(proxy, start)
    warned(browser.visit("http://honest.example/"), "http://scam.example/secret")
    [confirmation] = to_server(proxy, start)
    assert len(service.api.get(confirmation.url).content) // 32 > 400
    options.get_by_role("button", name="Save").click()
    expect(options.locator("#status")).to_contain_text("up to date")
    assert to_server(proxy)[-1].headers["if-none-match"] == service.api.get(
        "/warnings/hosts"
    ).headers.get("etag")

    for sent in proxy.sent:  # From the browser's first moment on.
        if sent in signing_in:
            continue
        if sent.url.startswith(service.url):
            assert LIST_PATHS.fullmatch(sent.url.removeprefix(service.url)) and not sent.body
            assert all(map(USUAL_HEADERS.fullmatch, sent.headers)), sent
            assert not re.search(f"example|secret|{re.escape(token)}", str(sent))
        else:
            assert "chrome-extension" not in str(sent)
            is_visit = re.match(r"(http://)?(honest|noted|scam)\.example[:/]", sent.url)
            assert is_visit or (BROWSERS_OWN.fullmatch(sent.url) and "example" not in str(sent))

    options.get_by_role("button", name="Sign out").click()
    expect(options.locator("#status")).to_contain_text("revoked")
    assert service.api.get("/me", headers={"Authorization": f"Bearer {token}"}).status_code == 401


@pytest.mark.parametrize(
    "url", ["http://scam.example/a?b#c", "http://link.example/?redirect=http://scam.example/"]
)
def test_the_warning_has_a_way_back_and_a_way_on(browser, url):
    page = browser.visit("http://honest.example/")
    page.get_by_role("heading").click()
    warned(page, url).get_by_role("button", name="Go back").press("Enter")
    expect(page).to_have_url("http://honest.example/")
    warned(page, url).get_by_role("button", name="Continue").click()
    expect(page.get_by_role("heading")).to_have_text("A made-up site")
    assert page.url == url.rpartition("redirect=")[2]
    browser.until(lambda: browser.on_tab(page, "getBadgeText") == "✕")
    warned(browser.visit("http://honest.example/"), url)  # The pass was for one tab.


def test_the_list_outlives_the_worker_and_a_failed_update(browser, proxy):
    page = browser.visit("http://honest.example/")
    proxy.is_cut = True
    try:
        browser.options.get_by_role("button", name="Save").click()
        expect(browser.options.locator("#status")).to_contain_text("cannot reach")
        session, states = browser.context.new_cdp_session(browser.options), []
        session.on(
            "ServiceWorker.workerVersionUpdated",
            lambda event: states.extend(each["runningStatus"] for each in event["versions"]),
        )
        session.send("ServiceWorker.enable")
        session.send("ServiceWorker.stopAllWorkers")
        browser.until(lambda: "stopped" in states)
        warned(page, "http://noted.example/")
        unconfirmed = browser.visit("http://fresh.example/")
        browser.until(lambda: browser.on_tab(unconfirmed, "getBadgeText") == "…")
    finally:
        proxy.is_cut = False


def test_the_popup_sends_only_what_it_needs(browser, proxy):
    def sites_sent(since):
        queries = [parse_qs(urlsplit(sent.url).query) for sent in to_server(proxy, since)]
        return {site for query in queries for site in query.get("site", ())}

    page = browser.visit("http://me:secret@www.shop.example/orders?key=1#secret")
    start = len(proxy.sent)
    popup = browser.popup(page)
    expect(popup.locator("#notes")).to_have_text("No notes yet")
    expect(popup.locator("#note")).to_be_hidden()
    expect(popup.locator("#score")).to_have_text(
        re.compile(r"^Risk score 0\.\d\d$")
    )  # As on pages.
    assert sites_sent(start) == {"https://www.shop.example/"}
    popup.get_by_role("button", name="whole address").click()
    expect(popup.locator("#whole")).to_be_hidden()
    assert "https://www.shop.example/orders?key=1" in sites_sent(start)

    page, start = warned(page, "http://query.example/p?id=7&mail=secret"), len(proxy.sent)
    assert_usable(page)
    expect(browser.popup(page).locator("#name")).to_have_text("Likely scam")
    assert sites_sent(start) == {"https://query.example/p?id=7"}
    assert not re.search("secret|lasting", str(to_server(proxy)))


def test_a_page_is_sent_on_a_click_without_what_was_typed_or_hidden(browser, proxy):
    page = browser.visit("http://www.pans.example/in/hush?key=hush")
    page.set_content(SIGN_IN)
    for field in page.locator("#mail, #word, textarea, [contenteditable]").all():
        field.fill("hush@mail.example")
    start, popup = len(proxy.sent), browser.popup(page)
    popup.get_by_role("button", name="Check this page").click()
    expect(popup.locator("#status")).to_contain_text("does not let")  # The icon was not pressed.
    assert not [sent for sent in to_server(proxy, start) if sent.body]

    browser.press_icon(page)
    popup.get_by_role("button", name="Check this page").click()
    expect(popup.locator("#read")).to_have_text("The page was read, and not stored.")
    expect(popup.locator("#summary")).to_contain_text("password in the name of paypal.com")
    [body] = [sent.body.decode() for sent in to_server(proxy, start) if sent.body]
    assert "hush" not in body
    assert all(shown in body for shown in ("Drawn by a script", "In a shadow", "Log in now"))


def test_a_member_rates_writes_asks_and_answers(browser, service):
    password = "a made-up long password"
    service.api.post("/accounts", json={"name": "ann", "password": password}).raise_for_status()
    options = browser.options
    options.fill("#name", "ann")
    options.fill("#password", "wrong")
    options.press("#password", "Enter")
    expect(options.locator("#status.error")).to_be_visible()
    assert_usable(options)
    message, label = (options.locator(s).bounding_box() for s in ("#status", "[for=name]"))
    assert message["y"] + message["height"] <= label["y"]
    options.fill("#password", password)
    options.press("#password", "Enter")
    expect(options.locator("#who")).to_have_text("ann")

    page = browser.visit("http://shop.example/")
    popup = browser.popup(page)
    popup.get_by_role("button", name="2 stars").press("Enter")
    expect(popup.locator("#rating")).to_have_text("2.0 of 5, from 1 rating")
    assert browser.on_tab(page, "getTitle") == f"Askance: {popup.inner_text('#name')}"

    popup.fill("#note", f"{made_up.COMPLAINTS[0]} {MARKUP}")
    popup.check("#private")
    popup.fill("#question", "Half a ques")
    popup.close()
    popup = browser.popup(page)
    expect(popup.locator("#question")).to_have_value("Half a ques")
    expect(popup.locator("#private")).to_be_checked()
    popup.uncheck("#private")
    expect(popup.locator(".chip").nth(1)).to_be_visible()
    popup.locator(".chip").first.press("Space")
    kept = popup.locator(".chip[aria-pressed=true]").count()
    popup.get_by_role("button", name="Add note").click()
    expect(popup.locator("#notes")).to_contain_text(MARKUP)
    [note] = service.api.get("/notes", params={"site": "shop.example"}).json()["items"]
    assert len(note["concepts"]) == kept

    popup.fill("#question", f"Is it real? {MARKUP}")
    popup.get_by_role("button", name="Ask", exact=True).click()
    popup.get_by_label("Your answer").fill(f"No. {MARKUP}")
    popup.get_by_label("Your answer").press("Enter")
    expect(popup.locator(".answers")).to_contain_text(f"No. {MARKUP}")
    popup = browser.popup(page)
    expect(popup.locator(".answers")).to_contain_text("No.")
    assert not popup.input_value("#note") and not popup.input_value("#question")
    assert not popup.locator(".posts img, .posts b").count()
    assert_usable(popup, popup.viewport_size, popup.viewport_size)
    options.get_by_role("button", name="Sign out").click()
    expect(options.locator("#status")).to_contain_text("revoked")


def made_up_urls(count):
    chance = random.Random(6)
    seeds = [*made_up.LISTED, *made_up.CONDEMNED, *made_up.ALLOWED, "exact.example/page"]
    seeds += [f"{name}.example" for name in "filter zone faded fresh spam filler-9 other".split()]
    seeds += ["github.io", "a.ck", "city.kobe.jp", "wikipedia.org/made-up"]
    seeds += "t.me/s/a m.facebook.com s3.amazonaws.com google.com/amp".split()
    for _ in range(count):
        host, _, page = chance.choice(seeds).split("//")[-1].removeprefix("*.").partition("/")
        if re.search("[a-z]$", host):
            host = chance.choice([host] * 5 + [host.removeprefix("www."), f"a.{host}".upper()])
            labels = "www. fine. bad.fine. a.fine. friend. ok. x www.a.".split()
            host = chance.choice([""] * 6 + labels) + host + chance.choice([""] * 9 + [".", ":81"])
        page = chance.choice([page] * 5 + [page.upper(), page[:-1], page.rpartition("/")[0], ""])
        page = chance.choice([page] * 8 + [page.replace("a", "%61"), page.replace("/", "//")])
        ends = "/ /more x ?a=1 &b=2 ?utm_source=a &fbclid=1 #top /../up /é /%7e|^ ?".split()
        url = f"https://{host}/{page}{chance.choice([''] * 8 + ends)}"
        yield url if chance.random() < 0.7 else disguised(url, chance)
    for link in "https://scam.example/", "https://pardoned.example/", "https://other.example/":
        for way in (
            "pardoned.example/out?to=",
            "other.example/search?q=",
            "google.de/url?q=a.test&url=",
        ):
            yield f"https://{way}{quote(link, '')}"
        for way in "-example.translate.goog/?_x_tr_sl=de", ".example.mcas.ms/":
            yield link.replace(".example/", way)


def test_matching_agrees_with_check(browser, service, knowledge):
    results = browser.options.evaluate(
        """async (urls) => {
            const { lookUp } = await import("./lib/warnings.js");
            const { leastAddress } = await import("./lib/matching.js");
            const results = [];
            for (const { href } of urls.map((url) => new URL(url))) {
                const { address, found, isUnsure } = await lookUp(href);
                if (isUnsure) throw new Error(href);
                results.push([href, address, Boolean(found), leastAddress(address, found)]);
            }
            return results;
        }""",
        sorted(set(made_up_urls(3000))),
    )
    urls = sorted({url for href, _, _, least in results for url in (href, least)})
    condemned = set()
    for start in range(0, len(urls), 100):
        batch = urls[start : start + 100]
        reports = service.api.post("/checks", json={"sites": batch}).raise_for_status().json()
        verdicts = zip(batch, reports["items"], strict=True)
        condemned.update(url for url, report in verdicts if report["verdict"] == "likely-scam")
    for href, address, _, _ in results:
        expected = parse_address(href, knowledge.ownership)
        ours = [expected, *expected.carried, *(each.link for each in expected.wrappings)]
        theirs = [address, *address.pop("carried"), *address.pop("wrappers")]
        assert len(ours) == len(theirs), href
        for one, other in zip(ours, theirs, strict=True):
            assert unquote(other.pop("path")) == unquote(one.path), href  # Chromium escapes "|".
            assert other == {part: getattr(one, part) for part in other}, href
    assert [href for href, _, is_found, _ in results if is_found != (href in condemned)] == []
    assert [
        href for href, _, is_found, least in results if is_found and least not in condemned
    ] == []
    assert 0.2 < sum(is_found for _, _, is_found, _ in results) / len(results) < 0.8
    assert {"https://noted.example/", "https://made-up-1.github.io/"} <= condemned
    assert not {"https://github.io/", "https://appealed.example/"} & condemned
