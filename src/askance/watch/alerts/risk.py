"""How one person's risk builds and fades, and where an episode begins and ends.

Each foreign subject has a cumulative sum (Page's CUSUM) that also fades with time. The risk is
the largest sum and a share of the others, scaled down for a busy person. Nothing here knows of a
database or of the clock.
"""

import math
from collections import OrderedDict
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from askance.watch.judgement import PROBABLY_OFF, UNDETERMINED

HALF_LIFE = timedelta(days=1)
ALLOWANCE = 0.05  # What each event takes from the other subjects, to offset a busy person's noise.
SCATTERED = 0.15  # What the other subjects count for, beside the largest.
REPEAT = 0.2  # What a repeat counts for, beside the time before.
REPEATS_WITHIN = timedelta(days=7)
QUIET = timedelta(days=3)  # An episode ends after this long below half the threshold.
SHORTEST_ROUND = timedelta(days=3)  # One that goes on ends on the next Monday after this long.
WORK_HALF_LIFE = timedelta(hours=8)  # Of the count of on-topic events.
HABIT_HALF_LIFE = timedelta(days=7)  # Of that count's peak, which tells how busy a morning will be.
USUAL_WORK = 15.0  # What the count comes to on days of 20 searches.
BUSY = 1.2  # How much more it takes to alert, for each factor of e in work beyond that.
BUSIEST = 4.0  # So that no flood of work hides everything.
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

    def is_over(self, time: datetime) -> bool:
        """The calendar sets the last day, so a replay after expiry finds the same bounds."""
        earliest = (self.raised_by.time + SHORTEST_ROUND).astimezone(UTC).date()
        monday = earliest + timedelta(days=7 - earliest.weekday())
        return time - self.active > QUIET or time.astimezone(UTC).date() >= monday


@dataclass
class _Sum:
    amount: float = 0.0
    evidence: list[int] = field(default_factory=list)


class Risk:
    """Takes one person's events in order of time."""

    def __init__(self, threshold: float = math.inf) -> None:
        self.threshold = threshold
        self.time: datetime | None = None
        self._work = self._most_work = 0.0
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
            self._work += novelty
            self._most_work = max(self._most_work, self._work)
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

    @property
    def _busyness(self) -> float:
        """The highest of n chance runs of strays grows as log n, and so must the evidence."""
        return min(BUSIEST, 1 + BUSY * math.log(max(1, self._most_work / USUAL_WORK)))

    def _of(self, subject: str) -> float:
        own = self._sums[subject].amount
        others = sum(each.amount for each in self._sums.values()) - own
        return (own + SCATTERED * others) / self._busyness

    def _novelty(self, step: Step) -> float:
        while self._seen and step.time - next(iter(self._seen.values()))[0] > REPEATS_WITHIN:
            self._seen.popitem(last=False)
        before = self._seen.pop(step.wording, None)
        novelty = before[1] * REPEAT if before else 1.0
        self._seen[step.wording] = (step.time, novelty)
        return novelty

    def _fade(self, step: Step, novelty: float) -> None:
        passed = step.time - (self.time or step.time)
        kept = 0.5 ** (passed / HALF_LIFE)
        self.time = step.time
        self._work *= 0.5 ** (passed / WORK_HALF_LIFE)
        self._most_work *= 0.5 ** (passed / HABIT_HALF_LIFE)
        for subject, episode in list(self._episodes.items()):
            if episode.is_over(step.time):
                del self._episodes[subject]
                self._sums.pop(subject, None)  # It has been reported.
        is_reported = step.is_off and step.subject in self._episodes
        for subject, each in list(self._sums.items()):
            each.amount *= kept
            if not (step.is_off and subject == step.subject):
                spills = is_reported and subject not in self._episodes
                each.amount -= novelty * (_SPILL if spills else ALLOWANCE)
            if each.amount < _NEGLIGIBLE:
                del self._sums[subject]

    def _begin(self, step: Step) -> Episode | None:
        if self._episodes:  # Only a subject that is enough by itself is news.
            subject, counted = step.subject, [step.subject]
            risk = self._sums[subject].amount / self._busyness
        else:
            subject, counted = max(self._sums, key=lambda s: self._sums[s].amount), list(self._sums)
            risk = self._of(subject)
        if risk < self.threshold:
            return None
        evidence = [id for name in counted for id in self._sums.pop(name).evidence]
        self._sums[subject] = _Sum(risk * self._busyness)
        self._episodes[subject] = Episode(subject, step, risk, risk, step.time, evidence)
        return self._episodes[subject]
