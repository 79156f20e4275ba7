"""What every online source promises."""

import os
import sqlite3
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from askance.sites.address import Address, Kind
from askance.sites.online import online_sources
from askance.sites.sources import Reach, Status
from tests.sites.online.servers import drip, hang, http, rdap_record, slowly, whois_record

NAMES = ["registration", "dns", "certificate", "page"]
KETTLES = Address("kettles.com", "kettles.com")
every_source = pytest.mark.parametrize("name", NAMES)


def questions(internet):
    return [*internet.dns.asked, *internet.rdap.asked, *internet.whois.asked, *internet.tls.asked]


def test_names_and_reach(internet):
    assert [(s.name, s.reach) for s in online_sources(network=internet.network)] == [
        ("registration", Reach.THIRD_PARTY),
        ("dns", Reach.THIRD_PARTY),
        ("certificate", Reach.SITE),
        ("page", Reach.SITE),
    ]


@every_source
def test_answers_are_cached_until_they_expire(name, ask, internet, later):
    first = ask(name)
    asked = len(questions(internet))
    assert first.status == Status.FOUND
    assert ask(name) == first
    assert len(questions(internet)) == asked
    later(86_401)
    assert ask(name) == first
    assert len(questions(internet)) > asked


@every_source
def test_reserved_and_malformed_names_are_sent_nowhere(name, source, internet):
    endings = ["example", "test", "invalid", "localhost", "local", "internal", "onion", "home.arpa"]
    hosts = [*(f"a.{ending}" for ending in endings), "intranet", "a\r\nb.com", "a/b.com", ""]
    answers = source(name).ask([Address(host, host) for host in hosts])
    assert [answer.status for answer in answers] == [Status.NO_DATA] * len(hosts)
    assert not questions(internet)


@pytest.mark.parametrize("name", ["registration", "certificate"])
@pytest.mark.parametrize("kind", [Kind.TENANT, Kind.UPLOAD, Kind.SHORTENER])
def test_guests_inherit_nothing(name, kind, ask, internet):
    answer = ask(name, Address("www.kettles.com", "kettles.com", kind))
    assert (answer.status, answer.facts) == (Status.NO_DATA, {})
    assert "belongs to the service" in answer.reason
    assert not questions(internet)


@pytest.mark.parametrize("name", ["registration", "dns"])
def test_an_ip_address_has_no_name(name, ask):
    assert ask(name, Address("127.0.0.1", "127.0.0.1", Kind.IP)).status == Status.NO_DATA


@pytest.mark.parametrize("dripping", [False, True])
def test_the_deadline_holds_and_spares_quick_answers(dripping, internet):
    internet.add_site("quick.com")
    internet.rdap.replies["/domain/kettles.com"] = (
        drip(http(Content_Length=99_999)) if dripping else hang
    )
    internet.whois.replies["kettles.it"] = drip(whois_record("kettles.it")) if dripping else hang
    internet.tls.instead = drip(b"\x16\x03\x03\x30\x00") if dripping else hang
    internet.dns.replies["kettles.it", "A"] = internet.dns.replies["www.kettles.it", "A"] = hang
    for host in ("kettles.com", "quick.com"):
        internet.web.replies[host, "/"] = drip(b"HTTP/1.1 200 OK\r\nA: ") if dripping else hang
    addresses = [Address(host, host) for host in ("kettles.com", "kettles.it", "quick.com")]
    sources = online_sources(deadline=4, network=internet.network)
    start = time.monotonic()
    with ThreadPoolExecutor() as pool:
        answers = list(pool.map(lambda source: source.ask(addresses), sources))
    assert time.monotonic() - start < 7  # One after another, the three would take longer.
    registry, resolver, site = (
        f"the {party} did not answer in time" for party in ("registry", "name server", "site")
    )
    assert [[answer.reason for answer in row] for row in answers] == [
        [registry, registry, ""],
        ["", resolver, ""],
        [site, site, site],
        [site, site, site],
    ]


def test_the_deadline_holds_when_the_loop_is_stuck(ask, monkeypatch):
    release, freed = threading.Event(), threading.Event()

    def stuck(*_):
        release.wait(60)
        freed.set()
        raise ZeroDivisionError

    monkeypatch.setattr("askance.store.cache.Cache.get", stuck)
    outcome = ask("dns", deadline=0.1).status, freed.is_set()
    release.set()
    assert outcome == (Status.FAILED, False)


def test_a_process_exits_promptly_and_quietly_and_needs_no_getaddrinfo(internet):
    internet.whois.replies["kettles.it"] = hang
    program = """
import socket, sys, time
socket.getaddrinfo = lambda *_, **__: time.sleep(60)
from askance.sites.address import Address
from askance.sites.online import online_sources
assert not {"httpx", "dns", "cryptography", "asyncio"} & set(sys.modules)
for source in online_sources(deadline=4):
    print(*(a.status for a in source.ask([Address(h, h) for h in ("kettles.com", "kettles.it")])))
"""
    done = subprocess.run(
        [sys.executable, "-c", program],
        env=os.environ | internet.environment,
        capture_output=True,
        text=True,
        timeout=55,
    )
    statuses = "found failed\nfound found\n" + "no-data no-data\n" * 2
    assert (done.stdout, done.stderr) == (statuses, "")
    assert internet.tls.connections == 0


def test_duplicates_and_threads_share_one_request(source, internet):
    internet.rdap.replies["/domain/kettles.com"] = slowly(http(rdap_record("kettles.com")), 0.2)
    registration = source("registration")
    addresses = [KETTLES, Address("www.kettles.com", "kettles.com"), KETTLES]
    with ThreadPoolExecutor() as pool:
        rows = list(pool.map(registration.ask, [addresses] * 4))
    assert [answer.status for row in rows for answer in row] == [Status.FOUND] * 12
    assert internet.rdap.asked == ["/dns.json", "/domain/kettles.com"]


def test_a_registry_gets_four_requests_at_a_time(source, internet):
    release = threading.Event()
    hosts = [f"shop{number}.com" for number in range(16)]
    for host in hosts:

        def reply(server, connection, host=host):
            release.wait(60)
            connection.sendall(http(rdap_record(host, created=f"{2000 + hosts.index(host)}-01-01")))

        internet.rdap.replies[f"/domain/{host}"] = reply
    with ThreadPoolExecutor() as pool:
        registration = source("registration", deadline=60)
        asking = pool.submit(registration.ask, [Address(host, host) for host in hosts])
        while len(internet.rdap.asked) < 1 + 4 and not asking.done():
            time.sleep(0.01)
        time.sleep(0.1)
        assert len(internet.rdap.asked) == 1 + 4
        release.set()
    assert [int(a.facts["created"][:4]) for a in asking.result()] == list(range(2000, 2016))


def test_a_locked_cache_spoils_nothing(ask, source, tmp_path):
    ask("dns")
    with closing(sqlite3.connect(tmp_path / "cache.sqlite")) as holder:
        holder.execute("BEGIN EXCLUSIVE")
        answers = source("registration").ask([Address(f"{n}.it", f"{n}.it") for n in range(16)])
    assert {answer.status for answer in answers} == {Status.NOT_FOUND}
