"""The two acts that touch who a person is."""

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from askance.errors import NotFound
from askance.store.database import Database, upsert
from askance.store.tables.accounts import Account
from askance.store.tables.watch import ExpiredEvent, Person, WatchedEvent, WatchSettings
from askance.store.texts import reason_given
from askance.watch.alerts.expiry import take_turn
from askance.watch.alerts.pseudonyms import Pseudonyms
from askance.watch.review import queries, trail


def unmask(database: Database, actor: Account | None, pseudonym: str, reason: str) -> str:
    """The name, once its own transaction has put the unmasking on record."""
    reason = reason_given(reason)
    with database.transaction() as db:
        sealed = queries.person(db, pseudonym).sealed_name
        name = Pseudonyms.load(db).unseal(sealed)
        trail.record(db, actor, trail.UNMASK, pseudonym, reason)
    return name


def pseudonym_of(db: Session, user: str) -> str:
    """For erasure alone: to show it to anyone would be an unmasking."""
    if not db.get(WatchSettings, 1):
        raise NotFound("Nothing has been recorded in this database.")
    return Pseudonyms.load(db).of(user)


def erase(db: Session, actor: Account | None, pseudonym: str, reason: str) -> int:
    """Deletes a person with their events, alerts and widenings, and counts the events."""
    reason = reason_given(reason)
    take_turn(db)
    person = queries.person(db, pseudonym)
    theirs = WatchedEvent.person_id == person.id
    count = db.scalar(select(func.count(WatchedEvent.id)).where(theirs)) or 0
    # Or scanning the same log again would bring them back.
    keys = upsert(db, ExpiredEvent).from_select(["key"], select(WatchedEvent.key).where(theirs))
    db.execute(keys.on_conflict_do_nothing())
    db.execute(delete(Person).filter_by(id=person.id))
    trail.forget(db, pseudonym)
    trail.record(db, actor, trail.ERASE, trail.ERASED, reason)
    return count
