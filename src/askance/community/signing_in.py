"""Signing up and in by password, and the limits on guessing.

Only whoever guessed is ever refused, or a stranger could keep a member out. When one name is
guessed at from many places, each gets fewer tries. A browser that has signed in before carries a
mark, and is counted apart from its address.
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
BY_NAME = Rate("failed sign-ins under that name", 100, 15)  # Past it, the next one holds too.
BY_NAME_AND_NETWORK = Rate("failed sign-ins from your network", 3, 15)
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
    limits = [(BY_CLIENT, client), (BY_NAME_AND_CLIENT, f"{name} {client}")]
    if account and account.password_hash and hmac.compare_digest(mark_of(account), _ascii(mark)):
        limits = [(BY_MARK, str(account.id))]
    elif BY_NAME.is_spent(database, name):
        limits.append((BY_NAME_AND_NETWORK, f"{name} {_wider_network(client)}"))
    if not (_is_right(database, account, password, limits) and account):
        with suppress(TooOften):
            BY_NAME.spend(database, name)
        raise NotSignedIn("The name or the password is wrong.")
    return _locked_if_unchanged(db, account, password)


def confirm(database: Database, db: Session, account: Account, password: str) -> None:
    """For what a borrowed session or a leaked token must not be enough for."""
    if not _is_right(database, account, password, [(CONFIRMATIONS, str(account.id))]):
        raise Forbidden("That is not your current password.")
    _locked_if_unchanged(db, account, password)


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


def _wider_network(client: str) -> str:
    """A /48 is easily had, and holds 65,536 of the networks that `network` tells apart."""
    try:
        return str(ipaddress.IPv6Network(client).supernet(new_prefix=48))
    except ValueError:
        return client


def _is_right(
    database: Database,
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
    return True


def _locked_if_unchanged(db: Session, account: Account, password: str) -> Account:
    """Only if the password has not been changed meanwhile, and the lock keeps it so."""
    stored = account.password_hash or ""
    unchanged = update(Account).filter_by(id=account.id, password_hash=stored)
    renewal = unchanged.values(password_hash=passwords.renewed(password, stored))
    if not db.scalar(renewal.returning(Account.id)):
        raise NotSignedIn("The password has just been changed.")
    return account


def _ascii(text: str) -> str:
    return text if text.isascii() else ""
