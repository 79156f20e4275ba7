from contextlib import ExitStack

import pytest
from fastapi.testclient import TestClient

from askance.server.app import create_app
from askance.server.settings import Settings
from tests.serving import browser_headers, session_secret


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
        return browser_headers(session_secret(database, name, role, days_old))

    return headers
