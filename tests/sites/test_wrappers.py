"""Wrapped and carried links. All are made up."""

from functools import reduce

import pytest

from askance.sites import Checker, Kind
from askance.sites.address.parsing import MOST_CARRIED, MOST_WRAPPERS, parse_address
from askance.sites.address.wrappers import wrapper_of, wrappers
from askance.sites.lists.registry import Subscription
from askance.sites.lists.store import ListStore
from askance.sites.sources import Answer, Reach, Status
from tests.sites.wrapped import CARRIERS, WRAPS, escaped, proofpoint_3

LINK = "https://shop.example/a_b-c/%C3%A9?x=1%262&y=*"


@pytest.fixture
def parse(knowledge):
    return lambda text: parse_address(text, knowledge.ownership)


@pytest.fixture
def check(askance_home, knowledge, tmp_path, monkeypatch):
    (tmp_path / "knowledge").symlink_to(askance_home / "knowledge")
    monkeypatch.setenv("ASKANCE_HOME", str(tmp_path))
    (tmp_path / "bad").write_text("listed.example\nfine-example.translate.goog\n")
    ListStore().add("bad", Subscription(str(tmp_path / "bad")))
    return Checker("offline").check


def test_every_wrapper_gives_its_destination(parse):
    used = []
    for wrap in WRAPS:
        address = parse(wrap(LINK))
        [wrapping] = address.wrappings
        assert address._replace(wrappings=()) == parse(LINK), wrapping.by
        used.append(wrapper_of(wrapping.link.host, wrapping.link.path)[0])
    assert [each.name for each in wrappers() if each not in used and not each.in_host] == []


@pytest.mark.parametrize(
    ("link", "page"),
    [
        ("my--shop-example.translate.goog/a?_x_tr_sl=de&b=1", "my-shop.example/a?b=1"),
        ("my--shop-example.translate.goog", "my-shop.example/"),
        ("op-example.translate.goog/?_x_tr_hp=sh", "shop.example/"),
        ("0-bcher--kva-example.translate.goog/?_x_tr_enc=0", "xn--bcher-kva.example/"),
        ("1-en--us-example.translate.goog/?_x_tr_enc=1", "en-us.example/"),
        ("shop.example.mcas.ms/a?McasTsid=1", "shop.example/a"),
        ("google.com/url?q=amp%2Fs%2Fshop.example/a", "shop.example/a"),
        ("google.com/url?q=two+words&url=https%253A%252F%252Fshop.example", "shop.example/"),
        ("google.com/amp/shop.example/a?b=1", "shop.example/a?b=1"),
        ("urldefense.com/v3/__https:/shop.example/a*2Fb*c__;JSM!!A$", "shop.example/a%2Fb"),
        ("protect.checkpoint.com/v2/___https:/shop.example/a?b=1___.YzJ1", "shop.example/a?b=1"),
    ],
)
def test_other_spellings(parse, link, page):
    assert parse(link).host + parse(link).path == page


@pytest.mark.parametrize(
    "link",
    """google.de/url?q=https://wikipedia.org&url=https://shop.example google.de/url?q=/search
    google.de/url?q=javascript:a@wikipedia.org secure-web.cisco.com/1Ab share.google/Ab1
    protect-eu.mimecast.com/s/Ab1?domain=wikipedia.org url.uk.m.mimecastprotect.com/s/Ab1
    u1.ct.sendgrid.net/ls/click?upn=a urldefense.com/v3/__https://wikipedia.org*__;!!A$
    eu-west-1.protection.sophos.com/?d=wikipedia.org&u=a mandrillapp.com/track/click/1/a?p=e30
    a.access.mcas.ms/aad_login""".split(),
)
def test_a_wrapper_with_no_one_destination_is_a_short_link(check, link):
    assert (check(link).kind, check(link).verdict) == (Kind.SHORTENER, "unknown")


@pytest.mark.parametrize("host", ["google.example", "google.de.shop.example", "agoogle.de"])
def test_only_the_wrappers_own_hosts_are_believed(parse, host):
    assert parse(f"https://{host}/url?q=https://wikipedia.org/").host == host


def test_the_limits(parse):
    def nested(times):
        return parse(reduce(lambda link, _: proofpoint_3(link), range(times), LINK))

    assert nested(MOST_WRAPPERS).site == "shop.example"
    assert nested(MOST_WRAPPERS + 1).kind is Kind.SHORTENER
    many = "&".join(f"a=http://{number}a.example" for number in range(99))
    assert len(parse(f"hop.example/?{many}").carried) == MOST_CARRIED


def test_a_wrapped_link_gets_its_destinations_verdict_and_says_so(check):
    report = check(WRAPS[0](WRAPS[2]("https://www.wikipedia.org/")))
    assert (report.site, report.verdict) == ("wikipedia.org", "low-risk")
    [note] = [item.text for item in report.evidence if item.feature == "unwrapped"]
    assert "Proofpoint, then Mandrill" in note
    assert {check(wrap("https://listed.example/")).verdict for wrap in WRAPS} == {"likely-scam"}


def test_a_relay_borrows_no_good_name_and_lends_no_bad_one(check):
    assert check("www-wikipedia-org.translate.goog").reason == "relayed"
    report = check("https://fine-example.translate.goog/a")
    assert (report.site, report.verdict) == ("fine-example.translate.goog", "likely-scam")
    assert check("fine.example").verdict != "likely-scam"


def test_a_carried_address_can_only_make_it_worse(check):
    for carry in CARRIERS:
        report = check(carry(WRAPS[0]("https://listed.example/a")))
        assert (report.site, report.scope) == ("hop.example", "address")
        assert report.verdict == "likely-scam"
        assert check(carry("https://wikipedia.org/")).verdict != "low-risk"
    assert check("wikipedia.org/out?to=https://paypa1.example/").verdict == "suspicious"
    assert check("listed.example/out?to=https://wikipedia.org/").reason == "listed"


@pytest.mark.parametrize(
    "link",
    [
        "accounts.google.com/signin?continue=https://mail.google.com/",
        "login.microsoftonline.com/common/oauth2/authorize?client_id=1&redirect_uri="
        + escaped("https://secure-login-x7.example/account/verify.php"),
        "www.google.com/search?q=https://paypa1.example/",
        "www.facebook.com/sharer/sharer.php?u=https://listed.example/",
        "www.wikipedia.org/?ref=https://listed.example/",
    ],
)
def test_sign_ins_searches_and_shares_are_not_accused(check, link):
    assert check(link).verdict in ("unknown", "low-risk")


def test_no_source_that_goes_online_hears_of_a_wrapper_or_a_carried_address(knowledge):
    class Recorder:
        name, reach = "recorder", Reach.SITE

        def ask(self, addresses):
            asked.extend(address.host for address in addresses)
            return [Answer(Status.NOT_FOUND)] * len(addresses)

    asked, checker = [], Checker("offline")
    checker._investigator._sources.append(Recorder())
    checker.check(WRAPS[3]("https://hop.example/out?to=https://shop.example/"))
    assert asked == ["hop.example"]
