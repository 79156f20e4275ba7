"""The queue, an alert and a timeline. An event past its time is never shown, deleted or not."""

from collections.abc import Sequence
from datetime import timedelta

from sqlalchemy import ColumnElement, func, select
from sqlalchemy.orm import Session, joinedload

from askance.errors import NotFound
from askance.store.paging import Page, newest
from askance.store.tables.base import now
from askance.store.tables.watch import (
    Alert,
    AlertState,
    Person,
    WatchedEvent,
    WatchSettings,
    Widening,
)

EVENTS_A_PAGE = 50
_MOST_SUBJECTS = 20


def queue(db: Session, state: AlertState, before: int | None = None) -> Page[Alert]:
    query = select(Alert).filter_by(state=state).options(joinedload(Alert.person))
    return newest(db, query, Alert.id, before)


def counts(db: Session) -> dict[AlertState, int]:
    found = db.execute(select(Alert.state, func.count()).group_by(Alert.state))
    return dict.fromkeys(AlertState, 0) | dict(found.all())


def alert(db: Session, alert_id: int) -> Alert:
    if not (found := db.get(Alert, alert_id)):
        raise NotFound("There is no such alert. It may have expired.")
    return found


def person(db: Session, pseudonym: str) -> Person:
    query = select(Person).filter_by(pseudonym=pseudonym)
    if not (pseudonym.isascii() and pseudonym.isprintable() and (found := db.scalar(query))):
        raise NotFound("Nothing is recorded about such a person. It may have expired.")
    return found


def alerts_of(db: Session, person: Person) -> Sequence[Alert]:
    return db.scalars(select(Alert).filter_by(person_id=person.id).order_by(Alert.id.desc())).all()


def widenings(db: Session, person: Person) -> Sequence[Widening]:
    return db.scalars(select(Widening).filter_by(person_id=person.id).order_by(Widening.id)).all()


def events(db: Session, of: Alert | Person, page: int = 1) -> Page[WatchedEvent]:
    """The newest first by the log's clock, which need not be the order of recording."""
    query = select(WatchedEvent).where(kept(db, of))
    query = query.order_by(WatchedEvent.time.desc(), WatchedEvent.id.desc())
    rows = db.scalars(query.offset((page - 1) * EVENTS_A_PAGE).limit(EVENTS_A_PAGE + 1)).all()
    return Page(rows[:EVENTS_A_PAGE], page + 1 if rows[EVENTS_A_PAGE:] else None)


def levels(db: Session, of: Alert | Person) -> dict[int, int]:
    """How many events each level has."""
    query = (
        select(WatchedEvent.level, func.count()).where(kept(db, of)).group_by(WatchedEvent.level)
    )
    return dict(db.execute(query).all())


def subjects(db: Session, alert: Alert) -> list[str]:
    """What a profile could be widened by: the alert's own subject, then its evidence's."""
    query = select(WatchedEvent.subject).where(kept(db, alert)).group_by(WatchedEvent.subject)
    found = db.scalars(query.order_by(func.count().desc(), "subject").limit(_MOST_SUBJECTS))
    return [name for name in dict.fromkeys([alert.subject, *found]) if name]


def profiles(db: Session, alert: Alert) -> list[dict[str, list[str]]]:
    """Those that its evidence was judged against, the earliest first."""
    query = select(WatchedEvent.profile).where(kept(db, alert)).order_by(WatchedEvent.time)
    found = {str(profile): profile for profile in db.scalars(query) if profile is not None}
    return list(found.values())


def kept(db: Session, of: Alert | Person) -> ColumnElement[bool]:
    owner = WatchedEvent.alert_id if isinstance(of, Alert) else WatchedEvent.person_id
    days = db.scalar(select(WatchSettings.keep_days)) or 0
    return (owner == of.id) & (WatchedEvent.recorded > now() - timedelta(days=days))
