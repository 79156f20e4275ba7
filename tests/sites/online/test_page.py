"""Fetching made-up pages from servers on loopback."""

import gzip
import socket
import threading
import tracemalloc
from dataclasses import replace

import pytest

from askance.sites.address import Address, Kind
from askance.sites.address.knowledge import POPULARITY_LISTS, Knowledge
from askance.sites.online import page
from askance.sites.online.download import LARGEST_PAGE
from askance.sites.online.guard import is_public
from askance.sites.sources import Answer, Status
from tests.sites.online.servers import LOOPBACK, drip, hang, html

PROSE = "<p>" + "Our kettles are made of copper and last for years. " * 6
SHOP = PROSE + "<p>Contact: kettles@gmail.com"
FOUND_SO_FAR = {"page_status": 200, "has_email": True, "free_mail": True}
FACTS = FOUND_SO_FAR | {"has_phone": False, "has_postal_address": False, "password_form": False}
HOME, AWAY = ("kettles.com", "/"), ("kettles.it", "/")
LED_AWAY = {"final_url": "https://kettles.it/", "redirects_to": "kettles.it"}


def redirect(target, **headers):
    return html("", 302, Location=target, **headers)


def refresh(target):
    return html(f"<meta http-equiv=Refresh content=\"0; URL='{target}'\">")


@pytest.fixture
def pages(internet):
    return internet.web.replies


@pytest.fixture
def connections(internet, monkeypatch):
    """The TCP addresses tried. Only the site's own two servers are really connected to."""
    tried, connect = [], socket.socket.connect

    def record(self, address):
        if self.type == socket.SOCK_STREAM:
            tried.append(address[:2])
            if address not in [(LOOPBACK, internet.tls.port), (LOOPBACK, internet.web.port)]:
                raise ConnectionRefusedError
        return connect(self, address)

    monkeypatch.setattr(socket.socket, "connect", record)
    return tried


def test_only_the_page_is_fetched(ask, pages, internet):
    pages[HOME] = html(SHOP + "<img src=/a.png><script src=/a.js></script><iframe src=/a>")
    assert ask("page") == Answer(Status.FOUND, FACTS)
    assert (internet.web.asked, internet.tls.asked) == ([HOME], ["kettles.com"])


def test_nothing_personal_is_sent(ask, pages, internet):
    pages["kettles.com", "/a"] = redirect(
        "https://ann:secret@kettles.it/b?own=1#secret", Set_Cookie="id=secret"
    )
    link = Address("kettles.com", "kettles.com", path="/a?secret=1#secret", user="secret")
    assert ask("page", link).facts["final_url"] == "https://kettles.it/b"
    assert internet.web.asked == [("kettles.com", "/a"), ("kettles.it", "/b?own=1")]
    sent = {line.partition(":")[0] for head in internet.web.heads for line in head[1:]}
    assert sent == {"Host", "Accept", "Accept-Encoding", "User-Agent"}


@pytest.mark.parametrize("trouble", [b"rubbish\r\n", hang, "wrong name"])
def test_http_is_the_second_choice(trouble, ask, pages, internet):
    pages[HOME] = html(SHOP)
    if trouble == "wrong name":
        internet.tls.replies["kettles.com"] = internet.authority.issue_cert("pans.com")
    else:
        internet.tls.instead = trouble
    assert ask("page", deadline=2).facts == FACTS
    assert internet.tls.connections == 1


@pytest.mark.parametrize("way", [redirect, refresh])
def test_a_shortener_is_followed(way, ask, pages):
    pages["kettles.com", "/x"], pages[AWAY] = way("//KETTLES.it"), html(SHOP)
    link = Address("kettles.com", "kettles.com", Kind.SHORTENER, path="/x")
    assert ask("page", link).facts == FACTS | LED_AWAY


def test_a_shorteners_own_page_says_nothing(ask, pages):
    pages[HOME] = html(SHOP)
    assert ask("page", Address(*["kettles.com"] * 2, Kind.SHORTENER)).facts == {"page_status": 200}


def test_www_is_not_elsewhere(ask, pages):
    pages[HOME], pages["www.kettles.com", "/"] = redirect("//www.kettles.com"), html(SHOP)
    assert ask("page").facts == FACTS


def test_a_loop_ends(ask, pages, internet):
    pages[HOME] = redirect("/")
    assert ask("page") == Answer(Status.FAILED, {}, "the site redirected too many times")
    assert len(internet.web.asked) == 1 + page.MOST_REDIRECTS


@pytest.mark.parametrize("reply", [hang, b"rubbish", html("", 429), redirect("/")])
def test_a_failed_hop_still_shows_where_the_link_led(reply, ask, pages):
    pages[HOME], pages[AWAY] = redirect("https://kettles.it/"), reply
    assert ask("page", deadline=1.5) == Answer(Status.FOUND, LED_AWAY)


@pytest.mark.parametrize("target", ["file:///a", "javascript:go()", "http://[", "/" + "a" * 9000])
def test_only_web_addresses_are_followed(target, ask, pages, connections):
    pages[HOME] = redirect(target)
    assert ask("page").facts == {"page_status": 302}
    assert len(connections) == 1


@pytest.mark.parametrize("address", ["kettles.com", Address(LOOPBACK, LOOPBACK, Kind.IP)])
def test_a_private_site_is_not_contacted(address, ask, internet, connections):
    own = {"wayback": f"https://kettles.com:{internet.tls.port}"}
    network = replace(internet.network, may_connect=is_public, endpoints=own)
    answer = ask("page", address, network=network)
    assert (answer.status, connections) == (Status.NO_DATA, [])
    assert "private address" in answer.reason


@pytest.mark.parametrize("way", [redirect, refresh])
@pytest.mark.parametrize(
    ("written", "host"),
    [
        ("inner.com", "inner.com"),
        ("mixed.com", "mixed.com"),
        ("localhost", "localhost"),
        ("10.0.0.7", "10.0.0.7"),
        ("0177.0.0.2", "127.0.0.2"),
        ("2130706434", "127.0.0.2"),
        ("[::ffff:10.0.0.7]", "::ffff:a00:7"),
        ("kettles.it:8443", "kettles.it"),
    ],
)
def test_a_redirect_meets_the_guard(way, written, host, ask, pages, internet, connections):
    internet.dns.replies["inner.com", "A"] = ["10.0.0.7"]
    internet.dns.replies["mixed.com", "A"] = [LOOPBACK, "10.0.0.7"]
    pages[HOME] = way(f"http://{written}/")
    facts = ask("page").facts
    assert (facts["redirects_to"], "page_status" in facts) == (host, False)
    assert connections == [(LOOPBACK, internet.tls.port)]


def test_the_operators_servers_get_no_exemption(ask, pages, internet, connections):
    mirror = f"http://mirror.com:{internet.web.port}"
    internet.dns.replies["mirror.com", "A"] = ["10.0.0.7"]
    pages[HOME] = redirect(mirror)
    network = replace(internet.network, endpoints={"wayback": mirror})
    assert ask("page", network=network).facts["redirects_to"] == "mirror.com"
    assert connections == [(LOOPBACK, internet.tls.port)]


def test_a_changed_dns_answer_meets_the_guard(ask, pages, internet, connections):
    def move_and_redirect(server, connection):
        internet.dns.replies["kettles.com", "A"] = ["10.0.0.7"]
        connection.sendall(redirect("/again"))

    pages[HOME] = move_and_redirect
    assert "private address" in ask("page").reason
    assert connections == [(LOOPBACK, internet.tls.port)]


def test_a_429_pauses_that_site_alone(ask, pages, internet):
    pages[HOME] = html(SHOP, 429)
    assert [ask("page")[:2] for _ in range(2)] == [(Status.FAILED, {})] * 2
    assert internet.web.asked == [HOME]
    assert ask("page", "kettles.it").status == Status.FOUND


@pytest.mark.parametrize(
    ("status", "reply"),
    [
        *((status, html(SHOP, status)) for status in (202, 403, 404, 500)),
        (200, html("<title>Just a moment...</title>" + PROSE)),
        (200, html("<h1>Verify you are human</h1>" + PROSE)),
        (200, html(SHOP, cf_mitigated="challenge")),
        (200, html(SHOP, Content_Type="application/pdf")),
        (200, html(SHOP, Content_Encoding="br")),
        (200, html(SHOP, Content_Encoding="gzip")),
    ],
    ids=lambda value: str(value)[:3],
)
def test_what_is_not_the_page_gives_only_its_status(status, reply, ask, pages):
    pages[HOME] = reply
    assert ask("page").facts | {"stand_in": None} == {"page_status": status, "stand_in": None}


@pytest.mark.parametrize("cut", ["long", "slow", "broken"])
def test_part_of_a_page_proves_no_absence(cut, ask, pages):
    unfinished = html(SHOP + "<p>", Content_Length=99_999)
    long = html(SHOP + " " * LARGEST_PAGE + "<input type=password>")
    pages[HOME] = {"long": long, "slow": drip(unfinished), "broken": unfinished}[cut]
    assert ask("page", deadline=2).facts == FOUND_SO_FAR | {"page_cut": True}


def test_unpacking_is_bounded(ask, pages):
    pages[AWAY] = html(gzip.compress(SHOP.encode()), Content_Encoding="gzip")
    assert ask("page", "kettles.it").facts == FACTS
    pages[HOME] = html(gzip.compress(SHOP.encode() + b" " * (64 << 20)), Content_Encoding="gzip")
    tracemalloc.start()
    facts = ask("page").facts
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert facts == FOUND_SO_FAR | {"page_cut": True}
    assert peak < 32 << 20


def test_parsing_leaves_the_loop_free(ask, monkeypatch):
    threads, read = [], page.read
    monkeypatch.setattr(
        page, "read", lambda *both: threads.append(threading.current_thread().name) or read(*both)
    )
    ask("page")
    assert threads and "askance-lookups" not in threads


def test_a_brand_is_judged_against_the_final_host(ask, pages, internet):
    internet.add_site("paypal.com")
    pages["paypal.com", "/"] = pages[AWAY] = html("<title>PayPal</title><input type=password>")
    pages[HOME], pages["paypal.com", "/out"] = redirect("//paypal.com"), redirect("//kettles.it")
    assert "claims_brand" not in ask("page").facts
    link = Address("paypal.com", "paypal.com", path="/out")
    assert ask("page", link).facts["claims_brand"] == "paypal.com"


def test_a_list_that_is_switched_off_excuses_no_brand(knowledge, request):
    without = Knowledge(POPULARITY_LISTS)  # Before the home moves, which would index anew.
    ask, pages, internet = map(request.getfixturevalue, ["ask", "pages", "internet"])
    internet.add_site("wikipedia.org")
    pages["wikipedia.org", "/"] = html("<title>PayPal</title><input type=password>")
    assert "claims_brand" not in ask("page", "wikipedia.org").facts
    assert ask("page", "wikipedia.org", knowledge=without).facts["claims_brand"] == "paypal.com"
