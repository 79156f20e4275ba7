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
_UNDO = "undo widening"
_MEANWHILE = "This alert was decided or reopened meanwhile, so nothing was saved."


def version(alert: Alert) -> str:
    """It changes with each decision."""
    return alert.decided.isoformat() if alert.decided else ""


def decide(
    db: Session, reviewer: Account, alert: Alert, state: AlertState, reason: str, seen: str = ""
) -> bool:
    """False if the reviewer has made this very decision already, as with a double click.

    `seen` is the `version` that they read, so that none overwrites another unawares.
    """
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
    if is_saved:
        action = f"{_ACTIONS[state]} alert {alert.id}"
        trail.record(db, reviewer, action, alert.person.pseudonym, reason)
    elif (alert.state, alert.reviewer_id, alert.note) != (state, reviewer.id, reason):
        raise Conflict(_MEANWHILE)
    return bool(is_saved)


def widen(
    db: Session, reviewer: Account, alert: Alert, name: str, reason: str, seen: str = ""
) -> None:
    """Dismisses the alert, and adds one of its subjects to the profile for later scans."""
    if name not in queries.subjects(db, alert):  # A model would not know a mistyped one.
        raise AskanceError("Choose one of the subjects of this alert's evidence.")
    if decide(db, reviewer, alert, AlertState.DISMISSED, reason, seen):
        row = {"person_id": alert.person_id, "name": name, "reviewer_id": reviewer.id}
        db.execute(upsert(db, Widening).values(row).on_conflict_do_nothing())
        trail.record(db, reviewer, "widen profile", alert.person.pseudonym, _about(name, reason))
    elif name not in (each.name for each in queries.widenings(db, alert.person)):
        raise Conflict(_MEANWHILE)


def narrow(db: Session, reviewer: Account, person: Person, widening_id: int, reason: str) -> None:
    """Undoes a widening. The same request again does nothing."""
    reason = reason_given(reason)
    undone = delete(Widening).filter_by(id=widening_id, person_id=person.id)
    if (name := db.scalar(undone.returning(Widening.name))) is not None:
        trail.record(db, reviewer, _UNDO, person.pseudonym, _about(name, reason))
    elif not any(
        (each.actor_id, each.action) == (reviewer.id, _UNDO) and each.reason.endswith(f": {reason}")
        for each in trail.page(db, decisions=True, pseudonym=person.pseudonym).items[:1]
    ):
        raise Conflict("That widening has been undone already.")


def _about(subject: str, reason: str) -> str:
    """The subject goes with the reason, in order to expire with it."""
    return f"{subject}: {reason_given(reason)}"
