"""Made-up members, and a real server to be one of."""

import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from datetime import timedelta

import httpx
import pytest
from fastapi import Request

from askance.community import credentials
from askance.server.access import SESSION_COOKIE, csrf_token
from askance.store.tables.accounts import Account, Role
from askance.store.tables.base import now
from tests.postgres import free_port

sqlite_only = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
on_both = pytest.mark.parametrize("service", ["on_sqlite", "on_postgresql"], indirect=True)
on_two_workers = pytest.mark.parametrize("service", ["on_postgresql"], indirect=True)
OWN_URL = object()  # Among the arguments of `served`, the address that it will have.
# Keeps Chromium from calling its makers, and from resolving any name.
QUIET_BROWSER = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


def add_account(db, name, role="member", days_old=0):
    powers = {"reviewer": True} if role == "reviewer" else {"role": Role(role)}
    account = Account(name=name, created=now() - timedelta(days=days_old), **powers)
    db.add(account)
    db.flush()
    return account


def bearer(database, name, role="member", days_old=0):
    """The headers of a new account's API token."""
    with database.transaction() as db:
        _, secret = credentials.issue_token(db, add_account(db, name, role, days_old), "test")
    return {"Authorization": f"Bearer {secret}"}


def session_secret(database, name, role="member", days_old=0):
    """The session cookie's value for a new account."""
    with database.transaction() as db:
        return credentials.start_session(db, add_account(db, name, role, days_old))


def browser_headers(secret):
    """A session's cookie, and its CSRF token."""
    cookie = f"{SESSION_COOKIE}={secret}"
    request = Request({"type": "http", "headers": [(b"cookie", cookie.encode())]})
    return {"Cookie": cookie, "X-CSRF-Token": csrf_token(request)}


@contextmanager
def served(database_url, *arguments, env=None):
    """Runs `askance serve --offline`, and yields its process, with its address as `.url`."""
    port = free_port()
    command = [sys.executable, "-m", "askance", "serve", "--offline", "--port", str(port)]
    url = f"http://127.0.0.1:{port}"
    process = subprocess.Popen(
        [
            *command,
            "--database",
            database_url,
            *(url if a is OWN_URL else str(a) for a in arguments),
        ],
        env=os.environ | (env or {}),
        start_new_session=True,
    )
    process.url = url
    try:
        deadline = time.monotonic() + 120
        while not _answers(process.url):
            assert process.poll() is None and time.monotonic() < deadline, "it did not start"
            time.sleep(0.1)
        yield process
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def _answers(url):
    try:
        return httpx.get(f"{url}/health", trust_env=False).is_success
    except httpx.TransportError:
        return False
