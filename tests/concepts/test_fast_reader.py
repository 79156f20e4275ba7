"""The reader that goes by phrases. All comments here are made up."""

import random
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from askance.concepts import ConceptReader, Mention, Stance

READER = ConceptReader.load(fast=True)
EXAMPLES = tomllib.loads(Path(__file__).with_name("made_up_comments.toml").read_text("utf-8"))
ASSERTIONS = [
    (concept, text) for concept, texts in EXAMPLES["asserts"].items() for text in texts.splitlines()
]


def stances(text):
    return {(mention.concept, mention.stance) for mention in READER.read(text)}


def asserted(text):
    return {concept for concept, stance in stances(text) if stance is Stance.ASSERTED}


def accusations(text):
    return {concept for concept in asserted(text) if READER.concepts[concept].weight > 0}


def test_every_concept_has_examples():
    assert len(READER.concepts) == 23
    assert set(READER.concepts) == {*EXAMPLES["asserts"], "poor-service"}


@pytest.mark.parametrize("concept", EXAMPLES["asserts"])
def test_finds_a_concept_in_most_everyday_wordings(concept):
    texts = EXAMPLES["asserts"][concept].splitlines()
    assert sum(concept in asserted(text) for text in texts) > len(texts) / 2


def test_an_ordinary_bad_review_accuses_nobody():
    for text in EXAMPLES["harmless"]["grumbles"].splitlines():
        assert "poor-service" in asserted(text), text
        assert not accusations(text), text


def test_praise_accuses_nobody():
    for text in EXAMPLES["harmless"]["praise"].splitlines():
        assert "poor-service" not in asserted(text), text
        assert not accusations(text), text


@pytest.mark.parametrize(
    "text",
    [
        "Is this a scam?",
        "is this a scam",
        "Scam?",
        "Has anyone been scammed by them",
        "If it's a scam I will report it",
        "It might be a scam",
        "I hope it is not a scam",
        "Not sure whether this is a scam",
        "Scam or not, who knows",
        "At first I thought it was a scam",
    ],
)
def test_questions_and_hedges_are_doubts(text):
    assert stances(text) == {("scam-claim", Stance.DOUBTED)}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("no virus", {("malware", "denied")}),
        ("not a scam", {("scam-claim", "denied"), ("vouches", "asserted")}),
        ("not legit", {("scam-claim", "asserted")}),
        ("Is it legit?", {("vouches", "doubted")}),
        ("It looked legit but who knows", {("vouches", "doubted")}),
        ("My claim was not denied", {("refund-refused", "denied")}),
        ("No spam or popups", {("spam", "denied"), ("popups", "denied")}),
        ("No refund, scam", {("refund-refused", "asserted"), ("scam-claim", "asserted")}),
        (
            "I thought it was a scam but it is legit",
            {("scam-claim", "doubted"), ("vouches", "asserted")},
        ),
        ("Unlike other scam sites", set()),
        ("", set()),
    ],
)
def test_stances(text, expected):
    assert stances(text) == expected


def test_kind_words_about_a_swindler_are_not_praise():
    assert asserted("The agent was so helpful") == {"good-experience"}
    assert asserted("The agent was so helpful. Then they froze my funds") == {"withdrawal-blocked"}


def test_a_doubted_word_is_no_company_for_another():
    assert "false-job" in asserted("I got a job offer. It was a scam.")
    assert "false-job" not in asserted("I got a job offer. I thought it was a scam, but it was ok.")


def test_a_line_break_ends_a_clause_unless_it_only_wraps():
    assert asserted("Would I go back, no\nscam") == {"scam-claim"}
    assert asserted("This is not a\nscam") == {"vouches"}


def test_quotes_the_clause_as_written():
    assert READER.read(
        "Well. [NAME] says hi, my parcel  DIDN’T   arive? No. It NEVER arrived!"
    ) == [Mention("non-delivery", Stance.ASSERTED, "It NEVER arrived")]
    assert READER.read("Hm, really [NAME]’s shop isn’t legit, sorry")[0].quote == (
        "really [NAME]’s shop isn’t legit"
    )


def test_a_long_clause_is_trimmed_round_the_match():
    (mention,) = READER.read("something " * 50 + "phishing" + " whatever" * 50)
    assert 140 < len(mention.quote) <= 160
    assert mention.quote.startswith("something ")
    assert " phishing whatever " in mention.quote


def test_case_and_apostrophes_do_not_matter():
    for _, text in ASSERTIONS:
        for variant in (text.upper(), text.replace("'", "’"), text.replace("'", "")):
            assert stances(variant) == stances(text), variant


def test_any_jumble_is_read_and_quoted_exactly():
    chance = random.Random(1)
    pieces = [word for _, text in ASSERTIONS for word in text.split()]
    pieces += [*".,?!\n()[]-…•\0İß😀", "[NAME]", "https://a.example/scam", "very", "or"] * 20
    for _ in range(1500):
        text = chance.choice(["", " ", " "]).join(chance.choices(pieces, k=chance.randrange(40)))
        mentions = READER.read(text)
        assert len({(each.concept, each.stance) for each in mentions}) == len(mentions)
        for mention in mentions:
            assert 0 < len(mention.quote) <= 160
            assert mention.quote in text


def test_loads_no_heavy_library():
    script = (
        "import sys, askance.concepts as c; c.ConceptReader.load(fast=True).read('Scam');"
        "assert not {'sklearn', 'numba', 'onnxruntime'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
