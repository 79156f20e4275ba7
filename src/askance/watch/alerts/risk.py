"""How one person's risk builds and fades, and where an episode begins and ends.

Each foreign subject has a cumulative sum (Page's CUSUM) that also fades with time. The risk is
the largest sum and a share of the others. Nothing here knows of a database or of the clock.
"""

import math
from collections import OrderedDict
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import NamedTuple

from askance.watch.judgement import PROBABLY_OFF, UNDETERMINED

HALF_LIFE = timedelta(days=1)
ALLOWANCE = 0.05  # What each event takes from the other subjects, to offset a busy person's noise.
SCATTERED = 0.15  # What the other subjects count for, beside the largest.
REPEAT = 0.2  # What a repeat counts for, beside the time before.
REPEATS_WITHIN = timedelta(days=7)
QUIET = timedelta(days=3)  # An episode ends after this long below half the threshold.
LOWEST_THRESHOLD = 1.5  # Above all that one event and its repeats can add.
_SPILL = 0.3  # The allowance for an episode's own events, of which a model misfiles some.
_NEGLIGIBLE = 0.05


class Step(NamedTuple):
    id: int
    time: datetime
    wording: str  # Equal for repeats.
    level: int
    weight: float  # From 0 to 1.
    subject: str

    @property
    def is_off(self) -> bool:
        return self.level >= PROBABLY_OFF


@dataclass(eq=False)
class Episode:
    subject: str
    raised_by: Step
    risk: float  # When it began.
    peak: float
    active: datetime  # When its risk was last high.
    evidence: list[int]  # Ids of steps.


@dataclass
class _Sum:
    amount: float = 0.0
    evidence: list[int] = field(default_factory=list)


class Risk:
    """Takes one person's events in order of time."""

    def __init__(self, threshold: float = math.inf) -> None:
        self.threshold = threshold
        self.time: datetime | None = None
        self._sums: dict[str, _Sum] = {}
        self._episodes: dict[str, Episode] = {}
        self._seen: OrderedDict[str, tuple[datetime, float]] = OrderedDict()

    @property
    def value(self) -> float:
        return max(map(self._of, self._sums), default=0.0)

    def add(self, step: Step) -> Episode | None:
        """The episode that this step begins or adds to, if any."""
        if step.level == UNDETERMINED:
            return None
        novelty = self._novelty(step)
        self._fade(step, novelty)
        if not step.is_off:
            return None
        own = self._sums.setdefault(step.subject, _Sum())
        own.amount += novelty * step.weight
        if episode := self._episodes.get(step.subject):
            episode.evidence.append(step.id)
            episode.peak = max(episode.peak, risk := self._of(step.subject))
            if risk >= self.threshold / 2:
                episode.active = step.time
            return episode
        own.evidence.append(step.id)
        return self._begin(step)

    def _of(self, subject: str) -> float:
        own = self._sums[subject].amount
        return own + SCATTERED * (sum(each.amount for each in self._sums.values()) - own)

    def _novelty(self, step: Step) -> float:
        while self._seen and step.time - next(iter(self._seen.values()))[0] > REPEATS_WITHIN:
            self._seen.popitem(last=False)
        before = self._seen.pop(step.wording, None)
        novelty = before[1] * REPEAT if before else 1.0
        self._seen[step.wording] = (step.time, novelty)
        return novelty

    def _fade(self, step: Step, novelty: float) -> None:
        kept = 0.5 ** ((step.time - (self.time or step.time)) / HALF_LIFE)
        self.time = step.time
        for subject, episode in list(self._episodes.items()):
            if step.time - episode.active > QUIET:
                del self._episodes[subject]
                self._sums.pop(subject, None)  # It has been reported.
        for subject, each in list(self._sums.items()):
            each.amount *= kept
            if not (step.is_off and subject == step.subject):
                spills = step.is_off and self._episodes and subject not in self._episodes
                each.amount -= novelty * (_SPILL if spills else ALLOWANCE)
            if each.amount < _NEGLIGIBLE:
                del self._sums[subject]

    def _begin(self, step: Step) -> Episode | None:
        if self._episodes:  # Only a subject that is enough by itself is news.
            subject, counted = step.subject, [step.subject]
            risk = self._sums[subject].amount
        else:
            subject, counted = max(self._sums, key=lambda s: self._sums[s].amount), list(self._sums)
            risk = self._of(subject)
        if risk < self.threshold:
            return None
        evidence = [id for name in counted for id in self._sums.pop(name).evidence]
        self._sums[subject] = _Sum(risk)
        self._episodes[subject] = Episode(subject, step, risk, risk, step.time, evidence)
        return self._episodes[subject]
