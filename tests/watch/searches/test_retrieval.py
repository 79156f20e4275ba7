import random

import pytest

from askance.errors import AskanceError
from askance.files.models import Stored, load_model, save_model
from askance.watch.events import Event
from askance.watch.searches.retrieval import EmbeddedIndex, Hit, results_of

TEXTS = ["baking bread", "bread, bread and more bread", "", "a firewall rule", "防火墙的规则设置"]


@pytest.fixture(scope="module")
def index():
    return EmbeddedIndex(TEXTS, "abcde")


def rows(found):
    return [[hit.row for hit in hits] for hits in found]


def test_the_best_match_comes_first(index):
    queries = ["Breads", "baked bread", "防火墙", "zebra", "the", ""]
    assert rows(index.search(queries)) == [[1, 0], [0, 1], [4], [], [], []]
    assert [hit[:3] for hit in index.search(["bread"], depth=1)[0]] == [(1, "b", "")]


def test_a_query_is_never_syntax(index):
    draw = random.Random(0)
    marks = [*"+-*?:^~\"'()[]{}\\/<>=!\0\ud83d", " AND ", " NOT ", " terms:"]
    for _ in range(300):
        before, after = ("".join(draw.choices(marks, k=4)) for _ in range(2))
        assert rows(index.search([f"{before} firewall {after}"])) == [[3]]


def test_equal_documents_come_in_their_order():
    assert rows(EmbeddedIndex(["bread"] * 1000).search(["bread"])) == [list(range(100))]


def test_one_collection_makes_one_file_that_searches_alike(index, tmp_path):
    save_model(tmp_path / "a", "index", index.stored())
    save_model(tmp_path / "b", "index", EmbeddedIndex(TEXTS, "abcde").stored())
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
    restored = EmbeddedIndex.restore(load_model(tmp_path / "a", "index"))
    assert restored.search(["bread rule"]) == index.search(["bread rule"])


def test_damage_is_reported(index):
    settings, arrays = index.stored()
    with pytest.raises(AskanceError, match="damaged"):
        EmbeddedIndex.restore(Stored(settings, {**arrays, "term": arrays["term"][:9]}))


@pytest.mark.parametrize(("texts", "ids"), [([], None), (["bread"], ["a", "b"])])
def test_an_unusable_collection_is_refused(texts, ids):
    with pytest.raises(AskanceError):
        EmbeddedIndex(texts, ids)


def test_recorded_results_come_before_a_new_search(index):
    events = [
        Event(query="bread", result_ids=["d", "gone", "a"]),
        Event(query="bread", result_ids=["d"], result_texts=["cake"]),
        Event(query="bread", result_ids=["gone"]),
        Event(query="firewall"),
    ]
    assert rows(results_of(events, index)) == [[3, 0], [None], [1, 0], [3]]
    assert results_of(events, None) == [[], [Hit(None, "", "cake", 1.0)], [], []]
