"""Signing up and in by password, and the limits on guessing.

Guesses at one name are limited from everywhere together, which a stranger could use to keep its
owner out. So a browser that has signed in before carries a mark, and is counted apart.
"""

import hmac
import ipaddress
from collections.abc import Sequence
from contextlib import suppress

from sqlalchemy import update
from sqlalchemy.orm import Session

from askance.community import accounts, credentials, names, passwords
from askance.community.rates import Rate
from askance.errors import AskanceError, Conflict, Forbidden, NotSignedIn, TooOften
from askance.store.database import Database
from askance.store.tables.accounts import Account

BY_CLIENT = Rate("failed sign-ins from your address", 50, 15)
BY_NAME_AND_CLIENT = Rate("failed sign-ins", 10, 15)
BY_NAME = Rate("failed sign-ins under that name", 100, 15)
BY_MARK = Rate("failed sign-ins from your browser", 10, 15)
CONFIRMATIONS = Rate("wrong passwords", 10, 15)
SUCCESSES = Rate("uses of your password", 60, 15)  # Each costs a hash.
SIGNUPS_BY_CLIENT = Rate("sign-ups from your address", 20, 60)
SIGNUPS_BY_NAME = Rate("sign-ups under that name", 10, 15)


def sign_up(database: Database, db: Session, name: str, password: str, client: str) -> Account:
    name = names.checked(name)
    if names.sounds_official(name):
        raise AskanceError("That name could pass for the service's own. Choose another.")
    passwords.check_new(password, name)
    SIGNUPS_BY_CLIENT.spend(database, client)
    SIGNUPS_BY_NAME.spend(database, names.skeleton(name))
    return accounts.add(db, name, password)


def sign_in(
    database: Database, db: Session, name: str, password: str, client: str, mark: str = ""
) -> Account:
    account, name = accounts.find(db, name), names.folded(name) or ""
    limits = [(BY_CLIENT, client), (BY_NAME_AND_CLIENT, f"{name} {client}"), (BY_NAME, name)]
    if account and account.password_hash and hmac.compare_digest(mark_of(account), _ascii(mark)):
        limits = [(BY_MARK, str(account.id))]
    if not (_is_right(database, db, account, password, limits) and account):
        raise NotSignedIn("The name or the password is wrong.")
    return account


def confirm(database: Database, db: Session, account: Account, password: str) -> None:
    """For what a borrowed session or a leaked token must not be enough for."""
    if not _is_right(database, db, account, password, [(CONFIRMATIONS, str(account.id))]):
        raise Forbidden("That is not your current password.")


def change_password(
    database: Database,
    db: Session,
    account: Account,
    old: str,
    new: str,
    *,
    keep: str,
    revoke_tokens: bool = True,
) -> None:
    """`keep` is the secret of the session or token that asked, which goes on working."""
    if account.identity:
        raise Conflict("You sign in through your organisation, and have no password here.")
    passwords.check_new(new, account.name)
    confirm(database, db, account, old)
    account.password_hash = passwords.hashed(new)
    credentials.end_others(db, account, keep, tokens_too=revoke_tokens)


def mark_of(account: Account) -> str:
    """It signs nobody in. Its key holds a random salt, so it reveals nothing of the password."""
    return hmac.digest((account.password_hash or "").encode(), b"known browser", "sha256").hex()


def network(client: str) -> str:
    """One IPv6 subscriber has a whole /64 to choose addresses from."""
    try:
        address = ipaddress.IPv6Address(client)
    except ValueError:
        return client
    return str(address.ipv4_mapped or ipaddress.IPv6Network((int(address), 64), strict=False))


def _is_right(
    database: Database,
    db: Session,
    account: Account | None,
    password: str,
    limits: Sequence[tuple[Rate, str]],
) -> bool:
    stored = account.password_hash if account else None
    for rate, who in limits:  # Beforehand, or guesses sent together would all get through.
        rate.spend(database, who)
    if not (passwords.matches(password, stored) and account and stored):
        return False
    SUCCESSES.spend(database, str(account.id))
    for rate, who in limits:
        with suppress(TooOften):
            rate.spend(database, who, -1)
    # Only if the password has not been changed meanwhile, and the lock keeps it so.
    unchanged = update(Account).filter_by(id=account.id, password_hash=stored)
    renewal = unchanged.values(password_hash=passwords.renewed(password, stored))
    return bool(db.scalar(renewal.returning(Account.id)))


def _ascii(text: str) -> str:
    return text if text.isascii() else ""
