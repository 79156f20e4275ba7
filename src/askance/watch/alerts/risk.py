"""How one person's risk builds and fades, and where an episode begins and ends.

For each foreign subject, cumulative sums (Page's CUSUM) weigh "a share of this person's events go
to that subject" against "no more go there than is usual". The risk is the largest sum. Nothing
here knows of a database or of the clock.
"""

import math
from collections import OrderedDict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from askance.watch.alerts.norms import FIRST_DAYS, Norms, categories_of, is_setting_up
from askance.watch.alerts.steps import Step
from askance.watch.judgement import ANY


class Pace(NamedTuple):
    """One way to pry. benchmarks/alerts.py measures the choice of all the numbers here."""

    share: float  # Of the person's events that go to the subject.
    half_life: timedelta
    unit: float  # The log-likelihood ratio that makes one unit of risk.
    most: float  # That one event can add, so that an alert always rests on several.
    idle: float  # A day counts as at least so many on-topic events, so rare strays never add up.
    elsewhere: float  # The odds that a stray into another subject gives for this one.
    odd_hours: float  # How many times an event counts at an hour when the person seldom works.

    def gain(self, ratio: float) -> float:
        """From an event that is `ratio` times likelier of the subject than of a usual day."""
        return math.log(1 - self.share + self.share * ratio) / self.unit


SUDDEN = Pace(0.8, timedelta(hours=3), unit=3.5, most=0.8, idle=0, elsewhere=2.4, odd_hours=4)
STEADY = Pace(0.18, timedelta(days=3), unit=3.6, most=1.0, idle=0, elsewhere=0.85, odd_hours=1)
SLOW = Pace(0.04, timedelta(days=90), unit=2.2, most=0.6, idle=4, elsewhere=1, odd_hours=1)
# For all foreign subjects together.
IN_ALL = SUDDEN._replace(most=0.33, odd_hours=2), SLOW._replace(share=0.3, idle=0.5)
MOST_GAIN = 1.19  # Even at odd hours or in a quiet firm, so that it still takes three events.
# The share of anyone's events that stray for no bad reason: to one category, to any category, and
# as judged against one assignment.
STRAYS, STRAYS_IN_ALL, STRAYS_UNCATEGORISED = 0.0025, 0.45, 0.1
PEERS = 1.1  # A person may do this many times what their peers do.
SETTING_UP, JOINING = 0.3, 0.04  # What is added to the usual share in a newcomer's first days.
MOST_USUAL = 0.7
WORK = 0.16  # The odds that an on-topic event gives for any foreign subject.
BROAD = 0.05  # What each category of a profile adds to a steady gain: fewer mistakes fall outside.
ODD_HOUR = 0.25  # It has less than this of the work of the busiest hour.
REPEAT = 0.2  # What a repeat counts for, beside the time before.
REPEATS_WITHIN = timedelta(days=7)
QUIET = timedelta(days=3)  # An episode ends after this long below half the threshold.
SHORTEST_ROUND = timedelta(days=3)  # One that goes on ends on the next Monday after this long.
WORK_HALF_LIFE = timedelta(hours=8)  # Of the count of on-topic events.
HABIT_HALF_LIFE = timedelta(days=7)  # Of that count's peak, which tells how busy a morning will be.
USUAL_WORK = 10.0  # What the count comes to on days of about 20 short searches.
BUSY = 0.3  # How much more it takes to alert, for each factor of e in work beyond that.
BUSIEST = 2.0  # So that no flood of work hides everything.
LOWEST_THRESHOLD = 1.5  # Above all that one event and its repeats can add.
_SPILL = 0.3  # What an episode's event takes from other subjects, since a model misfiles some.
_ENOUGH_WORK = 30  # Events, to know a person's hours by. Everyone's hours count as so many.
_NEGLIGIBLE = 0.05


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


class _Moment(NamedTuple):
    """The time, with running counts, so that a sum need be touched only by its own subject."""

    time: datetime
    work: float  # On-topic events.
    strays: float
    reported: float  # Events in episodes.


@dataclass
class _Sum:
    pace: Pace
    since: _Moment
    amount: float = 0.0
    evidence: list[int] = field(default_factory=list)

    def at(self, now: _Moment) -> float:
        pace, passed = self.pace, now.time - self.since.time
        work = max(now.work - self.since.work, pace.idle * (passed / timedelta(days=1)))
        amount = self.amount + (now.strays - self.since.strays) * pace.gain(pace.elsewhere)
        amount = amount * math.pow(0.5, passed / pace.half_life) + work * pace.gain(WORK)
        return max(0.0, amount - _SPILL * (now.reported - self.since.reported))

    def add(self, id: int, gain: float, before: _Moment, now: _Moment) -> None:
        if (amount := self.at(before)) < _NEGLIGIBLE:
            self.evidence.clear()
        self.amount, self.since = max(0.0, amount + gain), now
        if gain > 0:
            self.evidence.append(id)


class Risk:
    """Takes one person's events in order of time. `widened` are subjects added to their profile."""

    def __init__(
        self, threshold: float = math.inf, norms: Norms | None = None, widened: Iterable[str] = ()
    ) -> None:
        self.threshold, self.norms, self.widened = threshold, norms or Norms(), set(widened)
        self.time: datetime | None = None
        self.reached = 0.0  # In the subjects of the last event.
        self._first: datetime | None = None
        self._events = self._setups = 0
        self._work = self._strays = self._reported = 0.0
        self._recent_work = self._most_work = 0.0
        self._is_setting_up = False
        self._hours = [0.0] * 24
        self._sums: dict[str, list[_Sum]] = {}
        self._episodes: dict[str, Episode] = {}
        self._seen: OrderedDict[str, tuple[datetime, float]] = OrderedDict()

    def at(self, time: datetime) -> float:
        """What is left at a later time, if nothing more happens."""
        now = self._moment(time)
        amounts = (each.at(now) for sums in self._sums.values() for each in sums)
        return max(amounts, default=0.0) / self._scale

    def add(self, step: Step) -> Episode | None:
        """The episode that this step begins or adds to, if any."""
        self.reached = 0.0
        if not (step.is_off or step.is_work or step.is_setup):
            return None
        self._advance(step.time)
        self._events += 1
        if step.is_setup:
            self._setups += 1
            self._is_setting_up |= is_setting_up(self._setups, self._events)
            return None
        novelty = self._novelty(step)
        if step.is_work or not self.widened.isdisjoint([step.subject, *step.odds]):
            self._work += novelty
            self._hours[step.time.hour] += novelty
            self._recent_work += novelty
            self._most_work = max(self._most_work, self._recent_work)
        elif step.odds and not self._is_common(step):
            return self._stray(step, novelty)
        return None

    def _stray(self, step: Step, novelty: float) -> Episode | None:
        own = step.subject if step.subject in step.odds else ANY
        episode = self._episodes.get(own) or self._episodes.get(ANY)
        # Only a subject that is enough by itself is news, beside an episode.
        subjects = [name for name in step.odds if name == own or name != ANY or not self._episodes]
        subjects = [own] if own in self._episodes else subjects
        before = self._moment(step.time)
        is_odd = self._is_odd(step.time.hour)
        self._strays += novelty * (SUDDEN.odd_hours if is_odd else 1)
        self._reported += novelty * (own in self._episodes)
        sums = {name: self._count(step, name, novelty, is_odd, before) for name in subjects}
        risks = {name: each.amount / self._scale for name, each in sums.items()}
        self.reached = max(risks.values(), default=0.0)
        news = [
            s for s, risk in risks.items() if risk >= self.threshold and s not in self._episodes
        ]
        if news:
            subject = max(news, key=lambda name: (name != ANY, risks[name]))
            risk, evidence = risks[subject], sorted({*sums[subject].evidence, step.id})
            self._episodes[subject] = Episode(subject, step, risk, risk, step.time, evidence)
            for name in {ANY, *subjects} - self._episodes.keys():  # They rest on the same events.
                self._sums.pop(name, None)
            return self._episodes[subject]
        if episode:
            episode.evidence.append(step.id)
            episode.peak = max(episode.peak, risk := risks.get(episode.subject, 0))
            if risk >= self.threshold / 2:
                episode.active = step.time
        return episode

    def _count(
        self, step: Step, subject: str, novelty: float, is_odd: bool, before: _Moment
    ) -> _Sum:
        """Adds the step to each of the subject's sums, and gives the highest."""
        ratio = 1 / (1 / max(step.odds[subject], 1) + self._usual(step, subject))
        paces = IN_ALL if subject == ANY else (SUDDEN, STEADY, SLOW)
        if subject not in self._sums:
            self._sums[subject] = [_Sum(pace, before) for pace in paces]
        sums, now = self._sums[subject], self._moment(step.time)
        for each in sums:
            pace, gain = each.pace, each.pace.gain(ratio)
            if pace is STEADY:
                gain *= 1 + BROAD * len(categories_of(step.profile))
            gain = min(gain, pace.most)
            if is_odd and gain > 0 and pace.odd_hours > 1:
                gain *= pace.odd_hours
            gain = min(gain, MOST_GAIN * min(1, self.norms.noise))
            each.add(step.id, novelty * gain, before, now)
        return max(sums, key=lambda each: each.amount)

    def _usual(self, step: Step, subject: str) -> float:
        """The share of events that may go to the subject. The person's own there has no say."""
        peers = PEERS * self.norms.usual(step.profile, subject)
        if subject != ANY:
            share = STRAYS + peers
        elif len(step.odds) > 1:
            share = STRAYS_IN_ALL + peers
        else:  # Both are estimates of how often the model errs.
            share = max(STRAYS_UNCATEGORISED, peers)
        if self._first and self._is_new:
            joining = JOINING * self.norms.joined_late(self._first)
            share += SETTING_UP if self._is_setting_up else joining
        return min(MOST_USUAL, share)

    def _is_odd(self, hour: int) -> bool:
        """Only on-topic work makes an hour usual, so prying every evening does not."""
        hours = self._hours
        if self.norms.hours:
            hours = [n + _ENOUGH_WORK * s for n, s in zip(hours, self.norms.hours, strict=True)]
        elif self._is_new or self._work < _ENOUGH_WORK:
            return False
        return hours[hour] < ODD_HOUR * max(hours)

    def _is_common(self, step: Step) -> bool:
        norms = self.norms
        return step.wording in norms.common or (self._is_new and step.wording in norms.setup)

    @property
    def _is_new(self) -> bool:
        return bool(self.time and self._first and self.time - self._first < FIRST_DAYS)

    @property
    def _scale(self) -> float:
        """The highest of n chance runs of strays grows as log n, and so must the evidence."""
        busyness = min(BUSIEST, 1 + BUSY * math.log(max(1, self._most_work / USUAL_WORK)))
        return busyness * self.norms.noise

    def _moment(self, time: datetime) -> _Moment:
        return _Moment(time, self._work, self._strays, self._reported)

    def _novelty(self, step: Step) -> float:
        while self._seen and step.time - next(iter(self._seen.values()))[0] > REPEATS_WITHIN:
            self._seen.popitem(last=False)
        before = self._seen.pop(step.wording, None)
        novelty = before[1] * REPEAT if before else 1.0
        self._seen[step.wording] = (step.time, novelty)
        return novelty

    def _advance(self, time: datetime) -> None:
        passed = time - (self.time or time)
        self.time, self._first = time, self._first or time
        self._recent_work *= 0.5 ** (passed / WORK_HALF_LIFE)
        self._most_work *= 0.5 ** (passed / HABIT_HALF_LIFE)
        for subject, episode in list(self._episodes.items()):
            if episode.is_over(time):
                del self._episodes[subject]
                self._sums.pop(subject, None)  # It has been reported.
