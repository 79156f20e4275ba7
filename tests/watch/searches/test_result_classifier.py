"""Platt's method from end to end, on made-up documents."""

import random

import pytest

from askance.errors import AskanceError
from askance.watch.events import Event, Profile
from askance.watch.searches import storing
from askance.watch.searches.model import SearchModel
from askance.watch.searches.retrieval import EmbeddedIndex, Failed
from askance.watch.searches.voting import SELECTIONS, Voting

WORDS = {
    "home/baking": "bread dough oven flour yeast crust",
    "home/garden": "soil seed compost spade weed prune",
    "work/network": "router packet switch cable subnet port",
    "work/security": "router packet switch cable subnet exploit",
}


@pytest.fixture(scope="module")
def stored():
    draw, labels = random.Random(0), list(WORDS) * 30
    texts = [" ".join(draw.choices(WORDS[label].split(), k=4)) for label in labels]
    return storing.stored(SearchModel().fit(texts, labels))


def restored(stored, **settings):
    model = storing.restored(stored, offline=True)
    vars(model).update(settings)
    return model


def voter(stored, *choices, **rules):
    return restored(stored, voting=Voting(*choices, **rules))


def judge(model, category, query="", **event):
    return model.judge([Event(query=query, **event)], [Profile([category])])[0]


@pytest.mark.parametrize("selection", SELECTIONS)
def test_the_results_decide(stored, selection):
    model = voter(stored, selection, 5)
    assert judge(model, "home/baking", "dough").level == 1
    stray = judge(model, "work", "dough")
    assert (stray.level, stray.subject) == (5, "home/baking")
    assert "selected results are about home/baking" in stray.reasons[0]
    assert judge(model, "home/baking", "dough", result_texts=["soil", "seed", "oven"]).is_off


def test_siblings_and_relations_excuse(stored):
    assert judge(voter(stored), "home/garden", "dough").is_off
    assert not judge(voter(stored, siblings=True), "home/garden", "dough").is_off
    model = voter(stored, relations=True)
    assert model.relations_.related == {
        "work/network": "work/security",
        "work/security": "work/network",
    }
    assert judge(model, "home/garden", "dough").is_off
    assert judge(voter(stored), "work/network", "exploit").is_off
    assert not judge(model, "work/network", "exploit").is_off


def test_without_results_there_is_no_verdict(stored):
    class Slow:
        def search(self, queries, depth):
            return [Failed("It ran out of time.") for _ in queries]

    model = voter(stored)
    assert not judge(model, "work", "zebra").has_evidence
    assert not judge(model, "work", "dough", result_texts=["zebra"]).has_evidence
    assert judge(model, "work", text="dough and yeast").is_off  # A document is classified.
    model.retriever = Slow()
    failed = judge(model, "work", "dough")
    assert (failed.level, failed.has_evidence) == (3, False)
    assert "ran out of time" in failed.reasons[0]


@pytest.mark.parametrize("voting", [None, Voting("largest", 25)])
def test_another_collection_is_searched_and_stored(stored, voting):
    texts = ["quagga", "zebra soil compost", "zebra spade weed", "router cable"]
    model = restored(stored, voting=voting).index(texts, "abcd")
    model = restored(storing.stored(model))
    assert model.voting == voting
    assert judge(model, "work", "zebra").subject == "home/garden"
    assert not judge(model, "work", "zebra", result_ids=["d"]).is_off
    assert not judge(model, "work", "quagga").has_evidence


def test_an_index_of_unclassified_documents_is_refused(stored):
    model = restored(stored, retriever=EmbeddedIndex(["soil"]))
    with pytest.raises(AskanceError, match="another collection"):
        judge(model, "work", "soil")
