"""The part of the audit trail that concerns watched people, which moderators do not see."""

from datetime import timedelta

from sqlalchemy import select, update
from sqlalchemy.orm import Session, joinedload

from askance.store.paging import Page, newest
from askance.store.tables.accounts import WATCHED, Account, AuditEntry
from askance.store.tables.base import now
from askance.store.tables.watch import WatchSettings

UNMASK, ERASE = "unmask", "erase"
ERASED = "(erased)"  # In place of a pseudonym, which the key could link to a name again.
_IS_WATCHED = AuditEntry.target.startswith(WATCHED)
_ON_IDENTITY = AuditEntry.action.in_([UNMASK, ERASE])


def record(db: Session, actor: Account | None, action: str, pseudonym: str, reason: str) -> None:
    target, actor_id = WATCHED + pseudonym, actor and actor.id
    db.add(AuditEntry(actor_id=actor_id, action=action, target=target, reason=reason))


def page(
    db: Session, before: int | None = None, *, decisions: bool = False, pseudonym: str = ""
) -> Page[AuditEntry]:
    """Unmaskings and erasures, and with `decisions` all else that reviewers did."""
    query = select(AuditEntry).options(joinedload(AuditEntry.actor)).where(_IS_WATCHED)
    if pseudonym:
        query = query.filter_by(target=WATCHED + pseudonym)
    return newest(db, query if decisions else query.where(_ON_IDENTITY), AuditEntry.id, before)


def forget(db: Session, pseudonym: str) -> None:
    """Who did what stays on record. To whom, and what was said of them, does not."""
    entries = update(AuditEntry).filter_by(target=WATCHED + pseudonym)
    db.execute(entries.values(target=WATCHED + ERASED, reason=""))


def expire_reasons(db: Session) -> None:
    """A decision's reason may quote the events, so it is kept no longer than one of them."""
    if settings := db.get(WatchSettings, 1):
        is_old = AuditEntry.created < now() - timedelta(days=settings.keep_days)
        stale = _IS_WATCHED, ~_ON_IDENTITY, is_old, AuditEntry.reason != ""
        db.execute(update(AuditEntry).where(*stale).values(reason=""))
