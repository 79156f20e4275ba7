"""Whole checks of made-up sites on loopback."""

from datetime import date

import pytest

from askance.errors import AskanceError
from askance.sites import Answer, Checker, Reach, Status
from tests.sites.online.servers import html

LOGIN = html("<title>PayPal: Log in</title><input type=password>")
COINS = html("<p>We accept Bitcoin only.</p>")


class Blocklist:
    """Stands in for the local lists."""

    name, reach = "listings", Reach.NOBODY

    def ask(self, addresses):
        listing = {"source": "A list", "entry": "it", "threat": "scam", "covers": True}
        found = Answer(Status.FOUND, {"listings": [listing | {"date": date.today().isoformat()}]})
        return [found if "evil" in a.host + a.path else Answer(Status.NOT_FOUND) for a in addresses]


@pytest.fixture
def visit(internet, knowledge, monkeypatch):
    """Checks the first of some links, each of which redirects to the next."""
    monkeypatch.setattr("askance.sites.checker.Knowledge", lambda *_: knowledge)
    monkeypatch.setattr("askance.sites.lists.listings.Listings", lambda _: Blocklist())

    def visit(*links, page=COINS, open_links=True):
        replies = [*(html("", 302, Location=f"https://{link}") for link in links[1:]), page]
        for link, reply in zip(links, replies, strict=True):
            host, _, path = link.partition("/")
            internet.add_site(host)
            internet.web.replies[host, f"/{path}"] = reply
        return Checker(network=internet.network, open_links=open_links).check(links[0])

    return visit


@pytest.mark.parametrize("site", ["kettles.com", "www.kettles.com"])
def test_a_false_login_on_an_old_site_is_the_headline(site, visit):
    report = visit("kettles.com/a", f"{site}/login", page=LOGIN)
    assert report.verdict == "suspicious"
    assert "password" in report.summary and "no passwords" in report.advice


@pytest.mark.parametrize("link", ["wikipedia.org/out", "kettles.com/out", "bit.ly/a"])
def test_a_link_to_a_false_login_is_suspicious(link, visit):
    report = visit(link, "pots.com/login", page=LOGIN)
    assert report.verdict == "suspicious"
    assert "pots.com" in report.summary and "password" in report.summary


@pytest.mark.parametrize(("end", "counts"), [("pots.com/", False), ("shop.kettles.com/", True)])
def test_a_page_counts_only_against_its_own_site(end, counts, visit):
    features = {item.feature for item in visit("kettles.com/a", end).evidence}
    assert ("irreversible_payment_only" in features) == counts


@pytest.mark.parametrize("end", ["wikipedia.org/", "kettles.com/back"])
def test_a_listed_site_on_the_way_condemns_the_link(end, visit):
    report = visit("kettles.com/a", "evil-pots.com/b", end)
    assert report.verdict == "likely-scam" and "evil-pots.com" in report.summary


def test_a_listed_short_link_keeps_its_warning(visit):
    assert visit("bit.ly/evil", "wikipedia.org/").advice.startswith("Do not pay")


@pytest.mark.parametrize("page", [html("No", 403), html("", 429), html("?", Content_Encoding="x")])
@pytest.mark.parametrize(
    ("site", "reason"), [("pots.com", "unread"), ("paypal.com", "established")]
)
def test_only_a_famous_site_is_low_risk_unread(site, reason, page, visit):
    report = visit(site, page=page)
    assert report.reason == reason
    assert report.sources["page"] != "found" and report.unchecked["page"]


@pytest.mark.parametrize("status", [200, 403])
def test_a_hosts_warning_counts_whatever_its_status(status, visit):
    warning = html("<title>Suspected phishing site | Cloudflare</title><h1>Warning</h1>", status)
    assert visit("pots.com", page=warning).reason == "host-warning"


def test_a_front_page_does_not_vouch_for_a_link(visit, internet):
    front = html("<h1>Pots</h1><p>" + "We have made pots of clay for years. " * 9)
    assert visit("pots.com", page=front, open_links=False).verdict == "low-risk"
    report = Checker(network=internet.network).check("pots.com/r/hush")
    assert report.verdict == "unknown" and "front page was read" in report.unchecked["page"]
    assert not [item for item in report.evidence if item.family == "page" and item.weight < 0]
    assert "hush" not in str(internet.web.heads)


def test_a_recipient_is_sent_only_on_request_and_tracking_tags_change_nothing(visit, internet):
    visit("pots.com")
    check, link = Checker(network=internet.network).check, "pots.com/?to=jo@corp.example"
    assert "unopened" not in check("pots.com/?utm_source=mail").facts
    assert check(link).facts["unopened"] and "corp" not in str(internet.web.heads)
    assert "unopened" not in Checker(network=internet.network, open_links=True).check(link).facts
    assert internet.web.asked[-1] == ("pots.com", "/?to=jo@corp.example")


def test_a_dead_short_link_is_said_to_be(visit):
    report = visit("bit.ly/gone", page=html("", 404))
    assert any("did not lead anywhere" in item.text for item in report.evidence)


def test_a_links_path_stays_out_of_the_cache(visit, tmp_path):
    assert visit("kettles.com/reset/hush-token").facts["page_status"] == 200
    stored = b"".join(path.read_bytes() for path in tmp_path.glob("cache.sqlite*"))
    assert b"page_status" in stored and b"hush-token" not in stored


@pytest.mark.parametrize("known", [{"votes_against": -10}, {"wot_safety_confidence": 900}])
def test_an_impossible_known_value_is_refused(known, knowledge):
    with pytest.raises(AskanceError, match="must be from 0 to"):
        Checker("offline").check("kettles.com", **known)


def test_a_source_that_leaves_out_answers_spoils_only_its_own(knowledge):
    source = Blocklist()
    source.name, source.ask = "rumours", lambda _: []
    assert Checker("offline", sources=[source]).check("pots.com").sources["rumours"] == "failed"
