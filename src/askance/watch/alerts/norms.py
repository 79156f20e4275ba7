"""What the recorded events show to be normal: searches that many make, and what peers need.

Nothing that one person does, or two, becomes a norm. So slow prying is never excused as a habit.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from functools import lru_cache
from typing import Any, Self

from askance.watch.alerts.steps import Step

FEWEST_PEOPLE = 3
FIRST_DAYS = timedelta(days=7)  # Of a newcomer.
# The share of people who make a common search. It starts low, since a day shows few of them.
COMMON, COMMON_A_DAY = 0.33, 0.05
_EVERYONE = "everyone"
_JOINED_LATE = timedelta(days=4)  # After the first event of all. It is longer than a weekend.
_LEAST_SETUP, _SETUP_SHARE, _FIRST_EVENTS = 3, 0.4, 30
_EVEN_ODDS = 30.0  # Those at which an event counts as half of one in its subject.
_RUN = timedelta(minutes=30)
_LEAST_SHARE = 0.002
_MOST_WORDINGS = 200_000


@dataclass(frozen=True)
class Norms:
    """They name nobody, and a wording is a keyed digest."""

    common: frozenset[str] = frozenset()  # Wordings.
    setup: frozenset[str] = frozenset()  # Wordings that newcomers share.
    shares: Mapping[str, Mapping[str, float]] = field(default_factory=dict)  # By group, subject.
    hours: Sequence[float] = ()  # The share of on-topic events in each hour of the day, in UTC.
    began: datetime | None = None
    noise: float = 1.0  # What everyone's risk is divided by: see `with_noise`.

    @classmethod
    def learn(
        cls,
        people: Callable[[], Iterable[Sequence[Step]]],
        began: datetime | None,
        common: frozenset[str] = frozenset(),
    ) -> Self:
        """`people` gives each person's steps in order of time, and `began` is the earliest of all.

        The shares leave out common searches, or prying could hide in an errand's subject. That
        takes a second pass, unless most are known to be `common` already.
        """
        tally = _Tally(cls(common, began=began))
        for steps in people():
            if any(step.is_work for step in steps):  # Whoever only strays is no example.
                tally.add(steps)
        if len((found := tally.common()) - common) > len(found) / 4:
            return cls.learn(people, began, found)
        return cls(found, tally.setup(), tally.shares(), tally.hours(), began)

    def usual(self, profile: str, subject: str) -> float:
        """The share of their events that this profile's peers have in the subject."""
        return max(self.shares.get(group, {}).get(subject, 0.0) for group in _groups(profile))

    def joined_late(self, first: datetime) -> bool:
        return bool(self.began and first - self.began > _JOINED_LATE)

    def stored(self) -> dict[str, Any]:
        return {
            "common": sorted(self.common),
            "setup": sorted(self.setup),
            "shares": self.shares,
            "hours": self.hours,
            "began": self.began and self.began.isoformat(),
            "noise": self.noise,
        }

    @classmethod
    def restore(cls, stored: Mapping[str, Any] | None) -> Self:
        if not stored:
            return cls()
        began = datetime.fromisoformat(stored["began"]) if stored["began"] else None
        return cls(
            frozenset(stored["common"]),
            frozenset(stored["setup"]),
            stored["shares"],
            stored["hours"],
            began,
            stored.get("noise", 1.0),
        )


def is_setting_up(errands: int, events: float) -> bool:
    """Whether so many errands of set-up, among someone's first events, mark a newcomer."""
    return errands >= max(_LEAST_SETUP, _SETUP_SHARE * events)


class _Tally:
    """Counts of people, so that nobody gains by doing a thing often."""

    def __init__(self, so_far: Norms) -> None:
        self._so_far = so_far
        self._days: set[date] = set()
        self._hours: Counter[int] = Counter()
        self._searchers: Counter[str] = Counter()
        self._newcomers: Counter[str] = Counter()
        self._members: Counter[str] = Counter()
        self._own: Counter[tuple[str, str]] = Counter()  # Members whose profile has the subject.
        self._shares: dict[tuple[str, str], list[float]] = defaultdict(list)

    def add(self, steps: Sequence[Step]) -> None:
        self._days.update(step.time.date() for step in steps)
        self._hours.update(step.time.hour for step in steps if step.is_work)
        strays = list(_apart_from_runs(steps))
        _count(self._searchers, {step.wording for step in strays})
        early = [step for step in steps if step.time - steps[0].time < FIRST_DAYS]
        errands = sum(step.is_setup for step in early[:_FIRST_EVENTS])
        if self._so_far.joined_late(steps[0].time) or is_setting_up(
            errands, len(early[:_FIRST_EVENTS])
        ):
            _count(self._newcomers, {step.wording for step in early if step.odds})
        profile = steps[-1].profile
        events = sum(step.profile == profile and not step.is_setup for step in steps)
        amounts: dict[str, float] = defaultdict(float)
        rare = (step for step in strays if step.wording not in self._so_far.common)
        for step in {step.wording: step for step in rare if step.profile == profile}.values():
            for subject, odds in step.odds.items():
                amounts[subject] += odds / (odds + _EVEN_ODDS) if len(step.odds) > 1 else 1
        for group in _groups(profile):
            self._members[group] += 1
            self._own.update((group, name) for name in categories_of(profile))
            for subject, amount in amounts.items():
                self._shares[group, subject].append(amount / max(events, 1))

    def common(self) -> frozenset[str]:
        share = min(COMMON, COMMON_A_DAY * len(self._days))
        least = max(FEWEST_PEOPLE, share * self._members[_EVERYONE])
        return frozenset(wording for wording, count in self._searchers.items() if count >= least)

    def setup(self) -> frozenset[str]:
        return frozenset(w for w, count in self._newcomers.items() if count >= FEWEST_PEOPLE)

    def hours(self) -> list[float]:
        if len(self._days) < 2 or self._members[_EVERYONE] < FEWEST_PEOPLE:
            return []  # The first day's later hours may be yet to come.
        return [round(self._hours[hour] / self._hours.total(), 3) for hour in range(24)]

    def shares(self) -> dict[str, dict[str, float]]:
        """What most of a group reach, and never fewer than `FEWEST_PEOPLE`."""
        found: dict[str, dict[str, float]] = defaultdict(dict)
        for (group, subject), shares in self._shares.items():
            rank = max(FEWEST_PEOPLE, (self._members[group] - self._own[group, subject]) // 2 + 1)
            if len(shares) >= rank and (share := sorted(shares)[-rank]) >= _LEAST_SHARE:
                found[group][subject] = round(share, 3)
        return dict(found)


def _apart_from_runs(steps: Sequence[Step]) -> Iterator[Step]:
    """Those with evidence, but only the first of a run in one subject."""
    before: Step | None = None
    for step in steps:
        if step.odds:
            if not before or before.subject != step.subject or step.time - before.time > _RUN:
                yield step
            before = step
        elif step.is_work:
            before = None


def _count(counts: Counter[str], wordings: Iterable[str]) -> None:
    """As Misra and Gries do: past a limit all counts fall by one, which the common survive."""
    counts.update(wordings)
    while len(counts) > _MOST_WORDINGS:
        kept = {wording: count - 1 for wording, count in counts.items() if count > 1}
        counts.clear()
        counts.update(kept)


@lru_cache(maxsize=10_000)
def categories_of(profile: str) -> tuple[str, ...]:
    return tuple((json.loads(profile or "{}") or {}).get("categories", ()))


@lru_cache(maxsize=10_000)
def _groups(profile: str) -> tuple[str, ...]:
    """Peers have the same profile, or share one of its categories, or are everyone."""
    return _EVERYONE, f"profile {profile}", *(f"category {name}" for name in categories_of(profile))
