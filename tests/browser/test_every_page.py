"""Every page passes axe in light and dark, and fits a small phone."""

import pkgutil
from importlib import import_module

import pytest
from axe_playwright_python.sync_playwright import Axe

from askance.server import pages
from tests.browser import made_up
from tests.browser.made_up import LONG, SHOP

DESKTOP, PHONE = {"width": 1280, "height": 800}, {"width": 320, "height": 640}
FOR_STRANGERS = ["/", "/signin", "/signup", f"/site?site={SHOP}", "/site?site=", "/nowhere"]
PAGES = [
    f"/site?site={LONG}",
    "/site?site=paypa1.example",
    "/site?site=wikipedia.org",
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
    f"/moderation/burst?site={SHOP}",
    "/moderation/cleared",
    "/moderation/hidden",
    "/moderation/members",
    "/moderation/posts/note/{note}",
    "/workbench",
    "/workbench/answers",
]
# Redirects, files, and a form that /workbench shows too.
NOT_PAGES = ("/openid", "/callback", "/progress", "/results.csv", "/workbench/change")


@pytest.fixture(scope="module")
def community(service, browser):
    made = made_up.fill(service.url, service.database)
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


def assert_usable(page):
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    for scheme, size in (("light", DESKTOP), ("dark", PHONE)):
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size(size)
        found = Axe().run(page).response["violations"]
        assert not [(rule["id"], node["html"]) for rule in found for node in rule["nodes"]]
        assert page.evaluate("document.documentElement.scrollWidth") <= size["width"]


@pytest.mark.parametrize("path", FOR_STRANGERS)
def test_as_a_stranger(visit, community, path):
    assert_usable(visit(path, refused={"/nowhere": [404], "/site?site=": [422]}.get(path, ())))


@pytest.mark.parametrize("path", PAGES)
def test_as_an_admin(visit, community, path):
    path = path.format_map(vars(community))
    page = visit(path, secret=community.admin)
    assert page.url.endswith(path)
    if path == "/workbench":  # It reloads itself until it has its topics.
        page.get_by_role("heading", name="Finding topics").wait_for(state="hidden", timeout=120_000)
        page.goto(path)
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


def test_no_page_is_left_out():
    paths = [path.partition("?")[0] for path in (*FOR_STRANGERS, *PAGES)]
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
