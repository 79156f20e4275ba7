"""Every page passes axe in light and dark, and fits a small phone."""

import pkgutil
from importlib import import_module

import pytest
from playwright.sync_api import expect

from askance.server import pages
from tests.browser import made_up
from tests.browser.made_up import LONG, SHOP
from tests.browser.usable import assert_usable

FOR_STRANGERS = ["/", "/signin", "/signup", f"/site?site={SHOP}"]
PAGES = [
    f"/site?site={LONG}",
    "/site?site=paypa1.example",
    "/site?site=wikipedia.org",
    "/notes",
    "/notes/{own}/edit",
    "/notices",
    "/lists",
    "/lists/{upload}",
    "/account",
    "/account/erase",
    "/admin/members",
    "/admin/members/{member}/remove",
    "/questions",
    "/questions/{question}",
    "/ask",
    "/experts",
    f"/appeal?site={SHOP}",
    "/report/note/{note}",
    "/moderation",
    "/moderation/audit",
    f"/moderation/burst?site={made_up.BURST}",
    "/moderation/cleared",
    "/moderation/hidden",
    "/moderation/members",
    "/moderation/posts/note/{note}",
]
# See test_workbench_keys.
LABELLING = ["/workbench", "/workbench/answers", "/workbench/change", "/workbench/concepts"]
SIFTING = ["/sift", "/sift/results"]  # See test_ticking_topics.
REVIEWING = ["/watch", "/watch/alerts/1", "/watch/people/p", "/watch/trail"]  # See test_reviewing.
# Redirects and files.
NOT_PAGES = (
    "/openid",
    "/callback",
    "/progress",
    "/results.csv",
    "/detector.model",
    "/mail",
    "/notes/{note_id}",
)


@pytest.fixture(scope="module")
def community(service, browser):
    made = made_up.fill(service.url, service.database)
    made_up.moderate(service.url, service.database)
    context = browser.new_context(base_url=service.url)
    context.add_cookies([{"name": "askance_session", "value": made.admin, "url": service.url}])
    page = context.new_page()
    page.goto("/lists")
    sites = f"{SHOP}\n{LONG}\npaypa1.example\nwikipedia.org\nnonsense".encode()
    page.set_input_files("#file", {"name": "shops.txt", "mimeType": "text/plain", "buffer": sites})
    page.get_by_role("button", name="Upload and check").click()
    page.get_by_role("link", name="Download CSV").wait_for()
    made.upload = page.url.rpartition("/")[2]
    context.close()
    return made


def test_as_a_stranger(visit, community):
    page = visit("/")  # One tab for them all, since a new one costs about as much as a page.
    for path in FOR_STRANGERS:
        page.goto(path)
        assert_usable(page)


@pytest.mark.parametrize(("path", "status"), [("/nowhere", 404), ("/site?site=", 422)])
def test_a_refusal(visit, path, status):
    assert_usable(visit(path, refused=[status]))


def test_as_an_admin(visit, community):
    page = visit("/", secret=community.admin)
    for path in (each.format_map(vars(community)) for each in PAGES):
        page.goto(path)
        assert page.url.endswith(path)
        if path.startswith("/moderation"):
            assert page.locator("main :is(.user-text, li a)").count(), f"{path} is empty"
        assert_usable(page)


def test_while_a_note_is_typed(visit):
    page = visit("/site?site=typed.example", "member")
    page.fill("#note", "This is a scam. My order never arrived.")
    page.locator("#reading-list input").first.uncheck()
    assert_usable(page)


def test_a_messages_links(visit):
    page = visit("/")
    page.fill("#text", f"See paypa1.example or {LONG}")
    page.keyboard.press("Enter")
    page.locator(".found").wait_for()
    assert_usable(page)


def test_the_verdict_comes_first_on_a_small_phone(visit):
    def assert_first():
        top = page.locator("main .verdict").first
        expect(top).to_be_in_viewport(ratio=1)
        assert top.bounding_box()["y"] < 320

    page = visit(f"/site?site={LONG}/{'w' * 300}", "admin", viewport={"width": 320, "height": 480})
    assert_first()
    for text in (
        "a.example paypa1.example",
        "Your account is locked. Sign in at paypa1.example now.",
    ):
        page.goto("/")
        page.fill("#text", text)
        page.keyboard.press("Enter")
        page.locator(".found").wait_for()
        assert_first()


def test_no_page_is_left_out():
    paths = [
        path.partition("?")[0]
        for path in (*FOR_STRANGERS, *PAGES, *LABELLING, *SIFTING, *REVIEWING)
    ]
    modules = (f"{pages.__name__}.{each.name}" for each in pkgutil.iter_modules(pages.__path__))
    routers = [module.router for module in map(import_module, modules) if hasattr(module, "router")]
    assert routers
    assert not [
        route.path
        for router in routers
        for route in router.routes
        if "GET" in route.methods and not route.path.endswith(NOT_PAGES)
        if not any(map(route.path_regex.match, paths))
    ]
