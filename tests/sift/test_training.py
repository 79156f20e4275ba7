import random

import pytest

from askance import sift
from askance.errors import AskanceError, AskanceWarning
from askance.files.posts import Post
from askance.sift import Plan, Subject, choose
from askance.sift.sampling import Sample
from tests.sift.planted_forums import WORDS, planted

SECURITY = {"NetSec", "ciphers", "malware"}
ABOUT = Subject(about="Malware, exploits")


@pytest.fixture(scope="module")
def found():
    return sift.explore(planted())


@pytest.mark.parametrize("seed", range(5))
def test_a_sample_is_fair_to_small_forums_in_any_order(seed):
    sizes = {"huge": 3000, "large": 400, "small": 10}
    posts = [Post(text=f"{f} {n}", forum=f) for f, size in sizes.items() for n in range(size)]
    kept = Sample(210, seed).extend(posts).texts()
    assert {f: len(texts) for f, texts in kept.items()} == {"huge": 100, "large": 100, "small": 10}
    random.Random(seed).shuffle(posts)
    assert Sample(210, seed).extend(posts).texts() == kept
    assert Sample(210, seed + 1).extend(posts).texts() != kept


def test_thousands_of_forums_do_not_swell_a_sample():
    sample = Sample(200)
    for n in range(10_000):
        sample.add("large" if n % 10 == 0 else f"small{n % 3000}", f"post {n}")
        assert sum(map(len, sample._kept.values())) <= 300
    assert len(sample.texts()["large"]) == 20


def test_words_and_their_topics_choose_the_same_forums(found):
    choice = choose(found, ABOUT)
    assert (set(choice.on("in")), choice.on("mixed")) == (SECURITY, ["technology"])
    assert choose(found, Subject(topics=choice.topics)).sides() == choice.sides()


def test_an_unnamed_forum_that_is_plainly_in_is_not_taught_as_out(found):
    choice = choose(found, Subject(forums=["/r/netsec, CIPHERS"], ignored=["movies cinema"]))
    assert set(choice.on("in")) == {"NetSec", "ciphers"}
    assert "malware" in choice.on("mixed")
    assert set(choice.on("ignored")) == {"movies", "cinema"}
    assert "malware" in choose(found, Subject(forums=["netsec"], out=["malware"])).on("out")


def test_the_paper_keeps_technology_out_and_can_take_the_top_forums(found):
    choice = choose(found, ABOUT, paper=True, top=2)
    assert "technology" in choice.on("out")
    assert choice.on("in") + choice.on("ignored") == choose(found, ABOUT).on("in")
    assert len(choice.on("in")) == 2


@pytest.mark.parametrize(
    ("subject", "message"),
    [
        (Subject(about="malwore"), "lack 'malwore'.*Did you mean malware"),
        (Subject(about="weekend friend"), "No forum concentrates"),
        (Subject(topics=[99]), "no topic 99"),
        (Subject(forums=["netsek"]), "Did you mean NetSec"),
        (Subject(forums=["netsec"], out=["NETSEC"]), "both in and out"),
        (Subject(), "one of words"),
    ],
)
def test_a_subject_that_cannot_work(found, subject, message):
    with pytest.raises(AskanceError, match=message):
        choose(found, subject)


def test_one_lacking_word_is_named(found):
    with pytest.warns(AskanceWarning, match="zebra"):
        assert set(choose(found, Subject(about="malware zebra")).on("in")) == SECURITY


@pytest.mark.parametrize("forum", ["", "a"])
@pytest.mark.parametrize("options", [{"paper": True}, {"by": "forums"}, {"top": 2}])
def test_forums_are_needed_to_be_the_labels(forum, options):
    with pytest.raises(AskanceError, match="two or more"):
        sift.train([post._replace(forum=forum) for post in planted(2)], ABOUT, **options)


def test_topics_need_no_forums(tmp_path):
    posts = [post._replace(forum="") for post in planted()]
    sift.save_exploration(sift.explore(posts), tmp_path / "saved")
    found = sift.load_exploration(tmp_path / "saved")
    id = max(found.topics, key=lambda t: t.share * ("oven" in t.words)).id
    model = sift.train(posts, Subject(topics=[id]), exploration=found)
    assert model.predict([WORDS["food"], WORDS["films"]]).tolist() == [1, 0]
    assert found.records()[0]["concentration"] == {}


def test_a_saved_exploration_chooses_the_same(found, tmp_path):
    sift.save_exploration(found, tmp_path / "saved")
    loaded = sift.load_exploration(tmp_path / "saved")
    assert loaded.records() == found.records()
    assert choose(loaded, ABOUT) == choose(found, ABOUT)


@pytest.mark.parametrize("given", [list, iter])
def test_several_subjects_from_posts_that_outgrow_the_sample(given):
    subjects = [ABOUT, Subject("food", forums=["cooking"])]
    model = sift.train(given(planted()), subjects, plan=Plan(sample=270))
    scores = model.scores(["backdoor phishing botnet", "garlic butter dough", "actor scene script"])
    assert model.matches(scores).tolist() == [[True, False], [False, True], [False, False]]
    assert model.forums_["food"]["mixed"] == ["baking"]


def test_the_papers_detector_is_trained_on_long_posts():
    model = sift.train(planted(12, 210), ABOUT, paper=True)
    assert isinstance(model, sift.PaperDetector)
    assert "technology" in model.forums_["subject"]["out"]
    with pytest.raises(AskanceError, match="200 words"):
        sift.train(planted(), ABOUT, paper=True)
