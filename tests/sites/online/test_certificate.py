import ssl
from dataclasses import replace
from datetime import datetime

import pytest
import trustme
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.x509.oid import AuthorityInformationAccessOID

from askance.sites.address import Address, Kind
from askance.sites.online.guard import is_public
from askance.sites.sources import Answer, Status
from tests.sites.online.servers import LOOPBACK, http

PERIOD = {"not_before": datetime(2020, 1, 2), "not_after": datetime(2090, 3, 4)}
DATES = {"tls_issued": "2020-01-02", "tls_expires": "2090-03-04"}
ISSUER = {"tls_issuer": "Example Authority"}
BY_NUMBER = Address(LOOPBACK, LOOPBACK, Kind.IP)


def self_signed(host):
    key_pem = trustme.CA().private_key_pem.bytes()
    key = serialization.load_pem_private_key(key_pem, None)
    name = x509.Name.from_rfc4514_string(f"CN={host},O=Example Authority")
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, *PERIOD.values())
    pem = builder.sign(key, hashes.SHA256()).public_bytes(serialization.Encoding.PEM)
    return trustme.LeafCert(key_pem, pem, [])


def test_valid(ask, internet):
    host = "www.kettles.com"
    internet.tls.replies[host] = internet.authority.issue_cert(host, **PERIOD)
    answer = ask("certificate", Address(host, "kettles.com"))
    assert answer == Answer(Status.FOUND, {"tls_valid": True} | DATES | ISSUER)
    assert internet.tls.asked == [host]


def test_an_ip_address_is_checked_as_one(ask, internet):
    internet.tls.replies[None] = internet.authority.issue_cert(LOOPBACK)
    assert ask("certificate", BY_NUMBER).facts["tls_valid"] is True


def test_expired(ask, internet):
    period = PERIOD | {"not_after": datetime(2021, 5, 6)}
    internet.tls.replies["kettles.com"] = internet.authority.issue_cert("kettles.com", **period)
    problem = {"tls_valid": False, "tls_problem": "expired", "tls_expires": "2021-05-06"}
    assert ask("certificate").facts == DATES | ISSUER | problem


@pytest.mark.parametrize("problem", ["self-signed", "wrong-name", "untrusted"])
def test_a_bad_certificate_cannot_claim_an_issuer(problem, ask, internet):
    impostor = trustme.CA(organization_name="Example Authority")
    internet.tls.replies["kettles.com"] = {
        "self-signed": self_signed("kettles.com"),
        "wrong-name": internet.authority.issue_cert("pans.com", **PERIOD),
        "untrusted": impostor.issue_cert("kettles.com", **PERIOD),
    }[problem]
    assert ask("certificate").facts == {"tls_valid": False, "tls_problem": problem} | DATES


@pytest.fixture
def without_intermediate(internet):
    """Makes the site send its certificate alone, with a link to its issuer's."""

    def serve(issuer):
        whole = issuer.issue_cert("kettles.com", **PERIOD)
        leaf = x509.load_pem_x509_certificate(whole.cert_chain_pems[0].bytes())
        link = x509.UniformResourceIdentifier("http://kettles.it/issuer.der")
        way = x509.AccessDescription(AuthorityInformationAccessOID.CA_ISSUERS, link)
        builder = x509.CertificateBuilder(
            leaf.issuer, leaf.subject, leaf.public_key(), 1, *PERIOD.values(), [*leaf.extensions]
        ).add_extension(x509.AuthorityInformationAccess([way]), critical=False)
        key = serialization.load_pem_private_key(issuer.private_key_pem.bytes(), None)
        pem = builder.sign(key, hashes.SHA256()).public_bytes(serialization.Encoding.PEM)
        internet.tls.replies["kettles.com"] = trustme.LeafCert(
            whole.private_key_pem.bytes(), pem, []
        )
        der = ssl.PEM_cert_to_DER_cert(issuer.cert_pem.bytes().decode())
        internet.web.replies["kettles.it", "/issuer.der"] = http(der)

    return serve


def test_a_missing_intermediate_costs_nothing(without_intermediate, ask, internet):
    without_intermediate(internet.authority.create_child_ca())
    assert ask("certificate").facts.keys() == {"tls_valid", "tls_issuer", *DATES}
    assert ask("certificate").facts["tls_valid"] is True
    assert ask("page").status == Status.FOUND
    assert f"Host: kettles.com:{internet.tls.port}" in internet.web.heads[-1]


def test_a_link_to_an_intermediate_meets_the_guard(without_intermediate, ask, internet):
    without_intermediate(internet.authority.create_child_ca())
    internet.dns.replies["kettles.it", "A"] = ["127.0.0.2"]
    assert (ask("certificate").facts, internet.web.asked) == (DATES, [])


@pytest.mark.parametrize("issuer", [trustme.CA(), trustme.CA().create_child_ca()])
def test_a_site_cannot_supply_its_own_authority(issuer, without_intermediate, ask):
    without_intermediate(issuer)
    assert ask("certificate").facts == {"tls_valid": False, "tls_problem": "untrusted"} | DATES


def test_a_companys_own_authority_lends_no_issuer(ask, internet, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(internet.network.trust_store))
    network = replace(internet.network, trust_store=None)
    assert ask("certificate", network=network).facts == {"tls_valid": True}


def test_rubbish_fails(ask, internet):
    internet.tls.instead = b"HTTP/1.1 400 Bad Request\r\n\r\n"
    assert ask("certificate") == Answer(Status.FAILED, {}, "the connection to the site failed")


def test_a_name_without_an_address_has_no_data(ask):
    assert ask("certificate", "absent.com")[:2] == (Status.NO_DATA, {})


@pytest.mark.parametrize("address", ["kettles.com", "mapped.com", BY_NUMBER])
def test_a_private_address_is_never_contacted(address, ask, internet):
    internet.dns.replies["mapped.com", "AAAA"] = [f"::ffff:{LOOPBACK}"]
    # Naming the very same server as a root must not open it to checked sites.
    network = replace(internet.network, may_connect=is_public, whois_port=internet.tls.port)
    answer = ask("certificate", address, network=network)
    assert answer.status == Status.NO_DATA
    assert "private address" in answer.reason
    assert internet.tls.connections == 0
