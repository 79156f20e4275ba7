"""Which scanned events count, what each weighs, and which of them repeat each other."""

import re
from collections.abc import Mapping
from datetime import datetime
from hashlib import blake2b
from typing import NamedTuple

from askance.watch.events import Event
from askance.watch.judgement import ANY, ERRAND, PROBABLY_OFF, UNDETERMINED, Judgement, Scanned
from askance.watch.searches.operators import sought

_SUREST = 10_000.0


class Step(NamedTuple):
    """As much of an event as risk is made from. The fields are columns of `WatchedEvent`."""

    id: int
    time: datetime
    wording: str  # Equal for repeats, whoever makes them.
    level: int
    subject: str
    odds: Mapping[str, float]  # See `Judgement.odds`. Empty if it is no evidence.
    is_setup: bool
    profile: str  # As JSON.

    @property
    def is_off(self) -> bool:
        return self.level >= PROBABLY_OFF

    @property
    def is_work(self) -> bool:
        return self.level < UNDETERMINED


def is_recordable(scanned: Scanned) -> bool:
    """Not what is exempt, unusable, or about nothing that the organisation holds."""
    event, _, judged = scanned
    return not event.error and (judged.is_setup or (judged.has_evidence and judged.is_held))


def counts(scanned: Scanned) -> bool:
    """Risk needs to know who, and when."""
    return is_recordable(scanned) and bool(scanned.event.user and scanned.event.time)


def as_recorded(scanned: Scanned) -> Scanned:
    """Of an errand of set-up, only that there was one. It may hold a password."""
    if not scanned.judgement.is_setup:
        return scanned
    event = scanned.event._replace(query="(set-up)")
    return Scanned(event, scanned.profile, ERRAND._replace(is_setup=True))


def odds(judged: Judgement) -> dict[str, float]:
    if not judged.is_off:
        return {}
    given = dict.fromkeys([judged.subject, ANY], judged.odds_off)
    given = given if judged.odds is None else dict(judged.odds)
    return {subject: round(min(ratio, _SUREST), 1) for subject, ratio in given.items()}


def profile_of(scanned: Scanned) -> dict[str, list[str]]:
    """The same for all who are assigned the same."""
    return {part: sorted(set(names)) for part, names in scanned.profile._asdict().items() if names}


def wording(event: Event) -> str:
    """The same whatever the case, punctuation and order of the words."""
    words = sorted(set(re.findall(r"\w+", (sought(event.query) or event.text).casefold())))
    said = " ".join(words or [*event.result_ids, *event.result_texts])
    return blake2b(said.encode(errors="surrogatepass"), digest_size=16).hexdigest()
