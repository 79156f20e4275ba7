import random
import unicodedata

import numpy as np
import pytest

from askance.sift.lexicon import MOST_COUNTED, USE, Lexicon, split

PIECES = [*"abcABC019 _-.'\n\x00\x7féÉ’ßİ\xad\u0301\ud800😀вВ安全漏洞กินकि", "ﬁ", "keys", "Key", " "]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("SQL-injection, in x86_64!", ["sql", "injection", "in", "x86", "64"]),
        ("Tor’s “exit”\xa0node😀", ["tor", "s", "exit", "node"]),
        ("ВИРУС в ПОЧТЕ", ["вирус", "в", "почте"]),
        (unicodedata.normalize("NFD", "Sécurité"), ["sécurité"]),
        ("ｍａｌ\xadｗａｒｅ", ["malware"]),
        ("TLS安全漏洞。鍵", ["tls", "安全", "全漏", "漏洞", "鍵"]),
        ("सुरक्षा नीति", ["सुरक्षा", "नीति"]),
    ],
)
def test_words_in_any_script(text, words):
    assert split(text) == words


@pytest.mark.parametrize("seed", range(20))
def test_the_kernel_agrees_with_plain_python(seed):
    draw = random.Random(seed)
    texts = ["".join(draw.choices(PIECES, k=draw.choice([0, 1, 5, 300]))) for _ in range(60)]
    known = sorted({word for text in texts[::2] for word in split(text)})
    terms = {word: draw.randrange(len(known)) for word in known}
    lexicon = Lexicon(known, np.array(list(terms.values())))
    found = lexicon.find(texts)
    for row, text in enumerate(texts):
        first_spellings = {}
        for word in filter(terms.__contains__, split(text)):
            first_spellings.setdefault(terms[word], word)
        here = found.rows == row
        assert found.terms[here].tolist() == list(first_spellings)
        assert lexicon.words[found.words[here]].tolist() == list(first_spellings.values())


def test_a_word_counts_for_more_in_a_title_early_or_again():
    filler = " word" * 300
    texts = [f"key\n{filler}", f"key{filler}", f"{filler} key key", f"{filler} key", "key " * 999]
    found = Lexicon(["key"], np.array([0])).find(texts)
    assert found.counts.tolist() == [6 * USE, 3 * USE, 2 * USE, USE, MOST_COUNTED]


def test_inflections_share_a_term_and_stop_words_have_none():
    lexicon = Lexicon.of(["The keys, a key, and 42 keyed bugs in C"])
    assert lexicon.words[lexicon.find(["42 the KEYED key c"]).words].tolist() == ["keyed", "c"]
