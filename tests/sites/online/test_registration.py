import time
from dataclasses import replace
from email.utils import formatdate
from unittest.mock import Mock

import pytest

from askance.sites.online import Network, rdap
from askance.sites.sources import Answer, Status
from tests.sites.online.servers import (
    LOOPBACK,
    RdapServer,
    WhoisServer,
    hang,
    http,
    rdap_record,
    server_context,
    whois_record,
)

PATH = "/domain/kettles.com"
FACTS = {
    "registered": True,
    "created": "2011-04-05",
    "updated": "2024-02-03",
    "expires": "2040-04-05",
    "registrar": "Example Registrar",
    "country": "NL",
}
PAGE = b"<html><h1>Not found</h1>\nNot found\n</html>"
both_protocols = pytest.mark.parametrize("ending", ["com", "it"])


@pytest.fixture
def other(internet):
    """An RDAP server that the operator did not name."""
    server = internet.enter_context(RdapServer())
    server.replies[PATH] = http(rdap_record("kettles.com", "1999-01-01", country="fr"))
    return server


@pytest.fixture
def strict(internet):
    """The network with the real guard, under which only the named servers may be private."""
    return replace(internet.network, may_connect=type(internet.network).may_connect)


@both_protocols
@pytest.mark.parametrize("name", ["kettles", "x", "xn--mller-kva"])
def test_found(name, ending, ask, internet, strict):
    internet.add_site(f"{name}.{ending}")
    assert ask("registration", f"{name}.{ending}", network=strict) == Answer(Status.FOUND, FACTS)


@both_protocols
def test_unregistered_is_kept_briefly(ending, ask, internet, later):
    unregistered = Answer(Status.NOT_FOUND, {"registered": False})
    assert ask("registration", f"new.{ending}") == unregistered
    internet.add_site(f"new.{ending}")
    assert ask("registration", f"new.{ending}") == unregistered
    later(301)
    assert ask("registration", f"new.{ending}").facts == FACTS


@pytest.fixture(params=["rdap", "whois"])
def uk(request, internet):
    """A registry for .uk, over either protocol."""
    internet.whois.replies["uk"] = f"domain: UK\nwhois: {LOOPBACK}:{internet.whois.port}\n".encode()
    if request.param == "rdap":
        internet.rdap.replies["/dns.json"] = http({"services": [[["uk"], [internet.rdap.url]]]})


@pytest.mark.parametrize(
    "site",
    ["kettles.ac.uk", "kettles.gov.uk", "kettles.nhs.uk", "kettles.kent.sch.uk", "nhs.uk"],
)
def test_a_registry_cannot_deny_a_name_that_someone_else_keeps(site, uk, ask, internet):
    assert ask("registration", site)[:2] == (Status.NO_DATA, {})
    internet.add_site(site)
    assert ask("registration", site).facts == FACTS


@pytest.mark.parametrize("site", ["kettles.uk", "kettles.co.uk", "kettles.org.uk"])
def test_a_registry_can_deny_its_own_names(site, uk, ask):
    assert ask("registration", site).facts == {"registered": False}


def test_a_wrong_denial_in_the_cache_is_not_recalled(uk, ask, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("askance.sites.online.registration.registry_keeps", lambda _: True)
        assert ask("registration", "kettles.ac.uk").facts == {"registered": False}
    assert ask("registration", "kettles.ac.uk").facts == {}


def test_an_rdap_error_object_means_unregistered(ask, internet):
    internet.rdap.replies[PATH] = http({"errorCode": 404}, 404)
    assert ask("registration").status == Status.NOT_FOUND


def test_an_ending_without_a_registry_has_no_data(ask, internet):
    assert ask("registration", "kettles.zz").status == Status.NO_DATA
    assert internet.whois.asked == ["zz"]


RDAP_RUBBISH = {
    "page": http(PAGE, Content_Type="text/html"),
    "404 page": http(PAGE, 404, Content_Type="text/html"),
    "empty 404 page": http(b"", 404, Content_Type="text/html"),
    "gateway 404": http({"message": "no route"}, 404),
    "other domain": http(rdap_record("pans.com")),
    "error as 200": http({"errorCode": 404, "ldhName": "kettles.com"}),
    "list": http([]),
    "deep": http(b"[" * 100_000),
    "huge": http(rdap_record("kettles.com") | {"remarks": "x" * 2**20}),
    "cut short": http(rdap_record("kettles.com"))[:-9],
    "500": http(status=500),
    "loop": http(status=302, Location=PATH),
    "file": http(status=302, Location="file:///nothing"),
    "not http": b"\x00\xff\r\n\r\n",
    "nothing": b"",
}
WHOIS_RUBBISH = {
    "page": PAGE,
    "other domain": whois_record("pans.it"),
    "other domain free": b"Domain: pans.it\nStatus: AVAILABLE\n",
    "other domain denied": b'No match for "pans.it".',
    "echo": b"Domain: kettles.it\n",
    "huge": whois_record("kettles.it") + b"x" * 2**20,
    "binary": bytes(range(256)),
    "nothing": b"",
}


@pytest.mark.parametrize("case", RDAP_RUBBISH)
def test_rdap_rubbish_fails_and_is_not_kept(case, ask, internet):
    internet.rdap.replies[PATH] = RDAP_RUBBISH[case]
    answer = ask("registration")
    assert (answer.status, answer.facts) == (Status.FAILED, {})
    assert "in time" not in answer.reason
    internet.add_site("kettles.com")
    assert ask("registration").facts == FACTS


@pytest.mark.parametrize("case", WHOIS_RUBBISH)
def test_whois_rubbish_fails(case, ask, internet):
    internet.whois.replies["kettles.it"] = WHOIS_RUBBISH[case]
    assert ask("registration", "kettles.it")[:2] == (Status.FAILED, {})


@pytest.mark.parametrize("reply", [http(PAGE), http({}), http({"services": 3}), http(status=404)])
def test_a_bad_bootstrap_fails_and_is_not_kept(reply, ask, internet):
    good, internet.rdap.replies["/dns.json"] = internet.rdap.replies["/dns.json"], reply
    assert ask("registration").status == Status.FAILED
    internet.rdap.replies["/dns.json"] = good
    assert ask("registration").status == Status.FOUND


@pytest.mark.parametrize("reply", [hang, http(status=503)])
def test_without_the_bootstrap_file_whois_is_asked(reply, ask, internet):
    internet.rdap.replies["/dns.json"] = reply
    assert ask("registration", "kettles.it", deadline=4).facts == FACTS


def test_without_ianas_file_a_usual_server_gives_records_but_no_denial(ask, internet, monkeypatch):
    monkeypatch.setattr(Network, "rdap_bootstrap", internet.network.rdap_bootstrap)
    monkeypatch.setattr(rdap, "USUAL_SERVERS", {"com": internet.rdap.url})
    internet.rdap.replies["/dns.json"] = http(status=503)
    assert ask("registration").facts == FACTS
    assert ask("registration", "absent.com").status == Status.FAILED


def test_a_bad_whois_root_fails(ask, internet):
    internet.whois.replies["it"] = b"Hello"
    assert ask("registration", "kettles.it").status == Status.FAILED


def test_directories_are_fetched_once(ask, internet):
    for host in ("a.com", "b.com", "a.it", "b.it"):
        ask("registration", host)
    assert internet.rdap.asked == ["/dns.json", "/domain/a.com", "/domain/b.com"]
    assert internet.whois.asked == ["it", "a.it", "b.it"]


@pytest.mark.parametrize(
    ("retry_after", "seconds"),
    [("600", 600), ("soon", 60), ("9" * 30, 3600), ("date", 900), (None, 60)],
)
def test_a_429_pauses_the_server_for_everyone(retry_after, seconds, ask, internet, later):
    if retry_after == "date":
        retry_after = formatdate(time.time() + seconds, usegmt=True)
    headers = {"Retry_After": retry_after} if retry_after else {}
    internet.rdap.replies["/domain/busy.com"] = http(status=429, **headers)
    assert ask("registration", "busy.com").status == Status.FAILED
    later(seconds - 20)
    assert "pause" in ask("registration").reason
    assert PATH not in internet.rdap.asked
    assert ask("registration", "kettles.it").status == Status.FOUND
    later(seconds + 20)
    assert ask("registration").status == Status.FOUND


def test_a_whois_throttle_pauses_the_server(ask, internet, later):
    internet.whois.replies["busy.it"] = b"% Query limit exceeded\nNo match\n"
    assert ask("registration", "busy.it").status == Status.FAILED
    assert "pause" in ask("registration", "kettles.it").reason
    assert internet.whois.asked == ["it", "busy.it"]
    later(61)
    assert ask("registration", "kettles.it").status == Status.FOUND


def test_an_unlisted_server_is_used(ask, internet, monkeypatch):
    monkeypatch.setitem(rdap.UNLISTED_SERVERS, "it", internet.rdap.url)
    assert ask("registration", "kettles.it").facts == FACTS
    assert not internet.whois.asked


def test_https_is_verified_against_the_name_and_never_downgraded(ask, internet, other):
    base = f"https://rdap.registry.net:{other.port}"
    internet.rdap.replies["/dns.json"] = http({"services": [[["com"], [base]]]})
    internet.dns.replies["rdap.registry.net", "A"] = [LOOPBACK]
    other.context = server_context(internet.authority.issue_cert("impostor.net"))
    assert ask("registration").reason == "the connection to the registry failed"
    other.context = server_context(internet.authority.issue_cert("rdap.registry.net"))
    assert ask("registration").facts["created"] == "1999-01-01"
    other.replies["/domain/a.com"] = http(status=302, Location=f"{internet.rdap.url}/domain/a.com")
    assert "unsafe" in ask("registration", "a.com").reason


@pytest.mark.parametrize("host", [LOOPBACK, "inside.net"])
def test_a_redirect_is_followed_only_past_the_guard(host, ask, internet, other, strict):
    internet.dns.replies["inside.net", "A"] = [LOOPBACK]
    internet.rdap.replies[PATH] = http(status=302, Location=f"http://{host}:{other.port}{PATH}")
    assert "private address" in ask("registration", network=strict).reason
    assert not other.asked
    assert ask("registration").facts["created"] == "1999-01-01"


def test_a_referral_is_followed_only_past_the_guard(ask, internet, strict):
    registry = internet.enter_context(WhoisServer())
    internet.whois.replies["it"] = f"refer: {LOOPBACK}:{registry.port}".encode()
    assert "private address" in ask("registration", "kettles.it", network=strict).reason
    assert not registry.asked
    assert ask("registration", "kettles.it").status == Status.NOT_FOUND


class TestRegistrarLink:
    @pytest.fixture(autouse=True)
    def thin_record(self, internet, other):
        record = rdap_record("kettles.com", country="", related=other.url + PATH)
        internet.rdap.replies[PATH] = http(record)

    def test_adds_only_the_country(self, ask):
        assert ask("registration").facts == FACTS | {"country": "FR"}

    def test_meets_the_guard(self, ask, other, strict):
        assert set(FACTS) - set(ask("registration", network=strict).facts) == {"country"}
        assert not other.asked

    def test_may_hang(self, ask, other, monkeypatch):
        monkeypatch.setattr(rdap, "_REGISTRAR_WAIT", 0.1)
        other.replies[PATH] = hang
        assert set(FACTS) - set(ask("registration").facts) == {"country"}


def test_running_out_of_memory_is_not_blamed_on_the_registry(ask, monkeypatch):
    monkeypatch.setattr(rdap, "look_up", Mock(side_effect=MemoryError))
    with pytest.raises(MemoryError):
        ask("registration")
