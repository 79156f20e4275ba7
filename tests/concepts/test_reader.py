"""The learned reader. All comments here are made up, and benchmarks measure its accuracy."""

import random
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from askance.concepts import ConceptReader, Stance

READER = ConceptReader.load()
EXAMPLES = tomllib.loads(Path(__file__).with_name("made_up_comments.toml").read_text("utf-8"))


def stances(text):
    return {(mention.concept, mention.stance) for mention in READER.read(text)}


def charges(text):
    return {name for name in READER.quotes(text) if READER.concepts[name].weight >= 1}


def test_hears_everyday_wordings_that_it_was_not_trained_on():
    heard = [
        concept in READER.quotes(text)
        for concept, texts in EXAMPLES["asserts"].items()
        for text in texts.splitlines()[3::4]
    ]
    assert sum(heard) / len(heard) > 0.75


def test_harmless_comments_are_seldom_taken_for_charges():
    texts = [text for each in EXAMPLES["harmless"].values() for text in each.splitlines()]
    assert len(list(filter(charges, texts))) <= 3


@pytest.mark.parametrize(
    ("text", "concept"),
    [
        ("paid by zelle and then they blocked me", "non-delivery"),
        ("Betrug!!!", "scam-claim"),
        ("Payé en mars, je n'ai jamais rien reçu", "non-delivery"),
        ("llevo semanas sin poder retirar mi saldo", "withdrawal-blocked"),
        ("O relógio que mandaram é falsificado", "counterfeit"),
        ("Wat een oplichters zijn dit", "scam-claim"),
        ("Fingono di essere la mia banca", "impersonation"),
        ("Это мошенники", "scam-claim"),
    ],
)
def test_hears_a_charge_in_the_writers_language(text, concept):
    assert concept in charges(text)


@pytest.mark.parametrize(
    "text",
    [
        "First order never arrived, they replaced it straight away",
        "Unlike other scam sites, this one delivers",
        "Bei einem anderen Shop wurde ich betrogen, hier lief alles gut",
        "Livraison un peu lente, sinon rien à dire",
        "They protect you from phishing and malware.",
        "I was hesitant to buy insurance thinking it was a scam",
        "They emailed me a link to reset my password.",
        "😡😡",
        "",
    ],
)
def test_accuses_nobody_wrongly(text):
    assert not charges(text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("no virus", {("malware", "denied")}),
        ("No spam or popups", {("spam", "denied"), ("popups", "denied")}),
        ("not a scam", {("scam-claim", "denied"), ("vouches", "asserted")}),
        ("Das ist kein Betrug", {("scam-claim", "denied"), ("vouches", "asserted")}),
        ("Is this a scam?", {("scam-claim", "doubted")}),
        ("¿Esto es una estafa?", {("scam-claim", "doubted")}),
        ("Is it legit?", {("vouches", "doubted")}),
        ("Unlike other scam sites", set()),
    ],
)
def test_stances(text, expected):
    assert stances(text) == expected


def test_quotes_the_clause_that_says_it():
    quotes = READER.quotes("Hallo zusammen. Die Schuhe sind GEFÄLSCHT! Niemand antwortet mir.")
    assert quotes["counterfeit"] == "Die Schuhe sind GEFÄLSCHT"
    assert quotes["unreachable"] == "Niemand antwortet mir"


def test_hears_the_end_of_a_long_comment():
    text = "We looked at several lamps for the hall last spring. " * 60 + "This shop is a scam."
    assert READER.quotes(text)["scam-claim"] == "This shop is a scam"


def test_any_jumble_is_read_and_quoted_exactly():
    chance = random.Random(1)
    pieces = " ".join(EXAMPLES["asserts"].values()).split()
    pieces += [*".,?!\n()[]-…•\0İß😀界\ud800", "[NAME]", "https://a.example/scam", "<s>"] * 40
    texts = [
        chance.choice(["", " ", " "]).join(chance.choices(pieces, k=chance.randrange(20)))
        for _ in range(300)
    ]
    for text, mentions in zip(texts, READER.read_all(texts), strict=True):
        assert len({(each.concept, each.stance) for each in mentions}) == len(mentions)
        for mention in mentions:
            assert 0 < len(mention.quote) <= 160
            assert mention.quote in text
            assert (mention.score > 0) == (mention.stance is Stance.ASSERTED)


def test_the_encoder_is_loaded_only_when_there_is_text_to_read():
    script = (
        "import sys, askance.concepts as c; c.ConceptReader.load().read_all([]);"
        "assert not {'sklearn', 'numba', 'onnxruntime', 'tokenizers'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
