"""Which words of a text name places, and which places.

Names that can mean only one thing are taken first. They then settle the others.
"""

from collections import Counter
from collections.abc import Container, Iterator
from functools import cache
from typing import NamedTuple

from askance.watch.knowledge.gazetteer import Gazetteer, Place, word_list
from askance.watch.knowledge.wording import (
    FUNCTION_WORDS,
    Phrases,
    Wording,
    key_of,
    ordinary_words,
)

WELL_KNOWN, SIZEABLE = 500_000, 100_000  # Inhabitants.
_NEARBY = 6  # Words on either side.
_LOCATIVE = frozenset("in at near from to outside across around visit visited visiting".split())
_ONLY_PLACES = frozenset("in across visited visiting invaded".split())
_ARTICLES = frozenset("a an the my your his her some".split())
_CALENDAR = frozenset("january march april may june july august".split())
_GIVEN_NAMES = frozenset("jordan chad georgia virginia victoria charlotte".split())
_SHORT_TITLES = frozenset("mr mrs ms dr prof sen rep gen".split())
_OFFICES = frozenset("minister premier chancellor secretary ambassador judge spokesman".split())
_TAKING_US = frozenset("contact about join help tell let give follow call email send of".split())
_NEAR_GEORGIA = ("Russia", "Armenia", "Azerbaijan", "Turkey", "Ukraine", "Moldova")
_OF_A_STATE = frozenset("governor county senate senator state tech peach peaches".split())


class Mention(NamedTuple):
    first: int
    after: int
    place: Place


class _Candidate(NamedTuple):
    first: int
    after: int
    name: str
    places: list[Place]
    is_added: bool


def find_places(
    wording: Wording, gazetteer: Gazetteer, excluded: Container[int] = ()
) -> list[Mention]:
    """`excluded` holds the positions of words that are known to be something else."""
    found = [each for each in _candidates(wording, gazetteer) if each.first not in excluded]
    starting = {each.first: each for each in found}
    people = {each.name for each in found if _is_person(wording, each, starting)}
    # Whoever else is called Jordan, that of "Amman, Jordan" is not.
    holding = {
        wider.first
        for each in found
        if each.name not in people
        and wording.key(each.after) == ","
        and (wider := starting.get(each.after + 1))
        and _nested(each, wider, wording)
    }
    found = [
        each
        for each in found
        if not _is_person(wording, each, starting)
        and (
            each.name not in people
            or each.first in holding
            or wording.key(each.first - 1) in _ONLY_PLACES
        )
    ]
    settled: dict[int, Place] = {}
    for each in found:
        # "Paris, Texas" and "Atlanta, Georgia" settle both of their parts.
        wider = starting.get(each.after + (wording.key(each.after) == ","))
        if wider and (pair := _nested(each, wider, wording)):
            settled.setdefault(each.first, pair[0])
            settled[wider.first] = pair[1]
    sure = [each for each in found if each.first in settled or _stands_alone(wording, each)]
    context: Counter[str] = Counter()
    for each in sure:
        places = [settled[each.first]] if each.first in settled else _likely(each.places)
        if len({place.country for place in places}) == 1:
            continent, country, state = places[0][:3]
            context.update({continent, country, f"{country}/{state}"})
    senses = {each.name: settled[each.first] for each in found if each.first in settled}
    sure_names = {each.name for each in sure}
    sure_starts = {each.first for each in sure}
    mentions = []
    for each in found:
        place = settled.get(each.first) or senses.get(each.name)
        place = place or _choose(wording, each, context)
        is_backed = each.name in sure_names or place.country in context
        if place.kind == "country" and each.name in _GIVEN_NAMES and place.continent in context:
            is_backed = True
        if each.first in sure_starts or (is_backed and _may_be_place(wording, each, sure_names)):
            mentions.append(Mention(each.first, each.after, place))
    return mentions


@cache
def _not_places() -> Phrases[None]:
    phrases: Phrases[None] = Phrases()
    for phrase in word_list("not_places"):
        phrases.add(key_of(phrase), None)
    return phrases


def _candidates(wording: Wording, gazetteer: Gazetteer) -> Iterator[_Candidate]:
    keys = wording.keys
    found = [(*each, True) for each in gazetteer.added.find(keys)]
    found += [(first, after, [], False) for first, after, _ in _not_places().find(keys)]
    found += [(*each, False) for each in gazetteer.known.find(keys)]
    reached = 0
    for first, after, places, is_added in sorted(found, key=lambda each: (each[0], -each[1])):
        name = " ".join(keys[first:after])
        if first >= reached and (not places or _is_written_as_one(wording, first, name, places)):
            reached = after
            if places:
                yield _Candidate(first, after, name, places, is_added)


def _is_written_as_one(wording: Wording, at: int, name: str, places: list[Place]) -> bool:
    word = wording.words[at]
    if name == "us" and "." not in word:
        before = wording.key(at - 1)
        if word == "US" and (wording.cased[at] or wording.opens_sentence(at)):
            return True
        is_headline = word == "US" and before not in _TAKING_US
        is_leading = at == 0 and len(wording.keys) > 1
        return is_headline or before == "the" or is_leading
    if places[0].city and (len(name) < 3 or name in FUNCTION_WORDS or name in _CALENDAR):
        return False
    # People leave the capital off a country's name even in prose.
    is_plain = not places[0].city and name not in ordinary_words() and not _is_thing(name)
    return is_plain or not wording.cased[at] or not word.islower()


def _is_thing(name: str) -> bool:
    return name in word_list("things")


def _is_person(wording: Wording, found: _Candidate, starting: dict[int, _Candidate]) -> bool:
    is_personal = found.name in word_list("personal")
    if found.is_added or not (is_personal or (found.places[0].city and " " not in found.name)):
        return False
    before, after = found.first - 1, found.after
    previous = wording.key(before)
    if previous in word_list("titles") or previous in word_list("given_names"):
        return True
    if previous == "." and wording.key(before - 1) in _SHORT_TITLES:
        return True
    if previous in _OFFICES and _holds_office(wording, found):
        return True
    if after in starting and not starting[after].places[0].city:
        return False
    if is_personal and wording.key(after) in word_list("surnames"):
        return True
    is_minor = bool(found.places[0].city) and not _is_prominent(found.places[0])
    return (is_personal or is_minor) and any(
        wording.has_capital(at)
        and wording.words[at].istitle()
        and wording.keys[at] not in ordinary_words()
        and len(wording.keys[at]) > 3
        and (at not in starting or bool(starting[at].places[0].city and is_minor))
        for at in (before, after)
    )


def _holds_office(wording: Wording, found: _Candidate) -> bool:
    """Unlike a title, an office may end a clause: "They told the minister India would pay"."""
    following = wording.key(found.after)
    has_surname = following.isalpha() and following not in ordinary_words()
    is_titled = wording.words[found.first - 1].istitle() and found.name in _GIVEN_NAMES
    return has_surname or is_titled


def _nested(inner: _Candidate, outer: _Candidate, wording: Wording) -> tuple[Place, Place] | None:
    has_comma = outer.first > inner.after
    if inner.name in ordinary_words() and not has_comma and not wording.is_name(inner.first):
        return None
    # "Jordan, Canada and Peru" is a list.
    for place in inner.places if inner.places[0].kind != "country" else inner.places[:2]:
        for wider in outer.places:
            holds = wider.country == place.country and wider.state in ("", place.state)
            is_listed = _is_prominent(inner.places[0]) and wording.key(outer.after) in ("and", "or")
            is_town = place.city and inner.places[0].kind == "country"
            if holds and not (wider.city or is_town or is_listed) and wider.kind != place.kind:
                return (place, wider) if place.kind != "country" else None
    return None


def _is_prominent(place: Place) -> bool:
    is_capital = place.is_capital and place.population >= SIZEABLE
    return not place.city or is_capital or place.population >= WELL_KNOWN


def _nearby(wording: Wording, found: _Candidate, reach: int = _NEARBY) -> list[str]:
    return wording.keys[max(0, found.first - reach) : found.after + reach]


def _stands_alone(wording: Wording, found: _Candidate) -> bool:
    """Whether it names a place, whatever the rest of the text is about."""
    place, name = found.places[0], found.name
    before = wording.key(found.first - 1)
    is_located = before in _LOCATIVE
    has_capital = wording.has_capital(found.first) and not wording.opens_sentence(found.first)
    if found.is_added:
        return name not in ordinary_words() or has_capital or is_located
    if _is_thing(name):
        if has_capital:
            return wording.key(found.after) not in word_list("food") or name == "polish"
        is_eaten = not word_list("food").isdisjoint(_nearby(wording, found))
        is_a_word = name in ("polish", "jersey", "reunion") and (
            not wording.words[found.first].istitle() or wording.key(found.after) in _ARTICLES
        )
        return before == "in" or not (is_eaten or is_a_word or before in _ARTICLES)
    if name in _GIVEN_NAMES:
        nearby = _nearby(wording, found)
        if before in _ONLY_PLACES or not word_list("statecraft").isdisjoint(nearby):
            return True
        is_personal = not word_list("of_people").isdisjoint(_nearby(wording, found, 3))
        if name == "chad":  # More often a man than a country.
            return len(wording.keys) == 1 or (before == "from" and not is_personal)
        return before == "from" or not is_personal
    if not place.city:
        return True
    if all(word in ordinary_words() for word in name.split()):
        is_whole = has_capital and not wording.has_capital(found.after)
        is_metropolis = place.is_capital and place.population >= WELL_KNOWN  # Lima.
        is_known = is_metropolis or (" " in name and _is_prominent(place))
        return is_known or (is_located and is_whole and place.population >= SIZEABLE)
    is_sizeable = place.population >= SIZEABLE or place.is_capital
    return _is_prominent(place) or (is_located and is_sizeable)


def _may_be_place(wording: Wording, found: _Candidate, sure_names: set[str]) -> bool:
    """Whether it does, given that the text speaks of it or of its country elsewhere."""
    is_located = wording.key(found.first - 1) in _LOCATIVE
    if found.name in _GIVEN_NAMES:
        return True
    if _is_thing(found.name) or all(word in ordinary_words() for word in found.name.split()):
        is_named = wording.is_name(found.first) and not wording.has_capital(found.after)
        in_search = not wording.cased[found.first] and wording.key(found.first - 1) == "in"
        is_sizeable = found.places[0].population >= SIZEABLE
        return (is_named and (is_located or found.name in sure_names)) or (
            in_search and is_sizeable
        )
    return is_located or found.name in sure_names or found.places[0].population >= SIZEABLE


def _likely(places: list[Place]) -> list[Place]:
    """The meanings that the mention of a country is enough to bring forward."""
    first = places[0]
    if first.kind == "country":
        return [place for place in places if not place.city]
    return [place for place in places if place == first or place.population * 8 > first.population]


def _choose(wording: Wording, found: _Candidate, context: Counter[str]) -> Place:
    """The meaning whose state or country the text speaks of most; in a tie, the best known."""
    places = _likely(found.places)
    if found.name == "georgia" and not found.is_added:
        country, state = places
        is_state = not _OF_A_STATE.isdisjoint(_nearby(wording, found, 2))
        abroad = 2 * context[country.country] + sum(context[each] for each in _NEAR_GEORGIA)
        at_home = 2 * context[f"{state.country}/{state.state}"] + is_state
        if at_home == abroad == 0:
            return state if context[state.country] else country
        return state if at_home > abroad else country
    if places[0].is_capital or places[0].kind == "country":
        places = [place for place in places if place.is_capital or not place.city]
    return max(places, key=lambda place: place.country in context)
