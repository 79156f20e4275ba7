"""Accounts and their roles. Where an `actor` is None, it is the host at the command line."""

from collections.abc import Iterable

from sqlalchemy import or_, select, update
from sqlalchemy.orm import Session

from askance.community import audit, credentials, names, notices, passwords, scores
from askance.errors import Conflict, Forbidden, NotFound
from askance.store.paging import Page, newest
from askance.store.tables.accounts import Account, Role
from askance.store.tables.notices import Event

PAGE = 50


def add(db: Session, name: str, password: str | None, identity: str | None = None) -> Account:
    name = names.checked(name)
    if is_taken(db, name):
        raise Conflict("That name, or one that looks like it, is taken.")
    account = Account(name=name, skeleton=names.skeleton(name), identity=identity)
    if password is not None:
        passwords.check_new(password, name)
        account.password_hash = passwords.hashed(password)
    db.add(account)
    db.flush()
    return account


def is_taken(db: Session, name: str) -> bool:
    alike = or_(Account.name == name, Account.skeleton == names.skeleton(name))
    return bool(db.scalar(select(Account.id).where(alike).limit(1)))


def find(db: Session, name: str) -> Account | None:
    return db.scalar(select(Account).where(Account.name == (names.folded(name) or "")))


def named(db: Session, name: str) -> Account:
    if not (account := find(db, name)):
        raise NotFound(f"No member is called {name[: names.LONGEST]!r}.")
    return account


def get(db: Session, account_id: int) -> Account:
    if not (account := db.get(Account, account_id)):
        raise NotFound("There is no such member.")
    return account


def page(db: Session, before: int | None = None, search: str = "") -> Page[Account]:
    if not (search.isascii() and search.isprintable()):
        return Page([], None)
    query = select(Account).where(Account.name.contains(search.strip().lower(), autoescape=True))
    return newest(db, query, Account.id, before, PAGE)


def everyone(db: Session) -> Iterable[Account]:
    return db.scalars(select(Account).order_by(Account.name).execution_options(yield_per=1000))


def has_admin(db: Session) -> bool:
    return db.scalar(select(Account.id).where(Account.role == Role.ADMIN).limit(1)) is not None


def set_role(db: Session, actor: Account | None, account: Account, role: Role) -> None:
    if role == account.role:
        return
    if role != Role.ADMIN:
        keep_an_admin(db, account)
    account.role = role
    audit.record(db, actor, f"make {role}", target(account))
    if actor and actor.id != account.id:
        notices.of_account(db, account, Event.ROLE)
    db.flush()
    scores.standing_changed(db, account)


def set_reviewer(db: Session, actor: Account | None, account: Account, reviewer: bool) -> None:
    if reviewer == account.reviewer:
        return
    if reviewer and actor and actor.id == account.id:
        raise Forbidden("You cannot make yourself a reviewer. Ask another admin, or the host.")
    account.reviewer = reviewer
    audit.record(db, actor, "make reviewer" if reviewer else "withdraw reviewer", target(account))


def reset_password(db: Session, account: Account, password: str) -> None:
    """The host's cure for a forgotten or stolen password. It ends every session and token."""
    if account.identity:
        raise Conflict(f"{account.name} signs in through OpenID Connect, and has no password.")
    passwords.check_new(password, account.name)
    account.password_hash = passwords.hashed(password)
    db.flush()
    credentials.end_others(db, account)
    audit.record(db, None, "reset password", target(account))


def keep_an_admin(db: Session, losing_power: Account) -> None:
    """It writes to the admins' rows to lock them, or two could each demote the other at once."""
    lock = update(Account).where(Account.role == Role.ADMIN, ~Account.suspended)
    admins = db.scalars(lock.values(role=Role.ADMIN).returning(Account.id)).all()
    if list(admins) == [losing_power.id]:
        raise Conflict(f"{losing_power.name} is the last admin. Make another admin first.")


def target(account: Account) -> str:
    """How the audit trail refers to it."""
    return f"account {account.id}"
