import dns.edns
import dns.flags
import dns.rcode
import pytest

from askance.sites.address import Address, Kind
from askance.sites.sources import Answer, Status
from tests.sites.online.servers import hang

HOST_FACTS = {
    "resolves": True,
    "address_count": 1,
    "addresses": ["127.0.0.1"],
    "private_address": True,
}
FACTS = HOST_FACTS | {
    "name_servers": ["ns1.host.example", "ns2.host.example"],
    "has_mx": True,
    "has_spf": True,
    "has_dmarc": True,
}


def fail(response):
    response.set_rcode(dns.rcode.SERVFAIL)


def deny_without_looking(response):
    response.set_rcode(dns.rcode.NXDOMAIN)
    response.flags &= ~dns.flags.RA


def deny_as_blocked(response):
    response.use_edns(0, options=[dns.edns.EDEOption(dns.edns.EDECode.BLOCKED)])
    response.set_rcode(dns.rcode.NXDOMAIN)


def test_addresses_are_the_hosts_and_the_rest_the_domains(ask):
    assert ask("dns", Address("www.kettles.com", "kettles.com")) == Answer(Status.FOUND, FACTS)


def test_a_tenant_gets_only_its_addresses(ask):
    assert ask("dns", Address("kettles.com", "kettles.com", Kind.TENANT)).facts == HOST_FACTS


def test_a_bare_domain(ask, internet):
    internet.dns.replies["bare.com", "AAAA"] = ["::1"]
    internet.dns.replies["bare.com", "MX"] = ["0 ."]
    internet.dns.replies["bare.com", "TXT"] = ['"not v=spf1"']
    absent = {"has_mx": False, "has_spf": False, "has_dmarc": False}
    assert ask("dns", "bare.com").facts == HOST_FACTS | absent | {"addresses": ["::1"]}


def test_public_addresses(ask, monkeypatch):
    monkeypatch.setattr("askance.sites.online.dns_records.is_public", lambda ip: ip.is_loopback)
    assert ask("dns").facts["private_address"] is False


@pytest.mark.parametrize("host", ["absent.com", "_dmarc.kettles.com"])
def test_no_such_name_or_no_address(host, ask):
    assert ask("dns", host) == Answer(Status.NOT_FOUND, {"resolves": False})


def test_a_failed_question_leaves_its_fact_absent(ask, internet):
    internet.dns.replies["kettles.com", "MX"] = fail
    internet.dns.replies["kettles.com", "TXT"] = hang
    internet.dns.replies["kettles.com", "AAAA"] = hang
    lost = ("has_mx", "has_spf", "address_count", "addresses")
    assert ask("dns", deadline=4).facts == {k: v for k, v in FACTS.items() if k not in lost}


@pytest.mark.parametrize("reply", [fail, b"rubbish"])
def test_a_failure_is_not_absence(reply, ask, internet):
    internet.dns.replies["kettles.com", "A"] = reply
    assert ask("dns", deadline=0.4)[:2] == (Status.FAILED, {})


@pytest.mark.parametrize("name", ["dns", "certificate"])
@pytest.mark.parametrize("reply", [["0.0.0.0"], deny_without_looking, deny_as_blocked])
def test_a_filter_says_nothing_about_the_site(name, reply, ask, internet):
    internet.dns.replies["kettles.com", "A"] = reply
    assert ask(name) == Answer(Status.FAILED, {}, "your network's name server blocks this look-up")
