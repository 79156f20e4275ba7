"""Both detectors are held to one contract, on made-up posts."""

import subprocess
import sys
from functools import partial

import numpy as np
import pytest

from askance.errors import AskanceError
from askance.files import models
from askance.sift import Detector, PaperDetector, load_model, save_model

WORDS = {
    "security": "malware exploit phishing firewall cipher botnet вирус 漏洞".split(),
    "cooking": "flour butter oven garlic simmer dough суп 饺子".split(),
    "sport": "goal referee sprint league racket stadium мяч 足球".split(),
}
COMMON = "today friend question week idea".split()


def made_up(count=80, length=12, words=WORDS):
    random = np.random.default_rng(0)
    forums = np.repeat(list(words), count)
    return [" ".join(random.choice(words[forum] + COMMON, length)) for forum in forums], forums


TEXTS, FORUMS = made_up()
LABELS = {name: (name == FORUMS).astype(int) for name in ("security", "cooking")}
KINDS = [Detector, partial(PaperDetector, 6, min_words=5, trees=20)]


@pytest.fixture(scope="module", params=KINDS, ids=["default", "paper"])
def model(request):
    return request.param().fit(TEXTS, LABELS, forums=FORUMS)


def test_each_subject_has_a_column(model):
    texts = ["Malware, EXPLOIT; botnet cipher", "garlic butter oven dough", "goal league referee"]
    assert model.subjects_ == ["security", "cooking"]
    assert model.matches(model.scores(texts)).tolist() == [[1, 0], [0, 1], [0, 0]]
    assert model.forums_["cooking"] == {
        "in": ["cooking"],
        "out": ["security", "sport"],
        "mixed": [],
    }


def test_words_are_those_that_speak_for_the_subject(model):
    texts = ["", "garlic, then malware and a botnet", "referee"]
    assert [sorted(words) for words in model.words(texts, 0)] == [[], ["botnet", "malware"], []]
    assert model.words(texts, 1)[1] == ["garlic"]


def test_no_known_word_is_no_match(model):
    assert not model.scores(["", " \n", "zzz qqq", "the of 12", "\ud800"]).any()
    assert model.scores([]).shape == (0, 2)
    assert model.words([], 0) == []


def test_a_text_scores_the_same_in_any_batch(model):
    texts = ["", *TEXTS[::9], "", "flour malware", ""]
    assert np.array_equal(model.scores(texts), np.vstack([model.scores([text]) for text in texts]))


def test_a_saved_model_is_the_same_and_quotes_no_post(model, tmp_path):
    save_model(model, tmp_path / "model")
    again = load_model(tmp_path / "model")
    assert np.array_equal(again.scores(TEXTS), model.scores(TEXTS))
    assert (again.words(TEXTS, 1), again.forums_) == (model.words(TEXTS, 1), model.forums_)
    arrays = models.load_model(tmp_path / "model", "sift").arrays
    assert not any(TEXTS[0][:40].encode() in array.tobytes() for array in arrays.values())


def test_a_damaged_model_is_refused(model, tmp_path):
    save_model(model, path := tmp_path / "model")
    settings, arrays = models.load_model(path, "sift")
    name = "terms" if "terms" in arrays else "forest0/left"
    models.save_model(path, "sift", models.Stored(settings, {**arrays, name: arrays[name] + 10**6}))
    with pytest.raises(AskanceError, match="damaged"):
        load_model(path)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("texts", "labels", "message"),
    [
        (TEXTS, {}, "at least one subject"),
        (TEXTS, {"a": [1, 0]}, "for each text"),
        (TEXTS, {"a": LABELS["security"] * 2}, "1, 0 or -1"),
        (TEXTS, {"a": LABELS["security"] * 2 - 1}, "outside the subject"),
        (["", "42"], {"a": [1, 0]}, "no post"),
    ],
)
def test_unusable_labels_are_refused(kind, texts, labels, message):
    with pytest.raises(AskanceError, match=message):
        kind().fit(texts, labels)


def test_the_papers_detector_learns_from_long_posts_alone():
    texts, _ = made_up(count=10, length=201)
    labels = {"a": [1] * 10 + [0] * 20 + [1] * 10}
    model = PaperDetector(3).fit(texts + ["ransomware " * 200] * 10, labels)
    assert "ransomware" not in model.topics_.vocabulary_
    assert "malware" in model.topics_.vocabulary_


def test_two_posts_are_enough_in_any_script():
    model = Detector().fit(["Опасный вирус 安全漏洞", "Вкусный суп 猪肉饺子"], {"a": [1, 0]})
    texts = ["ВИРУС!", "发现漏洞了", "суп", "我爱吃饺子"]
    assert model.matches(model.scores(texts))[:, 0].tolist() == [1, 1, 0, 0]


def test_wrong_labels_do_not_make_it_timid():
    random = np.random.default_rng(0)
    texts, forums = made_up(count=600)
    texts = [" ".join(text.split()[: random.integers(1, 13)]) for text in texts]
    flipped = (forums == "security") ^ (random.random(len(texts)) < 0.2)
    scores = Detector().fit(texts, {"a": flipped}).scores(texts)[:, 0]
    # Taken at their word, the labels would hold these near 0.8 and 0.2.
    assert np.median(scores[forums == "security"]) > 0.9
    assert np.median(scores[forums != "security"]) < 0.1


def test_sure_scores_are_still_in_order():
    texts, forums = made_up(count=600)
    scores = Detector().fit(texts, {"a": forums == "security"}).scores(texts)[:, 0]
    best = np.sort(scores)[-50:]
    assert best.max() < 0.999 and len(set(best.round(6))) > 45


def test_adapting_learns_the_targets_own_words():
    new = {"security": "ransomware", "cooking": "risotto", "sport": "wicket"}
    target, _ = made_up(words={forum: [*WORDS[forum], new[forum]] for forum in WORDS})
    model = Detector().fit(TEXTS, LABELS, target=target)
    assert model.matches(model.scores(list(new.values()))).tolist() == [[1, 0], [0, 1], [0, 0]]


def test_scoring_loads_neither_scikit_learn_nor_the_sampler(tmp_path):
    save_model(Detector().fit(TEXTS, LABELS), tmp_path / "model")
    code = (
        "import sys, askance.sift as s; s.load_model(sys.argv[1]).scores(['malware']);"
        "sys.exit('sklearn' in sys.modules or 'askance.topics' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code, tmp_path / "model"]).returncode == 0
