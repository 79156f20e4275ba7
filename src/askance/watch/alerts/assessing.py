"""Counting stored events into each person's risk, and keeping one alert for each episode."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

import sqlalchemy as sql
from sqlalchemy.orm import Session

from askance.files.batches import batched
from askance.store.database import Database
from askance.store.tables.watch import Alert, Person, WatchedEvent
from askance.watch.alerts.expiry import take_turn
from askance.watch.alerts.listing import WHOLE_ALERTS
from askance.watch.alerts.pseudonyms import Pseudonyms
from askance.watch.alerts.risk import Episode, Risk, Step

_PEOPLE_AT_ONCE = 50
_PEOPLE_REMEMBERED = 20_000
_IDS_AT_ONCE = 5000
_STEP = [getattr(WatchedEvent, name) for name in Step._fields]


@dataclass
class _Progress:
    """Where one person's risk stood. It only saves replaying their events."""

    risk: Risk
    assessed: int = 0
    alerts: dict[Episode, int] = field(default_factory=dict)


class Assessor:
    def __init__(self, database: Database, pseudonyms: Pseudonyms, threshold: float) -> None:
        self._database, self._pseudonyms, self._threshold = database, pseudonyms, threshold
        self._progress: dict[int, _Progress] = {}
        self._oldest: int | None = None

    def assess(self) -> list[Alert]:
        """The new alerts of everyone with events that have not been counted, by any process."""
        alerts: list[Alert] = []
        waiting = sql.select(Person).where(Person.waiting).order_by(Person.id)
        last = 0
        while True:
            try:
                with self._database.transaction() as db:
                    take_turn(db)
                    self._notice_expiry(db)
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

    def _notice_expiry(self, db: Session) -> None:
        oldest = db.scalar(sql.select(sql.func.min(WatchedEvent.id)))
        if oldest != self._oldest or len(self._progress) > _PEOPLE_REMEMBERED:
            self._progress.clear()
        self._oldest = oldest

    def _assess_all(self, db: Session, people: Sequence[Person]) -> Sequence[Alert]:
        rows = db.execute(
            sql.select(WatchedEvent.person_id, *_STEP)
            .join(Person)
            .where(Person.id.in_([p.id for p in people]), WatchedEvent.id > Person.assessed)
            .order_by(WatchedEvent.person_id, WatchedEvent.time, WatchedEvent.id)
        )
        new: dict[int, list[Step]] = defaultdict(list)
        for person_id, *step in rows:
            new[person_id].append(Step(*step))
        raised = []
        with db.no_autoflush:
            for person in people:
                person.waiting = False
                raised += self._assess(db, person, new[person.id]) if new[person.id] else []
        return db.scalars(WHOLE_ALERTS.where(Alert.id.in_(raised))).all() if raised else []

    def _assess(self, db: Session, person: Person, new: list[Step]) -> list[int]:
        progress, steps = self._progress.get(person.id), new
        if (
            not progress
            or progress.assessed != person.assessed  # Another process has been here.
            or (progress.risk.time and new[0].time < progress.risk.time)  # An event came late.
        ):
            progress = self._progress[person.id] = _Progress(Risk(self._threshold))
            steps = _history(db, person) if person.assessed else new
        episodes = {episode: step for step in steps if (episode := progress.risk.add(step))}
        progress.assessed = person.assessed = max(step.id for step in new)
        raised = []
        for episode, latest in episodes.items():
            alert_id = progress.alerts.get(episode) or _alert_of(db, episode)
            if not alert_id:
                if latest.time < new[0].time:  # It was passed over then, and nothing has changed.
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


def _history(db: Session, person: Person) -> list[Step]:
    query = sql.select(*_STEP).where(WatchedEvent.person_id == person.id)
    return [Step(*row) for row in db.execute(query.order_by(WatchedEvent.time, WatchedEvent.id))]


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
