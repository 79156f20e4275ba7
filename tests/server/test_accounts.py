import random
import re
from urllib.parse import urljoin, urlsplit

import pytest
from argon2 import PasswordHasher
from fastapi.testclient import TestClient
from sqlalchemy import select, update

from askance.community import accounts, passwords, signing_in
from askance.server.sessions import local
from askance.store.tables.accounts import Account, Credential, RateWindow
from askance.store.tables.base import now
from tests.serving import sqlite_only

PASSWORD, NEWER = "plum lantern ferry", "quiet badger orbit"


@pytest.fixture(autouse=True)
def quick_hashes(monkeypatch):
    monkeypatch.setattr(passwords, "_hasher", PasswordHasher(1, 8, 1))
    passwords._decoy.cache_clear()
    yield
    passwords._decoy.cache_clear()


@pytest.fixture
def ada(client):
    """A browser that has just signed up."""
    assert enter(client, "/signup").status_code == 303
    return client


def elsewhere(client, address="192.0.2.1"):
    """Another browser. The address is only what the service is told."""
    other = TestClient(client.app, base_url="http://localhost", client=(address, 1))
    other.portal = client.portal
    return other


def enter(browser, path="/signin", name="ada", password=PASSWORD, **more):
    form = {"name": name, "password": password, **more}
    return browser.post(path, data=form, follow_redirects=False)


def submit(browser, path, **form):
    csrf = re.search(r'name="csrf" value="(\w+)"', browser.get("/account").text)[1]
    return browser.post(path, data={"csrf": csrf, **form}, follow_redirects=False)


def is_in(browser, headers=None):
    return browser.get("/api/v1/me", headers=headers).status_code == 200


def new_token(client, name="ada"):
    made = elsewhere(client).post("/api/v1/tokens", json={"name": name, "password": PASSWORD})
    assert made.status_code == 201
    return made.json()["id"], {"Authorization": f"Bearer {made.json()['token']}"}


def test_the_first_to_sign_up_is_a_mere_member_and_signing_out_ends_the_session(ada):
    assert ada.get("/api/v1/me").json()["role"] == "member"
    copied = {"Cookie": f"askance_session={ada.cookies['askance_session']}"}
    submit(ada, "/signout")
    assert not is_in(ada) and not is_in(elsewhere(ada), copied)
    assert enter(ada, name=" ADA ", next="/lists?a=1").headers["location"] == "/lists?a=1"
    assert is_in(ada)


@sqlite_only
@pytest.mark.parametrize("url", [None, "https://notes.example"])
def test_cookies_are_guarded(start, url):
    cookies = enter(start(url=url), "/signup").headers.get_list("set-cookie")
    assert len(cookies) == 2
    for cookie in cookies:
        assert "HttpOnly" in cookie and "SameSite=lax" in cookie
        assert ("; Secure" in cookie) == bool(url)


@sqlite_only
def test_signup_can_be_closed(start):
    client = start(signup=False)
    assert enter(client, "/signup").status_code == 403
    sent = {"name": "ada", "password": PASSWORD}
    assert client.post("/api/v1/accounts", json=sent).status_code == 403
    assert "/signup" not in client.get("/signin").text


def test_names_cannot_pass_for_others(client):
    def status(name, password=PASSWORD):
        return enter(elsewhere(client), "/signup", name, password).status_code

    assert status("william.moss") == 303
    for name in ("William.Moss", "wi11iam.moss", "william-m0ss", "vvilliarnmoss"):
        assert status(name) == 409, name
    for name in ("willіam", "a b", "a\0b", "a", "x" * 33, "-ab", "adm1n", "askance-team", "mod7"):
        assert status(name) == 422, name
    for weak in ("short", "a" * 12, "password123", "1234567890", "grace12grace", "abcde" * 60):
        assert status("grace", weak) == 422, weak


def test_an_unknown_name_gets_the_same_words_and_the_same_work(ada, monkeypatch):
    hashes, verify = [], PasswordHasher.verify

    def counted(self, stored, password):
        hashes.append(stored.rsplit("$", 2)[0])  # Its costs.
        return verify(self, stored, password)

    monkeypatch.setattr(PasswordHasher, "verify", counted)
    known, unknown = (enter(elsewhere(ada), name=name, password=NEWER) for name in ("ada", "eve"))
    assert known.status_code == unknown.status_code == 401
    assert known.text.replace('"ada"', '"eve"') == unknown.text and NEWER not in known.text
    assert len(hashes) == 2 and hashes[0] == hashes[1]
    assert enter(elsewhere(ada), name="a\0", password="\0").status_code == 401


def test_a_weaker_hash_is_renewed(ada, database, monkeypatch):
    monkeypatch.setattr(passwords, "_hasher", PasswordHasher(2, 16, 1))
    assert enter(elsewhere(ada)).status_code == 303
    with database.session() as db:
        assert db.scalar(select(Account.password_hash)).startswith("$argon2id$v=19$m=16,t=2")


def test_a_password_that_is_reset_during_sign_in_no_longer_works(ada, database, monkeypatch):
    def reset_meanwhile(password, stored):
        with database.transaction() as db:
            accounts.reset_password(db, accounts.named(db, "ada"), NEWER)
        return True

    monkeypatch.setattr(passwords, "matches", reset_meanwhile)
    assert enter(elsewhere(ada)).status_code == 401


@pytest.mark.parametrize("revoke", ["on", ""])
def test_changing_the_password_needs_the_old_one_and_ends_other_sessions(ada, revoke):
    enter(other := elsewhere(ada))
    _, token = new_token(ada)
    assert submit(ada, "/account/password", old="wrong", new=NEWER).status_code == 403
    assert is_in(other)
    submit(ada, "/account/password", old=PASSWORD, new=NEWER, revoke_tokens=revoke)
    assert is_in(ada) and not is_in(other) and is_in(other, token) == (not revoke)
    assert enter(other).status_code == 401 and enter(other, password=NEWER).status_code == 303


def test_a_token_is_shown_once_and_only_its_owner_revokes_it(ada, database, browsing):
    secret = re.search(r"askance_[\w-]{43}", submit(ada, "/account/tokens", label="<b>").text)[0]
    token, page, api = {"Authorization": f"Bearer {secret}"}, ada.get("/account"), elsewhere(ada)
    assert secret not in page.text and "&lt;b&gt;" in page.text
    with database.session() as db:
        assert secret not in str(db.execute(select(Credential.__table__)).all())
    assert api.post("/account/tokens", data={"label": "x"}, headers=token).status_code == 403
    [listed] = api.get("/api/v1/tokens", headers=token).json()["items"]
    stranger = browsing("eve", "admin")
    assert api.delete(f"/api/v1/tokens/{listed['id']}", headers=stranger).status_code == 404
    assert is_in(api, token)
    submit(ada, f"/account/tokens/{listed['id']}/revoke")
    assert not is_in(api, token)


def test_a_token_can_revoke_itself(ada):
    api, (number, first), (_, second) = elsewhere(ada), new_token(ada), new_token(ada)
    assert api.delete(f"/api/v1/tokens/{number}", headers=first).status_code == 204
    assert not is_in(api, first) and is_in(api, second)
    assert api.delete("/api/v1/me/token", headers=second).status_code == 204
    assert not is_in(api, second)


def test_one_guesser_is_stopped_and_the_member_is_not(ada, monkeypatch):
    monkeypatch.setattr(signing_in, "BY_NAME", signing_in.BY_NAME._replace(most=12))
    tries = [enter(elsewhere(ada, f"2001:db8::{n}"), password=NEWER) for n in range(14)]
    assert [each.status_code for each in tries] == [401] * 10 + [429] * 4
    assert int(tries[-1].headers["retry-after"]) > 0
    for _ in range(12):  # Successes are not held against anyone.
        assert enter(elsewhere(ada)).status_code == 303


@pytest.mark.parametrize("place", ["192.0.2.9", "2001:db8:1:{}::1"])
def test_many_guessers_are_slowed_and_the_member_is_not(ada, database, monkeypatch, place):
    monkeypatch.setattr(signing_in, "BY_NAME", signing_in.BY_NAME._replace(most=2))
    submit(ada, "/signout")
    for n in range(2):
        assert enter(elsewhere(ada, f"192.0.2.{n}"), password=NEWER).status_code == 401
    tries = [enter(elsewhere(ada, place.format(n)), password=NEWER) for n in range(4)]
    assert [each.status_code for each in tries] == [401, 401, 401, 429]
    assert enter(elsewhere(ada, place.format(4))).status_code == 429  # Even if it is right.
    assert enter(elsewhere(ada), password=NEWER).status_code == 401  # A slip of the member's.
    assert enter(elsewhere(ada)).status_code == enter(ada).status_code == 303
    with database.transaction() as db:
        db.execute(update(RateWindow).values(ends=now()))
    assert enter(elsewhere(ada, place.format(4))).status_code == 303


@sqlite_only
def test_one_client_cannot_try_many_names(client, monkeypatch):
    for limit in ("BY_CLIENT", "SIGNUPS_BY_CLIENT"):
        monkeypatch.setattr(signing_in, limit, getattr(signing_in, limit)._replace(most=2))
    for path, usual in (("/signin", 401), ("/signup", 303)):
        tries = [enter(elsewhere(client), path, name) for name in ("ada", "bea", "cy")]
        assert [each.status_code for each in tries] == [usual, usual, 429]


@sqlite_only
def test_next_never_leaves_the_site(ada):
    reply = ada.get("/signin", params={"next": "//away.example"}, follow_redirects=False)
    assert reply.headers["location"] == "/"
    assert enter(elsewhere(ada), next="/\\away.example").headers["location"] == "/"
    pieces, chance = (
        ["/", "/", "\\", "\t", "\n", " ", "@", "https:", "away.example"],
        random.Random(0),
    )
    for _ in range(3000):
        path = local("".join(chance.choices(pieces, k=chance.randint(0, 5))))
        as_browsers_read = re.sub("[\t\n]", "", path).replace("\\", "/")
        assert urlsplit(urljoin("http://localhost/", as_browsers_read)).netloc == "localhost"
