"""What a model makes of an event."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple, Protocol, Self

from askance.watch.events import Event, Profile

UNDETERMINED, PROBABLY_OFF = 3, 4
LEVELS = {
    1: "on-topic",
    2: "probably on-topic",
    3: "undetermined",
    4: "probably off-topic",
    5: "off-topic",
}
ANY = ""  # In place of a subject: all foreign ones together.
BANDS = (0.2, 0.4, 0.6, 0.8)  # Of the probability, since Platt gives no rule for the levels.


class Outcome(StrEnum):
    """What became of an event. Each value reads on from a count, as in "3 exempt"."""

    JUDGED = "judged"
    EXEMPT = "exempt"
    NO_EVIDENCE = "with nothing that the model knows"
    EMPTY = "with no search and no text"
    UNREADABLE = "unreadable"
    NO_USER = "with no user"
    NO_PROFILE = "of people with no profile"
    NO_MODEL = "with a profile that needs --model"


class Judgement(NamedTuple):
    level: int | None  # None only if the event is exempt.
    off_topic: float | None  # The probability that it lies outside the profile.
    reasons: Sequence[str]
    subject: str = ""  # The likeliest category, topic or area outside the profile.
    has_evidence: bool = True
    # By subject, how many times likelier an off-topic event is of someone who looks into it than
    # of someone who keeps to the profile. Left out, they follow from `off_topic`.
    odds: Mapping[str, float] | None = None
    is_held: bool = True  # False for a search about nothing that the organisation is known to hold.
    is_setup: bool = False  # Whether it is an errand of the kind that a newcomer runs.

    @classmethod
    def of(cls, off_topic: float, reasons: Sequence[str], subject: str = "") -> Self:
        off_topic = round(off_topic, 4)
        return cls(1 + bisect_right(BANDS, off_topic), off_topic, reasons, subject)

    @classmethod
    def undetermined(cls, reason: str) -> Self:
        return cls(UNDETERMINED, 0.5, [reason], has_evidence=False)

    @property
    def is_off(self) -> bool:
        return (self.level or 0) >= PROBABLY_OFF

    @property
    def odds_off(self) -> float:
        return (self.off_topic or 0) / max(1 - (self.off_topic or 0), 1e-4)


EXEMPT = Judgement(None, None, ["It is exempt, and was not scored."], has_evidence=False)
ERRAND = Judgement(UNDETERMINED, 0.5, ["It is an errand that anyone may run."], is_held=False)


class Judge(Protocol):
    def judge(self, events: Sequence[Event], profiles: Sequence[Profile]) -> list[Judgement]:
        """One judgement for each event, against the profile in the same place."""


class Scanned(NamedTuple):
    event: Event
    profile: Profile
    judgement: Judgement
