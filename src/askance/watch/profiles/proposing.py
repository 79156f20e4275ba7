"""Profiles drafted from what each person usually looks for."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, date, tzinfo
from math import sqrt
from pathlib import Path

from askance.errors import AskanceError, Warn
from askance.watch.events import Event, person
from askance.watch.judgement import Judge
from askance.watch.logs import Layout, in_batches, open_log
from askance.watch.profiles import Profiles
from askance.watch.scanning import Scanner, as_sought
from askance.watch.searches.model import SearchModel

LEAST_EVENTS = 3


@dataclass
class History:
    """A person's events that the model could place, by category."""

    events: Counter[str] = field(default_factory=Counter)
    days: defaultdict[str, set[date]] = field(default_factory=lambda: defaultdict(set))

    def habits(self, least_share: float = 0.05) -> list[str]:
        """What they come back to. A few searches, or one afternoon's, are curiosity."""
        active = len(set().union(*self.days.values()))
        least_days = 1 if active < 3 else 2 if active < 10 else 3
        # Chance and the model's mistakes can lift a small count by about its square root.
        expected = least_share * self.events.total()
        least = max(LEAST_EVENTS, expected + sqrt(expected))
        return [
            category
            for category, count in self.events.most_common()
            if count >= least and len(self.days[category]) >= least_days
        ]


def propose_profiles(
    log: str | Path,
    model: Judge,
    profiles: Profiles,
    layout: Layout,
    least_share: float,
    warn: Warn,
) -> tuple[dict[str, list[str]], int]:
    """The categories of each person who has enough history, and the number of all the people."""

    def reported(events: Iterator[Event]) -> Iterator[Event]:
        for event in events:
            if event.error:
                warn(f"Line {event.line} is left out: {event.error}")
            yield event

    with open_log(log, layout) as events:
        found = histories(reported(events), model, profiles, layout.zone)
    proposed = {}
    for name in sorted(found):
        if categories := found[name].habits(least_share):
            proposed[name] = categories
        else:
            warn(f"{name!r} has too little history for a profile.")
    if not proposed:
        raise AskanceError("Nobody in this log has enough history for a profile.")
    return proposed, len(found)


def histories(
    events: Iterable[Event], model: Judge, profiles: Profiles | None = None, zone: tzinfo = UTC
) -> dict[str, History]:
    """By user. Exempt events, as `profiles` defines them, leave no trace. Days are `zone`'s."""
    if not isinstance(model, SearchModel):
        raise AskanceError("Proposing needs a model with categories: train one with --label.")
    scanner = Scanner(model, profiles)
    found: defaultdict[str, History] = defaultdict(History)
    spellings: dict[str, str] = {}
    for batch in in_batches(event for event in events if event.user and not event.error):
        batch = scanner.profiles.exempt.all_trimmed(batch)
        exempt, readings = scanner.screen(batch)
        kept = [at for at in range(len(batch)) if not exempt[at]]
        unread = [at for at in kept if at not in readings]
        read = model.read([as_sought(batch[at]) for at in unread])
        readings.update(zip(unread, read, strict=True))
        for event, reading in ((batch[at], readings[at]) for at in kept):
            history = found[spellings.setdefault(person(event.user), event.user)]
            if not reading.doubt and reading.probabilities.max() > 0.5:
                category = model.categories_[reading.probabilities.argmax()]
                history.events[category] += 1
                day = event.time.astimezone(zone).date() if event.time else date.min
                history.days[category].add(day)
    return dict(found)
