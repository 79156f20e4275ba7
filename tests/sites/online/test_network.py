"""Pure functions: nothing here opens a connection."""

import random
from dataclasses import replace
from ipaddress import IPv4Address, IPv6Address, ip_address

import pytest

from askance.errors import AskanceError
from askance.sites.online import Network
from askance.sites.online.guard import is_public
from askance.sites.online.network import Server


@pytest.mark.parametrize(
    "ip",
    [
        *("127.0.0.1", "0.0.0.0", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.1.1"),
        *("100.64.0.1", "224.0.0.1", "255.255.255.255", "192.0.0.100", "198.18.0.1", "::", "::1"),
        *("fe80::1", "fec0::1", "fd00::1", "ff0e::1", "::ffff:10.0.0.1", "::10.0.0.1"),
        *("64:ff9b::10.0.0.1", "64:ff9b:1::1", "2002:a00:1::", "2001::1", "2001:db8::1"),
    ],
)
def test_private_addresses(ip):
    assert not is_public(ip_address(ip))


@pytest.mark.parametrize("ip", ["11.0.0.1", "100.128.0.1", "172.32.0.1", "2a00::1"])
def test_public_addresses(ip):
    assert is_public(ip_address(ip))


def test_wrapping_an_address_changes_nothing():
    rng = random.Random(0)
    for _ in range(2000):
        ip = IPv4Address(rng.getrandbits(32))
        for wrapped in (f"::ffff:{ip}", f"64:ff9b::{ip}", 0x2002 << 112 | int(ip) << 80):
            assert is_public(IPv6Address(wrapped)) == is_public(ip)


def test_the_environment_names_servers_but_keeps_the_guard(internet, monkeypatch):
    for variable, value in internet.environment.items():
        monkeypatch.setenv(variable, value)
    expected = replace(internet.network, tls_port=443, http_port=80, may_connect=is_public)
    assert replace(Network.from_environment(), proxies={}) == expected


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        ("ASKANCE_NAME_SERVERS", "resolver.example"),
        ("ASKANCE_DNS_PORT", "70000"),
        ("ASKANCE_RDAP_BOOTSTRAP", "dns.json"),
        ("ASKANCE_WHOIS_ROOT", "whois.example:port"),
        ("ASKANCE_TRUST_STORE", "absent.pem"),
    ],
)
def test_a_bad_variable_is_named(variable, value, monkeypatch):
    monkeypatch.setenv(variable, value)
    with pytest.raises(AskanceError, match=f"{variable} must be"):
        Network.from_environment()


def test_only_the_very_server_named_is_the_operators():
    network = Network(rdap_bootstrap="https://RDAP.corp.example/dns.json")
    assert network.is_own(Server("rdap.corp.example", 443))
    assert not network.is_own(Server("rdap.corp.example", 80))
    assert not network.is_own(Server(network.whois_root, 43))
