"""Verdicts from end to end. All comments, and all sites under .example, are made up."""

import math
import random
from datetime import date, timedelta

import pytest

from askance.errors import AskanceError
from askance.sites import Answer, Checker, Comment, Problem, Query, Reach, Status, Verdict

TODAY = date(2026, 12, 1)
SHOP = "millbrook-pottery.example"
REPORTS = [
    "This site is a scam, they took my money and never shipped anything.",
    "Paid for boots in March and nothing arrived. Nobody answers. Thieves.",
    "Total fraud: my card was charged twice without my permission.",
    "Fake shop, my order never came and they blocked me.",
]

pytestmark = pytest.mark.usefixtures("knowledge")


def check(site=SHOP, comments=None, sources=(), **known):
    if comments is not None:
        comments = [Comment(site, c) if isinstance(c, str) else c for c in comments]
    return Checker("offline", comments=comments, as_of=TODAY, sources=sources).check(site, **known)


def weight(report, family):
    return sum(item.weight for item in report.evidence if item.family == family)


class Fixed:
    name, reach = "fixed", Reach.NOBODY

    def __init__(self, status, **facts):
        self.answer = Answer(status, facts, "a reason")

    def ask(self, addresses):
        return [self.answer] * len(addresses)


def test_the_evidence_adds_up_to_the_score():
    report = check(comments=REPORTS[:1], created="2024-01-01", tls_issuer="ZeroSSL", has_mx="no")
    log_odds = math.log(0.3 / 0.7) + sum(item.weight for item in report.evidence)
    assert report.score == pytest.approx(1 / (1 + math.exp(-log_odds)), abs=1e-6)
    families = {"name", "popularity", "registration", "hosting", "certificate", "comments"}
    assert {item.family for item in report.evidence if item.weight} == families


def test_low_risk_needs_positive_evidence():
    assert check("wikipedia.org").verdict is Verdict.LOW_RISK
    assert check(created="2009-01-01").verdict is Verdict.LOW_RISK
    praised = check("millbrook-pottery.co.uk", ["Great shop, totally legit.", "Lovely mugs."])
    assert praised.score < 0.1 and praised.verdict is Verdict.UNKNOWN


@pytest.mark.parametrize(
    ("address", "said"),
    [
        ("https://www.ikea.com/out?to=https%3A%2F%2Fboots.example", "lead on to boots.example"),
        ("refunds@gmail.com", "e-mail address"),
        ("github.com/made-up9/setup.exe", "Anyone can publish"),
        ("paypal-login.theguardian.com", "mistaken for paypal.com"),
    ],
)
def test_a_good_name_does_not_vouch_for_strangers(address, said):
    report = check(address)
    assert report.verdict is Verdict.UNKNOWN and said in report.summary


@pytest.mark.parametrize(
    "address",
    [
        *["ikea.com/?next=https://www.ikea.com/a", "ikea.com/?utm_source=https://a.example"],
        *["https://me@ikea.com", "www.facebook.com", "gov.uk"],
    ],
)
def test_a_good_name_vouches_for_its_own_pages(address):
    assert check(address).verdict is Verdict.LOW_RISK


def test_comments_find_a_page_however_it_is_spelled():
    comments = [Comment("https://www.facebook.com/bad9/", text) for text in REPORTS]
    assert check("facebook.com/bad9", comments).verdict is Verdict.LIKELY_SCAM


def test_an_issuer_is_known_with_any_kind_of_space():
    assert check(tls_issuer="Let's\xa0Encrypt").score == check(tls_issuer="Let's Encrypt").score


def test_circumstance_never_goes_past_suspicious():
    report = check("paypa1.top", created=TODAY, tls_valid=False, has_mx=False)
    assert report.score > 0.99 and report.verdict is Verdict.SUSPICIOUS


def test_a_merely_new_site_is_called_new():
    report = check("kettles-and-pots.example", created=TODAY - timedelta(20))
    assert report.verdict is Verdict.UNKNOWN and "new, registered 20 days ago" in report.summary
    assert report.score > check("kettles-and-pots.example").score


def test_a_popular_name_registered_anew_is_not_low_risk():
    assert check("wikipedia.org", created=TODAY - timedelta(20)).verdict is Verdict.UNKNOWN


def test_age_does_not_excuse_a_deception():
    assert check("paypa1.example", created="2001-01-01").verdict is Verdict.SUSPICIOUS


def test_a_registration_after_the_day_of_the_check_is_no_evidence():
    assert check(created="2027-06-01").score == check().score


@pytest.mark.parametrize(
    "site",
    [
        *["pots9.github.io", "pots9.myshopify.com", "pots9.wordpress.com"],
        *["sites.google.com/view/pots9", "docs.google.com/forms/d/1", "bit.ly/pots9"],
    ],
)
def test_no_credit_comes_from_a_host(site):
    report = check(site, created="2001-01-01")
    assert report.verdict is Verdict.UNKNOWN
    assert weight(report, "popularity") >= 0 and weight(report, "registration") == 0


@pytest.mark.parametrize(
    ("blamed", "others"),
    [
        ("bad9.github.io", ["good9.github.io", "github.io"]),
        ("sites.google.com/view/bad9", ["sites.google.com/view/good9", "google.com"]),
        ("facebook.com/bad9", ["facebook.com/good9", "facebook.com"]),
        ("bit.ly/bad9", ["bit.ly/good9", "bit.ly"]),
    ],
)
def test_no_guilt_comes_from_a_neighbour(blamed, others):
    comments = [Comment(blamed, text) for text in REPORTS]
    assert check(blamed, comments).verdict is Verdict.LIKELY_SCAM
    for other in others:
        assert check(other, comments).score == check(other).score


def test_several_independent_reports_condemn_and_are_quoted():
    report = check(comments=REPORTS[:3])
    assert report.verdict is Verdict.LIKELY_SCAM
    [claim] = [concept for concept in report.concepts if concept.id == "scam-claim"]
    assert claim.comments == 3
    assert all(any(quote in text for text in REPORTS) for quote in claim.quotes)


@pytest.mark.parametrize(
    "comments",
    [
        REPORTS[:1],
        [f"{REPORTS[0]} {number}" for number in range(50)],
        [Comment("cheap-boots-outlet.top", text, author="Same One") for text in REPORTS],
    ],
    ids=["one report", "fifty copies", "one author"],
)
def test_one_voice_cannot_condemn(comments):
    report = check("cheap-boots-outlet.top", comments, created=TODAY)
    assert report.verdict is Verdict.SUSPICIOUS and report.facts["comments"].distinct == 1


def test_comments_fade_and_future_ones_are_unknown():
    def dated(days_ago):
        day = TODAY - timedelta(days_ago)
        return check(comments=[Comment(SHOP, text, date=day) for text in REPORTS])

    assert dated(0).score == check(comments=REPORTS).score
    assert dated(0).score > dated(1000).score > dated(4000).score
    assert dated(4000).verdict is Verdict.UNKNOWN
    assert dated(-1).sources["comments"] is Status.NOT_FOUND


def test_a_famous_firm_survives_furious_reviews():
    assert check("ikea.com", REPORTS).verdict in (Verdict.LOW_RISK, Verdict.UNKNOWN)


def test_an_old_name_is_not_low_risk_against_a_report():
    assert check(comments=REPORTS[:1], created="2005-01-01").verdict is not Verdict.LOW_RISK


@pytest.mark.parametrize(
    "text",
    [
        "The parcel was late and the staff were rude.",
        "Is this a scam?",
        "I thought it was a scam but it is legit.",
        "Die Lieferung war langsam, und der Karton war eingedrückt.",
    ],
)
def test_comments_that_accuse_of_nothing_raise_no_score(text):
    assert check(comments=[text]).score <= check().score


@pytest.mark.parametrize(("fast", "expected"), [(False, (0, 2, 1)), (True, (1, 1, 0))])
def test_only_the_fast_reader_leaves_another_language_unread(fast, expected):
    said = [Comment(SHOP, text) for text in ("Ich habe bezahlt, aber nichts bekommen.", "Nice.")]
    tally = Checker("offline", comments=said, fast_comments=fast).check(SHOP).facts["comments"]
    assert (tally.unread, tally.distinct, tally.reports) == expected


def test_a_lone_charge_of_fake_goods_is_a_report_and_a_late_parcel_is_not():
    said = ["The watch is a counterfeit.", "It came a week late."]
    assert check(comments=said).facts["comments"].reports == 1


def test_a_users_own_concept_is_weighed(tmp_path):
    (path := tmp_path / "mine.toml").write_text(
        '[concepts.gift-cards]\nlabel = "that it wants gift cards"\nweight = 2\n'
        'phrases = "pay in gift cards"\n'
    )
    comments = [Comment(SHOP, "They told me to pay in gift cards.")]
    report = Checker("offline", comments=comments, concepts=[path]).check(SHOP)
    assert [item.weight for item in report.evidence if item.feature == "gift-cards"] == [1.4]


@pytest.mark.parametrize("status", [Status.FAILED, Status.NO_DATA])
def test_a_failure_is_never_evidence(status):
    report = check(sources=[Fixed(status, created="2001-01-01", resolves=False)])
    assert report.evidence == check().evidence
    assert (report.sources["fixed"], report.unchecked["fixed"]) == (status, "a reason")


def test_a_source_that_raises_spoils_only_itself():
    broken = Fixed(Status.FOUND)
    broken.ask = lambda addresses: 1 / 0
    report = check("wikipedia.org", sources=[broken])
    assert (report.verdict, report.sources["fixed"]) == (Verdict.LOW_RISK, Status.FAILED)


def test_offline_asks_no_source_that_reaches_out():
    remote = Fixed(Status.FOUND, created="2001-01-01")
    remote.reach = Reach.THIRD_PARTY
    assert check(sources=[remote]).unchecked["fixed"] == "offline"


def test_a_parked_or_dead_domain_is_not_low_risk():
    for facts in [{"name_servers": ["ns1.sedoparking.com"]}, {"resolves": False}]:
        report = check(sources=[Fixed(Status.FOUND, **facts)], created="2001-01-01")
        assert report.verdict is Verdict.UNKNOWN


def test_ip_addresses():
    assert "private network" in check("192.168.1.1").summary
    assert check("203.0.114.9").verdict is Verdict.SUSPICIOUS


def test_each_query_gets_one_result_in_order():
    queries = [Query("wikipedia.org", id=7), "no address", "see wikipedia.org or paypa1.example"]
    first, second, third = Checker("offline").check_all(queries)
    assert (first.id, first.site) == (7, "wikipedia.org")
    assert isinstance(second, Problem)
    assert third.site == "paypa1.example"


def test_a_misspelt_feature_is_refused():
    with pytest.raises(AskanceError, match=r"no feature 'creatd'.*created"):
        check(creatd="2001-01-01")


def test_no_random_address_breaks_a_source():
    rng = random.Random(0)
    pieces = ["xn--", "a", "9", "-", ".", "paypal", "login", "а", "ß", "中", "@", "/", "%", ".com"]
    texts = ["".join(rng.choices(pieces, k=rng.randint(1, 7))) + ".example" for _ in range(4000)]
    reports = [r for r in Checker("offline").check_all(texts) if not isinstance(r, Problem)]
    assert len(reports) > 1000
    assert all(Status.FAILED not in r.sources.values() and 0 <= r.score <= 1 for r in reports)


def test_online_sources_go_by_the_checkers_own_lists():
    checker = Checker("cached", using=["urlhaus"], without=["shorteners"])
    [urlhaus] = [source for source in checker._online if source.name == "urlhaus"]
    assert urlhaus.ownership.of_page("bit.ly", "/a").kind != "shortener"


def test_a_bad_file_of_concepts_is_told_even_with_no_comments(knowledge, tmp_path):
    with pytest.raises(AskanceError, match="typo"):
        Checker("offline", concepts=[tmp_path / "typo.toml"])
