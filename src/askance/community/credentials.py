"""Sessions and API tokens."""

import hashlib
import secrets
from datetime import timedelta

from sqlalchemy import delete, or_, select
from sqlalchemy.orm import Session

from askance.store.tables.accounts import Account, Credential
from askance.store.tables.base import now

SESSION_LIFE = timedelta(days=30)


def start_session(db: Session, account: Account) -> str:
    db.execute(delete(Credential).where(Credential.expires < now()))
    secret = secrets.token_urlsafe()
    expires = now() + SESSION_LIFE
    db.add(Credential(account=account, digest=digest(secret), is_session=True, expires=expires))
    return secret


def issue_token(db: Session, account: Account, label: str) -> tuple[Credential, str]:
    secret = f"askance_{secrets.token_urlsafe()}"  # The prefix lets scanners find a leaked one.
    token = Credential(account=account, digest=digest(secret), is_session=False, label=label)
    db.add(token)
    db.flush()
    return token, secret


def holder(db: Session, secret: str, *, is_session: bool) -> Account | None:
    return db.scalar(
        select(Account)
        .join(Credential)
        .where(Credential.digest == digest(secret), Credential.is_session == is_session)
        .where(or_(Credential.expires.is_(None), Credential.expires > now()))
    )


def digest(secret: str) -> str:
    """A secret is random and long, so a quick hash guards it as well as a slow one."""
    return hashlib.sha256(secret.encode()).hexdigest()
