"""These tests share their servers and one browser. Each page is watched for errors and leaks."""

from contextlib import closing, contextmanager
from itertools import count

import pytest
from playwright.sync_api import expect, sync_playwright

from askance.server.access import SESSION_COOKIE
from askance.store.database import Database
from tests.serving import OWN_URL, QUIET_BROWSER, served, session_secret
from tests.smtp import mail_server

_numbers = count(1)


@contextmanager
def _service(place, workers):
    with mail_server() as inbox, closing(Database(place)) as database:
        mail = "--smtp", f"smtp://{inbox.place}", "--url", OWN_URL
        with served(place, "--workers", workers, *mail) as process:
            process.database, process.inbox = database, inbox
            yield process


@pytest.fixture(scope="package")
def on_sqlite(tmp_path_factory, knowledge):
    with _service(str(tmp_path_factory.mktemp("pages") / "askance.db"), workers=1) as process:
        yield process


@pytest.fixture(scope="package")
def on_postgresql(new_postgresql, knowledge):
    with _service(new_postgresql(), workers=2) as process:
        yield process


@pytest.fixture(scope="module")
def service(request):
    """One worker on SQLite, unless the test is marked `on_both` or `on_two_workers`."""
    return request.getfixturevalue(getattr(request, "param", "on_sqlite"))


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
