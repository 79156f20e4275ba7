from contextlib import ExitStack

import pytest
from fastapi import Request
from fastapi.testclient import TestClient

from askance.server.access import SESSION_COOKIE, csrf_token
from askance.server.app import create_app
from askance.server.settings import Settings
from tests.serving import session_secret


@pytest.fixture
def start(database_url, knowledge):
    """Starts an offline service in this process, with any further settings."""
    with ExitStack() as stack:

        def started(**settings):
            app = create_app(Settings(database=database_url, mode="offline", **settings))
            return stack.enter_context(TestClient(app, base_url="http://localhost"))

        yield started


@pytest.fixture
def client(start):
    return start()


@pytest.fixture
def browsing(database):
    """Gives the headers of a new account's browser: its session, and its CSRF token."""

    def headers(name, role="member", days_old=0):
        cookie = f"{SESSION_COOKIE}={session_secret(database, name, role, days_old)}"
        request = Request({"type": "http", "headers": [(b"cookie", cookie.encode())]})
        return {"Cookie": cookie, "X-CSRF-Token": csrf_token(request)}

    return headers
