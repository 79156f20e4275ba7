import hashlib
import json
import threading
import time
from base64 import b64encode, urlsafe_b64encode
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest
from joserfc import jwt
from joserfc.jwk import KeySet, OctKey, RSAKey
from sqlalchemy import select

from askance.community.openid import SECRET_VARIABLE, Provider
from askance.errors import AskanceError
from askance.store.tables.accounts import Account
from tests.serving import add_account, sqlite_only

CLIENT, SECRET = "askance", "made-up-secret-of-a-decent-length"
KEY, OTHER_KEY = (RSAKey.generate_key(2048, {"kid": "one"}) for _ in range(2))


class MockProvider(HTTPServer):
    """It signs anyone in, but is strict about the code's exchange."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Endpoints)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.codes, self.claims, self.document = {}, {}, {}
        self.sign = lambda claims: jwt.encode({"alg": "RS256", "kid": "one"}, claims, KEY)

    def authorize(self, url):
        asked = dict(parse_qsl(urlsplit(url).query))
        assert url.startswith(f"{self.url}/authorize?") and asked["code_challenge_method"] == "S256"
        self.codes[code := asked["nonce"][:9]] = asked
        return {"code": code, "state": asked["state"]}

    def exchange(self, form, authorization):
        asked = self.codes.pop(form["code"], None)
        proof = urlsafe_b64encode(hashlib.sha256(form["code_verifier"].encode()).digest())
        basic = f"Basic {b64encode(f'{CLIENT}:{SECRET}'.encode()).decode()}"
        is_client = form.get("client_secret") == SECRET if self.document else authorization == basic
        if not (asked and is_client and form["redirect_uri"] == asked["redirect_uri"]):
            return None
        if proof.decode().rstrip("=") != asked["code_challenge"]:
            return None
        moment = int(time.time())
        claims = {"iss": self.url, "aud": CLIENT, "sub": "17", "nonce": asked["nonce"]}
        claims |= {"iat": moment, "exp": moment + 300, "preferred_username": "Ada@corp.example"}
        claims = {name: value for name, value in (claims | self.claims).items() if value}
        return {"id_token": self.sign(claims)}


class Endpoints(BaseHTTPRequestHandler):
    def do_GET(self):
        url = self.server.url
        document = {"issuer": url, "authorization_endpoint": f"{url}/authorize"}
        document |= {"token_endpoint": f"{url}/token", "jwks_uri": f"{url}/keys"}
        keys = KeySet([KEY]).as_dict(private=False)
        self.reply(keys if self.path == "/keys" else document | self.server.document)

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["content-length"])).decode()))
        self.reply(self.server.exchange(form, self.headers["authorization"]))

    def reply(self, body):
        self.send_response(200 if body else 400)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def provider(monkeypatch):
    monkeypatch.setenv(SECRET_VARIABLE, SECRET)
    with MockProvider() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def company(start, provider):
    return lambda **more: start(openid_issuer=provider.url, openid_client=CLIENT, **more)


def begin(browser, provider, next="/account"):
    away = browser.get("/signin/openid", params={"next": next}, follow_redirects=False)
    return provider.authorize(away.headers["location"])


def finish(browser, answer):
    return browser.get("/signin/openid/callback", params=answer, follow_redirects=False)


def who(browser):
    return browser.get("/api/v1/me").json().get("name")


def test_one_worker_finishes_what_another_began(company, provider):
    first, second = company(), company()
    assert 'href="/signin/openid?' in first.get("/signin").text
    answer = begin(first, provider, "/site?site=a.example")
    second.cookies = first.cookies
    assert finish(second, answer).headers["location"] == "/site?site=a.example"
    assert who(second) == "ada" and "askance_openid" not in second.cookies
    assert finish(first, answer).status_code == 422 and not who(first)  # A code works once.
    provider.claims = {"preferred_username": "renamed"}
    assert finish(first, begin(first, provider, "//away.example")).headers["location"] == "/"
    assert who(first) == "ada"


def test_a_name_never_leads_to_an_existing_account(company, provider, database):
    with database.transaction() as db:
        add_account(db, "ada", "admin")
    browser, seen = company(), {"ada"}
    for subject in ("17", "18"):
        provider.claims = {"sub": subject, "email": "ada@corp.example"}
        finish(browser, begin(browser, provider))
        me = browser.get("/api/v1/me").json()
        assert me["role"] == "member" and me["name"] not in seen
        seen.add(me["name"])


@sqlite_only
def test_faulty_tokens_sign_nobody_in(company, provider, database):
    browser, long_ago = company(), int(time.time()) - 600
    for name, value in [
        ("iss", "https://other.example"), ("aud", "other"), ("aud", [CLIENT, "other"]),
        ("azp", "other"), ("nonce", "other"), ("exp", long_ago),
        *((name, None) for name in ("iss", "aud", "nonce", "exp", "sub")),
    ]:  # fmt: skip
        provider.claims = {name: value}
        assert finish(browser, begin(browser, provider)).status_code == 403, (name, value)
    provider.claims = {}

    def unsigned(claims):
        parts = (json.dumps(part).encode() for part in ({"alg": "none"}, claims))
        return "".join(f"{urlsafe_b64encode(part).decode().rstrip('=')}." for part in parts)

    for provider.sign in [
        lambda claims: jwt.encode({"alg": "RS256", "kid": "one"}, claims, OTHER_KEY),
        lambda claims: jwt.encode({"alg": "HS256"}, claims, OctKey.import_key(SECRET)),
        unsigned,
        lambda claims: "junk",
        lambda claims: None,
    ]:
        assert finish(browser, begin(browser, provider)).status_code == 403
    with database.session() as db:
        assert not who(browser) and not db.scalar(select(Account))


@sqlite_only
def test_only_the_browser_that_began_can_finish(company, provider):
    browser = company()
    earlier, answer = begin(browser, provider), begin(browser, provider)
    for wrong in (earlier, answer | {"state": "é"}, {"state": answer["state"], "error": "denied"}):
        assert finish(browser, wrong).status_code == 403
    assert finish(browser, answer | {"code": earlier["code"]}).status_code == 422
    browser.cookies.clear()
    assert finish(browser, answer).status_code == 403 and not who(browser)


@sqlite_only
def test_the_secret_can_go_in_the_form(company, provider):
    provider.document = {"token_endpoint_auth_methods_supported": ["client_secret_post"]}
    finish(browser := company(), begin(browser, provider))
    assert who(browser) == "ada"


@sqlite_only
def test_there_are_no_passwords_and_signup_can_be_closed(company, provider):
    browser, sent = company(), {"name": "ada", "password": "plum lantern ferry"}
    for path in ("/signin", "/signup"):
        assert browser.post(path, data=sent).status_code == 403
    for path in ("/api/v1/tokens", "/api/v1/accounts"):
        assert browser.post(path, json=sent).status_code == 403
    closed = company(signup=False)
    assert "sign-up is closed" in finish(closed, begin(closed, provider)).text


@sqlite_only
def test_a_wrong_set_up_is_refused(company, provider, monkeypatch):
    browser = company()
    provider.document = {"issuer": "https://other.example"}
    assert "calls itself" in browser.get("/signin/openid", follow_redirects=False).text
    provider.document = {"token_endpoint": "http://plain.example/token"}
    assert "must be https" in browser.get("/signin/openid", follow_redirects=False).text
    with pytest.raises(AskanceError, match="https"):
        Provider("http://plain.example", CLIENT)
    monkeypatch.delenv(SECRET_VARIABLE)
    with pytest.raises(AskanceError, match=SECRET_VARIABLE):
        Provider(provider.url, CLIENT)


@sqlite_only
def test_only_the_named_organisations_are_admitted(company, provider):
    browser = company(openid_organisations=["Corp.example"])
    provider.claims = {"hd": "corp.example"}
    answer = begin(browser, provider)
    assert provider.codes[answer["code"]]["hd"] == "corp.example"
    assert finish(browser, answer).status_code == 303 and who(browser) == "ada"
    for claim in None, "other.example", "corp.example.other.example":  # Ada herself, too.
        browser.cookies.clear()
        provider.claims = {"hd": claim, "email": "ada@corp.example", "email_verified": True}
        refusal = finish(browser, begin(browser, provider))
        assert refusal.status_code == 403 and "at corp.example" in refusal.text
        assert not who(browser)


@pytest.mark.parametrize(
    "issuer",
    [
        "https://accounts.google.com",
        "https://Accounts.Google.com:443/",
        "https://gitlab.com",
        "https://www.linkedin.com/oauth",
        "https://login.microsoftonline.com/9188040d-6c67-4c5b-b112-36a304b66dad/v2.0",
    ],
)
def test_a_provider_for_the_public_needs_the_hosts_word(issuer, monkeypatch):
    """Making a provider asks it nothing."""
    monkeypatch.setenv(SECRET_VARIABLE, SECRET)
    with pytest.raises(AskanceError, match=r"Anyone can get an account.*--openid-anyone"):
        Provider(issuer, CLIENT)
    Provider(issuer, CLIENT, anyone=True)
    if "google" in issuer.lower():
        Provider(issuer, CLIENT, ["corp.example"])
    else:
        with pytest.raises(AskanceError, match="only your organisation has"):
            Provider(issuer, CLIENT, ["corp.example"])


def test_a_companys_own_provider_needs_no_more(monkeypatch):
    monkeypatch.setenv(SECRET_VARIABLE, SECRET)
    for issuer in "https://gitlab.com.corp.example", "https://login.microsoftonline.com/17/v2.0":
        Provider(issuer, CLIENT)
    for organisations, anyone, words in ([""], False, "a domain"), (["a.example"], True, "both"):
        with pytest.raises(AskanceError, match=words):
            Provider("https://id.example", CLIENT, organisations, anyone)
