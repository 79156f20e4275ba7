"""From a subject to the forums that are in it, out of it, and too mixed to learn from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from askance.errors import AskanceError
from askance.sift import concentration
from askance.sift.concentration import Unconcentrated, Values, likeness
from askance.sift.exploration import Exploration
from askance.sift.sampling import forum_key

Side = Literal["in", "mixed", "out", "ignored"]
SIDES: tuple[Side, ...] = "in", "mixed", "out", "ignored"

# Of the leading forum's concentration.
_CORE, _SURELY_IN, _SOME, _TRACE = 0.6, 0.75, 0.2, 0.05
_ROUNDS = 3  # Of bringing in forums. With no limit, a subject could drift through its neighbours.
# Of likeness to the forums that are in.
_ALIKE, _HALF_ALIKE, _AKIN = 0.7, 0.5, 0.17
# The leading forum's concentration, its lead on most others, and the words' share of its posts.
_LEAST_PEAK, _LEAST_LEAD, _LEAST_USE = 0.1, 4, 0.002
NO_FORUMS = (
    "Forums can be the labels only if the posts name two or more, each with several posts. Name "
    "their column with --forum, or give the subject by --about or --examples alone."
)


@dataclass(frozen=True)
class Subject:
    """Given by `topics`, by `forums`, or by the words `about` it and the texts of `examples`.

    The forums that are `out` or `ignored` overrule the choice.
    """

    name: str = "subject"
    about: str = ""
    topics: Sequence[int] = ()
    forums: Sequence[str] = ()
    out: Sequence[str] = ()
    ignored: Sequence[str] = ()
    examples: Sequence[str] = ()


class Placed(NamedTuple):
    forum: str
    side: Side
    concentration: float


class Choice(NamedTuple):
    subject: str
    topics: list[int]
    forums: list[Placed]  # Most concentrated first.
    by: Literal["forums", "posts"] = "forums"  # What served as labels,
    reason: str = ""  # and why.
    words: Sequence[str] = ()  # Those that the detector weighs most, if it learned by posts.
    matching: float | None = None  # And the share of the posts that it matches.
    lacking: Sequence[str] = ()  # The subject's words that no post uses.

    def on(self, side: Side) -> list[str]:
        return [placed.forum for placed in self.forums if placed.side == side]

    def sides(self) -> dict[str, list[str]]:
        return {side: self.on(side) for side in SIDES if side != "ignored" or self.on(side)}

    def explanation(self) -> str:
        source = "whole forums" if self.by == "forums" else "the posts most like it"
        return f"Learned from {source}{f', since {self.reason}' * bool(self.reason)}."

    def record(self) -> dict[str, Any]:
        shares = {placed.forum: placed.concentration for placed in self.forums}
        return {
            "subject": self.subject,
            "topics": self.topics,
            **self.sides(),
            "concentration": shares,
            "by": self.by,
            "reason": self.reason,
            "words": list(self.words),
            "matching": self.matching,
        }


def choose(
    exploration: Exploration, subject: Subject, *, paper: bool = False, top: int | None = None
) -> Choice:
    """`paper` counts mixed forums as out. `top` ignores all but the first few that are in."""
    if sum(map(bool, (subject.about, subject.topics, subject.forums))) != 1:
        raise AskanceError(f"Give {subject.name!r} by one of words, topics and forums.")
    if not exploration.has_forums:
        raise AskanceError(NO_FORUMS)
    named = named_sides([*exploration.forums, *exploration.unsampled], subject)
    inside = np.array([named.get(forum) == "in" for forum in exploration.forums])
    if subject.forums:
        topics = concentration.topics_of_forums(exploration, inside)
        # The analyst has drawn the line, so a neighbour is out unless it is much like the subject.
        mixed = likeness(exploration, inside) >= _HALF_ALIKE
    else:
        free = np.array([forum not in named for forum in exploration.forums])
        topics, strength = _strength(exploration, subject, free)
        inside, mixed = _divide(exploration, strength, free)
    sides: dict[str, Side] = {
        forum: "in" if is_in else "mixed" if is_mixed and not paper else "out"
        for forum, is_in, is_mixed in zip(exploration.forums, inside, mixed, strict=True)
    }
    sides |= named
    ranked = dict(exploration.ranking(topics))
    ranked |= {forum: 0.0 for forum in named if forum not in ranked}
    if top:
        sides |= dict.fromkeys([f for f in ranked if sides[f] == "in"][top:], "ignored")
    if "out" not in sides.values():
        raise Unconcentrated(
            f"No forum is left outside {subject.name!r}. Add posts about other things, or name "
            "the forums that are out with --not."
        )
    return Choice(subject.name, topics, [Placed(f, sides[f], ranked[f]) for f in ranked])


def _strength(
    exploration: Exploration, subject: Subject, free: NDArray[np.bool_]
) -> tuple[list[int], Values]:
    """The subject's topics, and each forum's concentration as a share of the leader's."""
    words = concentration.find_words(exploration, subject.about) if subject.about else []
    topics = sorted(set(subject.topics)) or concentration.topics_of_words(exploration, words)
    strength = shares = exploration.concentration_of(topics)
    if words:  # A word's topic may be broader than the word, as "linux" is for "vulnerability".
        strength = np.sqrt(shares * concentration.use_of_words(exploration, words))
    leader = np.argmax(strength * (eligible := free & exploration.well_sampled))
    # Among a few forums, most may well be about the subject.
    usual = np.quantile(strength, 0.5 if len(strength) > 10 else 0.25, method="lower")
    leads = shares[leader] >= _LEAST_PEAK and strength[leader] > _LEAST_LEAD * usual
    in_passing = words and exploration.usage[[leader]][:, words].sum() < _LEAST_USE
    if in_passing or not (eligible[leader] and leads):
        what = repr(subject.about) if words else f"topic {', '.join(map(str, topics))}"
        raise Unconcentrated(
            f"No forum concentrates {what}, so none can stand for it. Try "
            f"{'more telling words' if words else 'other topics'}, or name forums with --in."
        )
    return topics, strength / strength[leader]


def _divide(
    exploration: Exploration, strength: Values, free: NDArray[np.bool_]
) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Which forums are in, and which mixed. A few words or topics reach only part of a subject,
    so the forums that lead in them bring in others that write alike."""
    eligible = free & exploration.well_sampled & (strength >= _TRACE)
    inside = eligible & (strength >= _CORE)
    for _ in range(_ROUNDS):
        inside |= eligible & (likeness(exploration, inside) >= _ALIKE)
    alike = likeness(exploration, inside)
    inside = eligible & ((alike >= _ALIKE) | (strength >= _SURELY_IN))
    return inside, (alike >= _AKIN) | (strength >= _SOME)


def named_sides(forums: Iterable[str], subject: Subject) -> dict[str, Side]:
    known = {forum_key(name): name for name in forums if name}
    given: dict[Side, Sequence[str]] = {
        "in": subject.forums,
        "out": subject.out,
        "ignored": subject.ignored,
    }
    sides: dict[str, Side] = {}
    for side, entries in given.items():
        for forum in _find_forums(entries, known):
            if sides.setdefault(forum, side) != side:
                raise AskanceError(f"The forum {forum} cannot be both {sides[forum]} and {side}.")
    if subject.forums and "in" not in sides.values():
        raise AskanceError(f"Name at least one forum that is in {subject.name!r}.")
    return sides


def _find_forums(entries: Iterable[str], known: dict[str, str]) -> Iterable[str]:
    """An entry is a forum's name, or several with commas or spaces between."""
    for entry in filter(str.strip, [entries] if isinstance(entries, str) else entries):
        if (key := forum_key(entry)) in known:
            yield known[key]
        elif "," in entry:
            yield from _find_forums(entry.split(","), known)
        elif len(parts := entry.split()) > 1 and any(forum_key(part) in known for part in parts):
            yield from _find_forums(parts, known)
        else:
            near = [known[each] for each in get_close_matches(key, known, 3)]
            hint = f"Did you mean {' or '.join(near)}?"
            some = f"The forums include {', '.join(list(known.values())[:10])}."
            some = some if known else "No post names its forum."
            raise AskanceError(f"There is no forum {entry.strip()!r}. {hint if near else some}")
