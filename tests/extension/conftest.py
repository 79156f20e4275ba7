import time
from contextlib import closing, contextmanager
from types import SimpleNamespace

import httpx
import pytest
from playwright.sync_api import sync_playwright

from askance.extension import package
from askance.store.database import Database
from tests.extension import made_up
from tests.extension.recording import recording
from tests.serving import QUIET_BROWSER, served


@pytest.fixture(scope="module")
def service(tmp_path_factory, askance_home, knowledge):
    """A real server, with made-up lists, notes and an upheld appeal."""
    home = tmp_path_factory.mktemp("extension")
    (home / "knowledge").symlink_to(askance_home / "knowledge")
    path = str(home / "askance.db")
    with pytest.MonkeyPatch.context() as patch, closing(Database(path)) as database:
        patch.setenv("ASKANCE_HOME", str(home))
        made_up.add_lists(home)
        with (
            served(path) as process,
            httpx.Client(base_url=f"{process.url}/api/v1", trust_env=False, timeout=60) as api,
        ):
            made_up.add_notes(api, database)
            folder, _ = package(home, process.url)["chrome"]
            yield SimpleNamespace(url=process.url, api=api, database=database, extension=folder)


@pytest.fixture(scope="module")
def proxy(service):
    with recording(service.url) as running:
        yield running


class Browser:
    def __init__(self, context):
        self.context = context
        workers = context.service_workers
        worker = workers[0] if workers else context.wait_for_event("serviceworker")
        self.origin = worker.url.rpartition("/")[0]
        self.options = self.visit(f"{self.origin}/options.html")
        self.until(lambda: "last updated" in self.options.inner_text("#list"))

    def visit(self, url):
        page = self.context.new_page()
        page.goto(url)
        return page

    def until(self, is_so):
        deadline = time.monotonic() + 60
        while not is_so():
            assert time.monotonic() < deadline
            self.options.wait_for_timeout(50)

    def on_tab(self, page, method):
        page.bring_to_front()
        return self.options.evaluate(
            """async (method) => {
                const [{id}] = await chrome.tabs.query({active: true, lastFocusedWindow: true});
                return chrome.action[method]({tabId: id});
            }""",
            method,
        )

    def press_icon(self, page):
        """As the user does, which is what lets the extension into that tab."""
        page.bring_to_front()
        session = self.context.browser.new_browser_cdp_session()
        tabs = session.send("Target.getTargets", {"filter": [{"type": "tab"}]})["targetInfos"]
        [tab] = [tab["targetId"] for tab in tabs if tab["url"] == page.url]
        extension = self.origin.rpartition("/")[2]
        session.send("Extensions.triggerAction", {"id": extension, "targetId": tab})

    def popup(self, page):
        """Playwright cannot reach the toolbar, so the popup opens in a tab behind the page's."""
        popup = self.context.new_page()
        popup.set_viewport_size({"width": 400, "height": 600})
        page.bring_to_front()
        popup.goto(f"{self.origin}/popup.html")
        return popup


@contextmanager
def with_extension(chromium, extension, profile, proxy_port):
    with sync_playwright() as playwright:
        context = playwright.chromium.launch_persistent_context(
            profile,
            executable_path=chromium,
            ignore_default_args=["--disable-extensions"],
            args=[
                *QUIET_BROWSER,
                "--enable-unsafe-extension-debugging",
                f"--load-extension={extension}",
                f"--proxy-server=127.0.0.1:{proxy_port}",
                "--proxy-bypass-list=<-loopback>",
            ],
        )
        yield context
        context.close()


@pytest.fixture(scope="module")
def browser(chromium, service, proxy, tmp_path_factory):
    profile = tmp_path_factory.mktemp("profile")
    with with_extension(chromium, service.extension, profile, proxy.server_port) as context:
        context.add_cookies([{"name": "lasting", "value": "identifier", "url": service.url}])
        yield Browser(context)


@pytest.fixture(autouse=True)
def closing_tabs(request):
    """Tabs left open would slow every later test."""
    browser = request.getfixturevalue("browser") if "browser" in request.fixturenames else None
    yield
    for page in browser.context.pages if browser else ():
        if page is not browser.options:
            page.close()
