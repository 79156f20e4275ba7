"""On made-up documents."""

import random

import numpy as np
import pytest

from askance.errors import AskanceError
from askance.files import models
from askance.watch import Event, Profile, SearchModel, load_model, save_model
from askance.watch.judgement import EXEMPT
from askance.watch.profiles import Profiles
from askance.watch.scanning import scan
from askance.watch.searches.retrieval import Failed
from askance.watch.searches.vagueness import is_diffuse

WORDS = {
    "Cooking": "bread oven flour butter sauce roast".split(),
    "Gardening": "soil prune compost seedling mulch weed".split(),
    "Crypto": "cipher nonce hash signature modulus entropy".split(),
}
TAXONOMY = {"life": ["Home"], "Home": ["cooking", "GARDENING"]}
CRYPTO = Profile(["crypto"])


def documents(count=40):
    draw = random.Random(0)
    labels = list(WORDS) * count
    return [f"the best {' '.join(draw.sample(WORDS[name], 3))}" for name in labels], labels


@pytest.fixture(scope="module")
def model():
    texts, labels = documents()
    ids = [f"d{row}" for row in range(len(texts))]
    return SearchModel().fit(texts, labels, taxonomy=TAXONOMY, ids=ids)


def judged(model, profile=CRYPTO, **event):
    return model.judge([Event(**event)], [profile])[0]


def test_a_stray_search_comes_with_its_reasons(model):
    stray = judged(model, query="how to roast BREADS")
    assert (stray.level, stray.subject) == (5, "Cooking")
    likeliest, words, results = stray.reasons
    assert "Cooking" in likeliest and "roast" in words and "how" not in words
    count = sum("roast" in text or "bread" in text for text in documents()[0])
    assert f"{count} of {count}" in results
    assert judged(model, query="nonce reuse").level == 1


def test_a_document_is_classified_without_a_search(model):
    stray = judged(model, text="Spread mulch on the soil, and then prune. " * 500)
    assert (stray.level, stray.subject) == (5, "Gardening")
    assert not any("Results" in reason for reason in stray.reasons)


@pytest.mark.parametrize("query", ["", "zzqx", "the", "?!", "\ud800", "best"])
@pytest.mark.parametrize("names", [["crypto"], ["home"], ["crypto", "home"]])
def test_no_evidence_is_undetermined_for_any_profile(model, query, names):
    judgement = judged(model, Profile(names), query=query)
    assert (judgement.level, judgement.has_evidence) == (3, False)


def test_words_that_only_ask_are_no_evidence_though_one_category_uses_them():
    texts, labels = documents(10)
    asked = [f"i need help, question 404: {text}" if "oven" in text else text for text in texts]
    model = SearchModel().fit(asked, labels)
    for query in ("help", "best questions", "how to help zzqx", "what should I do"):
        assert not judged(model, query=query).has_evidence
    assert judged(model, query="help with bread").is_off
    assert judged(model, query="help 404").is_off
    assert judged(model, query="help", result_texts=["bread oven"] * 5).is_off


def test_a_slight_lean_among_many_categories_is_no_evidence():
    chances = np.array([[0.15] + [0.85 / 19] * 19, [0.5] + [0.5 / 19] * 19])
    assert is_diffuse(chances, np.arange(20)).tolist() == [True, False]


def test_exempt_categories_cost_no_second_retrieval(model, monkeypatch):
    asked = []

    class Noting:
        def search(self, queries, depth):
            asked.extend(queries)
            return [[] for _ in queries]

    monkeypatch.setattr(model, "retriever", Noting())
    profiles = Profiles({"ada": ["crypto"], "exempt": {"categories": ["gardening"]}})
    events = [Event("ada", query="bread", led_by="cipher"), Event("ada", query="compost")]
    stray, private = scan(events, model, profiles)
    assert stray.judgement.is_off and private.judgement is EXEMPT
    assert sorted(asked) == ["bread", "cipher", "compost"]


def test_names_match_in_any_case_and_parents_stand_for_children(model):
    assert model.resolve(["LIFE"]) == model.resolve([" home"]) == ["Cooking", "Gardening"]
    assert judged(model, Profile(["life"]), query="compost").level == 1
    with pytest.raises(AskanceError, match=r"no category 'cryto'.*mean 'crypto'"):
        judged(model, Profile(["cryto"]), query="zzqx")


def test_recorded_results_are_evidence(model):
    by_text = judged(model, query="zzqx", result_texts=["bread oven", "butter sauce"] * 3)
    by_id = judged(model, query="zzqx", result_ids=["d1", "d4", "d7", "d10", "elsewhere"])
    assert (by_text.is_off, by_text.subject) == (True, "Cooking")
    assert (by_id.is_off, by_id.subject) == (True, "Gardening")
    assert judged(model, query="zzqx", result_texts=["qqq"]).level == 3


def test_the_query_decides_when_the_look_up_fails(model, monkeypatch):
    class Down:
        def search(self, queries, depth):
            return [Failed("it timed out.") for _ in queries]

    monkeypatch.setattr(model, "retriever", Down())
    judgement = judged(model, query="bread flour")
    assert judgement.is_off and "timed out" in judgement.reasons[-1]


def test_probability_in_categories(model):
    events = [Event(query="bread flour"), Event(text="cipher nonce"), Event(query="zzqx")]
    inside, outside, unknown = model.probability_in(events, ["home"])
    assert inside > 0.5 > outside > unknown == 0


def test_one_judgement_alone_in_a_batch_and_from_a_file(model, tmp_path):
    draw, words = random.Random(1), [*np.concatenate(list(WORDS.values())), "zzqx", "é", "料理"]
    texts = [" ".join(draw.sample(words, draw.randint(0, 4))) for _ in range(40)]
    events = [Event(**{draw.choice(["query", "text"]): text}) for text in texts]
    save_model(model, tmp_path / "model")
    together = load_model(tmp_path / "model").judge(events, [CRYPTO] * len(events))
    assert together == [model.judge([event], [CRYPTO])[0] for event in events]


def test_one_word_is_trusted_less_than_the_long_documents_that_it_came_from():
    """Each word leans to one side, three to one, so that only a whole document is certain."""
    draw, labels = random.Random(0), ["a", "b"] * 200
    texts = [
        " ".join(f"{draw.choice(label * 2 + 'ab')}w{draw.randrange(20)}" for _ in range(80))
        for label in labels
    ]
    model = SearchModel().fit(texts, labels)
    searches = model.read([Event(query=f"aw{number}") for number in range(20)])
    assert np.mean([one.probabilities[0] for one in searches]) == pytest.approx(0.75, abs=0.1)
    assert model.probability_in([Event(text=texts[0])], ["a"]) > 0.95


def test_one_document_for_each_category_is_enough_to_start():
    model = SearchModel().fit(["bread oven flour", "cipher nonce hash"], ["cooking", "crypto"])
    assert judged(model, query="bread flour").is_off
    assert judged(model, query="cipher nonce").level < 3


def test_embeddings_reach_what_words_cannot(monkeypatch, tmp_path):
    def embed(texts):
        meanings = [[*WORDS["Cooking"], "baguette"], WORDS["Gardening"], WORDS["Crypto"]]
        found = [[any(word in text for word in each) for each in meanings] for text in texts]
        return np.array(found, np.float32)

    query = "best baguette"
    assert not judged(SearchModel().fit(*documents(10)), query=query).has_evidence
    monkeypatch.setattr(SearchModel, "embed", staticmethod(embed))
    save_model(SearchModel(embeddings="made-up").fit(*documents(10)), tmp_path / "model")
    judgement = judged(load_model(tmp_path / "model"), query=query)
    assert (judgement.is_off, judgement.subject) == (True, "Cooking")


@pytest.mark.parametrize(
    ("labels", "taxonomy", "message"),
    [(["a", "A"], None, "needs 2"), (["a"], None, "one label"), ("ab", {"x": ["y"]}, "none of")],
)
def test_unusable_examples_are_refused(labels, taxonomy, message):
    with pytest.raises(AskanceError, match=message):
        SearchModel().fit(["bread", "cipher"], labels, taxonomy=taxonomy)


def test_a_damaged_model_is_refused(model, tmp_path):
    save_model(model, path := tmp_path / "model")
    settings, arrays = models.load_model(path, "watch")
    damage = {"classifier/indices0": arrays["classifier/indices0"] + 99}
    models.save_model(path, "watch", models.Stored(settings, {**arrays, **damage}))
    with pytest.raises(AskanceError, match="damaged"):
        load_model(path)
