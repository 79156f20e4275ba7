import random
import subprocess
import sys

import pytest

from askance.sites.messages.words import default_word_model, features_of, passages
from tests.sites.messages.made_up import mail
from tests.sites.messages.test_verdicts import FOOTERS, PASS, SCAMS, WIKIPEDIA

TWINS = [
    (
        "Dad, my phone is broken, so this is my new number. Please transfer 650 today, it's urgent",
        "Dad, my train is late, so start dinner without me. See you at eight",
    ),
    (
        "Your card has been suspended. Verify your details immediately or lose your account",
        "Your new card is in the post, and should be with you in five days",
    ),
    (
        "Ihr Konto wurde gesperrt. Bestätigen Sie sofort Ihre Daten, sonst wird es gelöscht",
        "Ihr Konto wurde eröffnet. Die Karte kommt nächste Woche mit der Post",
    ),
]


@pytest.mark.parametrize(("scam", "honest"), TWINS)
def test_twins_are_told_apart_by_their_words_alone(check, scam, honest):
    assert (check(scam).reason, check(honest).verdict) == ("wording", "unknown")


def test_what_is_asked_is_quoted(check):
    report = check("USPS: we have your parcel. Pay the fee of $1.99 within 12 hours.")
    found = report.message
    assert found.claims == "USPS" and "pay" in found.asks and "deadline" in found.pressure
    assert any("“Pay the fee of $1.99 within 12 hours.”" in e.text for e in report.evidence)


def test_a_confirmed_sender_does_not_clear_a_scams_words(check):
    padding = "\n".join(f"Otter number {n} swims in the river." for n in range(60))
    for text in (TWINS[1][0], f"{padding}\n{TWINS[1][0]}"):
        assert check(mail(text, WIKIPEDIA, results=PASS)).verdict != "low-risk"
    assert "words" in check(padding).unchecked


def test_a_check_of_an_address_loads_nothing_for_messages(knowledge):
    heavy = {"PIL", "olefile", "onnxruntime", "pypdfium2", "zxingcpp"}
    code = "import sys, askance; askance.check('a.example', 'offline'); print(*sys.modules)"
    assert heavy.isdisjoint(
        subprocess.check_output([sys.executable, "-c", code], text=True).split()
    )


def test_links_and_addresses_are_not_words(knowledge):
    text = "Go to a.example to pay\nthe fee: https://b.example/x Thanks. Dr. Ann, ann@c.example"
    assert passages(text, knowledge.ownership) == [["Go to to pay the fee:", "Thanks.", "Dr. Ann,"]]


def test_sentences_before_or_after_never_lower_the_odds():
    rng, read = random.Random(0), default_word_model().read
    for _ in range(20):
        scam, (before, after) = rng.sample(SCAMS, 2), rng.sample(FOOTERS[2:5], 2)
        assert read([before, *scam, after]).log_odds >= read(scam).log_odds - 1e-5


def test_messages_that_are_judged_side_by_side_keep_their_places_and_results(checker, monkeypatch):
    monkeypatch.setattr("askance.encoder.network.core_count", lambda: 3)
    rows = [row for n, text in enumerate(SCAMS * 3) for row in (text, f"shop{n}.example", "")]
    assert list(checker.check_all(rows)) == [next(checker.check_all([row])) for row in rows]


def test_a_link_after_at_is_no_deadline(checker):
    found = checker.check_message("Your parcel is held. Pay the fee at parcel.example/fee").message
    assert found.asks == ["pay"] and "deadline" not in found.pressure


def test_no_sentence_outlasts_its_check(checker):
    assert checker.check_message("Your parcel is held. Pay the fee today.").message.asks == ["pay"]
    assert features_of.cache_info().currsize == 0
