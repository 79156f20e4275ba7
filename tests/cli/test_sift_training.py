from pathlib import Path

import pytest

from askance.errors import AskanceError
from askance.sift.subjects import subjects_of
from tests.sift.planted_forums import pile

POSTS = Path(__file__).parents[2] / "examples" / "posts.csv"


def test_topic_ids_mean_the_same_saved_or_not(askance, tmp_path):
    topics = askance("sift", "explore", POSTS, "--out", "saved", "--json").lines
    id = max(topics, key=lambda topic: topic["concentration"]["filmclub"])["id"]
    train = "sift", "train", POSTS, "--topics", f"films: {id}", "--about", "malware encryption"
    films = askance(*train, "--out", "a.model", "--json").lines[1]
    assert (films["in"], films["concentration"]) == (["filmclub"], topics[id]["concentration"])
    said = askance(*train, "--out", "b.model", "--exploration", "saved").stdout
    assert "in (1): filmclub" in said and "in (2): " in said
    assert (tmp_path / "a.model").read_bytes() == (tmp_path / "b.model").read_bytes()


def test_options_become_subjects():
    food, films = subjects_of(["food: oven"], None, ["films:a", "films: b"], ["c", "food: d"], None)
    assert (food.about, food.out) == ("oven", ["c", "d"])
    assert (films.forums, films.out) == (["a", "b"], ["c"])


@pytest.mark.parametrize(
    "given",
    [
        (["oven"], ["1"], None, None, None),
        (None, ["one"], None, None, None),
        (["food:"], None, None, None, None),
        (["oven"], None, None, ["films: a"], None),
    ],
)
def test_unclear_subjects_are_refused(given):
    with pytest.raises(AskanceError):
        subjects_of(*given)


@pytest.fixture
def table(tmp_path):
    rows = [f"{post.id},{post.text}" for post in pile(300)[0]]
    (tmp_path / "pile.csv").write_text("\n".join(["id,body", *rows]))
    return "pile.csv", "--text", "body"


def test_marking_retrains_into_a_new_file_and_goes_on_later(askance, tmp_path, table):
    said = askance("sift", "train", *table, "--about", "python", "--out", "py.model").stdout
    assert "since the posts are not divided into forums" in said
    first = (tmp_path / "py.model").read_bytes()
    label = "sift", "label", "py.model", *table
    asked = askance(*label, "--count", "2", stdin="y\nperhaps\nu\ns\nwrong\nn\n").stdout
    assert "Is this about python? (2 of 2)" in asked and "0 right and 2 wrong" in asked
    assert "1 right and 2 wrong" in askance(*label, stdin="y\nq\n").stdout
    assert (tmp_path / "py.model").read_bytes() == first
    assert len({path.read_bytes() for path in tmp_path.glob("py*.model")}) == 3

    askance(
        "sift",
        "train",
        *table,
        "--about",
        "python",
        "--answers",
        "py.python.answers",
        "--out",
        "again",
    )
    assert (tmp_path / "again").read_bytes() == (tmp_path / "py-3.model").read_bytes()


def test_examples_come_from_a_file(askance, tmp_path, table):
    (tmp_path / "like.csv").write_text("text\nMy sourdough loaf\nA rye starter for sourdough\n")
    askance("sift", "train", *table, "--examples", "like.csv", "--out", "bread.model")
    best = askance("sift", "run", "bread.model", *table, "--best", "5", "--json").lines
    assert [int(match["id"]) % 30 for match in best] == [1] * 5


def test_labelling_shows_a_post_that_the_terminal_cannot_spell(askance, tmp_path):
    (tmp_path / "posts.csv").write_text("title,text\nZoë,Her password ☃\nCafé,Its password\n")
    askance("sift", "train", "posts.csv", "--about", "password", "--out", "a.model")
    label = "sift", "label", "a.model", "posts.csv"
    shown = askance(*label, stdin="y\nn\n", env={"PYTHONIOENCODING": "ascii"}).stdout
    assert ["Zo?"] in [line.split() for line in shown.splitlines()] and "Her password ?" in shown
