import tomllib
from importlib.resources import files

import pytest
import Stemmer

from askance.text import tokens
from askance.text.rules import TextRules
from askance.topics import LDA, load_model, save_model

NOTES = tomllib.loads(files("askance.text").joinpath("stop_words.toml").read_text("utf-8"))


@pytest.mark.parametrize("language", Stemmer.algorithms())
def test_every_stemmer_has_stop_words_and_spares_the_content(language):
    stopped = TextRules(language).stopped
    assert len(stopped) >= 30
    assert stopped.isdisjoint(NOTES.get(language, {}).get("content", "").split())


@pytest.mark.parametrize(
    ("language", "text", "left"),
    [
        ("german", "Das Geld wurde mir nicht für die Zeit erstattet", "geld zeit erstattet"),
        ("french", "L'état de la pièce qu'il m'a vendue", "état pièce vendue"),
        ("spanish", "No puedo entrar en mi cuenta de trabajo", "entrar cuenta trabajo"),
        ("italian", "Non si può comprare il nome", "comprare nome"),
        ("russian", "Это не мой год, и не моя жизнь", "год жизнь"),
        ("czech", "To je email a jeho design", "email design"),
        ("greek", "Αυτός είναι από την πόλη", "πόλη"),
        ("serbian", "Ово је банка која није моја", "банка"),
        ("lithuanian", "Aš iš banko, tačiau ne prieš jį", "banko"),
        ("hungarian", "Ez az első cikk", "cikk"),
    ],
)
def test_only_function_words_go(language, text, left):
    words = tokens.split(text)
    stems = TextRules(language).stems(words)
    assert [word for word, stem in zip(words, stems, strict=True) if stem] == left.split()


def test_a_model_saved_with_no_stop_words_keeps_them_as_evidence(tmp_path):
    model = LDA(2, sweeps=2, text_rules=TextRules("german", ())).fit(["der Hund", "die Katze"])
    save_model(model, tmp_path / "model")
    assert load_model(tmp_path / "model").encode(["der die"]).lengths.tolist() == [2]
