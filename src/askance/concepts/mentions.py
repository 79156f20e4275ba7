"""What a text says of a concept, and the words that show it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from askance.concepts.phrases.matcher import Span
from askance.concepts.phrases.reader import Spots
from askance.concepts.phrases.stance import Stance, clause_around, judge
from askance.concepts.scoring import Clue
from askance.text.words import Words

QUOTE_LENGTH = 160


@dataclass(frozen=True)
class Mention:
    """A concept that a text touches on, with the writer's stance and exact words."""

    concept: str
    stance: Stance
    quote: str
    score: float = field(default=0.0, compare=False)  # That it is asserted, from 0 to 1.
    words: Sequence[str] = field(default=(), compare=False)  # Those that raise the score most.


def asserted(mentions: Iterable[Mention]) -> list[str]:
    """Their concepts, the surest first."""
    ranked = sorted(mentions, key=lambda mention: -mention.score)
    return [mention.concept for mention in ranked if mention.stance is Stance.ASSERTED]


def stands_behind(plain: list[str], clue: Clue, spots: Spots) -> bool:
    """Whether the writer asserts the clause in which a learned term stands."""
    first, last = clause_around(plain, clue.start, clue.end)
    if any(first <= at < last for (_, s), (at, _) in spots.items() if s is not Stance.ASSERTED):
        return False
    stance = judge(plain, ((clue.start, clue.end),))
    # The denial in "never came" is the very thing that was learned.
    return stance is Stance.ASSERTED or (clue.negated and stance is Stance.DENIED)


def spelled(plain: list[str], spans: Iterable[Span]) -> list[str]:
    terms = dict.fromkeys(" ".join(plain[start:end]) for start, end in spans)
    return [term for term in terms if len(term) > 1 or not term.isascii()]  # Not the e of e-mail.


def quote(words: Words, start: int, end: int) -> str:
    """The clause as written, losing words from its longer side until it is short enough."""
    first, last = clause_around(words.plain, start, end)
    while len(text := words.written(first, last)) > QUOTE_LENGTH and last - first > end - start:
        if start - first > last - end:
            first += 1
        else:
            last -= 1
    return text[:QUOTE_LENGTH]
