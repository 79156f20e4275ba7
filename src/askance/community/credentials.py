"""Sessions and API tokens."""

import hashlib
import secrets
from collections.abc import Sequence
from datetime import timedelta

from sqlalchemy import delete, or_, select
from sqlalchemy.orm import Session

from askance.errors import Conflict, NotFound
from askance.store.tables.accounts import Account, Credential
from askance.store.tables.base import now
from askance.store.texts import typed

SESSION_LIFE = timedelta(days=30)
# The provider never says that someone has left, so what rests on its word must run out.
OPENID_SESSION_LIFE, OPENID_TOKEN_LIFE = timedelta(hours=12), timedelta(days=90)
MOST_TOKENS, LONGEST_LABEL = 50, 100
_IS_TOKEN = ~Credential.is_session


def start_session(db: Session, account: Account) -> str:
    db.execute(delete(Credential).where(Credential.expires < now()))
    secret = secrets.token_urlsafe()
    expires = now() + (OPENID_SESSION_LIFE if account.identity else SESSION_LIFE)
    db.add(Credential(account=account, digest=digest(secret), is_session=True, expires=expires))
    return secret


def issue_token(db: Session, account: Account, label: str) -> tuple[Credential, str]:
    label = typed(label, "The label", LONGEST_LABEL)
    if len(tokens(db, account)) >= MOST_TOKENS:
        raise Conflict(f"You have {MOST_TOKENS} tokens, which is the limit. Revoke one first.")
    secret = f"askance_{secrets.token_urlsafe()}"  # The prefix lets scanners find a leaked one.
    token = Credential(account=account, digest=digest(secret), is_session=False, label=label)
    token.expires = now() + OPENID_TOKEN_LIFE if account.identity else None
    db.add(token)
    db.flush()
    return token, secret


def tokens(db: Session, account: Account) -> Sequence[Credential]:
    own = select(Credential).where(Credential.account_id == account.id, _IS_TOKEN)
    return db.scalars(own.order_by(Credential.id.desc())).all()


def revoke_token(db: Session, account: Account, token_id: int) -> None:
    own = delete(Credential).filter_by(id=token_id, account_id=account.id).where(_IS_TOKEN)
    if not db.scalar(own.returning(Credential.id)):
        raise NotFound("You have no such token.")


def end(db: Session, secret: str) -> None:
    db.execute(delete(Credential).where(Credential.digest == digest(secret)))


def end_others(db: Session, account: Account, keep: str = "", *, tokens_too: bool = True) -> None:
    """`keep` is the secret of the one session or token to spare."""
    others = delete(Credential).filter_by(account_id=account.id)
    others = others.where(Credential.digest != digest(keep))
    db.execute(others if tokens_too else others.where(Credential.is_session))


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
