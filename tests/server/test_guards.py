import pytest

from askance.server.guards import LARGEST_BODY
from tests.serving import bearer, sqlite_only

pytestmark = sqlite_only
NOTE = {"site": "boots.example", "text": "Never shipped."}


@pytest.mark.parametrize("path", ["/", "/missing", "/api/v1/check?site=a.example", "/api/v1/me"])
def test_every_reply_has_a_strict_policy_and_is_not_cached(client, path):
    headers = client.get(path).headers
    policy = dict(part.split(maxsplit=1) for part in headers["content-security-policy"].split(";"))
    assert policy["default-src"] == policy["frame-ancestors"] == "'none'"
    assert set(policy.values()) == {"'none'", "'self'"}
    assert headers["x-content-type-options"] == "nosniff"
    assert headers["cache-control"] == "no-store"


def test_it_answers_only_to_its_own_names(start):
    client = start(url="https://notes.example")
    for host in ["notes.example", "NOTES.example:443", "localhost:1", "[::1]:8470", "10.0.0.7"]:
        assert client.get("/health", headers={"Host": host}).status_code == 200
    for host in ["rebound.example", "localhost.rebound.example", "notes.example.evil.example", ""]:
        assert client.get("/health", headers={"Host": host}).status_code == 421
    assert "strict-transport-security" in client.get("/health").headers


def test_a_session_needs_its_own_csrf_token(client, browsing):
    ada, bo = browsing("ada"), browsing("bo")
    for token in ["", "é".encode(), bo["X-CSRF-Token"]]:
        forged = ada | {"X-CSRF-Token": token}
        assert client.post("/api/v1/notes", json=NOTE, headers=forged).status_code == 403
    assert client.post("/api/v1/notes", json=NOTE, headers=ada).status_code == 201


@pytest.mark.parametrize(
    "origin",
    [
        {"Origin": "https://evil.example"},
        {"Origin": "null"},
        {"Origin": "http://localhost:9999", "Sec-Fetch-Site": "same-site"},
        {"Origin": "chrome-extension://abc"},
    ],
)
def test_another_site_can_neither_write_nor_sign_someone_in(client, browsing, origin):
    reply = client.post("/api/v1/notes", json=NOTE, headers=browsing("ada") | origin)
    assert reply.status_code == 403
    assert client.post("/signin", data={"name": "ada"}, headers=origin).status_code == 403


def test_only_extensions_may_read_across_origins(client, database):
    ada = bearer(database, "ada") | {
        "Origin": "moz-extension://1-a",
        "Sec-Fetch-Site": "cross-site",
    }
    reply = client.post("/api/v1/notes", json=NOTE, headers=ada)
    assert (reply.status_code, reply.headers["access-control-allow-origin"]) == (201, ada["Origin"])
    assert "access-control-allow-credentials" not in reply.headers
    reply = client.get("/api/v1/check?site=a.example", headers={"Origin": "https://evil.example"})
    assert "access-control-allow-origin" not in reply.headers


def test_a_body_past_the_limit_is_refused_whether_or_not_it_says_its_size(client, database):
    ada = bearer(database, "ada") | {"Content-Type": "application/json"}
    body = b" " * (LARGEST_BODY + 1)
    for content in (body, iter([body])):
        reply = client.post("/api/v1/notes", content=content, headers=ada)
        assert (reply.status_code, "1 MiB" in reply.json()["detail"]) == (413, True)


@pytest.mark.parametrize("body", [b"[" * 100_000, b'{"site": "\\ud800"}', b"\xff", b"1" * 5000])
def test_a_body_that_cannot_be_read_is_the_senders_fault(client, database, body):
    ada = bearer(database, "ada") | {"Content-Type": "application/json"}
    reply = client.post("/api/v1/notes", content=body, headers=ada)
    assert reply.status_code in (400, 422) and reply.json()["detail"]


def test_health_fails_with_the_database(client, database):
    assert client.get("/health").json() == {"status": "ok"}
    with database.engine.begin() as connection:
        connection.exec_driver_sql("ALTER TABLE accounts RENAME TO elsewhere")
    assert client.get("/health").status_code == 503
