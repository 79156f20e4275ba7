"""Fetching made-up pages from servers on loopback."""

import gzip
import socket
import threading
import tracemalloc
import zlib
from dataclasses import replace

import brotli
import pytest

from askance.sites.address import Address, Kind
from askance.sites.address.index import POPULARITY_LISTS
from askance.sites.address.knowledge import Knowledge
from askance.sites.online import page
from askance.sites.online.download import LARGEST_PAGE
from askance.sites.online.guard import is_public
from askance.sites.online.packing import zstd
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
    pages["kettles.com", "/login"] = redirect(
        "https://ann:secret@kettles.it/b?own=1#secret", Set_Cookie="id=secret"
    )
    link = Address("kettles.com", "kettles.com", path="/login?secret=1", user="secret")
    assert ask("page", link).facts["final_url"] == "https://kettles.it/b"
    assert internet.web.asked == [("kettles.com", "/login"), ("kettles.it", "/b?own=1")]
    sent = {line.partition(":")[0] for head in internet.web.heads for line in head[1:]}
    assert sent == {"Host", "Accept", "Accept-Encoding", "User-Agent"}


@pytest.mark.parametrize("trouble", [b"rubbish\r\n", hang, "wrong name"])
def test_http_is_the_second_choice(trouble, ask, pages, internet):
    pages[HOME] = html(SHOP)
    if trouble == "wrong name":
        internet.tls.replies["kettles.com"] = internet.authority.issue_cert("pans.com")
    else:
        internet.tls.instead = trouble
    assert ask("page", deadline=4).facts == FACTS
    assert internet.tls.connections == 1


@pytest.mark.parametrize("way", [redirect, refresh])
def test_a_shortener_is_followed_only_on_request(way, ask, pages, internet):
    pages["kettles.com", "/x"], pages[AWAY] = way("//KETTLES.it"), html(SHOP)
    link = Address("kettles.com", "kettles.com", Kind.SHORTENER, path="/x")
    assert (ask("page", link).facts, internet.web.asked) == ({"unopened": True}, [])
    assert ask("page", link, open_links=True).facts == FACTS | LED_AWAY


def test_a_shorteners_own_page_says_nothing(ask, pages):
    pages[HOME] = html(SHOP)
    assert ask("page", Address(*["kettles.com"] * 2, Kind.SHORTENER)).facts == {"page_status": 200}


def test_www_is_not_elsewhere(ask, pages):
    pages[HOME], pages["www.kettles.com", "/"] = redirect("//www.kettles.com"), html(SHOP)
    assert ask("page").facts == FACTS


@pytest.mark.parametrize(
    "path",
    [
        *("/u/jane.doe@example.org", "/jane", "/login/8f3a", "/order/1234", "/r/xkqzvb", "/lOgIn"),
        *("/unsubscribe", "/account/confirm", "/%6Aane", "/login;id=7", "/?id=7", "/shop" * 9),
    ],
)
def test_a_link_that_could_name_or_act_is_opened_only_on_request(path, ask, pages, internet):
    pages[HOME], link = html(SHOP), Address("kettles.com", "kettles.com", path=path)
    assert ask("page", link).facts == FACTS | {"unopened": True, "read_instead": "/"}
    assert internet.web.asked == [HOME]
    assert "unopened" not in ask("page", link, open_links=True).facts
    assert internet.web.asked[1:] == [("kettles.com", path)]


@pytest.mark.parametrize("path", ["/en/about-us/", "/wp-admin/Login.php"])
def test_a_path_of_plain_words_is_opened(path, ask, pages):
    pages["kettles.com", path] = html(SHOP)
    assert ask("page", Address("kettles.com", "kettles.com", path=path)).facts == FACTS


def test_a_hosts_front_page_does_not_stand_for_its_tenant(ask, internet):
    link = Address("kettles.com", "kettles.com/jane", Kind.TENANT, path="/jane")
    assert (ask("page", link).facts, internet.web.asked) == ({"unopened": True}, [])


def test_a_cookie_lasts_for_one_visit(ask, pages, internet, later):
    def let_in_with_cookie(server, connection):
        is_known = "Cookie: seen=1" in server.heads[-1]
        connection.sendall(html(SHOP) if is_known else redirect("/", Set_Cookie="seen=1"))

    pages[HOME] = let_in_with_cookie
    assert ask("page").facts == FACTS
    later(3600)
    assert ask("page").facts == FACTS
    assert internet.web.asked == [HOME] * 4


def test_a_loop_ends(ask, pages, internet):
    pages[HOME] = redirect("/")
    assert ask("page") == Answer(Status.FAILED, {}, "the site redirected too many times")
    assert len(internet.web.asked) == 1 + page.MOST_REDIRECTS


@pytest.mark.parametrize("reply", [hang, b"rubbish", html("", 429), redirect("/")])
def test_a_failed_hop_still_shows_where_the_link_led(reply, ask, pages):
    pages[HOME], pages[AWAY] = redirect("https://kettles.it/"), reply
    assert ask("page", deadline=4) == Answer(Status.FOUND, LED_AWAY | {"stand_in": "error"})


@pytest.mark.parametrize("target", ["file:///a", "javascript:go()", "http://[", "/" + "a" * 9000])
def test_only_web_addresses_are_followed(target, ask, pages, connections):
    pages[HOME] = redirect(target)
    assert ask("page").facts == {"page_status": 302, "stand_in": "error"}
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
    ("status", "stand_in", "reply"),
    [
        (202, "challenge", html(SHOP, 202)),
        (403, "refusal", html(SHOP, 403)),
        (404, "error", html(SHOP, 404)),
        (200, "challenge", html("<title>Just a moment...</title>" + PROSE)),
        (503, "challenge", html("<h1>Verify you are human</h1>" + PROSE, 503)),
        (200, "challenge", html(SHOP, cf_mitigated="challenge")),
        (200, "file", html(SHOP, Content_Type="application/pdf")),
        (200, "blank", html("")),
        *((200, "unreadable", html(SHOP, Content_Encoding=way)) for way in ("gzip", "zstd", "lzw")),
    ],
    ids=lambda value: str(value)[:3],
)
def test_what_is_not_the_page_is_said_not_to_be(status, stand_in, reply, ask, pages):
    pages[HOME] = reply
    assert ask("page").facts == {"page_status": status, "stand_in": stand_in}


def test_a_sign_in_cannot_hide_behind_an_error(ask, pages):
    pages[HOME] = html("<title>PayPal</title><input type=password>", 404)
    assert ask("page").facts["claims_brand"] == "paypal.com"


@pytest.mark.parametrize("cut", ["long", "slow", "broken"])
def test_part_of_a_page_proves_no_absence(cut, ask, pages):
    unfinished = html(SHOP + "<p>", Content_Length=99_999)
    long = html(SHOP + " " * LARGEST_PAGE + "<input type=password>")
    pages[HOME] = {"long": long, "slow": drip(unfinished), "broken": unfinished}[cut]
    assert ask("page", deadline=4).facts == FOUND_SO_FAR | {"page_cut": True}


@pytest.mark.parametrize(
    ("name", "pack"),
    [
        ("gzip", gzip.compress),
        ("deflate", zlib.compress),
        ("br", lambda body: brotli.compress(body, quality=4)),
        ("zstd", zstd.compress),
    ],
)
def test_unpacking_is_bounded(name, pack, ask, pages):
    pages[AWAY] = html(pack(SHOP.encode()), Content_Encoding=name)
    assert ask("page", "kettles.it").facts == FACTS
    pages[HOME] = html(pack(SHOP.encode() + b" " * (64 << 20)), Content_Encoding=name)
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
    assert ask("page", link, open_links=True).facts["claims_brand"] == "paypal.com"


def test_a_list_that_is_switched_off_excuses_no_brand(knowledge, request):
    without = Knowledge(POPULARITY_LISTS)  # Before the home moves, which would index anew.
    ask, pages, internet = map(request.getfixturevalue, ["ask", "pages", "internet"])
    internet.add_site("wikipedia.org")
    pages["wikipedia.org", "/"] = html("<title>PayPal</title><input type=password>")
    assert "claims_brand" not in ask("page", "wikipedia.org").facts
    assert ask("page", "wikipedia.org", knowledge=without).facts["claims_brand"] == "paypal.com"
