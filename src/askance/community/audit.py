"""The trail of who used which power, and why."""

from collections.abc import Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session, joinedload

from askance.store.tables.accounts import Account, AuditEntry


def record(db: Session, actor: Account | None, action: str, target: str, reason: str = "") -> None:
    """No actor means the command line."""
    db.add(AuditEntry(actor=actor, action=action, target=target, reason=reason))


def entries(db: Session, before: int | None = None, limit: int = 50) -> Sequence[AuditEntry]:
    query = select(AuditEntry).options(joinedload(AuditEntry.actor))
    if before:
        query = query.where(AuditEntry.id < before)
    return db.scalars(query.order_by(AuditEntry.id.desc()).limit(limit)).all()
