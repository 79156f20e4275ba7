"""Checks with every source on, all of them made-up servers on loopback."""

import pytest

from askance.sites import Checker
from askance.sites.online import Network
from askance.sites.online.background import hand_over
from askance.sites.sources.choice import optional
from tests.sites.online.servers import LOOPBACK, hang, slowly
from tests.sites.online.services.made_up import FOUND, SITE


@pytest.fixture(autouse=True)
def shared_index(knowledge, monkeypatch):
    monkeypatch.setattr("askance.sites.checker.Knowledge", lambda *_: knowledge)


def checker(services, mode, **settings):
    network = Network(
        name_servers=(LOOPBACK,),
        dns_port=services.dns.port,
        rdap_bootstrap=services["wayback"].url,
        whois_root=LOOPBACK,
        whois_port=services["wayback"].port,
        endpoints={name: services[name].url for name in FOUND},
        may_connect=lambda ip: False,
    )
    return Checker(mode, using=list(optional()), network=network, **settings)


class Hanging(dict):
    def get(self, _):
        return hang


def test_with_every_source_hanging_an_answer_still_comes(services):
    for name in FOUND:
        services[name].replies = {"": hang}
    services.dns.replies = Hanging()
    report = checker(services, "online", deadline=0.5).check(SITE)  # They would hang for ever.
    assert {report.sources[name] for name in optional()} == {"failed"}
    assert report.score == checker(services, "offline").check(SITE).score


def test_the_cached_mode_uses_earlier_answers_and_asks_nobody(services):
    cached = checker(services, "cached")
    assert cached.check(SITE).verdict != "likely-scam" and not services.dns.asked
    first, asked = checker(services, "passive").check(SITE), len(services.dns.asked)
    again = cached.check(SITE)
    assert (again.verdict, again.score) == ("likely-scam", first.score)
    assert len(services.dns.asked) == asked


def test_a_look_up_is_not_handed_over_to_other_servers(services, monkeypatch):
    monkeypatch.setattr("subprocess.Popen", lambda *_, **__: pytest.fail("It was handed over."))
    services["crtsh"].replies = {"": hang}
    source = services.source("crtsh", deadline=0.2)
    source.ask([services.address()])
    assert source.unfinished and hand_over([source]) is None


def test_a_slow_look_up_is_finished_by_another_process(services, monkeypatch):
    [(question, reply)] = FOUND["crtsh"].items()
    monkeypatch.setenv("ASKANCE_NAME_SERVERS", LOOPBACK)
    monkeypatch.setenv("ASKANCE_DNS_PORT", str(services.dns.port))
    monkeypatch.setenv("ASKANCE_CRTSH_URL", services["crtsh"].url)
    services["crtsh"].replies = {question: hang}
    source = services.source("crtsh", deadline=0.5)
    assert source.ask([services.address()])[0].status == "failed"
    services["crtsh"].replies = {question: slowly(reply, 0.6)}
    assert hand_over([source]).wait() == 0
    assert "first_certificate" in source.recall([services.address()])[0].facts
