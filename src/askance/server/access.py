"""What a route may ask for: a transaction, the settings, who is calling, and what they sent.

A route that changes anything asks for a `Member` or above, unless its job is to sign one in.
"""

import hmac
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Annotated

from fastapi import Depends, Form, Path, Query, Request
from fastapi.concurrency import contextmanager_in_threadpool, run_in_threadpool
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from sqlalchemy.orm import Session

from askance.community import credentials, notices, signing_in
from askance.community.rates import WRITES
from askance.community.scorer import Scorer
from askance.errors import Forbidden, NotSignedIn
from askance.server.settings import Settings
from askance.store.database import Database
from askance.store.tables.accounts import Account, Role
from askance.store.tables.base import LARGEST_ID

SESSION_COOKIE = "askance_session"
SAFE_METHODS = frozenset({"GET", "HEAD", "OPTIONS"})
STALE_FORM = "The form is from an earlier sign-in, or from another site, so nothing was saved."
_bearer = HTTPBearer(auto_error=False, description="An API token, from the account page.")


def settings_of(request: Request) -> Settings:
    settings: Settings = request.app.state.settings
    return settings


def database_of(request: Request) -> Database:
    database: Database = request.app.state.database
    return database


async def _scorer(request: Request) -> Scorer:
    scorer: Scorer = request.app.state.scorer
    return scorer


Scoring = Annotated[Scorer, Depends(_scorer)]


def service_url(request: Request) -> str:
    """Where members reach it. Behind a proxy, the request may not say."""
    return settings_of(request).url or str(request.base_url).rstrip("/")


def is_page(request: Request) -> bool:
    return not request.scope["path"].startswith("/api/")


def client_of(request: Request) -> str:
    """Whom to count a visitor's requests against."""
    return signing_in.network(request.client.host) if request.client else ""


def csrf_token(request: Request) -> str:
    secret = request.cookies.get(SESSION_COOKIE)
    return hmac.digest(secret.encode(), b"csrf", "sha256").hex() if secret else ""


async def _transaction(request: Request) -> AsyncIterator[Session]:
    # Fewer transactions than threads, so that whoever holds a lock always gets a thread.
    async with (
        request.app.state.transactions,
        contextmanager_in_threadpool(database_of(request).transaction()) as db,
    ):
        yield db


# With this scope it commits before the reply is sent, so an acknowledged change is on disk.
Db = Annotated[Session, Depends(_transaction, scope="function")]
transaction_for = asynccontextmanager(_transaction)  # Outside a route.


async def _sent_csrf_token(request: Request) -> str:
    if request.method in SAFE_METHODS or SESSION_COOKIE not in request.cookies:
        return ""
    return request.headers.get("x-csrf-token") or str((await request.form()).get("csrf", ""))


def _visitor(
    request: Request,
    sent: Annotated[str, Depends(_sent_csrf_token)],
    db: Db,
    bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)],
) -> Account | None:
    account = None
    if bearer:
        if not (account := credentials.holder(db, bearer.credentials, is_session=False)):
            raise NotSignedIn("That token is wrong, or has been revoked.")
    elif secret := request.cookies.get(SESSION_COOKIE):
        account = credentials.holder(db, secret, is_session=True)
    if account:  # A copy for the pages, which may be drawn after a rollback.
        request.state.visitor = Account(
            id=account.id, name=account.name, role=account.role, reviewer=account.reviewer
        )
        request.state.unread = notices.count_unread(db, account) if is_page(request) else 0
    is_genuine = bearer or hmac.compare_digest(sent.encode(), csrf_token(request).encode())
    if account and request.method not in SAFE_METHODS and not is_genuine:
        raise Forbidden(STALE_FORM)
    return account


Visitor = Annotated[Account | None, Depends(_visitor)]


async def recognise(request: Request) -> None:
    """Finds who is signed in, for the header of a page that no route draws."""
    if request.method in SAFE_METHODS and SESSION_COOKIE in request.cookies:
        async with transaction_for(request) as db:
            await run_in_threadpool(_visitor, request, "", db, None)


def _account(request: Request, visitor: Visitor) -> Account:
    if not visitor:
        raise NotSignedIn("Sign in first, or send an API token.")
    if request.method not in SAFE_METHODS:
        WRITES.spend(database_of(request), str(visitor.id))
    return visitor


SignedIn = Annotated[Account, Depends(_account)]  # Even if suspended: one's data stays one's own.


def _with_role(role: Role) -> Callable[[Account], Account]:
    def account_with_role(account: SignedIn) -> Account:
        if account.suspended:
            raise Forbidden("Your account is suspended.")
        if not account.has_role(role):
            raise Forbidden(f"This needs the {role} role.")
        return account

    return account_with_role


Member = Annotated[Account, Depends(_with_role(Role.MEMBER))]
Expert = Annotated[Account, Depends(_with_role(Role.EXPERT))]
Moderator = Annotated[Account, Depends(_with_role(Role.MODERATOR))]
Admin = Annotated[Account, Depends(_with_role(Role.ADMIN))]


def _reviewer(account: Member) -> Account:
    if not account.reviewer:
        raise Forbidden("This needs the reviewer role.")
    return account


def _overseer(account: Member) -> Account:
    return account if account.has_role(Role.ADMIN) else _reviewer(account)


Reviewer = Annotated[Account, Depends(_reviewer)]
Overseer = Annotated[Account, Depends(_overseer)]  # Of reviewers: one of them, or an admin.
Id = Annotated[int, Path(ge=1, le=LARGEST_ID)]
Before = Annotated[int | None, Query(ge=1, le=LARGEST_ID, description="A page's `next`.")]
Typed = Annotated[str, Form()]
