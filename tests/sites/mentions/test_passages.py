"""All posts here are made up. Real names stand only where being well known is the point."""

import random

import pytest

from askance.concepts import ConceptReader, Stance
from askance.sites.address.parsing import parse_address, refang, refang_with_places
from askance.sites.mentions import MentionReader
from askance.sites.mentions.passages import LONGEST_PASSAGE

A, B = "kettles.example", "pots.example"


@pytest.fixture
def said(knowledge):
    reader = MentionReader(knowledge.ownership, knowledge)
    return lambda text, title="": {p.site: p.text for p in reader.read(text, title)}


@pytest.mark.parametrize(
    "citation",
    [
        "I reported it to {}.",
        "I have filed a complaint with {} about this fraud.",
        "According to {}, it is a scam.",
        "{} says it is a scam.",
        "I found the ad on {}.",
        "I paid through {} and got nothing.",
        "Screenshot: {}/x",
        "The scammer wrote from joe@{}.",
        "It pretends to be {}.",
        "It is a fake copy of {}.",
        "The real site is {}.",
        "I checked it on {} and it is a scam.",
        "I should have used {}.",
        "Details of the fraud: https://{}/2024/story",
    ],
)
@pytest.mark.parametrize("cited", [B, "paypal.com", "ftc.gov"])
def test_a_cited_site_is_not_blamed(citation, cited, said):
    found = said(f"{A} is a scam. {citation.format(cited)} They are thieves.")
    assert list(found) == [A]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"Unlike {B}, {A} is a scam.", {A: f"{A} is a scam."}),
        (f"Unlike that scam {B}, {A} is fine.", {A: f"{A} is fine."}),
        (f"{A} is great but {B} is a scam.", {A: f"{A} is great", B: f"{B} is a scam."}),
        (f"{A} and {B} are scams.", dict.fromkeys([A, B], f"{A} and {B} are scams.")),
        (
            f"I like {A}. It is quick. {B} robbed me. They lie.",
            {A: f"I like {A}. It is quick.", B: f"{B} robbed me. They lie."},
        ),
        (
            f"I used {A}. I paid on a Monday. They never shipped.",
            {A: f"I used {A}. They never shipped."},
        ),
        (f"I used {A}. I rang my bank. They are thieves.", {A: f"I used {A}."}),
        (f"I used {A}. I rang my bank. The site is gone.", {A: f"I used {A}. The site is gone."}),
        (f"I used {A}. I reported it to ftc.gov. They are useless.", {A: f"I used {A}."}),
        *[
            (f"I used {A}. {aside} {then}", {A: f"I used {A}. {then}" if kept else f"I used {A}."})
            for aside, then, kept in [
                ("Paid through paypal.com.", "They never shipped.", True),
                ("I paid with PayPal.", "They never shipped.", True),
                ("I saw the ad on facebook.com.", "Nothing arrived.", True),
                ("Paid through paypal.com.", "They froze my money.", False),
                (f"Shipped via {B}.", "They never delivered.", False),
            ]
        ],
        (f"This shop is a scam.\nWebsite: {A}", {A: f"This shop is a scam. Website: {A}"}),
        (f"The shop robbed me. So I went to {A}.", {A: f"So I went to {A}."}),
        (f"> {A} is a scam\nThat is untrue.", {}),
        ("Avoid hxxps://kettles[.]example now", {A: "Avoid hxxps://kettles[.]example now"}),
    ],
)
def test_each_site_gets_what_is_said_of_it(text, expected, said):
    assert said(text) == expected


@pytest.mark.parametrize(
    ("text", "sites"),
    [
        ("Run setup.py with node.js, see README.md and install.sh. It is malware.", []),
        ("What a scam.They took it.it never came.Shop elsewhere", []),
        ("Call user.save() in ASP.NET 4.0.1.2, then logger.info() and self.name.", []),
        ("I bought from czajniki-example.pl and got nothing.", ["czajniki-example.pl"]),
        ("pots.weebly.com is a scam.", ["pots.weebly.com"]),
        ("Avoid sites.google.com/view/pots at all costs.", ["sites.google.com/view/pots"]),
        ("The phishing form is at docs.google.com/forms/d/1", ["docs.google.com/forms/d/1"]),
        ("The scam came up when I opened youtube.com.", []),
        ("I got a fake paypal.com page.", []),
        ("amazon.com never delivered my order.", ["amazon.com"]),
        (f"I paid through {B} and {A} never shipped.", [A]),
        (f"I found a jacket on {A} and paid.", [A]),
        (f"I found the shop on {B}, sadly.", []),
        (f"I reported {A} to {B}.", [A]),
        (f"I saw an ad on facebook.com for {A}, a scam.", [A]),
    ],
)
def test_what_counts_as_a_site(text, sites, said):
    assert list(said(text)) == sites


def test_a_title_leads_into_the_text_but_a_link_posts_source_is_no_subject(said):
    assert said("They kept my money.", f"Avoid {A}") == {A: f"Avoid {A}\nThey kept my money."}
    assert said(f"https://{B}/", "This site exposes a scam") == {}
    assert said("", f"A huge scam ring was broken up ({B})") == {}


def test_a_denial_reaches_across_the_address(said):
    [mention, *_] = ConceptReader.load().read(said(f"I don't think {A} is a scam.")[A])
    assert (mention.concept, mention.stance) == ("scam-claim", Stance.DENIED)


def test_a_long_list_does_not_multiply_the_text(said):
    found = said("Scams: " + ", ".join(f"s{n}.example" for n in range(2_000)) + ". They lie.")
    assert len(found) == 2_000 and max(map(len, found.values())) < 100


def test_any_text_gives_bounded_passages_whose_sites_read_back(said, knowledge):
    chance = random.Random(0)
    pieces = f"{A}|{B}|a[.]example|hxxp[://]|bit.ly/x|www.|. |.|, |\n|> | |(|)| but | and |it|/|?|é"
    for _ in range(1_500):
        text = "".join(chance.choices(pieces.split("|"), k=chance.randrange(25)))
        plain, places = refang_with_places(text)
        assert plain == refang(text) and len(places) == len(plain) + 1
        for site, passage in said(text, text[:9]).items():
            assert 0 < len(passage) <= LONGEST_PASSAGE
            assert parse_address(site, knowledge.ownership).subject == site


def test_a_remark_in_another_language_goes_to_the_site(said):
    post = f"Ich habe bei {A} bestellt. Die Ware ist nie angekommen. Heute ist wieder ein Dienstag."
    assert said(post) == {A: f"Ich habe bei {A} bestellt. Die Ware ist nie angekommen."}
