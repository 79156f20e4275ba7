"""Fitted concept models, on made-up documents."""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper
from tokenizers import Tokenizer, models, pre_tokenizers

from askance.concepts import ConceptReader, Stance, load_model, save_model
from askance.concepts.embeddings import Embedder
from askance.concepts.learning import ConceptLoop, fit_concepts, mapping, seeded
from askance.concepts.terms import Terms
from askance.errors import AskanceError, AskanceWarning
from recipes.concept_model import build_default_model, unlabelled_comments
from tests.topics.planted import THEMES, planted

TEXTS, LABELS = planted()
UNSEEN, TRUTH = planted(40, seed=1, length=12, purity=1)
SEEDS = seeded({"garden": ["Roses"], "music": ["piano", "violin chord"]})
FIXTURE = Path(__file__).parents[1] / "fixtures" / "concept-format-1.model"


@pytest.fixture(scope="module")
def from_seeds():
    return fit_concepts(planted(400, length=12, purity=0.97)[0], lexicons=[SEEDS]).model


@pytest.mark.parametrize("claims", [False, True])
def test_the_quote_is_the_clause_that_most_supports_the_concept(from_seeds, claims):
    scorer = from_seeds.scorer
    weights, rarity = np.zeros_like(scorer.term_weights), np.ones_like(scorer.table.rarity)
    for word, weight, rare in [("boat", 3, 3), ("choir", 2.5, 1), ("drum", 2.5, 1)]:
        column = scorer.table.columns(Terms.of([[word]]))[0, 0]
        weights[column], rarity[column] = weight, rare
    table = replace(scorer.table, rarity=rarity)
    scorer = replace(scorer, table=table, term_weights=weights, thresholds=np.zeros(2))
    model = replace(from_seeds, scorer=scorer, claims=claims, exclusive=False)

    def quoted(text, model=model):
        return next(each.quote for each in model.read(text) if each.concept == "music")

    story = "A drum fell. We took a boat. The choir had a drum"
    assert quoted(story) == "The choir had a drum"
    assert quoted(f"{story}, and I like the piano") == "and I like the piano"
    assert quoted(story, replace(model, cautious=True)) == "We took a boat"
    asked = "Did the choir have a drum"
    assert quoted(f"We took a boat. {asked}?") == ("We took a boat" if claims else asked)


def test_seeds_reach_texts_that_lack_them(from_seeds):
    assert from_seeds.predict(["tulip compost hedge soil lawn", "boat anchor sail", ""]) == [
        ["garden"],
        [],
        [],
    ]
    [mention] = from_seeds.read("We met. The choir had a drum and flute melody! Then we left.")
    assert mention.quote == "The choir had a drum and flute melody" and mention.score > 0.5
    assert set(" ".join(mention.words).split()) & set(THEMES["music"])


def test_a_denial_or_question_is_on_its_subject_but_is_no_claim(from_seeds):
    texts = ["There was no piano.", "Is this a piano?"]
    assert from_seeds.predict(texts) == [["music"], ["music"]]
    in_check = ConceptReader(load_model(), from_seeds).read_all(texts)
    assert [m.stance for [m] in in_check] == [Stance.DENIED, Stance.DOUBTED]


def test_a_first_label_for_each_seeded_concept_forces_no_choice():
    model = fit_concepts(TEXTS, ["garden", None, None, "music", *[None] * 196], [SEEDS]).model
    assert model.predict(UNSEEN[:4]) == [["garden"], [], [], ["music"]]


def test_labels_of_one_concept_alone_need_other_documents():
    labels = [label if label == "music" else None for label in LABELS]
    model, _, f1 = fit_concepts(TEXTS, labels)
    assert model.predict(UNSEEN[:4]) == [[], [], [], ["music"]] and not f1
    with pytest.raises(AskanceError, match="label some `none`"):
        fit_concepts(TEXTS, ["music"] * 200)


def test_a_few_documents_with_no_word_in_common():
    texts = ["my parcel vanished", "refund pending", "courier dropped boxes", None]
    with pytest.warns(AskanceWarning, match="Too few documents"):
        model = fit_concepts(texts, lexicons=[seeded({"lost": ["parcel"]})]).model
    assert np.isfinite(model.scorer.term_weights).all()
    assert model.predict(texts[:3]) == [["lost"], [], []]


@pytest.mark.parametrize("labelled", [4, 20, 200])
def test_any_number_of_labels_teaches_exclusive_concepts(labelled):
    model = fit_concepts(TEXTS, [*LABELS[:labelled], *[None] * (200 - labelled)]).model
    assert model.predict(UNSEEN) == [[label] for label in TRUTH]


def test_several_labels_and_a_rare_one():
    texts = [f"{one} {other}" for one, other in zip(TEXTS, TEXTS[2:], strict=False)]
    labels = [list(pair) for pair in zip(LABELS, LABELS[2:], strict=False)]
    for row in range(5):
        texts[row], labels[row] = f"comet orbit rocket {texts[row]}", [*labels[row], "space"]
    model, _, f1 = fit_concepts(texts, labels)
    assert sorted(model.predict([f"rocket orbit {UNSEEN[0]} {UNSEEN[2]}"])[0]) == [
        "garden",
        "kitchen",
        "space",
    ]
    assert "space" not in model.predict(UNSEEN[:1])[0] and min(f1.values()) > 0.8


def test_a_negation_is_learned_apart_from_its_word():
    texts = ["the parcel came today", "the parcel never came", "nice shop", "good price"] * 10
    model = fit_concepts(texts, [[], ["lost"], [], []] * 10, claims=True).model
    assert model.predict(["It never came", "It came", "What if it never came?"]) == [
        ["lost"],
        [],
        [],
    ]


def test_built_in_concepts_bring_their_phrases():
    labels = [["scam-claim"], ["malware"], ["spam"], []] * 5
    texts = ["It is a scam", "It has a virus", "They send spam", "A nice day"] * 5
    model = fit_concepts(texts, labels).model
    assert set(model.concepts) == {"scam-claim", "malware", "spam"}
    assert model.predict(["They are con artists", "Is it a scam?"]) == [["scam-claim"], []]


def test_a_text_reads_the_same_alone_and_after_saving(from_seeds, tmp_path):
    save_model(from_seeds, tmp_path / "model")
    loaded = load_model(tmp_path / "model")
    together = loaded.read_all(UNSEEN)
    assert [list(map(vars, loaded.read(t))) for t in UNSEEN] == [
        list(map(vars, m)) for m in together
    ]
    assert together == from_seeds.read_all(UNSEEN)


def test_a_model_of_format_1_opens_whole():
    [mention] = load_model(FIXTURE).read("Tulips by the hedge and compost on the lawn")
    assert (mention.concept, mention.score) == ("garden", pytest.approx(0.749, abs=0.002))


@pytest.mark.filterwarnings("ignore:These words are not in the vocabulary")
def test_what_cannot_be_learned_is_named():
    with pytest.raises(AskanceError, match="No document has a label or seed of: space"):
        fit_concepts(TEXTS, lexicons=[seeded({"space": ["orbit"]})])
    with pytest.warns(AskanceWarning, match="seed of: space"):
        model = fit_concepts(TEXTS, lexicons=[SEEDS, seeded({"space": ["orbit"]})]).model
    assert model.predict(["in orbit"]) == [["space"]]
    assert not any("space" in found for found in model.predict(UNSEEN))


@pytest.fixture
def embedding_folder(tmp_path):
    """A made-up model that knows a synonym for each theme."""
    words = ["?", "flowerbed", "marina", "pantry", "concert", *np.concatenate([*THEMES.values()])]
    vectors = np.vstack([np.zeros(4), np.eye(4), np.repeat(np.eye(4), 12, axis=0)])
    tokenizer = Tokenizer(models.WordLevel({str(w): n for n, w in enumerate(words)}, "?"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.save(tmp_path / "tokenizer.json")
    network = helper.make_graph(
        [helper.make_node("Gather", ["vectors", "input_ids"], ["hidden"])],
        "lookup",
        [helper.make_tensor_value_info("input_ids", TensorProto.INT64, ["texts", "tokens"])],
        [helper.make_tensor_value_info("hidden", TensorProto.FLOAT, ["texts", "tokens", 4])],
        [numpy_helper.from_array(vectors.astype(np.float32), "vectors")],
    )
    versions = {"opset_imports": [helper.make_opsetid("", 13)], "ir_version": 8}
    onnx.save(helper.make_model(network, **versions), tmp_path / "model.onnx")
    return tmp_path


def test_embeddings_reach_words_that_training_never_saw(embedding_folder, tmp_path):
    embedder = Embedder(str(embedding_folder))
    assert embedder(["marina pantry " * 9, "rose"]).round(2).tolist() == [
        pytest.approx([0, 0.71, 0.71, 0]),
        [1, 0, 0, 0],
    ]
    save_model(fit_concepts(TEXTS, LABELS, embedder=embedder).model, tmp_path / "saved")
    found = load_model(tmp_path / "saved").predict(["flowerbed", "marina", "pantry", "concert", ""])
    assert found == [*([name] for name in THEMES), []]


def test_missing_embeddings_say_what_to_do(tmp_path, monkeypatch):
    with pytest.raises(AskanceError, match="is not a folder with"):
        Embedder(str(tmp_path))
    monkeypatch.setitem(sys.modules, "huggingface_hub", None)
    with pytest.raises(AskanceError, match="pip install"):
        Embedder()


@pytest.mark.parametrize(
    "text",
    [
        "I got a job offer through this site after an interview, and started on Monday.",
        "I invested in bitcoin on this trading platform and withdrew my profit.",
        "They protect you from phishing and malware.",
        "I was hesitant to buy insurance thinking it was a scam",
        "They emailed me a link to reset my password.",
    ],
)
def test_the_built_in_model_accuses_nobody_for_a_subject(text):
    model = load_model()
    assert not [name for name in model.predict([text])[0] if model.concepts[name].weight > 0]


def test_the_built_in_model_is_what_its_recipe_gives(real_data):
    comments = unlabelled_comments(real_data)[::10]
    rebuilt, shipped = (
        m.read_all(comments) for m in (build_default_model(real_data), load_model())
    )
    assert np.mean([one == other for one, other in zip(rebuilt, shipped, strict=True)]) > 0.9


def test_seeds_keep_their_signs_and_numbers():
    seeds = ["C++", "C#", "Windows 11", ".NET", "node.js", "404"]
    others = ["vitamin C", "Windows 10", "Windows 110", "a fishing net", "500", "gardening"]
    frames = ["I use {} at work", "Our team moved to {} last year.", "{} has good reviews"]
    texts = [frame.format(name) for name in seeds + others for frame in frames] * 4
    lexicon = seeded({f"about {seed}": [seed] for seed in seeds})
    model = fit_concepts(texts, lexicons=[lexicon]).model
    found = model.predict([f"We tried {name} for a month" for name in seeds + others])
    assert found == [[f"about {seed}"] for seed in seeds] + [[]] * len(others)
    assert model.predict(["WINDOWS-11 froze"]) == [["about Windows 11"]]
    assert model.read("I like c++")[0].quote == "I like c++"


@pytest.mark.parametrize(("hits", "reason"), [(6, "From so few"), (22, "would take in")])
def test_rare_seeds_do_not_drift_to_the_theme_of_their_documents(hits, reason):
    texts, labels = planted(1600, length=12, purity=0.97)
    for row in [row for row, label in enumerate(labels) if label == "music"][:hits]:
        texts[row] += " wedding"

    def eager(*arguments):  # As the usual mapper is in a corpus ten times as large.
        found = mapping.ByClassifier()(*arguments)
        return replace(found, bias=found.bias + np.array([2, 0]))

    lexicon = seeded({"wedding": ["wedding"], "garden": ["roses"]})
    with pytest.warns(AskanceWarning, match=f"Only {hits} of 1,600 .* wedding. .*{reason}"):
        fitted = fit_concepts(texts, lexicons=[lexicon], loop=ConceptLoop(mapper=eager))
    found = fitted.model.predict([*UNSEEN[:4], "Our wedding"])
    assert found == [["garden"], [], [], [], ["wedding"]]
    wedding, garden = fitted.summary()
    assert wedding["threshold"] is None and garden["threshold"]


def test_a_failed_refit_keeps_the_earlier_loop():
    loop = fit_concepts(TEXTS, LABELS).loop
    earlier, history = loop.last, list(loop.history)
    with pytest.raises(ZeroDivisionError):
        fit_concepts(TEXTS, lexicons=[SEEDS], loop=loop, on_round=lambda _: 1 / 0)
    assert loop.last is earlier and loop.history == history
