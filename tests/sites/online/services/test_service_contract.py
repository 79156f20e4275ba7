"""What every outside service's source promises."""

import base64
import logging
import threading
import time
from concurrent.futures import ThreadPoolExecutor, wait
from types import SimpleNamespace

import dns.rcode
import pytest

from askance.sites.sources import Status
from askance.sites.sources.choice import built_in
from tests.sites.online.servers import hang, http
from tests.sites.online.services.made_up import FOUND, KEYS, NOT_FOUND, SITE, ZONES

every_service = pytest.mark.parametrize("name", [*FOUND, *ZONES])
over_http = pytest.mark.parametrize("name", FOUND)
KEYED = ["reddit", "virustotal", "wot", "safebrowsing", "urlhaus"]
FAILURES = {
    "error": http(status=500),
    "refusal": http(b"Forbidden", 403),
    "lost": http(b"Not here", 404),
    "html": http(b"<!doctype html><title>Sign in to the network</title>"),
    "garbage": http(bytes(range(255, 0, -1))),
    "empty": http(b""),
    "object": http({}),
    "other-object": http({"error": {"code": "busy"}}),
    "other-array": http([{"a": 1}]),
    "null": http(b"null"),
    "not-http": b"hello\r\n",
}


def held(reply, release):
    def send(server, connection):
        release.wait(10)
        connection.sendall(reply)

    return send


def test_the_contract_covers_every_service_and_each_is_opt_in():
    services = {
        n: info for n, info in built_in().items() if info.code.startswith("online.services.")
    }
    assert services.keys() == {*FOUND, *ZONES}
    assert not any(info.default for info in services.values())
    assert {key for info in services.values() for key in info.keys} == KEYS.keys()


@every_service
def test_answers_are_cached_until_they_expire(name, services, later):
    assert services.source(name).recall([services.address()])[0].status is Status.NO_DATA
    first = services.ask(name)
    asked = len(services[name].asked)
    assert first.status is Status.FOUND
    assert services.ask(name) == first
    assert services.source(name).recall([services.address()]) == [first]
    assert len(services[name].asked) == asked
    later(31 * 86_400)
    assert services.ask(name) == first
    assert len(services[name].asked) > asked


@over_http
def test_nothing_known_is_not_found(name, services):
    assert services.ask(name, replies=NOT_FOUND[name]).status is Status.NOT_FOUND


@every_service
def test_the_deadline_holds(name, services):
    server = services[name]
    answer = services.ask(name, replies=dict.fromkeys(server.replies, hang), deadline=0.2)
    assert (answer.status, answer.facts) == (Status.FAILED, {})
    assert "did not answer in time" in answer.reason


@over_http
def test_a_429_pauses_the_source_for_other_clients(name, services, later):
    refusal = services.ask(name, replies={"": http(status=429, Retry_After=100)})
    assert "asked for a pause" in refusal.reason
    assert services.ask(name, "other.com", FOUND[name]) == refusal
    assert len(services[name].asked) == 1
    later(101)
    assert services.ask(name).status is Status.FOUND


@every_service
def test_simultaneous_checks_share_requests(name, services):
    server, source, release = services[name], services.source(name), threading.Event()
    if name in FOUND:
        server.replies = {part: held(reply, release) for part, reply in server.replies.items()}
    with ThreadPoolExecutor(4) as pool:
        rows = pool.map(source.ask, [[services.address()] * 2] * 4)
        time.sleep(0.05)
        release.set()
    assert [answer.status for row in rows for answer in row] == [Status.FOUND] * 8
    assert len(server.asked) == (len(FOUND[name]) if name in FOUND else 2)


@pytest.mark.parametrize("name", ["wayback", "crtsh"])
def test_a_slow_source_fills_the_cache_after_the_deadline(name, services):
    release, source = threading.Event(), services.source(name, deadline=0.1)
    services[name].replies = {part: held(reply, release) for part, reply in FOUND[name].items()}
    (late,) = source.ask([services.address()])
    assert "a later check may have its answer" in late.reason
    unfinished = list(source.unfinished)
    release.set()
    wait(unfinished, 10)
    assert services.source(name).recall([services.address()])[0].status is Status.FOUND
    assert len(services[name].asked) == 1


@over_http
def test_bad_replies_are_failures_and_are_not_kept(name, services, monkeypatch):
    monkeypatch.setenv(f"ASKANCE_{name.upper()}_PER_MINUTE", "1000")
    source = services.source(name)
    for part in FOUND[name].keys() - {"/comments"}:
        source = services.source(name)  # One that has not signed in.
        for kind, reply in FAILURES.items():
            services[name].replies = FOUND[name] | {part: reply}
            (answer,) = source.ask([services.address()])
            assert (answer.status, answer.facts) == (Status.FAILED, {}), (part, kind)
    assert services.ask(name, replies=FOUND[name]).status is Status.FOUND


@pytest.mark.parametrize("name", ZONES)
def test_a_name_servers_error_is_a_failure(name, services):
    services.dns.replies[f"{SITE}.{ZONES[name]}", "A"] = lambda r: r.set_rcode(dns.rcode.SERVFAIL)
    assert services.ask(name).status is Status.FAILED


@pytest.mark.parametrize("value", ["", "two\nlines"])
@pytest.mark.parametrize(("name", "key"), [(n, k) for n in FOUND for k in built_in()[n].keys])
def test_without_its_key_a_source_asks_nothing(name, key, value, services, monkeypatch):
    monkeypatch.setenv(key, value)
    answer = services.ask(name)
    assert answer.status is Status.NO_DATA
    assert answer.reason == f"{key} is {'malformed' if value else 'not set'}"
    assert not services[name].asked


@pytest.mark.parametrize("name", KEYED)
def test_keys_travel_in_headers_and_nowhere_else(name, services, caplog, capfd, tmp_path):
    caplog.set_level(logging.DEBUG)
    echoes = [http({"error": f"bad key {list(KEYS.values())}"}, code) for code in (401, 200)]
    answers = [services.ask(name, replies={"": echo}) for echo in echoes]
    answers.append(services.ask(name, replies=FOUND[name]))
    assert [answer.status for answer in answers] == [Status.FAILED, Status.FAILED, Status.FOUND]
    assert "refused the key" in answers[0].reason
    requests = services[name].asked
    basic = base64.b64encode(b"hush-reddit-id:hush-reddit-secret").decode()
    assert all("hush" in str(r.headers) or basic in str(r.headers) for r in requests)
    assert any(record.levelno == logging.DEBUG for record in caplog.records)
    cache = (tmp_path / "cache.sqlite").read_bytes()
    visible = repr([answers, caplog.text, capfd.readouterr(), cache, [r.target for r in requests]])
    assert "hush" not in visible
    assert basic not in visible


@pytest.mark.parametrize("name", KEYED)
def test_keys_do_not_follow_a_redirect_to_another_server(name, services):
    elsewhere = services["wayback"]
    answer = services.ask(name, replies={"": http(status=302, Location=elsewhere.url)})
    assert answer.status is Status.FAILED
    assert not elsewhere.asked


@every_service
def test_private_names_and_addresses_are_sent_nowhere(name, services):
    addresses = list(map(services.address, ["wiki.corp", "http://10.0.0.7/a", "shop.test"]))
    assert {answer.status for answer in services.source(name).ask(addresses)} == {Status.NO_DATA}
    assert not services[name].asked


@pytest.mark.parametrize("name", sorted({*FOUND, *ZONES} - {"safebrowsing", "urlhaus"}))
def test_guests_inherit_nothing(name, services):
    guests = ["bit.ly/abc", "docs.google.com/forms/d/abc"]
    if name not in ("hackernews", "reddit"):
        guests.append("sites.google.com/view/kettles")
    if name in ("wikidata", "wayback", "crtsh", "wot"):
        guests.append("kettles.github.io")
    answers = services.source(name).ask(list(map(services.address, guests)))
    assert {answer.status for answer in answers} == {Status.NO_DATA}
    assert not services[name].asked


@every_service
def test_a_links_path_is_neither_sent_nor_kept(name, services, tmp_path):
    assert services.ask(name, f"{SITE}/reset?code=private").status is Status.FOUND
    sent = [(r.target, r.form) if name in FOUND else r for r in services[name].asked]
    assert "private" not in repr([sent, (tmp_path / "cache.sqlite").read_bytes()])


def test_all_clients_together_keep_to_the_rate(services, monkeypatch):
    answers = [services.ask("crtsh", f"shop{number}.com") for number in range(6)]
    assert [answer.status for answer in answers] == [Status.NOT_FOUND] * 5 + [Status.FAILED]
    assert "crt.sh is asked at most 5 times a minute" in answers[-1].reason
    assert len(services["crtsh"].asked) == 5
    clock = SimpleNamespace(time=lambda: time.time() + 61)
    monkeypatch.setattr("askance.sites.online.services.service.time", clock)
    assert services.ask("crtsh").status is Status.FOUND


def test_a_malformed_rate_is_named(services, monkeypatch):
    monkeypatch.setenv("ASKANCE_WOT_PER_MINUTE", "lots")
    assert services.ask("wot").reason == "ASKANCE_WOT_PER_MINUTE must be a whole number above 0"
