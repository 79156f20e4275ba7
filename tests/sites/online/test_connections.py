"""Proxies, dead addresses and dead name servers, all on loopback."""

import base64
import socket
from dataclasses import replace

import dns.flags
import dns.rcode
import dns.rrset
import pytest

from askance.sites.address import Address
from askance.sites.online import Network
from askance.sites.online.guard import is_public
from askance.sites.sources import Status
from tests.sites.online.servers import (
    LOOPBACK,
    DnsServer,
    ProxyServer,
    RdapServer,
    hang,
    html,
    http,
    server_context,
)

OTHER = "127.0.0.2"


@pytest.fixture
def proxy(internet):
    with ProxyServer({internet.tls.port}) as server:
        yield server


@pytest.fixture
def behind(internet, proxy):
    return replace(internet.network, proxies={"https": proxy.url, "http": proxy.url})


@pytest.fixture
def other_address():
    try:
        socket.create_server((OTHER, 0)).close()
    except OSError:
        pytest.skip(f"give the loopback interface the address {OTHER}")
    return OTHER


def test_the_usual_variables_are_read(internet, monkeypatch):
    monkeypatch.setenv("https_proxy", "proxy.example:3128")
    monkeypatch.setenv("no_proxy", ".corp.example")
    assert Network.from_environment().proxies["https"] == "proxy.example:3128"


@pytest.mark.parametrize("name", ["page", "certificate"])
def test_a_proxy_is_given_the_address_that_passed_the_guard(name, ask, internet, proxy, behind):
    assert ask(name, network=behind).status == Status.FOUND
    assert proxy.asked == [f"CONNECT {LOOPBACK}:{internet.tls.port}"]
    assert internet.tls.asked == ["kettles.com"]


@pytest.mark.parametrize("name", ["page", "certificate"])
def test_a_proxy_hears_nothing_of_a_private_site(name, ask, proxy, behind):
    answer = ask(name, network=replace(behind, may_connect=is_public))
    assert "private address" in answer.reason and not proxy.asked


def test_a_proxy_never_resolves_a_sites_name(ask, internet, proxy, behind):
    internet.web.replies["kettles.com", "/"] = html("", 302, Location="http://kettles.com/shop")
    assert "proxy would not connect" in ask("page", network=behind).reason
    assert ask("page", "absent.com", network=behind).status == Status.NO_DATA
    assert ".com" not in str(proxy.heads)


@pytest.mark.parametrize(("scheme", "method"), [("https", "CONNECT "), ("http", "GET http://")])
def test_a_service_needs_no_name_server_behind_a_proxy(
    scheme, method, ask, internet, proxy, behind, monkeypatch
):
    monkeypatch.setenv("SSL_CERT_FILE", str(behind.trust_store))  # A company's own authority.
    with RdapServer() as registry:
        if scheme == "https":
            registry.context = server_context(internet.authority.issue_cert("registry.net"))
        registry.replies, base = internet.rdap.replies, f"registry.net:{registry.port}"
        registry.replies["/dns.json"] = http({"services": [[["com"], [f"{scheme}://{base}"]]]})
        proxy.ports.add(registry.port)
        assert ask("registration", network=replace(behind, trust_store=None)).facts["registered"]
        internet.dns.replies["registry.net", "A"] = [OTHER]
        assert "private address" in ask("registration", "a.com", network=behind).reason
    assert len(proxy.asked) == 1 and proxy.asked[0].startswith(method + base)


def test_only_the_proxy_gets_its_password(ask, internet, proxy, behind):
    url = proxy.url.replace("http://", "ann:p%40ss@")
    assert ask("page", network=replace(behind, proxies={"https": url})).status == Status.FOUND
    assert base64.b64encode(b"ann:p@ss").decode() in proxy.heads[0]
    assert "Proxy" not in str(internet.web.heads)


def test_no_proxy_is_heeded(ask, proxy, behind):
    network = replace(behind, proxies={"https": proxy.url, "no": "a.example, .kettles.com"})
    assert (ask("page", network=network).status, proxy.asked) == (Status.FOUND, [])


def test_a_proxy_that_cannot_be_used_is_not_gone_round(ask, internet, proxy, behind):
    network = replace(behind, proxies={"all": proxy.url.replace("http", "socks5")})
    assert "HTTPS_PROXY must be" in ask("page", network=network).reason
    assert not internet.web.asked


def test_a_name_server_that_knows_only_the_company_proves_nothing(ask, internet, behind):
    assert ask("dns", "absent.com", network=behind).status == Status.FAILED
    internet.add_site("iana.org")
    assert ask("dns", "absent.com", network=behind).facts == {"resolves": False}


def test_every_address_is_tried(ask, internet, other_address):
    def in_this_order(response):
        for ip in (other_address, LOOPBACK):
            response.answer.append(dns.rrset.from_text("kettles.com.", 60, "IN", "A", ip))

    internet.dns.replies["kettles.com", "A"] = in_this_order
    internet.dns.replies["kettles.com", "AAAA"] = hang
    network = replace(internet.network, may_connect=lambda ip: ip.is_loopback)
    assert ask("certificate", network=network).facts["tls_valid"]
    assert internet.tls.asked == ["kettles.com"]


@pytest.mark.parametrize("name", ["page", "certificate", "dns"])
def test_a_site_may_answer_only_at_www(name, ask, internet):
    del internet.dns.replies["kettles.com", "A"]
    answer = ask(name)
    assert answer.status == Status.FOUND and "redirects_to" not in answer.facts


def test_a_dead_name_server_delays_only_the_first_question(
    source, internet, other_address, monkeypatch
):
    with DnsServer((other_address, internet.dns.port)) as dead:
        dead.serve = lambda request, _: dead.asked.append(request[0])
        network = replace(internet.network, name_servers=(other_address, LOOPBACK))
        records = source("dns", deadline=120, network=network)
        assert records.ask([Address("kettles.com", "kettles.com")])[0].facts["resolves"]
        # However slow the live server now is, the dead one is asked only if it comes first.
        monkeypatch.setattr("askance.sites.online.resolver._HEAD_START", 60)
        assert records.ask([Address("kettles.it", "kettles.it")])[0].facts["resolves"]
        assert not any(b"\x07kettles\x02it" in question for question in dead.asked)


@pytest.mark.parametrize(
    ("code", "authority", "resolves"),
    [
        (dns.rcode.NOERROR, None, True),
        (dns.rcode.NXDOMAIN, ("SOA", "a.example. b.example. 1 1 1 1 1"), True),
        (dns.rcode.NXDOMAIN, None, None),
    ],
)
def test_only_an_unfounded_denial_without_recursion_is_a_block(
    code, authority, resolves, ask, internet
):
    def empty(response):
        response.flags &= ~dns.flags.RA
        response.set_rcode(code)
        if authority:
            response.authority.append(dns.rrset.from_text("com.", 60, "IN", *authority))

    internet.dns.replies["kettles.com", "AAAA"] = empty
    assert ask("dns").facts.get("resolves") is resolves
