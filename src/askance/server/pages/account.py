"""One's own account: password, tokens and data."""

from datetime import timedelta

from fastapi import APIRouter, Request, Response
from sqlalchemy.orm import Session

from askance.community import credentials, privacy, signing_in
from askance.errors import AskanceError, Forbidden
from askance.server import sessions
from askance.server.access import Db, Id, SignedIn, Typed, database_of
from askance.server.pages.signin import form
from askance.server.rendering import see
from askance.store.tables.accounts import Account

router = APIRouter(prefix="/account")


@router.get("")
def account_page(request: Request, db: Db, account: SignedIn, done: str = "") -> Response:
    return _overview(request, db, account, done=done)


@router.post("/password")
def change_password_by_form(
    request: Request,
    db: Db,
    account: SignedIn,
    old: Typed = "",
    new: Typed = "",
    revoke_tokens: Typed = "",
) -> Response:
    sessions.need_passwords(request)
    try:
        signing_in.change_password(
            database_of(request), db, account, old, new,
            keep=sessions.secret_of(request), revoke_tokens=bool(revoke_tokens),
        )  # fmt: skip
    except AskanceError as error:
        return _overview(request, db, account, error, keeps_tokens=not revoke_tokens)
    return sessions.marked(request, see("/account?done=password"), account)


@router.post("/sessions/end")
def end_other_sessions(request: Request, db: Db, account: SignedIn) -> Response:
    credentials.end_others(db, account, sessions.secret_of(request), tokens_too=False)
    return see("/account?done=sessions")


@router.post("/tokens")
def make_token(request: Request, db: Db, account: SignedIn, label: Typed = "") -> Response:
    if sessions.token_of(request):  # Or revoking a leaked one would not be the end of it.
        raise Forbidden("A token cannot make another. Sign in with a browser.")
    try:
        _, secret = credentials.issue_token(db, account, label)
    except AskanceError as error:
        return _overview(request, db, account, error, label=label)
    page = _overview(request, db, account, secret=secret)
    page.headers["Cache-Control"] = "no-store"
    return page


@router.post("/tokens/{token_id}/revoke")
def revoke_token_by_form(db: Db, account: SignedIn, token_id: Id) -> Response:
    credentials.revoke_token(db, account, token_id)
    return see("/account?done=revoked")


@router.get("/erase")
def erasure_page(request: Request, account: SignedIn) -> Response:
    return form(request, "erase", account=account, name="")


@router.post("/erase")
def erase_account(
    request: Request, db: Db, account: SignedIn, name: Typed = "", password: Typed = ""
) -> Response:
    try:
        privacy.erase_own(database_of(request), db, account, name, password)
    except AskanceError as error:
        return form(request, "erase", error, account=account, name=name)
    reply = sessions.leave(request, db, "/signin?erased=1")
    sessions.set_cookie(request, reply, sessions.MARK_COOKIE, "", timedelta(), "/signin")
    return reply


def _overview(
    request: Request,
    db: Session,
    account: Account,
    error: AskanceError | None = None,
    **values: object,
) -> Response:
    values = {"done": "", "secret": "", "label": "", "keeps_tokens": False} | values
    tokens = credentials.tokens(db, account)
    return form(request, "account", error, account=account, tokens=tokens, **values)
