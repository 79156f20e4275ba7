"""Profiles drafted from what each person usually looks for."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, date, tzinfo
from math import sqrt

from askance.errors import AskanceError
from askance.watch.events import Event, person
from askance.watch.judgement import Judge
from askance.watch.logs import in_batches
from askance.watch.profiles import Profiles
from askance.watch.scanning import Scanner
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
        exempt, readings = scanner.screen(batch)
        kept = [at for at in range(len(batch)) if not exempt[at]]
        unread = [at for at in kept if at not in readings]
        readings.update(zip(unread, model.read([batch[at] for at in unread]), strict=True))
        for event, reading in ((batch[at], readings[at]) for at in kept):
            history = found[spellings.setdefault(person(event.user), event.user)]
            if not reading.doubt and reading.probabilities.max() > 0.5:
                category = model.categories_[reading.probabilities.argmax()]
                history.events[category] += 1
                day = event.time.astimezone(zone).date() if event.time else date.min
                history.days[category].add(day)
    return dict(found)
