import random

import pytest

from askance.errors import AskanceError, AskanceWarning
from askance.text.rules import TextRules
from askance.text.vocabulary import Vocabulary


def words_of(*texts, **rules):
    vocabulary = Vocabulary(TextRules(**rules))
    vocabulary.extend(texts)
    return set(vocabulary.words)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("The shop's OWNER didn't pay 300 at https://a.example/b", "shop owner pay"),
        ("Shop’s owner doesn’t pay\x1cfee_2, mightn't\0refund", "shop owner pay fee_2 refund"),
        ("Café’s owner doesn’t pay, wouldn'tcha", "café owner pay wouldn tcha"),
        ("Мошенники украли деньги", "мошенники украли деньги"),
        ("Απάτη με κάρτες", "απάτη με κάρτες"),
        ("网站 是 骗局", "网站 是 骗局"),
        ("这个网站是骗局", "这个 个网 网站 站是 是骗 骗局"),
        ("धोखाधड़ी वेबसाइट", "धोखाधड़ी वेबसाइट"),
        ("موقع احتيال", "موقع احتيال"),
        ("사기 사이트", "사기 사이트"),
        ("ｓｈｏｐ cafe\u0301 café", "shop café"),
    ],
)
def test_any_script_keeps_its_words(text, words):
    assert words_of(text) == set(words.split())


def test_a_chinese_word_is_found_in_spaced_and_unspaced_texts():
    for text, terms in ("人工智能 正在 改变 中华人民共和国", 1), ("人工智能正在改变世界", 3):
        vocabulary = Vocabulary()
        vocabulary.extend([text])
        assert len(vocabulary.find(["人工智能"])["人工智能"]) == terms


def test_a_word_too_common_at_first_stays_out_and_new_ones_come_in():
    vocabulary = Vocabulary(TextRules(max_share=0.5))
    for texts in ["shop late", "shop refund"], ["shop parcel"]:
        vocabulary.extend(texts)
    assert vocabulary.words == ["late", "refund", "parcel"]


def test_a_stem_is_shown_in_its_commonest_spelling():
    assert words_of("deliveries delivery delivery") == {"delivery"}
    assert words_of("deliveries delivery", language=None) == {"deliveries", "delivery"}
    assert words_of("Häuser Haus Haus", language="german") == {"haus"}


def test_stop_words_can_be_replaced():
    assert words_of("the shop sells", stop_words=["Shop"]) == {"the", "sells"}


def test_pruning_by_frequency():
    texts = ["shop refund late", "shop refund", "shop parcel"]
    assert words_of(*texts, min_documents=2) == {"shop", "refund"}
    assert words_of(*texts, max_share=0.7) == {"refund", "late", "parcel"}


def test_phrases_are_learned_and_cross_no_punctuation():
    vocabulary = Vocabulary(TextRules(phrases=True))
    vocabulary.extend([f"word{n} credit card other{n}" for n in range(9)] + ["credit", "card"])
    found = vocabulary.find(["Credit cards", "credit. Card"])
    assert [[vocabulary.words[n] for n in each] for each in found.values()] == [
        ["credit card"],
        ["card", "credit"],
    ]


def test_heavy_loss_of_tokens_draws_a_warning():
    with pytest.warns(AskanceWarning, match="Only 1 of 7 tokens"):
        words_of("1 2 3 4 5 6 shop")


def test_an_unknown_language_is_refused():
    with pytest.raises(AskanceError, match="no stemmer for 'klingon'"):
        TextRules("klingon")


@pytest.mark.filterwarnings("ignore::askance.errors.AskanceWarning")
@pytest.mark.parametrize("phrases", [False, True])
def test_random_texts_keep_their_rows_and_read_the_same_alone(phrases):
    rng = random.Random(0)
    pieces = [*"ab. '’\n\x00\udc80é网站ก्_7", "red hat ", "http://", "n't ", " the "]
    texts = ["".join(rng.choices(pieces, k=rng.randrange(30))) for _ in range(2_200)]
    vocabulary = Vocabulary(TextRules(phrases=phrases))
    corpus = vocabulary.extend(texts)
    assert len(corpus) == len(texts)
    for row in rng.sample(range(len(texts)), 100):
        start, end = corpus.offsets[row : row + 2]
        assert vocabulary.encode([texts[row]]).words.tolist() == corpus.words[start:end].tolist()
