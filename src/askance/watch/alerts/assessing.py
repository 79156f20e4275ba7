"""Counting stored events into each person's risk, and keeping one alert for each episode."""

import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import chain

import sqlalchemy as sql
from sqlalchemy.orm import Session

from askance.files.batches import batched
from askance.store.database import Database
from askance.store.tables.watch import Alert, Person, WatchedEvent, WatchSettings, Widening
from askance.watch.alerts import history
from askance.watch.alerts.expiry import take_turn
from askance.watch.alerts.listing import WHOLE_ALERTS
from askance.watch.alerts.norms import Norms
from askance.watch.alerts.pseudonyms import Pseudonyms
from askance.watch.alerts.risk import Episode, Risk
from askance.watch.alerts.steps import Step

_PEOPLE_AT_ONCE = 50
_PEOPLE_REMEMBERED = 20_000
_IDS_AT_ONCE = 5000
# Learning reads every event. Waiting for them to grow by a share keeps its cost in proportion.
_GROWTH_BEFORE_RELEARNING = 0.2
_SECONDS_BEFORE_RELEARNING = 3600
_LOOKBACK = timedelta(days=14)  # What is learned later may show an episode this far back.


@dataclass
class _Progress:
    """Where one person's risk stood. It only saves replaying their events."""

    risk: Risk
    norms: Norms  # Those that it began with.
    assessed: int = 0
    events: int = 0
    replayed: int = 0  # How many of them it began with.
    alerts: dict[Episode, int] = field(default_factory=dict)

    def add(self, steps: Iterable[Step]) -> dict[Episode, datetime]:
        """The episodes that they begin or add to, each with its latest time."""
        episodes = {}
        for step in steps:
            self.assessed, self.events = max(self.assessed, step.id), self.events + 1
            if episode := self.risk.add(step):
                episodes[episode] = step.time
        return episodes


class Assessor:
    def __init__(self, database: Database, pseudonyms: Pseudonyms, threshold: float) -> None:
        self._database, self._pseudonyms, self._threshold = database, pseudonyms, threshold
        self._progress: dict[int, _Progress] = {}
        self._oldest: int | None = None
        self._norms = Norms()
        self._relearn_at = self._relearn_at_event = 0.0

    def assess(self) -> list[Alert]:
        """The new alerts of everyone with events that have not been counted, by any process."""
        self._learn_when_due()
        alerts: list[Alert] = []
        waiting = sql.select(Person).where(Person.waiting).order_by(Person.id)
        last = 0
        while True:
            try:
                with self._database.transaction() as db:
                    take_turn(db)
                    self._drop_stale_progress(db)
                    people = db.scalars(
                        waiting.where(Person.id > last).limit(_PEOPLE_AT_ONCE)
                    ).all()
                    if not people:
                        return sorted(alerts, key=lambda alert: (alert.time, alert.uid))
                    alerts += self._assess_all(db, people)
                    last = people[-1].id
            except BaseException:
                self._progress.clear()  # It is ahead of what was committed.
                raise

    def _learn_when_due(self) -> None:
        """Outside any turn, so that other scans and reviewers need not wait."""
        with self._database.session() as db:
            if not db.scalar(sql.select(Person.id).where(Person.waiting).limit(1)):
                return
            oldest = db.scalar(sql.select(sql.func.min(WatchedEvent.id))) or 0
            newest = db.scalar(sql.select(sql.func.max(WatchedEvent.id))) or 0
            if newest < self._relearn_at_event and time.monotonic() < self._relearn_at:
                return
            self._norms = history.learn_norms(db)
        self._relearn_at_event = newest + _GROWTH_BEFORE_RELEARNING * (newest - oldest)
        self._relearn_at = time.monotonic() + _SECONDS_BEFORE_RELEARNING
        with self._database.transaction() as db:
            db.execute(sql.update(WatchSettings).values(norms=self._norms.stored()))

    def _drop_stale_progress(self, db: Session) -> None:
        oldest = db.scalar(sql.select(sql.func.min(WatchedEvent.id)))
        if oldest != self._oldest or len(self._progress) > _PEOPLE_REMEMBERED:
            self._progress.clear()
        self._oldest = oldest

    def _assess_all(self, db: Session, people: Sequence[Person]) -> Sequence[Alert]:
        by_id, widened = {person.id: person for person in people}, defaultdict(set)
        added = sql.select(Widening.person_id, Widening.name).where(Widening.person_id.in_(by_id))
        for person_id, name in db.execute(added):
            widened[person_id].add(name)
        is_new = (
            Person.id.in_(by_id),
            WatchedEvent.person_id == Person.id,
            WatchedEvent.id > Person.assessed,
        )
        raised = []
        with db.no_autoflush:
            counted = [
                (by_id[id], *self._count(db, by_id[id], widened[id], new))
                for id, new in history.steps_by_person(db, *is_new)
            ]
            for person, since, episodes in counted:
                raised += self._alert(db, person, since, episodes)
        for person in people:
            person.waiting = False
        return db.scalars(WHOLE_ALERTS.where(Alert.id.in_(raised))).all() if raised else []

    def _count(
        self, db: Session, person: Person, widened: set[str], new: Iterator[Step]
    ) -> tuple[datetime, dict[Episode, datetime]]:
        """The time of the first new event, and the episodes that may have changed."""
        progress, first = self._progress.get(person.id), next(new)
        steps: Iterable[Step] = chain([first], new)
        if (
            progress
            and progress.assessed == person.assessed  # Or another process has been here.
            and progress.risk.widened == widened
            and progress.events < 2 * progress.replayed  # A young log's norms are rough.
            and not (progress.risk.time and first.time < progress.risk.time)  # Or it came late.
        ):
            progress.risk.norms = self._norms
            episodes = progress.add(steps)
            # Before a new alert, earlier events get the benefit of what was learned since.
            if progress.norms is self._norms or episodes.keys() <= progress.alerts.keys():
                return first.time, episodes
        if person.assessed:
            steps = history.steps_where(db, WatchedEvent.person_id == person.id)
        risk = Risk(self._threshold, self._norms, widened)
        progress = self._progress[person.id] = _Progress(risk, self._norms)
        episodes = progress.add(steps)
        progress.replayed = progress.events
        return first.time, episodes

    def _alert(
        self, db: Session, person: Person, since: datetime, episodes: dict[Episode, datetime]
    ) -> list[int]:
        progress, raised = self._progress[person.id], []
        person.assessed = progress.assessed
        for episode, latest in episodes.items():
            alert_id = progress.alerts.get(episode) or _alert_of(db, episode)
            if not alert_id:
                if latest < since - _LOOKBACK:  # It was passed over then, and is no news now.
                    continue
                raised.append(alert_id := self._raise(db, person, episode))
            progress.alerts[episode] = alert_id
            _extend(db, alert_id, episode)
        return raised

    def _raise(self, db: Session, person: Person, episode: Episode) -> int:
        step = episode.raised_by
        key = db.get_one(WatchedEvent, step.id).key
        alert = sql.insert(Alert).values(
            uid=self._pseudonyms.digest("alert", key),
            person_id=person.id,
            subject=episode.subject,
            time=step.time,
            risk=round(episode.risk, 2),
            peak=round(episode.peak, 2),
            threshold=self._threshold,
        )
        return db.execute(alert.returning(Alert.id)).scalar_one()


def _alert_of(db: Session, episode: Episode) -> int | None:
    """Episodes in one subject that share an event are one, however late events have moved them."""
    first = sql.select(sql.func.min(Alert.id)).join_from(WatchedEvent, Alert)
    for ids in batched(episode.evidence, _IDS_AT_ONCE):
        shared = WatchedEvent.id.in_(ids), Alert.subject == episode.subject
        if alert_id := db.scalar(first.where(*shared)):
            return alert_id
    return db.scalar(first.where(WatchedEvent.id == episode.raised_by.id))  # None raises two.


def _extend(db: Session, alert_id: int, episode: Episode) -> None:
    """Move the episode's evidence to its alert."""
    run, peak = db.connection().execute, round(episode.peak, 2)
    for ids in batched(episode.evidence, _IDS_AT_ONCE):
        loose = WatchedEvent.id.in_(ids), WatchedEvent.alert_id.is_(None)
        run(sql.update(WatchedEvent).where(*loose).values(alert_id=alert_id))
    run(sql.update(Alert).where(Alert.id == alert_id, Alert.peak < peak).values(peak=peak))
    episode.evidence.clear()
