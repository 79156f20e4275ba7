import hashlib
import random
import re
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import pytest
from selectolax.lexbor import LexborHTMLParser

from askance import evidence_report
from askance.errors import AskanceError
from askance.sites.address.parsing import refang
from askance.sites.helpdesk.evidence import defanged
from askance.sites.online import Network, whois_reply
from askance.sites.online.outcomes import Unreadable
from askance.sites.online.rdap_reply import read_network
from tests.newcomer import askance
from tests.sites.helpdesk.mails import UNRELATED, mail, mailbox
from tests.sites.online.servers import LOOPBACK, Internet, abuse_desk, network_record, whois_record

SITE = "quiet-kettles.com"


@pytest.fixture
def internet():
    with Internet() as internet:
        internet.add_site(SITE)
        internet.add_abuse_desks(SITE)
        yield internet


def text_of(page):
    return LexborHTMLParser(page).body.text()


def test_a_message_stays_text_and_has_no_live_link():
    askance("lists block bad.example --reason 'Told by <b>Ada</b>'")
    body = "<3 Pay at https://bad.example/pay?to=jo@firm.example or www.other.example or 192.0.2.7"
    subject = "</td><script>x</script><img src=//a.example> {{ 7 * 7 }}"
    (path := Path("one.eml")).write_text(mail(f"{body} {'word ' * 200}end", subject=subject))
    askance("check --offline --message one.eml --report out.html")
    tree = LexborHTMLParser(page := Path("out.html").read_text())
    assert not tree.css("script, a, img, b, link, [src], [href]")
    text = text_of(page)
    assert not re.search(r"https?:|\w\.example|www\.|192\.0", text)
    assert "<script>x</script>" in text and "{{ 7 * 7 }}" in text and "word end" in text
    assert hashlib.sha256(path.read_bytes()).hexdigest() in text
    assert f"{datetime.now(UTC):%Y-%m-%d}" in text and "since the check was offline" in text
    [notice] = [each.text() for each in tree.css(".notice")]
    assert "bad[.]example/pay" in notice and "jo@" not in notice and "Ada" not in notice


def test_contacts_are_looked_up_without_touching_the_site(internet):
    askance(f"lists block {SITE} --reason Ticket")
    text = text_of(evidence_report(SITE, "passive", network=internet.network))
    assert "To: abuse@registrar.example, abuse@host.example\n" in text
    assert "Example Hosting at 127[.]0[.]0[.]1" in text and "+1.5555550100" in text
    assert not internet.tls.connections and not internet.web.asked


def test_nothing_is_asked_that_the_user_rules_out(internet):
    assert "offline" in evidence_report(SITE, "offline", network=internet.network)
    assert not internet.rdap.asked and not internet.dns.asked
    page = evidence_report(SITE, "passive", network=internet.network, without=["dns"])
    assert "switched off" in page and not internet.dns.asked


def test_no_registry_learns_of_a_private_address(internet):
    network = replace(internet.network, may_connect=Network.may_connect)
    page = evidence_report(SITE, "passive", network=network)
    assert "abuse@registrar.example" in page and "private address" in page
    assert not any("/ip" in path for path in internet.rdap.asked)


def test_an_established_site_gets_no_notice():
    assert "Draft" not in evidence_report("wikipedia.org", "offline")


def test_one_message_of_a_mailbox():
    mailbox(*map(mail, UNRELATED))
    with pytest.raises(AskanceError, match="one site or one message"):
        askance("check --offline --message inbox.mbox --report out.html")
    assert not Path("out.html").exists()
    askance("check --offline --message inbox.mbox#2 --report out.html")
    assert "Quarterly" in Path("out.html").read_text()


def test_records_give_only_plain_contacts():
    lines = (
        "Registrar Abuse Contact Email: a@r.example\nRegistrar Abuse Contact Phone: +1.55501001\n"
    )
    facts = whois_reply.read_facts(whois_record("a.it").decode() + lines, "a.it")
    assert facts["registrar_abuse"] == ["a@r.example", "+1.55501001"]
    beside = network_record() | {"entities": [abuse_desk("a@h.example\nBcc: b@h.example")]}
    expected = {"host_operator": "EXAMPLE-NET", "host_abuse": ["+1.5555550100"]}
    assert read_network(beside, LOOPBACK) == expected
    with pytest.raises(Unreadable):
        read_network(beside, "192.0.2.7")


def test_defanging_leaves_no_link_and_can_be_undone():
    rng = random.Random(0)
    for _ in range(300):
        labels = rng.choices(["www", "a-b", "7", "bü", "x_y"], k=rng.randint(1, 3))
        link = rng.choice(["", "http://", "https://"]) + ".".join([*labels, "example"]) + "/a.php"
        assert not re.search(r"http|\w\.\w", safe := defanged(link))
        assert refang(safe) == link and defanged(safe) == safe
    assert defanged("Pay 1.99 now.") == "Pay 1.99 now."


def test_a_blocked_wrapper_is_the_subject_of_its_notice():
    askance("lists block kettles-example.translate.goog --reason Ticket")
    page = evidence_report("https://kettles-example.translate.goog/pay", "offline")
    [notice] = LexborHTMLParser(page).css(".notice")
    assert "kettles-example[.]translate[.]goog/pay" in notice.text()
