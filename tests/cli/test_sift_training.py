from pathlib import Path

import pytest

from askance.errors import AskanceError
from askance.sift.subjects import subjects_of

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
