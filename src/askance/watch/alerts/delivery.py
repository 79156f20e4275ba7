"""Getting each alert to each destination once. The database remembers what is still owed."""

import json
from collections.abc import Iterable
from dataclasses import astuple
from typing import Any, NamedTuple

import sqlalchemy as sql
from filelock import FileLock
from sqlalchemy.orm import Session

from askance.store.database import Database
from askance.store.home import home
from askance.store.tables.base import now
from askance.store.tables.watch import Alert, AlertState, Delivery, Widening
from askance.watch.alerts.destinations import Destination, Rejected, Undelivered
from askance.watch.alerts.expiry import expire, take_turn
from askance.watch.alerts.listing import WHOLE_ALERTS
from askance.watch.alerts.pseudonyms import Pseudonyms

_IS_WIDENED = sql.exists().where(
    Widening.person_id == Alert.person_id, Widening.name == Alert.subject
)
_IS_WANTED = sql.or_(
    Alert.state == AlertState.CONFIRMED, sql.and_(Alert.state == AlertState.OPEN, ~_IS_WIDENED)
)
_IS_OWED = sql.and_(Delivery.delivered.is_(None), _IS_WANTED)


class Outcome(NamedTuple):
    destination: str  # Safe to show.
    sent: int
    undelivered: int
    problem: str


def deliver(database: Database, destinations: Iterable[Destination]) -> list[Outcome]:
    """Send each the alerts that it has not had, unless dismissed, or in a subject added since."""
    with database.session() as db:
        if not db.scalar(sql.select(Alert.id).limit(1)):
            return []
        pseudonyms = Pseudonyms.load(db)
    keyed = {pseudonyms.digest("destination", f"{d.format} {d.place}"): d for d in destinations}
    with database.transaction() as db:
        take_turn(db)
        for key, destination in keyed.items():
            _owe(db, key, pseudonyms.seal(json.dumps(astuple(destination))))
    return [_send_owed(database, key, destination) for key, destination in keyed.items()]


def owed_destinations(database: Database) -> list[Destination]:
    """The files and webhooks that an earlier run could not deliver to."""
    expire(database)
    query = sql.select(Delivery.destination, Delivery.sealed_destination).join(Alert)
    with database.session() as db:
        if not (owed := dict(db.execute(query.where(_IS_OWED)).all())):
            return []
        pseudonyms = Pseudonyms.load(db)
    destinations = [Destination(*json.loads(pseudonyms.unseal(each))) for each in owed.values()]
    return [each for each in destinations if each.place != "-"]


def _owe(db: Session, key: str, sealed: str) -> None:
    owed = Delivery.destination == key, Delivery.delivered.is_(None)
    db.execute(sql.update(Delivery).where(*owed).values(sealed_destination=sealed))  # A new token.
    known = sql.exists().where(Delivery.alert_id == Alert.id, Delivery.destination == key)
    if ids := db.scalars(sql.select(Alert.id).where(_IS_WANTED, ~known)).all():
        rows = [{"alert_id": id, "destination": key, "sealed_destination": sealed} for id in ids]
        db.execute(sql.insert(Delivery), rows)


def _send_owed(database: Database, key: str, destination: Destination) -> Outcome:
    owed = sql.select(Alert.id).join(Delivery).where(Delivery.destination == key, _IS_OWED)
    sent, problem = 0, ""
    # The database's lock would hold up scans and reviewers while a webhook is slow.
    with FileLock(home() / "locks" / key):
        with database.session() as db:
            ids = db.scalars(owed.order_by(Alert.time, Alert.uid)).all()
        if not ids:
            return Outcome(destination.name, 0, 0, "")
        try:
            with destination.opened() as send:
                for id in ids:
                    with database.session() as db:
                        alert = db.scalar(WHOLE_ALERTS.where(Alert.id == id))
                    try:
                        if alert and alert.evidence:  # It may have expired meanwhile.
                            send(alert)
                    except Rejected as error:
                        problem = str(error)
                        continue
                    done = {"delivered": now(), "sealed_destination": "", "problem": ""}
                    _note(database, key, Delivery.alert_id == id, done)
                    sent += 1
        except Undelivered as error:
            problem = str(error)
        if problem:
            _note(database, key, Delivery.delivered.is_(None), {"problem": problem})
    return Outcome(destination.name, sent, len(ids) - sent, problem)


def _note(
    database: Database, key: str, which: sql.ColumnElement[bool], values: dict[str, Any]
) -> None:
    with database.transaction() as db:
        db.execute(sql.update(Delivery).where(Delivery.destination == key, which).values(values))
