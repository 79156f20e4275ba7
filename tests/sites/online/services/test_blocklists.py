"""URLhaus, Spamhaus and SURBL."""

from datetime import date

import pytest

from askance.sites.sources import Status
from tests.sites.online.servers import http
from tests.sites.online.services.made_up import DNS_RECORDS, SITE, ZONES, urlhaus

BAD = f"http://{SITE}/a.exe"


def covers(answer):
    assert answer.status in (Status.FOUND, Status.NOT_FOUND)
    return [listing["covers"] for listing in answer.facts.get("listings", ())]


def test_urlhaus_covers_the_listed_link_alone_and_is_asked_once_for_a_host(services):
    services["urlhaus"].replies = urlhaus(f"http://{SITE}/b.exe", BAD, "not a link")
    assert services.ask("urlhaus", f"https://{SITE}/a.exe").facts["listings"] == [
        {
            "source": "URLhaus",
            "entry": BAD,
            "threat": "malware",
            "date": date.today().isoformat(),
            "covers": True,
            "page_only": True,
        }
    ]
    assert covers(services.ask("urlhaus")) == covers(services.ask("urlhaus", BAD + "x")) == [False]
    assert [request.form for request in services["urlhaus"].asked] == [{"host": [SITE]}]


def test_a_dead_link_is_dated_by_its_takedown_and_a_cleaned_front_page_is_forgiven(services):
    services["urlhaus"].replies = urlhaus(BAD, f"http://{SITE}/", status="offline")
    (listing,) = services.ask("urlhaus", BAD).facts["listings"]
    assert (listing["date"], listing["covers"]) == ("2024-01-02", True)
    assert covers(services.ask("urlhaus")) == [False]


@pytest.mark.parametrize(
    ("dbl", "status", "expected"),
    [
        ("malware_domain", "online", True),
        ("malware_domain", "offline", False),
        ("abused_legit_malware", "online", False),
    ],
)
def test_urlhaus_covers_a_whole_host_only_if_it_was_made_for_harm(dbl, status, expected, services):
    replies = urlhaus(BAD, status=status, dbl=dbl)
    assert covers(services.ask("urlhaus", replies=replies)) == [expected]


@pytest.mark.parametrize("folder", ["sites.google.com/view", "bit.ly", "docs.google.com/forms"])
def test_urlhaus_lays_nothing_to_a_shared_host_or_its_other_guests(folder, services):
    host = folder.partition("/")[0]
    services["urlhaus"].replies = urlhaus(f"https://{folder}/bad", host=host, dbl="malware_domain")
    assert covers(services.ask("urlhaus", f"{folder}/bad")) == [True]
    assert covers(services.ask("urlhaus", f"{folder}/good")) == []
    assert covers(services.ask("urlhaus", host)) == []


def test_recorded_urlhaus(services, recorded):
    replies = {"": http(recorded("urlhaus/host_ok.json"))}
    (listing,) = services.ask("urlhaus", "vektorex.com", replies).facts["listings"]
    assert (listing["date"], listing["covers"]) == ("2019-02-15", False)
    replies = {"": http(recorded("urlhaus/host_shared-host.json"))}
    assert covers(services.ask("urlhaus", "gist.github.com/foobar/", replies)) == [True]
    assert covers(services.ask("urlhaus", "gist.github.com/other/")) == []


def answering(services, name, *codes, site=SITE):
    services.dns.replies[f"{site}.{ZONES[name]}", "A"] = list(codes)
    return services.ask(name, site)


@pytest.mark.parametrize(
    ("name", "code", "charges"),
    [
        ("spamhaus", "127.0.1.2", [("spam", True)]),
        ("spamhaus", "127.0.1.4", [("phishing", True)]),
        ("spamhaus", "127.0.1.6", [("malware", True)]),
        ("spamhaus", "127.0.1.103", [("spam", False)]),
        ("spamhaus", "127.0.1.105", [("malware", False)]),
        ("surbl", "127.0.0.24", [("malware", True), ("phishing", True)]),
        ("surbl", "127.0.0.64", [("spam", True)]),
        ("surbl", "127.0.0.136", [("abuse", False), ("phishing", False)]),
        ("surbl", "127.0.0.36", []),
    ],
)
def test_codes(name, code, charges, services):
    answer = answering(services, name, code)
    assert answer.status is (Status.FOUND if charges else Status.NOT_FOUND)
    assert [(x["threat"], x["covers"]) for x in answer.facts.get("listings", ())] == charges


@pytest.mark.parametrize(
    ("name", "codes"),
    [
        ("spamhaus", ["127.255.255.254"]),
        ("spamhaus", ["127.255.255.252"]),
        ("spamhaus", ["127.0.1.255"]),
        ("spamhaus", ["127.0.1.4", "127.255.255.254"]),
        ("spamhaus", ["192.0.2.4"]),
        ("surbl", ["127.0.0.1"]),
        ("surbl", ["127.0.0.255"]),
        ("surbl", ["192.0.2.8"]),
    ],
)
def test_refusals_and_forged_answers_are_failures(name, codes, services):
    answer = answering(services, name, *codes)
    assert (answer.status, answer.facts) == (Status.FAILED, {})


@pytest.mark.parametrize("name", ZONES)
def test_an_unlisted_name_is_believed_only_if_the_test_name_is_listed(name, services):
    refusal = services.ask(name, "other.com", replies={})
    assert refusal.status is Status.FAILED
    assert "does not answer through your name server" in refusal.reason
    assert "other.com" not in repr(services.dns.asked)
    assert services.ask(name, "other.com", DNS_RECORDS).status is Status.NOT_FOUND


def test_too_many_queries_pauses_spamhaus_for_other_clients(services):
    assert "asked for a pause" in answering(services, "spamhaus", "127.255.255.255").reason
    assert "asked for a pause" in services.ask("spamhaus", "other.com").reason
    assert "other.com" not in repr(services.dns.asked)


def test_a_tenant_has_its_own_listing_but_not_its_hosts(services):
    assert covers(answering(services, "spamhaus", "127.0.1.4", site="a.weebly.com")) == [True]
    answering(services, "spamhaus", "127.0.1.4", site="weebly.com")
    assert covers(answering(services, "spamhaus", "127.0.1.4", site="b.weebly.com")) == []
