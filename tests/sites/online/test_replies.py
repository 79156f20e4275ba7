"""The RDAP and WHOIS parsers, on made-up replies and on recordings."""

import json
import random
from contextlib import suppress
from datetime import date, timedelta

import pytest

from askance.sites.online import rdap_reply, whois_reply
from askance.sites.online.outcomes import Failed, Throttled, Unreadable
from askance.sites.online.rdap import UNLISTED_SERVERS, USUAL_SERVERS
from askance.sites.online.values import iso_date, plain_name
from tests.sites.online.servers import rdap_record, whois_record

# A row is: created, updated, expires, country, registrar.
RDAP = {
    "afnic_lemonde.fr": "2005-08-02 2024-06-12 2025-06-09 FR NAMESHIELD",
    "cznic_example.cz": "2004-08-30 - 2019-08-30 - REG-INTERNET-CZ",
    "nic.tube_you.tube": "2016-04-17 2021-03-20 2022-04-16 - MarkMonitor, Inc.",
    "norid_norway.no": "2017-01-24 2021-01-14 - - Domeneshop AS",
    "registrar-markmonitor_abc.xyz": "2014-03-20 2019-11-07 2025-03-20 US MarkMonitor Inc.",
    "registrar-markmonitor_google.com": "1997-09-15 2019-09-09 2028-09-13 US MarkMonitor Inc.",
    "registrar-namecheap_bitcoin.org": "2008-08-18 2019-11-24 2029-08-18 PA NAMECHEAP INC",
    "registry_microsoft.click": "2014-11-12 2023-10-17 2024-11-12 US MarkMonitor Inc.",
    "rfc9537-redacted-example": "1997-06-03 2020-05-28 2021-06-03 - Example Registrar Inc.",
    "verisign_google.com": "1997-09-15 2019-09-09 2028-09-14 - MarkMonitor Inc.",
}
WHOIS = {
    "google.ch": "1999-05-31 - - - MarkMonitor",
    "google.cn": "2003-03-17 - 2021-03-17 - 厦门易名科技股份有限公司",
    "google.co.jp": "2001-03-22 2023-04-01 - - -",
    "google.com.au": "- 2019-04-17 - - MarkMonitor Corporate Services Inc",
    "google.de": "- 2018-03-12 - - -",
    "google.dk": "1999-01-10 - 2023-03-31 - MarkMonitor Inc.",
    "google.eu": "- - - - MarkMonitor Inc.",
    "google.it": "1999-12-10 2019-05-07 2020-04-21 - MarkMonitor International Limited",
    "google.kr": "2007-03-02 2010-10-04 2020-03-02 - Whois Corp.(http://whois.co.kr)",
    "google.pl": "2002-09-19 2021-08-17 2022-09-18 - Markmonitor, Inc.",
    "google.ru": "2004-03-03 - 2020-03-04 - RU-CENTER-RU",
    "google.se": "2003-08-27 2022-09-01 2023-10-20 - MarkMonitor Inc",
    "google.uk": "2014-06-11 2019-05-10 2020-06-11 - "
    "Markmonitor Inc. t/a MarkMonitor Inc. [Tag = MARKMONITOR]",
}


def facts(row):
    names = ("created", "updated", "expires", "country", "registrar")
    return {name: v for name, v in zip(names, row.split(maxsplit=4), strict=True) if v != "-"}


@pytest.fixture
def recordings(real_data):
    def read(folder, suffix):
        paths = (real_data.parent / "services/samples" / folder).glob(f"*.{suffix}")
        found = {path.stem: path.read_text("utf-8") for path in paths}
        assert found
        return found

    return read


def test_recorded_rdap(recordings):
    replies = {name: json.loads(text) for name, text in recordings("rdap", "json").items()}
    servers = rdap_reply.read_servers(replies.pop("iana-dns"))
    assert (len(servers), servers["com"]) == (1200, "https://rdap.verisign.com/com/v1")
    assert USUAL_SERVERS.items() <= servers.items()
    unlisted = replies.pop("cctld-servers-not-in-bootstrap")["ccTldRdapServers"]
    assert {row["tld"]: row["rdapServer"].rstrip("/") for row in unlisted} == UNLISTED_SERVERS
    with pytest.raises(Unreadable):
        rdap_reply.read_facts(replies.pop("error-501_ripe"), "example.com")
    read = {
        name: rdap_reply.read_facts(reply, name.partition("_")[2] or "example.com")
        for name, reply in replies.items()
    }
    desks = {name: each.pop("registrar_abuse", None) for name, each in read.items()}
    assert desks["verisign_google.com"] == ["abusecomplaints@markmonitor.com", "+1.2086851750"]
    assert read == {name: facts(row) for name, row in RDAP.items()}
    link = rdap_reply.registrar_link(replies["verisign_google.com"])
    assert link == "https://rdap.markmonitor.com/rdap/domain/GOOGLE.COM"


def test_recorded_whois_records(recordings):
    replies = recordings("whois/found", "txt")
    assert {domain: whois_reply.read_facts(reply, domain) for domain, reply in replies.items()} == {
        domain: facts(row) for domain, row in WHOIS.items()
    }
    for reply in replies.values():
        with pytest.raises(Unreadable):
            whois_reply.read_facts(reply, "another.net")


def test_recorded_whois_denials(recordings):
    for ending, reply in recordings("whois/not-found", "txt").items():
        assert whois_reply.read_facts(reply, f"likexian-have-no-money-to-register.{ending}") is None


def test_recorded_whois_throttles(recordings):
    for name, reply in recordings("whois/throttled", "txt").items():
        with pytest.raises(Throttled):
            whois_reply.read_facts(reply, f"kettles.{name[:2]}")


@pytest.mark.parametrize(
    ("reply", "row"),
    [
        ("Domain: müller.it\nCreated: 05.04.2011", "2011-04-05 - - - -"),
        ("[Domain Name] MÜLLER.IT\n[Created on] 2011/04/05\n[Expires on]", "2011-04-05 - - - -"),
        ("Domain:\tmüller.it\nStatus:\tNOT AVAILABLE\nRegistrar:\n\tName:\tA B", "- - - - A B"),
        ("Domain: müller.it\nNserver: a.example\nRegistrant\n Created: 2020-01-01", "- - - - -"),
        ("Domain: müller.it\nRegistrar:\nExpires: 2040-01-02", "- - 2040-01-02 - -"),
        ("Domain: müller.it\nRegistrar: A\nHolder:\n No match\n limit exceeded", "- - - - A"),
    ],
)
def test_whois_layouts(reply, row):
    assert whois_reply.read_facts(reply, "xn--mller-kva.it") == facts(row)


@pytest.mark.parametrize(
    ("domain", "reply", "created"),
    [
        ("kettles.hk", "Domain Name: {}\nDomain Name Commencement Date: 05-04-2011", "2011-04-05"),
        ("kettles.tk", "Domain name:\n {} is Active\nDomain registered: 04/05/2011", "2011-04-05"),
        ("kettles.zz", "Domain: {}\nCreation Date: 25/04/2011 00:00:00", "2011-04-25"),
        ("kettles.zz", "Domain: {}\nCreation Date: 05/04/2011\nnserver: a.example", None),
        ("kettles.ru", "domain: {}\nperson: Private Person\ncreated: 2011-04-05", "2011-04-05"),
        ("kettles.zz", "domain: {}\nnserver: a.example\n\nperson: A\ncreated: 2011-04-05", None),
        (
            "kettles.gg",
            "Domain:\n {}\nDates:\n Registered on 5th April 2011 at 00:00",
            "2011-04-05",
        ),
        ("kettles.tr", "** Domain Name: {}\nCreated on.....: 2011-Apr-05.", "2011-04-05"),
        ("kettles.kg", "Domain {}\nRecord created: Tue Apr  5 10:00:00 2011", "2011-04-05"),
    ],
)
def test_whois_creation_dates(domain, reply, created):
    assert whois_reply.read_facts(reply.format(domain), domain).get("created") == created


@pytest.mark.parametrize(
    "reply",
    [
        *("Object does not exist", "The domain has not been registered.", "kettles.zz is free"),
        *("%ERROR:101: no entries found", "Geen resultaat / No match", "*** Nothing found."),
        *("The queried object does not exist: kettles.zz.", "Domain: kettles.zz\nStatus: free"),
    ],
)
def test_whois_denials(reply):
    assert whois_reply.read_facts(reply, "kettles.zz") is None


@pytest.mark.parametrize(
    "reply",
    [
        *("sh: whois: not found", "pots.zz is free", "% If the domain is not found, ask us."),
        *("This data is available for lawful purposes.", "kettles.zz is not available"),
    ],
)
def test_what_only_sounds_like_a_denial_is_none(reply):
    with pytest.raises(Unreadable):
        whois_reply.read_facts(reply, "kettles.zz")


def test_the_root_may_name_no_server():
    assert whois_reply.read_referral("domain: ZZ\nwhois:\nstatus: ACTIVE", "zz") == ""


def test_a_country_code_parameter_and_https_are_preferred():
    record = rdap_record("kettles.com", country="Germany")
    record["entities"][1]["vcardArray"][1][0][1] = {"cc": "de"}
    assert rdap_reply.read_facts(record, "kettles.com")["country"] == "DE"
    bootstrap = {"services": [[["ZZ"], ["http://a.example/", "https://b.example/"]]]}
    assert rdap_reply.read_servers(bootstrap) == {"zz": "https://b.example"}


def test_dates_survive_every_form():
    rng = random.Random(1)
    forms = ["%Y-%m-%dT23:59:59.000+0000", "%Y. %m. %d.", "%Y/%m/%d", "%d.%m.%Y", "%d-%b-%Y"]
    for _ in range(300):
        day = date(1985, 1, 1) + timedelta(rng.randrange(25_000))
        for form in (*forms, "%d %B %Y", "%a %b %d %Y", "%Y%m%d"):
            assert iso_date(day.strftime(form)) == day.isoformat()


@pytest.mark.parametrize("text", ["1970-01-01", "2020-02-30", "03/04/2020", "Aug-1996", None, 7])
def test_doubtful_dates_are_unknown(text):
    assert iso_date(text) is None


def test_names_are_made_safe_to_print():
    assert plain_name(" A\x1b[2J\u202e\n B ") == "A[2J B"
    assert plain_name("REDACTED FOR PRIVACY") is None
    assert len(plain_name("x" * 999)) == 100


def test_damaged_rdap_loses_facts_but_never_changes_a_date():
    rng = random.Random(2)

    def damage(value):
        if rng.random() < 0.08:
            return rng.choice([None, 7, "", "\ud800", [], {}, [[]], [None] * 4])
        if isinstance(value, dict):
            return {key: damage(item) for key, item in value.items()}
        return [damage(item) for item in value] if isinstance(value, list) else value

    record = rdap_record("kettles.com", related="https://a.example/domain/kettles.com")
    whole = rdap_reply.read_facts(record, "kettles.com")
    for _ in range(1500):
        damaged = {key: damage(value) for key, value in record.items()}
        rdap_reply.registrar_link(damaged)
        with suppress(Unreadable):
            assert rdap_reply.read_facts(damaged, "kettles.com").items() <= whole.items()


def test_a_damaged_whois_record_is_never_unregistered():
    rng = random.Random(3)
    for _ in range(1000):
        reply = bytearray(whois_record("kettles.it"))
        for _ in range(rng.randrange(12)):
            reply[rng.randrange(len(reply))] = rng.randrange(256)
        text = reply[: rng.randrange(len(reply))].decode(errors="replace")
        with suppress(Failed):
            assert whois_reply.read_facts(text, "kettles.it") is not None
