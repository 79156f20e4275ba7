"""How what sources say becomes evidence and verdicts. All sites and sources here are made up."""

import math
from datetime import date, timedelta
from unittest.mock import Mock

import pytest

from askance.sites import Answer, Checker, Comment, Reach, Status
from askance.sites.scoring.model import default_model

TODAY = date(2026, 12, 1)
ALLOWED = {"source": "you", "entry": "a", "reason": "our supplier", "date": "2026-11-01"}
REPORTS = [
    "This shop is a scam, I paid and nothing ever arrived.",
    "Fraud! They took my money and never sent the goods.",
    "Total scam. My order never came and they refuse to refund me.",
]


class Saying:
    reach, gives_posts = Reach.NOBODY, True

    def __init__(self, name, facts):
        self.name, self._facts = name, facts

    def ask(self, addresses):
        return [Answer(Status.FOUND, self._facts)] * len(addresses)


@pytest.fixture
def check(knowledge):
    def check(site, *facts, **settings):
        sources = [Saying(f"source {n}", each) for n, each in enumerate(facts)]
        report = Checker("offline", as_of=TODAY, sources=sources, **settings).check(site)
        total = default_model().prior + sum(item.weight for item in report.evidence)
        assert report.score == pytest.approx(1 / (1 + math.exp(-total)), abs=0.005)
        return report

    return check


def listed(days_ago=0, **details):
    day = (TODAY - timedelta(days_ago)).isoformat()
    listing = {"source": "A list", "entry": "it", "threat": "scam", "date": day, "covers": True}
    return {"listings": [listing | details]}


def weights(report, family):
    return [item.weight for item in report.evidence if item.family == family]


@pytest.mark.parametrize("site", ["wikipedia.org", "docs.google.com/forms/d/1", "bit.ly/a"])
def test_a_current_listing_is_enough_on_any_host(check, site):
    report = check(site, listed(100))
    assert report.verdict == "likely-scam" and report.score > 0.95
    assert "A list lists it as suspected scam (2026-08-23)" in [
        item.text for item in report.evidence
    ]


def test_a_listing_fades_and_one_from_the_future_is_unknown(check):
    reports = [check("pots.example", listed(days)) for days in (0, 150, 400, -30)]
    assert [report.verdict == "likely-scam" for report in reports] == [True, False, False, False]
    assert reports[0].score > reports[1].score > reports[2].score > reports[3].score
    assert not weights(reports[3], "listings")
    later = listed(-30), listed(-30, covers=False)
    assert len(weights(check("pots.example", listed(400), *later), "listings")) == 1


def test_lists_that_copy_each_other_count_once(check):
    report = check("pots.example", listed(400), listed(source="Another"), listed(threat="spam"))
    assert weights(report, "listings")[1:] == [0, 0] and report.summary.startswith("Another")


@pytest.mark.parametrize("site", ["pots.github.io", "wikipedia.org", "docs.google.com/forms/d/2"])
def test_a_neighbours_listing_moves_no_score(check, site):
    assert check(site, listed(covers=False)).score == check(site).score


def test_a_listing_for_spam_never_condemns(check):
    assert check("cheap-outlet-sale.example", listed(threat="spam")).verdict != "likely-scam"


def test_an_allowance_outweighs_listings_but_hides_no_complaint(check):
    report = check("paypa1.example", listed(), {"allowed": ALLOWED})
    assert report.verdict == "low-risk" and "our supplier" in report.evidence[-1].text
    comments = [Comment("pots.example", text) for text in REPORTS]
    assert check("pots.example", comments=comments).verdict == "likely-scam"
    assert check("pots.example", {"allowed": ALLOWED}, comments=comments).verdict == "suspicious"


def test_posts_from_several_sources_join_the_comments(check):
    posts = [{"text": text, "author": "ann", "source": str(n)} for n, text in enumerate(REPORTS)]
    own = [Comment("pots.example", REPORTS[0])]
    report = check("pots.example", {"posts": posts[:2]}, {"posts": posts[2:]}, comments=own)
    assert report.verdict == "likely-scam" and "posts" not in report.facts
    assert (report.facts["comments"].total, report.facts["comments"].distinct) == (4, 3)
    assert check("pots.example", {"posts": posts}).sources["comments"] == "found"


def test_a_password_form_under_anothers_brand(check):
    page = {"page_status": 200, "password_form": True, "claims_brand": "paypal.com"}
    report = check("pots.example", page)
    assert report.verdict == "suspicious" and "paypal.com" in report.summary
    assert check("pots.example", page | {"password_form": False}).verdict == "unknown"


@pytest.mark.parametrize(
    ("facts", "direction"),
    [
        (
            {"page_status": 200, "payment_methods": ["bitcoin"], "irreversible_payment_only": True},
            1,
        ),
        ({"page_status": 200, "payment_methods": ["visa"], "free_mail": True}, 1),
        ({"page_status": 200, "free_mail": True}, 0),
        ({"scanners_against": 1, "scanners_asked": 90}, 0),
        ({"scanners_against": 90, "scanners_asked": 90, "votes_against": 999, "votes_for": 0}, 1),
        ({"wot_safety": 5, "wot_safety_confidence": 80}, 1),
        ({"wot_safety": 100, "wot_safety_confidence": 100}, -1),
        ({"company_id": "Q1", "company": "Pots", "founded": "1990-01-01", "employees": 40}, -1),
        ({"first_archived": "2005-01-01"}, -1),
        ({"first_archived": "2026-11-01"}, 0),
        ({"ranked_on": ["majestic"], "rank": 5}, -1),
    ],
)
def test_circumstance_moves_the_score_and_settles_nothing(check, facts, direction):
    plain, report = check("pots.example"), check("pots.example", facts)
    assert (report.score > plain.score) - (report.score < plain.score) == direction
    assert report.verdict in ("unknown", "suspicious")


def test_a_link_is_as_bad_as_where_it_leads_and_never_as_good(check):
    def leading(site, host):
        return check(site, {"final_url": f"https://{host}/", "redirects_to": host})

    assert leading("bit.ly/a", "paypa1.example").verdict == "suspicious"
    assert leading("bit.ly/a", "wikipedia.org").verdict == "unknown"
    assert leading("wikipedia.org", "pots.example").verdict == "unknown"
    assert leading("wikipedia.org", "en.wikipedia.org").verdict == "low-risk"


@pytest.mark.parametrize(
    "facts",
    [
        *[listed(date="soon"), listed(date=None), listed(threat="evil"), listed(covers="no")],
        *[listed(source=None), {"listings": [{}]}, {"listings": "yes"}, {"listings": None}],
        *[listed(page_only=None), listed(lasting="no")],
        *[{"posts": [{"date": "2026-01-01"}]}, {"created": "long ago"}, {"wot_safety": 900}],
    ],
)
def test_a_malformed_answer_spoils_only_itself(check, facts):
    report = check("pots.example", facts, listed())
    assert report.verdict == "likely-scam" and report.sources["source 0"] == "failed"
    assert "malformed" in report.unchecked["source 0"]


def test_a_name_with_name_servers_is_not_called_unregistered(check):
    assert "Nobody has registered" in check("pots.example", {"registered": False}).summary
    report = check("pots.example", {"registered": False}, {"name_servers": ["ns.host.example"]})
    assert "Nobody has registered" not in report.summary and "registration" in report.unchecked


def test_no_site_is_judged_without_a_source_that_ran_out_of_memory(check, monkeypatch):
    monkeypatch.setattr(Saying, "ask", Mock(side_effect=MemoryError))
    with pytest.raises(MemoryError):
        check("pots.example", listed())


def test_the_reader_of_comments_is_loaded_only_for_text(check, monkeypatch):
    monkeypatch.setattr("askance.concepts.ConceptReader.load", lambda *_, **__: 1 / 0)
    assert check("pots.example", {"created": "2001-02-03"}).sources["source 0"] == "found"
    with pytest.raises(ZeroDivisionError):
        check("pots.example", {"posts": [{"text": REPORTS[0]}]})


def test_a_public_resolver_is_named_unless_it_is_listed(check):
    for address in "8.8.8.8", "[2001:4860:4860:0:0:0:0:8888]":
        report = check(address)
        assert report.verdict == "unknown" and "resolver, run by Google" in report.summary
    assert check("8.8.8.9").verdict == check("http://paypal.com@8.8.8.8/").verdict == "suspicious"
    assert check("8.8.8.8", listed()).verdict == "likely-scam"
