import numpy as np
import pytest

from askance.errors import AskanceError
from askance.watch.searches.relations import commonest_mistakes, count_keywords, keywords
from askance.watch.searches.terms import Terms, keys_of
from askance.watch.searches.voting import (
    Ballots,
    Relations,
    Voting,
    likeliest,
    select,
    verdict,
    vote,
)

# Three segments: results 0 and 5; results 1, 3 and 4; result 2.
CLASSES = np.array([[0, 1, 2], [3, 1, 2], [2, 3, 4], [3, 2, 1], [1, 3, 2], [0, 2, 1]])
KEYWORDS = np.array([5, 3, 6, 3, 3, 4])
NAMES = list("abcde")


@pytest.mark.parametrize(
    ("selection", "depth", "places", "winner"),
    [
        ("top", 3, [0, 1, 2], 0),
        ("top", 4, [0, 1, 2, 3], 3),
        ("top", 100, [0, 1, 2, 3, 4, 5], 0),
        ("largest", 1, [1, 3, 4], 3),
        ("largest", 3, [1, 3, 4], 3),
        ("largest", 4, [0, 1, 3, 4, 5], 0),
        ("least-ambiguous", 1, [2], 2),
        ("least-ambiguous", 2, [0, 2, 5], 0),
    ],
)
def test_selections_worked_by_hand(selection, depth, places, winner):
    voting = Voting(selection, depth)
    assert select(CLASSES, KEYWORDS, voting).tolist() == places
    assert vote(CLASSES, KEYWORDS, voting).winner == winner


def test_two_categories_are_enough():
    classes = likeliest(np.array([[0.2, 0.8], [0.9, 0.1], [0.3, 0.7]]))
    assert vote(classes, np.zeros(3), Voting("largest", 1)).winner == 1


@pytest.mark.parametrize("options", [{"selection": "best"}, {"depth": 0}, {"depth": 101}])
def test_bad_choices_are_refused(options):
    with pytest.raises(AskanceError):
        Voting(**options)


def judged(allowed, outside, **options):
    voting, relations = Voting(**options), Relations({"a": ["b"], "b": ["a"]}, {"a": "c", "d": "a"})
    return verdict(Ballots(CLASSES, KEYWORDS), outside, NAMES, allowed, relations, voting)


def test_the_vote_picks_the_side_and_the_probability_the_level():
    chances = (0.1, 0.3, 0.5, 0.7, 0.9)
    assert [judged({"a"}, chance).level for chance in chances] == [1, 2, 3, 3, 3]
    assert [judged({"e"}, chance).level for chance in chances] == [4, 4, 4, 4, 5]
    assert judged({"e"}, 0.9).subject == "a"


def test_each_rule_excuses_only_its_own_kin():
    def excused(**options):
        return [name for name in "bcde" if not judged({name}, 0.9, **options).is_off]

    assert excused() == []
    assert excused(siblings=True) == ["b"]
    assert excused(relations=True) == ["c"]
    assert excused(siblings=True, relations=True) == ["b", "c"]


def test_a_keyword_has_nine_tenths_of_its_uses_in_one_category():
    words = Terms.of(["oven " * 9 + "port " * 8, "oven port port firewall"]).words
    keys = keywords(words, np.array([0, 1]))
    assert set(keys) == set(keys_of(["oven", "firewall"]))
    unseen = Terms.of(["ovens oven port zebra", ""]).words
    assert count_keywords(unseen, keys).tolist() == [2, 0]
    assert count_keywords(unseen, keys[:0]).tolist() == [0, 0]


def test_a_category_is_related_to_its_commonest_mistake():
    labels, predicted = np.array([0, 0, 0, 0, 0, 0, 1, 2]), np.array([0, 0, 0, 1, 2, 2, 1, 1])
    assert commonest_mistakes(labels, predicted, 3).tolist() == [2, -1, 1]
