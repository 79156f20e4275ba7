"""The two acts that touch who a person is."""

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from askance.errors import NotFound
from askance.store.database import Database, upsert
from askance.store.tables.accounts import Account
from askance.store.tables.watch import ExpiredEvent, Person, WatchedEvent, WatchSettings
from askance.store.texts import reason_given
from askance.watch import events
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


def pseudonyms_of(db: Session, user: str) -> list[str]:
    """By a profile's name or the log's. For erasure alone: to show one would be an unmasking."""
    if not db.get(WatchSettings, 1):
        raise NotFound("Nothing has been recorded in this database.")
    own, wanted = Pseudonyms.load(db).of(user), events.person(user)
    found = [each for each, name in _names(db) if each == own or events.person(name) == wanted]
    if not found:
        raise NotFound(
            "Nothing is recorded under that name. It may have expired; or, if the person has a"
            " profile, give the name that it has there."
        )
    return found


def recorded_names(database: Database) -> list[str]:
    """For a scan to tell namesakes apart, and never to be shown."""
    with database.session() as db:
        return [name for _, name in _names(db)]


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


def _names(db: Session) -> list[tuple[str, str]]:
    key = Pseudonyms.load(db)
    people = db.execute(select(Person.pseudonym, Person.sealed_name))
    return [(pseudonym, key.unseal(sealed)) for pseudonym, sealed in people]
