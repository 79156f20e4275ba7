import base64
import hashlib
import json

import pytest

from askance.errors import AskanceError
from askance.sites.address.parsing import parse_address
from askance.sites.online.services.safebrowsing_urls import canonical_path, expressions
from askance.sites.sources import Status
from tests.sites.online.servers import http
from tests.sites.online.services.made_up import SITE, match, safebrowsing, sized

NAME = "safebrowsing"
FRONT_PAGE = hashlib.sha256(f"{SITE}/".encode()).digest()


@pytest.fixture
def spell(knowledge):
    return lambda text: expressions(parse_address(text, knowledge.ownership))


@pytest.mark.parametrize(
    ("path", "canonical"),
    [
        ("/a//b/./c/%2e%2e/d?e//../f", "/a/b/d?e//../f"),
        ("/%2541%252541%", "/AA%25"),
        ("/%%34%31", "/A"),
        ("/é %23", "/%C3%A9%20%23"),
        ("/../a/.", "/a/"),
        ("/%" + "25" * 15_000, "/%25"),
    ],
    ids=lambda text: text[:20],
)
def test_canonical_paths(path, canonical):
    assert canonical_path(path) == canonical


def test_hosts_grow_from_the_registrable_domain(spell):
    steps = ["a.b.c.d.e.", "c.d.e.", "d.e.", "e.", ""]
    assert spell("a.b.c.d.e.shop.co.uk") == [f"{step}shop.co.uk/" for step in steps]
    assert spell("pots.github.io") == ["pots.github.io/"]
    assert spell("http://[::ffff:1.2.3.4]:81/") == spell("http://0x01020304") == ["1.2.3.4/"]
    assert spell("http://[2001:0db8:0::1]/") == ["[2001:db8::1]/"]


def test_paths_grow_from_the_root(spell):
    paths = ["/1/2/3/4/5?q", "/1/2/3/4/5", "/", "/1/", "/1/2/", "/1/2/3/"]
    assert spell(f"{SITE}/1/2/3/4/5?q#part") == [SITE + path for path in paths]


def test_googles_examples(spell, recorded):
    for url, expected in json.loads(recorded("safebrowsing/expressions-v4.json")).items():
        assert spell(url) == expected
    cases = json.loads(recorded("safebrowsing/canonicalisation.json"))
    agreed, differing = 0, []
    for case in cases:
        host, path = case["canonical"].partition("://")[2].split("/", 1)
        assert canonical_path(f"/{path}") == f"/{path}"
        try:
            exact = spell(case.get("input", ""))[0]
        except AskanceError:  # Not an address that can be checked at all.
            continue
        if exact == f"{host.partition(':')[0]}/{path}":
            agreed += 1
        else:
            differing.append(case["input"])
    # Reading a pasted address drops a final ";", and a "?" with nothing after it.
    assert (agreed, [text[-1] for text in differing]) == (24, ["?", ";", ";"])


def test_the_recorded_reply(services, recorded):
    page = "testsafebrowsing.appspot.com/s/phishing.html"
    replies = {"": http(recorded("safebrowsing/hashes-search_771MOg.pb"))}
    (listing,) = services.ask(NAME, page, replies).facts["listings"]
    assert (listing["entry"], listing["threat"]) == (page, "phishing")
    assert "771MOg==" in services[NAME].asked[0].query["hashPrefixes"]


def test_google_sees_only_prefixes_and_is_credited(services):
    (listing,) = services.ask(NAME).facts["listings"]
    assert "Advisory provided by Google" in listing["source"]
    assert (listing["entry"], listing["covers"]) == (f"{SITE}/", True)
    (request,) = services[NAME].asked
    assert request.query == {"hashPrefixes": [base64.b64encode(FRONT_PAGE[:4]).decode()]}


def test_a_listed_page_condemns_no_other(services):
    services[NAME].replies = safebrowsing(match(f"{SITE}/bad/"))
    assert services.ask(NAME, f"www.{SITE}/x/../%62ad/page?q").status is Status.FOUND
    assert services.ask(NAME, f"{SITE}/good/").status is Status.NOT_FOUND
    assert services.ask(NAME).status is Status.NOT_FOUND


@pytest.mark.parametrize(
    "harmless",
    [
        pytest.param(match(FRONT_PAGE[:31] + b"?"), id="same-prefix"),
        pytest.param(match(FRONT_PAGE, b"\x08\x02\x10\x01"), id="canary"),
        pytest.param(match(FRONT_PAGE, b"\x08\x02" + sized(2, b"\x01")), id="packed-canary"),
        pytest.param(match(FRONT_PAGE, b"\x08\x02\x10\x02"), id="frames-only"),
        pytest.param(match(FRONT_PAGE, b"\x08\x02\x10\x09"), id="unknown-attribute"),
        pytest.param(match(FRONT_PAGE, b"\x08\x09"), id="unknown-threat"),
    ],
)
def test_matches_that_must_not_be_enforced(harmless, services):
    assert services.ask(NAME, replies=safebrowsing(harmless)).status is Status.NOT_FOUND


def test_a_canary_or_a_new_field_hides_no_threat(services):
    canary, malware = match(FRONT_PAGE, b"\x08\x02\x10\x01"), match(FRONT_PAGE, b"\x08\x01\x3d1234")
    answer = services.ask(NAME, replies=safebrowsing(malware, canary))
    assert [listing["threat"] for listing in answer.facts["listings"]] == ["malware"]


def test_a_reply_cut_off_anywhere_is_a_failure(services):
    body, source = match(FRONT_PAGE) + sized(2, b"\x08\x78"), services.source(NAME)
    for length in range(len(body)):
        services[NAME].replies = {"": http(body[:length])}
        assert source.ask([services.address()])[0].status is Status.FAILED


@pytest.mark.parametrize("matches", [[], [match(FRONT_PAGE)]], ids=["miss", "hit"])
def test_every_prefix_is_kept_for_the_stated_time(matches, services, later):
    services[NAME].replies = safebrowsing(*matches, seconds=100)
    services.ask(NAME, f"{SITE}/a")
    later(90)
    services.ask(NAME)
    services.ask(NAME, f"{SITE}/b")
    later(101)
    services.ask(NAME, f"{SITE}/a")
    assert [len(request.query["hashPrefixes"]) for request in services[NAME].asked] == [2, 1, 2]
