"""The trail of who used which power, and why."""

from sqlalchemy.orm import Session

from askance.store.tables.accounts import Account, AuditEntry


def record(db: Session, actor: Account | None, action: str, target: str, reason: str = "") -> None:
    """No actor means the command line."""
    db.add(AuditEntry(actor=actor, action=action, target=target, reason=reason))
