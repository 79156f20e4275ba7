"""Subjects that no forum stands for, on made-up posts."""

import numpy as np
import pytest
from sklearn.metrics import average_precision_score

from askance import sift
from askance.errors import AskanceError, AskanceWarning
from askance.files.posts import Post
from askance.sift import Plan, Subject
from askance.sift.marking import Marking
from tests.sift.planted_forums import NARROW, pile, planted

POSTS, SUBJECTS = pile()
TEXTS = [post.text for post in POSTS]
PASSWORD = Subject(about="passwords")


def truth(name):
    return np.array([subject == name for subject in SUBJECTS])


def trained(posts, subjects, **options):
    choices = []
    return sift.train(posts, subjects, on_choice=choices.append, **options), *choices


@pytest.fixture(scope="module")
def python():
    return sift.train(POSTS, Subject(about="python"))


def test_it_finds_the_posts_that_never_use_the_word():
    model, choice = trained(POSTS, PASSWORD)
    scores = model.scores(TEXTS)[:, 0]
    assert average_precision_score(truth("password"), scores) > 0.98  # The word alone gives 0.68.
    assert 20 <= model.matches(scores).sum() == model.matches(scores)[truth("password")].sum()
    assert len(set(np.sort(scores)[-30:])) == 30
    assert (choice.by, choice.matching) == ("posts", model.matches(scores).mean())
    assert "not divided into forums" in choice.explanation()
    assert set(choice.words[:6]) == {"password", *NARROW["password"].split()}


def test_how_one_post_is_spaced_changes_nothing():
    texts = TEXTS[:100]  # Fewer than their words.
    spaced = [texts[0].replace(" ", "\xa0"), *texts[1:]]
    first, second = (sift.train(each, PASSWORD).scores(TEXTS) for each in (texts, spaced))
    assert np.allclose(first, second, atol=1e-4)


def test_a_few_examples_give_a_subject():
    examples = [TEXTS[row] for row in (1, 31, 61)]
    scores = sift.train(POSTS, Subject(examples=examples)).scores(TEXTS)[:, 0]
    assert average_precision_score(truth("sourdough"), scores) > 0.95
    assert set(np.argsort(-scores)[:3]) == {1, 31, 61}


def test_forums_serve_a_wide_subject_and_not_a_narrow_one(tmp_path):
    posts = planted() + [post._replace(forum="cooking") for post in POSTS[:300]]
    subjects = [Subject("bread", about="sourdough"), Subject("security", about="malware exploit")]
    model, bread, security = trained(posts, subjects)
    assert (bread.by, bread.on("in")) == ("posts", [])
    assert (security.by, len(security.on("in"))) == ("forums", 3)
    sift.save_model(model, tmp_path / "both")
    both = sift.load_model(tmp_path / "both")
    assert both.subjects_ == ["bread", "security"]
    for column, subject in enumerate(subjects):
        alone = sift.train(posts, subject).scores(TEXTS)[:, 0]
        assert np.allclose(both.scores(TEXTS)[:, column], alone)
    assert trained(posts, subjects[1], by="posts")[1].by == "posts"


def test_a_word_that_topics_cannot_hold_is_learned_by_posts():
    posts = [p._replace(text=p.text + " 404" * (p.forum == "NetSec")) for p in planted()]
    assert trained(posts, "404")[1].by == "posts"


def test_common_words_that_keep_together_are_a_part_of_their_forum():
    part = [Post(text=f"stepper motor {text}", forum="robots") for text in TEXTS[:40]]
    rest = [Post(text=text, forum="robots") for text in TEXTS[40:160]]
    _, choice = trained(planted() + part + rest, Subject(about="stepper motor"))
    assert choice.by == "posts" and "a part of robots" in choice.reason


def test_a_word_that_names_a_forum_does_not_widen_the_words_beside_it():
    words = ["beer glass" if row % 15 == 0 else "beer" for row in range(300)]
    beer = [
        Post(text=f"{word} {text}", forum="pub") for word, text in zip(words, TEXTS, strict=False)
    ]
    posts = planted() + beer
    model, choice = trained(posts, Subject(about="beer glass"))
    assert choice.by == "posts" and "the rest narrow it" in choice.reason
    texts = [post.text for post in beer]
    assert all("glass" in texts[row] for row in np.argsort(-model.scores(texts)[:, 0])[:20])
    assert trained(posts, Subject(about="beer"))[1].by == "forums"


def test_forums_that_are_out_or_ignored_teach_nothing_right():
    posts = [post._replace(forum="pets" if post.id % 30 == 3 else "all") for post in POSTS]
    for side in ("out", "ignored"):
        model, choice = trained(posts, Subject(about="python", **{side: ["Pets"]}))
        assert choice.on(side) == ["pets"] and "venom" not in choice.words
        assert average_precision_score(truth("python"), model.scores(TEXTS)[:, 0]) > 0.85


def test_a_subject_too_rare_for_the_sample_is_found_by_a_second_pass():
    rare = [Post(text=f"CVE-2099-{n} Policies for Zyzzyva") for n in (1234, 5678)]
    posts, plan = [*POSTS, *rare], Plan(sample=30)
    with pytest.raises(AskanceError, match="lack 'policy'"):
        sift.train(iter(posts), Subject(about="policy"), plan=plan)
    for about, matches in [("policy", 2), ("1234", 1)]:
        scores = sift.train(posts, Subject(about=about), plan=plan).scores([p.text for p in posts])
        assert set(np.argsort(-scores[:, 0])[:matches]) == set(range(900, 900 + matches))
        assert scores[:900].max() < 0.5 < scores[900, 0]


@pytest.mark.parametrize(
    ("texts", "about"),
    [
        (["A stolen password", "Butter and pastry"], "password"),
        (["密码被盗了", "我爱吃饺子", "今天天气好"], "密码"),
        (["Пароль украли", "Вкусный суп", "", "42"], "ПАРОЛЬ"),
        (["My password", *["Butter and pastry"] * 50], "password"),
    ],
)
def test_the_smallest_piles(texts, about):
    model = sift.train([*texts, float("nan")], about)
    assert model.predict(texts).tolist() == [1] + [0] * (len(texts) - 1)


@pytest.mark.parametrize(
    ("posts", "subject", "message"),
    [
        (POSTS, Subject(about="pasword"), "lack 'pasword'. Did you mean password"),
        (POSTS, Subject(about="the of"), "too common"),
        (POSTS, Subject(examples=["Ganz andere Wörter"]), "share no telling word"),
        (POSTS, Subject(forums=["a"], examples=["b"]), "by one of"),
        (POSTS, Subject(about="password", out=["pets"]), "No post names its forum"),
        ([Post(text=" ")], PASSWORD, "no posts"),
        ([Post(text="42")], Subject(examples=["the"]), "share no telling word"),
        ([Post(text="password")], PASSWORD, "too few"),
    ],
)
def test_what_cannot_work_is_refused(posts, subject, message):
    with pytest.raises(AskanceError, match=message):
        sift.train(posts, subject)


def test_a_word_that_the_posts_lack_is_named_and_still_counts():
    with pytest.warns(AskanceWarning, match="lack 'passkey'"):
        model = sift.train(POSTS, Subject(about="password passkey"))
    assert model.predict(["Passkey"]).tolist() == [1]


def test_twenty_answers_part_two_senses_of_a_word(python, tmp_path):
    marking, right = Marking(python, POSTS, tmp_path / "answers"), truth("python")
    for _ in range(20):
        text = marking.next_question().text
        marking.mark(text, right[TEXTS.index(text)])
    others = np.array([text not in marking.answers() for text in TEXTS])
    before, after = (
        average_precision_score(right[others], model.scores(TEXTS)[others, 0])
        for model in (python, marking.detector())
    )
    assert others.sum() == len(TEXTS) - 20 and after > 0.95 > before + 0.05


def test_an_answer_holds_for_its_post_and_is_learned_once(python, tmp_path):
    best = TEXTS[python.scores(TEXTS).argmax()]
    answers = {best: False, TEXTS[10]: True, "long " * 2000: True, "password " * 999: True}
    sift.save_model(python.taught(answers), tmp_path / "taught")
    taught = sift.load_model(tmp_path / "taught")
    assert taught.predict([f" {best}\n", TEXTS[10], "password " * 999]).tolist() == [0, 1, 1]
    assert np.array_equal(taught.taught(answers).scores(TEXTS), taught.scores(TEXTS))
    assert taught.taught({best: True}).predict([best]) == python.predict([best]) == 1


def test_one_wrong_post_at_the_top_does_not_sink_the_subject():
    model = sift.train(POSTS, PASSWORD)
    taught = model.taught({TEXTS[model.scores(TEXTS).argmax()]: False})
    assert taught.predict(TEXTS).sum() >= 0.6 * model.predict(TEXTS).sum()


def test_an_undo_brings_the_question_back(python, tmp_path):
    marking = Marking(python, POSTS, tmp_path / "answers")
    first = marking.next_question()
    marking.mark(first.text, False)
    assert marking.next_question() != first
    marking.journal.undo()
    assert marking.next_question() == first


def test_answers_about_another_subject_are_refused(python, tmp_path):
    Marking(python, POSTS, tmp_path / "answers").mark(TEXTS[2], True)
    other = sift.train(POSTS, Subject("bread", about="sourdough"))
    with pytest.raises(AskanceError, match="about 'subject', and not 'bread'"):
        Marking(other, POSTS, tmp_path / "answers").detector()
