"""One server and one browser for all these tests. Each page is watched for errors and leaks."""

from contextlib import closing
from itertools import count

import pytest
from playwright.sync_api import expect, sync_playwright

from askance.server.access import SESSION_COOKIE
from askance.store.database import Database
from tests.serving import QUIET_BROWSER, served, session_secret

_numbers = count(1)


@pytest.fixture(scope="package")
def service(tmp_path_factory, knowledge):
    path = str(tmp_path_factory.mktemp("pages") / "askance.db")
    with closing(Database(path)) as database, served(path) as process:
        process.database = database
        yield process


@pytest.fixture(scope="package")
def browser(chromium):
    expect.set_options(timeout=20_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET_BROWSER)


@pytest.fixture
def visit(browser, service):
    """Opens a page as a new account with a role, or as a stranger. `refused` lists the statuses
    that the test means to provoke."""
    contexts, faults = [], []

    def opened(path, role=None, *, secret=None, refused=(), **options):
        context = browser.new_context(base_url=service.url, **options)
        contexts.append(context)
        if role:
            secret = session_secret(service.database, f"{role}{next(_numbers)}", role, 400)
        if secret:
            context.add_cookies([{"name": SESSION_COOKIE, "value": secret, "url": service.url}])

        def logged(message):
            if not any(f"status of {status}" in message.text for status in refused):
                faults.append(message.text)

        def requested(request):
            if not request.url.startswith(f"{service.url}/"):
                faults.append(request.url)

        context.on("console", logged)
        context.on("request", requested)
        context.on("weberror", lambda error: faults.append(error.error))
        page = context.new_page()
        page.goto(path)
        return page

    yield opened
    for context in contexts:
        context.close()
    assert not faults
