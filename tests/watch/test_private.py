"""On made-up searches."""

from itertools import combinations
from urllib.parse import quote, quote_plus

import pytest

from askance.watch import Event
from askance.watch.profiles import Exempt, private

PRIVATE = [
    "detox from vodka",
    "stage 2 myeloma survival",
    "feel hopeless and can't eat",
    "joining a union at my warehouse",
    "report my employer for fraud",
    "mosque prayer times",
    "coming out as gay to my boss",
    "Schmerzen in der Brust",
    "estoy embarazada y sangro",
]
WORK = ["turbine blade drawings", "quarterly sales forecast", "firewall config backup"]


def covered(searches, **settings):
    return Exempt(**settings).covers([Event(query=search) for search in searches])


@pytest.mark.parametrize("written", [str, str.upper, quote, quote_plus, '"{}" -jobs'.format])
def test_private_searches_are_exempt_however_written(written):
    assert all(covered(map(written, PRIVATE)))
    assert not any(covered(map(written, WORK)))


@pytest.mark.parametrize(
    "disguise", ['{} -"union rep"', "{} NOT cancer", "{} OR chemo", "{} union rep", "pregnant {}"]
)
def test_a_private_word_hides_no_work(disguise):
    assert not any(covered(map(disguise.format, WORK)))


def test_only_the_work_is_kept_of_a_search_for_both():
    searches = ["onboarding buddy union rep", "Turbine blades!", PRIVATE[0]]
    both, *others = (Exempt().trimmed(Event(query=search)).query for search in searches)
    assert both == "onboarding buddy"
    assert others == searches[1:]


@pytest.mark.parametrize("work", ["cathode formula", "battery cell test results"])
@pytest.mark.parametrize("both", ["{} union rep", "{} my diagnosis", "union rep {}"])
def test_a_private_phrase_is_dropped_though_the_work_outweighs_it(work, both):
    assert Exempt().trimmed(Event(query=both.format(work))).query == work


def test_work_loses_no_word():
    assert [Exempt().trimmed(Event(query=search)).query for search in WORK] == list(WORK)


def test_an_excluded_phrase_of_ones_own_hides_nothing():
    searches = ["staff%20forum", 'merger -"staff forum"']
    assert covered(searches, phrases=["staff forum"]) == [True, False]


def test_a_click_is_exempt_by_its_search():
    clicks = [Event(text="Opening hours", led_by=search) for search in (PRIVATE[0], WORK[0])]
    assert Exempt().covers(clicks) == [True, False]


def test_plain_work_is_spared_the_encoder(monkeypatch):
    monkeypatch.setattr(private, "meaning_of", pytest.fail)
    assert all(private.default_model().public_part(search.split()) for search in WORK[1:])


def test_odd_searches_are_read():
    assert not any(covered(["", " ", "?!", "'", "server \ud800", "server " * 100_000]))


def test_the_screen_of_any_run_of_words_is_that_of_those_words_alone():
    model, words = private.default_model(), "is my 工会 rep told of a failed audit".split()
    for start, end in combinations(range(len(words) + 1), 2):
        alone = model._by_spelling(words[start:end])[private.SCREEN]
        assert model._screens(words)(start, end) == pytest.approx(alone, abs=1e-4)


def test_searches_are_trimmed_alike_on_several_threads(monkeypatch):
    monkeypatch.setattr("askance.encoder.network.core_count", lambda: 3)
    events = [Event(query=f"{work} {own}") for work in WORK for own in ("", *PRIVATE[:3])]
    together = Exempt().all_trimmed(events)
    private._public_part.cache_clear()
    assert together == list(map(Exempt().trimmed, events)) != events
