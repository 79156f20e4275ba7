"""All texts here are made up."""

import random
from pathlib import Path

import numpy as np
import pytest

import askance
from askance.encoder import Head, default_encoder
from askance.encoder.network import DEFAULT, WIDTH
from askance.encoder.tokenizer import MOST_TOKENS
from askance.errors import AskanceError
from askance.files import models

SUBJECTS = {
    "en": ["symptoms of cancer", "join a trade union", "a hotel by the sea", "your parcel is here"],
    "de": [
        "Symptome von Krebs",
        "einer Gewerkschaft beitreten",
        "ein Hotel am Meer",
        "Ihr Paket ist da",
    ],
    "es": [
        "síntomas del cáncer",
        "afiliarse a un sindicato",
        "un hotel junto al mar",
        "su paquete ha llegado",
    ],
    "ru": ["симптомы рака", "вступить в профсоюз", "отель у моря", "ваша посылка пришла"],
    "zh": ["癌症的症状", "加入工会", "海边的酒店", "您的包裹到了"],
}


@pytest.mark.parametrize("language", ["de", "es", "ru", "zh"])
def test_a_text_lies_nearest_to_its_translation(language):
    english, other = (default_encoder().vectors(SUBJECTS[each]) for each in ("en", language))
    assert (other @ english.T).argmax(axis=1).tolist() == [0, 1, 2, 3]


def test_neither_company_nor_threads_nor_case_sway_a_text():
    encoder, texts = default_encoder(), [text for each in SUBJECTS.values() for text in each]
    alone = [encoder.encode(text.upper()).vector for text in texts]
    assert np.array_equal(encoder.map(lambda encoded: encoded.vector, texts, threads=3), alone)


def test_any_jumble_has_a_state_and_a_place_for_each_token():
    chance = random.Random(0)
    pieces = [*" \n\r\t\0.İß😀ﬁ\u200b\ud800界", "<s>", "</s>", "word", "a" * 90, "Ünï"]
    for _ in range(150):
        text = "".join(chance.choices(pieces, k=chance.randrange(12)))
        _, starts, states, vector = default_encoder().encode(text)
        assert states.shape == (len(starts), WIDTH)
        assert starts == sorted(starts) and all(0 <= start < len(text) for start in starts)
        assert np.linalg.norm(vector) == pytest.approx(min(len(starts), 1), abs=1e-4)


def test_a_long_text_is_read_up_to_the_limit():
    assert len(default_encoder().encode("one more word " * 100_000).states) == MOST_TOKENS
    assert default_encoder().vectors([]).shape == (0, WIDTH)


def test_a_head_attends_to_the_word_that_it_asks_for(tmp_path):
    encoder = default_encoder()
    query = encoder.encode("bread").states[:1]
    Head(["food"], query, query[:, None] / 10, np.float32([[-1]])).save(tmp_path / "head", encoder)
    head, encoded = Head.load(tmp_path / "head", encoder), encoder.encode("we like bread at noon")
    chances, attention = head(encoded)
    assert encoded.text[encoded.starts[attention[0].argmax()] :].startswith("bread")
    assert chances[0, 0] > 0.5
    assert head(encoder.encode(" "))[0].tolist() == [[0]]


def test_a_head_of_another_encoder_is_refused(tmp_path):
    models.save_model(tmp_path / "head", "head", models.Stored({"encoder": "other"}, {}))
    with pytest.raises(AskanceError, match="another encoder"):
        Head.load(tmp_path / "head", default_encoder())


def test_the_reader_fits_in_forty_megabytes():
    concepts = Path(askance.__file__).with_name("concepts")
    files = [DEFAULT, *concepts.glob("*.head"), *concepts.glob("*.model")]
    assert sum(file.stat().st_size for file in files) <= 40_000_000
