"""Deciding an alert, and widening a profile. Each act has a reason, and is in the trail."""

from sqlalchemy import delete, update
from sqlalchemy.orm import Session

from askance.errors import AskanceError, Conflict
from askance.store.database import upsert
from askance.store.tables.accounts import Account
from askance.store.tables.base import now
from askance.store.tables.watch import Alert, AlertState, Person, Widening
from askance.store.texts import reason_given
from askance.watch.review import queries, trail

_ACTIONS = {
    AlertState.CONFIRMED: "confirm",
    AlertState.DISMISSED: "dismiss",
    AlertState.OPEN: "reopen",
}


def version(alert: Alert) -> str:
    """It changes with each decision."""
    return alert.decided.isoformat() if alert.decided else ""


def decide(
    db: Session, reviewer: Account, alert: Alert, state: AlertState, reason: str, seen: str = ""
) -> None:
    """`seen` is the `version` that the reviewer read, so that none overwrites another unawares."""
    reason = reason_given(reason)
    is_possible = seen == version(alert) and (alert.state, state).count(AlertState.OPEN) == 1
    change = (
        update(Alert)
        .filter_by(id=alert.id, state=alert.state, decided=alert.decided)
        .values(state=state, reviewer_id=reviewer.id, decided=now(), note=reason)
        .returning(Alert.id)
        .execution_options(synchronize_session=False)
    )
    is_saved = is_possible and db.scalar(change)
    db.expire(alert)
    if not is_saved:
        raise Conflict("This alert was decided or reopened meanwhile, so nothing was saved.")
    trail.record(
        db, reviewer, f"{_ACTIONS[state]} alert {alert.id}", alert.person.pseudonym, reason
    )


def widen(
    db: Session, reviewer: Account, alert: Alert, name: str, reason: str, seen: str = ""
) -> None:
    """Dismisses the alert, and adds one of its subjects to the profile for later scans."""
    if name not in queries.subjects(db, alert):  # A model would not know a mistyped one.
        raise AskanceError("Choose one of the subjects of this alert's evidence.")
    decide(db, reviewer, alert, AlertState.DISMISSED, reason, seen)
    row = {"person_id": alert.person_id, "name": name, "reviewer_id": reviewer.id}
    db.execute(upsert(db, Widening).values(row).on_conflict_do_nothing())
    trail.record(db, reviewer, "widen profile", alert.person.pseudonym, _about(name, reason))


def narrow(db: Session, reviewer: Account, person: Person, widening_id: int, reason: str) -> None:
    """Undoes a widening."""
    reason = reason_given(reason)
    undone = delete(Widening).filter_by(id=widening_id, person_id=person.id)
    if (name := db.scalar(undone.returning(Widening.name))) is None:
        raise Conflict("That widening has been undone already.")
    trail.record(db, reviewer, "undo widening", person.pseudonym, _about(name, reason))


def _about(subject: str, reason: str) -> str:
    """The subject goes with the reason, in order to expire with it."""
    return f"{subject}: {reason_given(reason)}"
