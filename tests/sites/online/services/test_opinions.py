"""Hacker News, Reddit, VirusTotal and Web of Trust."""

import json

import pytest

from askance.sites.address.parsing import parse_address
from askance.sites.online.services import hackernews, reddit, virustotal
from askance.sites.online.services.posts import LONGEST_EXCERPT, MOST_POSTS, Post, Subject
from askance.sites.sources import Status
from tests.sites.online.servers import http
from tests.sites.online.services import made_up
from tests.sites.online.services.made_up import COMPLAINT, FOUND, SITE


@pytest.fixture
def subject(knowledge):
    ownership = knowledge.ownership
    return lambda site=SITE: Subject(parse_address(site, ownership), ownership)


@pytest.mark.parametrize(
    ("site", "text"),
    [
        (SITE, COMPLAINT),
        (SITE, "Avoid KETTLES.COM! Total scam."),
        (SITE, "Avoid hxxps://www.kettles[.]com/ if you can."),
        (SITE, "I like [kettles.com](https://kettles.com) a lot."),
        (SITE, "Sadly kettles.com's prices went up."),
        ("xn--bcher-kva.de", "Bought at bücher.de once."),
        ("pots.weebly.com", "pots.weebly.com is a scam."),
        ("sites.google.com/view/pots", "sites.google.com/view/pots is a scam."),
    ],
)
def test_words_about_the_site_are_kept(site, text, subject):
    assert subject(site).excerpt(text) == text


@pytest.mark.parametrize(
    ("site", "text"),
    [
        (SITE, "badkettles.com is a scam."),
        (SITE, "bad-kettles.com is a scam."),
        (SITE, "kettles.com.au is a scam."),
        (SITE, "kettles.community is a scam."),
        (SITE, "kettles com is a scam."),
        (SITE, "A scammer wrote from joe@kettles.com today."),
        (SITE, "kettlez.com is a scam that copies kettles.com."),
        (SITE, "A huge fraud, says https://kettles.com/news/1 today."),
        (SITE, "> kettles.com is a scam\nThat is untrue."),
        (SITE, "kettles.com is a scam " + "and so on " * 60 + "or so they wrongly say."),
        (SITE, "x" * 4_988 + " kettles.com.au is a scam."),
        ("weebly.com", "pots.weebly.com is a scam."),
        ("pots.weebly.com", "weebly.com is a scam."),
        ("google.com", "sites.google.com/view/pots is a scam."),
    ],
)
def test_words_about_anything_else_are_not(site, text, subject):
    assert subject(site).excerpt(text) == ""


@pytest.mark.parametrize(
    "text",
    [
        "Another shop stole my money. {}",
        "{} Then pots.com robbed me. They are thieves.",
        "{} My landlord is a fraud. Total scam.",
        "{}\nThey who run casinos are crooks.",
    ],
)
def test_the_talk_around_a_mention_is_cut(text, subject):
    praise = "I like kettles.com."
    assert subject().excerpt(text.format(praise)) == praise


def test_posts_are_capped_and_cannot_steer_a_terminal(subject):
    text = "Avoid \x1b[2J kettles.com. " * 30
    posts = [Post(text, f"{year}-01-01", "a\x1bnn") for year in range(1980, 2020)]
    kept = subject().posts(posts, "Here")
    assert (len(kept), kept[0]["date"], kept[0]["author"]) == (MOST_POSTS, "2019-01-01", "ann")
    assert all(len(p["text"]) <= LONGEST_EXCERPT and p["text"].isprintable() for p in kept)


def test_hacker_news_reads_markup_and_discounts_fuzzy_matches(services):
    link = '<a href="https:&#x2F;&#x2F;kettles.com">https:&#x2F;&#x2F;kettles.com</a>'
    comment = f"&gt; kettles.com is fine<p>I <i>don&#x27;t</i> trust {link}<p>It is raining."
    replies = made_up.hackernews(comment, "kettles come cheap", total=100)
    post = {"date": "2024-01-01", "author": "ann", "source": "Hacker News"}
    assert services.ask("hackernews", replies=replies).facts == {
        "mentions": 50,
        "posts": [post | {"text": "I don't trust https://kettles.com"}],
    }


def test_reddit_joins_title_and_body_and_skips_what_was_removed(services):
    replies = made_up.reddit(
        {"title": "Beware of kettles.com", "selftext": "They kept my money.\n\nNice weather."},
        {"title": "kettles.com is a scam", "selftext": "[deleted]"},
        {"title": "kettles.com is a fraud", "removed_by_category": "moderator"},
    )
    (post,) = services.ask("reddit", replies=replies).facts["posts"]
    assert post["text"] == "Beware of kettles.com. They kept my money."


def test_reddit_posts_are_forgotten_within_an_hour(services, later):
    services.ask("reddit")
    later(3601)
    assert services.source("reddit").recall([services.address()])[0].status is Status.NO_DATA


def test_reddit_signs_in_once_and_again_when_its_token_is_refused(services):
    source, server = services.source("reddit"), services["reddit"]
    source.ask([services.address("a.com"), services.address("b.com")])
    server.replies["/search"] = http(status=401)
    assert source.ask([services.address()])[0].status is Status.FAILED
    server.replies = FOUND["reddit"]
    assert source.ask([services.address()])[0].status is Status.FOUND
    assert [bool(request.form) for request in server.asked] == [1, 0, 0, 0, 1, 0]
    assert server.asked[-1].headers["Authorization"] == "Bearer hush-token"


def test_virustotal_counts_and_comments(services):
    facts = dict(services.ask("virustotal", replies=made_up.virustotal(COMPLAINT, "Test")).facts)
    assert [(p["text"], p["author"]) for p in facts.pop("posts")] == [
        (COMPLAINT, "a VirusTotal user")
    ]
    assert facts == {
        "scanners_against": 3,
        "scanners_asked": 60,
        "votes_against": 4,
        "votes_for": 1,
    }


def test_virustotal_names_an_author_when_it_can():
    comment = {
        "attributes": {"text": "", "date": 0},
        "relationships": {"author": {"data": {"id": "cat"}}},
    }
    assert virustotal.read_comments({"data": [comment]})[0].author == "cat"


def test_virustotal_counts_outlive_failed_comments(services):
    replies = FOUND["virustotal"] | {"/comments": http(status=500)}
    assert services.ask("virustotal", replies=replies).facts["scanners_against"] == 3


def test_an_unscanned_site_has_no_scanner_counts(services):
    scans = dict.fromkeys(["malicious", "suspicious", "harmless", "undetected"], 0)
    answer = services.ask("virustotal", replies=made_up.virustotal(last_analysis_stats=scans))
    assert answer.facts.keys() == {"votes_against", "votes_for"}


def test_web_of_trust(services):
    assert services.ask("wot").facts == {
        "wot_safety": 12,
        "wot_safety_confidence": 40,
        "wot_child_safety": 70,
        "wot_child_safety_confidence": 9,
        "wot_categories": ["scam"],
    }


def test_a_rating_without_confidence_is_no_rating(services):
    replies = made_up.wot(safety={"reputations": 0, "confidence": 0})
    assert "wot_safety" not in services.ask("wot", replies=replies).facts


@pytest.mark.parametrize(
    ("name", "replies"),
    [
        ("wot", made_up.wot(target="other.com")),
        ("wot", made_up.wot(safety={"reputations": 400, "confidence": 5})),
        ("virustotal", made_up.virustotal(site="other.com")),
        ("virustotal", made_up.virustotal(total_votes={"harmless": "1", "malicious": -1})),
        ("hackernews", made_up.hackernews(COMPLAINT, total="many")),
        ("reddit", made_up.reddit({"title": COMPLAINT, "created_utc": "today"})),
        ("urlhaus", made_up.urlhaus("http://other.com/", host="other.com")),
        ("urlhaus", {"": http({"query_status": "unknown_auth_key"})}),
    ],
)
def test_a_reply_about_another_site_or_with_odd_values_is_a_failure(name, replies, services):
    assert services.ask(name, replies=replies).status is Status.FAILED


def test_recorded_posts(recorded):
    first, _ = hackernews.read_comments(json.loads(recorded("hackernews/search_comments.json")))
    assert (first.date, first.author) == ("2018-11-15", "user0")
    assert "\nI don't" in first.text
    posts = reddit.read_posts(json.loads(recorded("reddit/search.json")))
    assert (len(posts), posts[0].date, posts[0].author) == (6, "2015-08-12", "user0")
    comments = json.loads(recorded("virustotal/comments_google.com.json"))
    assert len(virustotal.read_comments(comments)) == 10


def test_recorded_virustotal(services, recorded):
    replies = {
        "/comments": http(recorded("virustotal/comments_google.com.json")),
        "/google.com": http(recorded("virustotal/domain_google.com.json")),
        "": http(recorded("virustotal/404-not-found.json"), 404),
    }
    assert services.ask("virustotal", "google.com", replies).facts == {
        "scanners_against": 1,
        "scanners_asked": 91,
        "votes_against": 82,
        "votes_for": 531,
    }
    assert services.ask("virustotal").status is Status.NOT_FOUND


def test_reddit_is_told_whom_to_contact(services):
    services.ask("reddit")
    agents = [request.headers["User-Agent"] for request in services["reddit"].asked]
    assert len(agents) == 2 and all(agent.endswith("(by owner@example.org)") for agent in agents)
