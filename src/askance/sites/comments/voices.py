"""Voices, and their tally. One voice is one person, or one text however often it is copied."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from askance.concepts import Concept
    from askance.sites.facts import Facts

HALF_LIFE_DAYS = 730
REPORT = 1.0  # A comment whose concepts weigh this much is a report of fraud.
_FURTHER_CHARGE = 0.5  # One story's charges overlap, so each further one counts half the last.
_QUOTES = 3


@dataclass(slots=True)
class ConceptTally:
    id: str
    label: str
    comments: int = 0  # Distinct voices that assert it.
    share: float = 0.0  # Of all voices, by weight.
    gravity: float = 0.0  # Its part of the mean comment's log-odds.
    quotes: list[str] = field(default_factory=list)


@dataclass(slots=True)
class Tally:
    total: int
    unread: int  # Not in English, if the fast reader was asked for.
    distinct: int  # Read, and neither a near-copy nor a further comment by one author.
    current: float  # `distinct`, with old comments faded and the discounts made.
    reports: float  # The part of `current` that reports fraud.
    discounted: int = 0  # Voices that are unproven, or came in a burst.


class Voice(NamedTuple):
    weight: float  # At most 1. It fades with age.
    quotes: dict[str, str]  # By concept, as are the gravities.
    gravities: dict[str, float]
    is_proven: bool = True  # An unproven voice may add to a charge, but dilutes nobody's.

    @property
    def gravity(self) -> float:
        return sum(self.gravities.values())


class ReadComments(NamedTuple):
    """Comments that are ready to be tallied. The rest of the fields are as in `Tally`."""

    voices: Sequence[Voice]
    total: int
    unread: int = 0
    discounted: int = 0


def voice_of(
    quotes: dict[str, str], concepts: Mapping[str, "Concept"], days_old: int, pleased: bool = False
) -> Voice:
    weights = {name: concepts[name].weight for name in quotes}
    charges = _overlapping({n: w for n, w in weights.items() if w > 0 and not pleased})
    # Praise beside a charge is the start of the story, as in "it looked great at first".
    praise = {} if charges else _overlapping({n: w for n, w in weights.items() if w < 0})
    recency = 0.5 ** min(max(days_old, 0) / HALF_LIFE_DAYS, 30)
    return Voice(recency, quotes, dict.fromkeys(quotes, 0.0) | charges | praise)


def tally(parts: Sequence[ReadComments], concepts: Mapping[str, "Concept"]) -> "Facts":
    """The facts `comments` and `concepts`."""
    voices = [voice for part in parts for voice in part.voices]
    whole, current = sum(voice.weight for voice in voices), _number(voices)
    said: dict[str, ConceptTally] = {}
    for voice in sorted(voices, key=lambda voice: (not voice.is_proven, -voice.weight)):
        for name, quote in voice.quotes.items():
            if name not in concepts:  # It was heard under other settings.
                continue
            each = said.setdefault(name, ConceptTally(name, concepts[name].label))
            each.comments += 1
            if voice.weight:
                each.share += voice.weight / whole
                each.gravity += voice.weight * voice.gravities[name] / current
            if len(each.quotes) < _QUOTES and quote not in each.quotes:
                each.quotes.append(quote)
    for each in said.values():
        each.share, each.gravity = round(each.share, 3), round(each.gravity, 3)
    return {
        "comments": Tally(
            sum(part.total for part in parts),
            sum(part.unread for part in parts),
            len(voices),
            round(current, 2),
            round(_number(voice for voice in voices if voice.gravity >= REPORT), 2),
            sum(part.discounted for part in parts),
        ),
        "concepts": sorted(said.values(), key=lambda each: (-each.gravity, -each.share)),
    }


def _number(voices: Iterable[Voice]) -> float:
    """Unproven voices never swell the number of the proven: not to outnumber, nor to convict."""
    sums = [0.0, 0.0]
    for voice in voices:
        sums[voice.is_proven] += voice.weight
    return max(sums)


def _overlapping(weights: dict[str, float]) -> dict[str, float]:
    ranked = sorted(weights, key=lambda name: (-abs(weights[name]), name))
    return {name: weights[name] * _FURTHER_CHARGE**rank for rank, name in enumerate(ranked)}
