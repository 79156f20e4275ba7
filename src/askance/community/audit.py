"""The trail of who used which power, and why."""

from sqlalchemy.orm import Session

from askance.store.tables.accounts import Account, AuditEntry


def record(
    db: Session,
    actor: Account | None,
    action: str,
    target: str,
    reason: str = "",
    site: str | None = None,
    member_id: int | None = None,
) -> None:
    """No actor means the command line. `site` and `member_id` outlast a text that is deleted."""
    subject = {"target": target, "site": site, "member_id": member_id}
    db.add(AuditEntry(actor=actor, action=action, reason=reason, **subject))
