"""Forgetting. An event's time runs from when it was first recorded, whatever its own date."""

from datetime import timedelta

import sqlalchemy as sql
from sqlalchemy.orm import Session

from askance.errors import AskanceError
from askance.store.database import Database
from askance.store.tables.base import now
from askance.store.tables.watch import (
    Alert,
    ExpiredEvent,
    Person,
    WatchedEvent,
    WatchSettings,
    Widening,
)

LONGEST_DAYS = 3650
_EVENTS_AT_ONCE = 5000


def take_turn(db: Session) -> None:
    """Wait until no other transaction is changing events or alerts."""
    db.execute(sql.update(WatchSettings).values(id=1))


def keep_for(db: Session, days: int) -> None:
    """State how long events are kept. A shorter time holds for those already stored, too."""
    if not 1 <= days <= LONGEST_DAYS:
        raise AskanceError(f"Events can be kept for 1 to {LONGEST_DAYS:,} days, not {days}.")
    take_turn(db)
    db.execute(sql.update(WatchSettings).values(keep_days=days))


def expire(database: Database) -> int:
    """Delete the events that are due, and the alerts and people that have none left."""
    count = 0
    while True:
        with database.transaction() as db:
            if not (days := db.scalar(sql.select(WatchSettings.keep_days))):
                return count
            is_due = WatchedEvent.recorded <= now() - timedelta(days=days)
            due = sql.select(WatchedEvent.key).where(is_due)
            if not db.scalar(due.limit(1)):
                return count
            take_turn(db)
            if keys := db.scalars(due.limit(_EVENTS_AT_ONCE)).all():
                db.execute(sql.insert(ExpiredEvent), [{"key": key} for key in sorted(keys)])
                db.execute(sql.delete(WatchedEvent).where(WatchedEvent.key.in_(keys)))
                _delete_the_empty(db)
            count += len(keys)


def _delete_the_empty(db: Session) -> None:
    db.execute(sql.update(WatchSettings).where(~sql.exists(WatchedEvent.id)).values(norms=None))
    db.execute(sql.delete(Alert).where(~sql.exists().where(WatchedEvent.alert_id == Alert.id)))
    db.execute(
        sql.delete(Person).where(
            ~sql.exists().where(WatchedEvent.person_id == Person.id),
            ~sql.exists().where(Widening.person_id == Person.id),
        )
    )
