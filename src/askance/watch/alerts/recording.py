"""Storing judged events under pseudonyms, each once."""

import time
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

import sqlalchemy as sql
from sqlalchemy.orm import Session

from askance.errors import AskanceError
from askance.files.batches import batched
from askance.store.database import Database
from askance.store.tables.base import now
from askance.store.tables.watch import Alert, ExpiredEvent, Person, WatchedEvent, Widening
from askance.store.texts import UNSTORABLE
from askance.watch.alerts.assessing import Assessor
from askance.watch.alerts.budget import threshold_for
from askance.watch.alerts.expiry import expire, keep_for, take_turn
from askance.watch.alerts.masking import masked
from askance.watch.alerts.pseudonyms import Pseudonyms
from askance.watch.alerts.risk import LOWEST_THRESHOLD
from askance.watch.alerts.steps import as_recorded, counts, is_recordable, odds, profile_of, wording
from askance.watch.events import Event, Profile
from askance.watch.judgement import Scanned

EXCERPT = 300  # Characters of a query or document.
_EVENTS_AT_ONCE = 2000
_SECONDS_BETWEEN_EXPIRIES = 3600
_SECONDS_WIDENINGS_CACHED = 1


class Recorder:
    """`record` is `store` and then `assess`. Store a whole log first, and its order is no matter.

    `keep_days` is remembered in the database, so it need be given only once.
    """

    def __init__(
        self, database: Database, *, threshold: float | None = None, keep_days: int | None = None
    ) -> None:
        self.threshold = threshold_for() if threshold is None else threshold
        if not LOWEST_THRESHOLD <= self.threshold < float("inf"):
            raise AskanceError(
                f"The threshold must be at least {LOWEST_THRESHOLD}, so that no one event alerts."
            )
        self.database = database
        self.stored = 0
        self.unplaced = 0  # Events that were left out for want of a user or a time.
        self.withheld = 0  # Errands, and searches about nothing that the organisation holds.
        with database.transaction() as db:
            self.pseudonyms = Pseudonyms.load(db, create=True)
            if keep_days is not None:
                keep_for(db, keep_days)
        self._pseudonym = lru_cache(100_000)(self.pseudonyms.of)
        self._assessor = Assessor(database, self.pseudonyms, self.threshold)
        self._widenings: dict[str, list[str]] = {}
        self._next_expiry = self._next_widenings = 0.0
        self.expire_when_due()

    def record(self, scanned: Iterable[Scanned]) -> list[Alert]:
        """The new alerts. Events recorded before, or not recordable, change nothing."""
        self.store(scanned)
        return self.assess()

    def store(self, scanned: Iterable[Scanned]) -> None:
        self.expire_when_due()
        for batch in batched(scanned, _EVENTS_AT_ONCE):
            self.unplaced += sum(is_recordable(s) and not counts(s) for s in batch)
            self.withheld += sum(not (is_recordable(s) or s.judgement.is_held) for s in batch)
            by_key: dict[str, Scanned] = {}
            for each in filter(counts, batch):
                if not each.event.key:
                    raise AskanceError("An event needs a key in order to be recorded.")
                by_key.setdefault(self.pseudonyms.digest("event", each.event.key), each)
            if by_key:
                with self.database.transaction() as db:
                    self._store(db, by_key)

    def assess(self) -> list[Alert]:
        return self._assessor.assess()

    def expire_when_due(self) -> None:
        if time.monotonic() >= self._next_expiry:
            expire(self.database)
            self._next_expiry = time.monotonic() + _SECONDS_BETWEEN_EXPIRIES

    def widenings(self, user: str) -> Profile:
        """What reviewers added to this person's profile."""
        if time.monotonic() >= self._next_widenings:
            self._widenings = {}
            query = sql.select(Person.pseudonym, Widening.name).join(Widening)
            with self.database.session() as db:
                for pseudonym, name in db.execute(query.order_by(Widening.id)):
                    self._widenings.setdefault(pseudonym, []).append(name)
            self._next_widenings = time.monotonic() + _SECONDS_WIDENINGS_CACHED
        return Profile(tuple(self._widenings.get(self._pseudonym(user), ())))

    def _store(self, db: Session, by_key: dict[str, Scanned]) -> None:
        take_turn(db)
        for column in (WatchedEvent.key, ExpiredEvent.key):
            for key in db.scalars(sql.select(column).where(column.in_(list(by_key)))):
                del by_key[key]
        if not by_key:
            return
        ids = self._people(db, [each.event for each in by_key.values()])
        recorded = now()
        rows = [
            self._row(each) | {"key": key, "person_id": ids[each.event.user], "recorded": recorded}
            for key, each in by_key.items()
        ]
        db.connection().execute(sql.insert(WatchedEvent), rows)
        strayed = {ids[each.event.user] for each in by_key.values() if odds(each.judgement)}
        db.execute(sql.update(Person).where(Person.id.in_(strayed)).values(waiting=True))
        self.stored += len(rows)
        self._next_widenings = 0.0

    def _people(self, db: Session, events: Sequence[Event]) -> dict[str, int]:
        names = {self._pseudonym(e.user): e.logged_as or e.user for e in events}
        query = sql.select(Person.pseudonym, Person.id).where(Person.pseudonym.in_(list(names)))
        ids = dict(db.execute(query).all())
        # As they appear, or the key would decide whom the noise is learned from.
        if new := [pseudonym for pseudonym in names if pseudonym not in ids]:
            rows = [{"pseudonym": p, "sealed_name": self.pseudonyms.seal(names[p])} for p in new]
            db.execute(sql.insert(Person), rows)
            ids = dict(db.execute(query).all())
        return {event.user: ids[self._pseudonym(event.user)] for event in events}

    def _row(self, scanned: Scanned) -> dict[str, Any]:
        event, _, judgement = scanned = as_recorded(scanned)
        pseudonym = self._pseudonym(event.user)
        said = [(event.query or event.text)[: 2 * EXCERPT], *judgement.reasons]
        names = (event.user, event.logged_as, *event.aliases)
        text, *reasons = map(_storable, masked(said, names, pseudonym))
        return {
            "time": event.time,
            "is_search": bool(event.query) or not event.text,
            "text": text[:EXCERPT],
            "wording": self.pseudonyms.digest("wording", wording(event)),
            "level": judgement.level,
            "off_topic": judgement.off_topic,
            "odds": {_storable(subject): ratio for subject, ratio in odds(judgement).items()},
            "is_setup": judgement.is_setup,
            "subject": _storable(judgement.subject),
            "reasons": reasons,
            "profile": {
                part: list(map(_storable, each)) for part, each in profile_of(scanned).items()
            },
        }


def _storable(text: str) -> str:
    return UNSTORABLE.sub("\ufffd", text)
