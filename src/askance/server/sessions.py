"""A browser's session: its cookies, and where it goes once it has signed in."""

import re
from datetime import timedelta

from fastapi import Request, Response
from sqlalchemy.orm import Session

from askance.community import credentials, signing_in
from askance.errors import Forbidden
from askance.server.access import SESSION_COOKIE, settings_of
from askance.server.rendering import see
from askance.store.tables.accounts import Account

MARK_COOKIE = "askance_known"
_MARK_LIFE = timedelta(days=365)
# Browsers read a backslash as a slash, and skip tabs and line breaks.
_LOCAL_PATH = re.compile(r"/(?!/)[^\\\x00-\x20\x7f]{0,2500}")


def local(path: str) -> str:
    """The path if it stays on this site, and otherwise the home page."""
    return path if _LOCAL_PATH.fullmatch(path) else "/"


def set_cookie(
    request: Request, reply: Response, name: str, value: str, life: timedelta, path: str = "/"
) -> None:
    seconds, secure = int(life.total_seconds()), settings_of(request).is_https
    reply.set_cookie(name, value, seconds, path=path, secure=secure, httponly=True, samesite="lax")


def enter(request: Request, db: Session, account: Account, next: str) -> Response:
    credentials.end(db, request.cookies.get(SESSION_COOKIE, ""))
    reply, secret = see(local(next)), credentials.start_session(db, account)
    set_cookie(request, reply, SESSION_COOKIE, secret, credentials.SESSION_LIFE)
    return marked(request, reply, account) if account.password_hash else reply


def marked(request: Request, reply: Response, account: Account) -> Response:
    set_cookie(request, reply, MARK_COOKIE, signing_in.mark_of(account), _MARK_LIFE, "/signin")
    return reply


def leave(request: Request, db: Session, next: str) -> Response:
    credentials.end(db, request.cookies.get(SESSION_COOKIE, ""))
    reply = see(next)
    set_cookie(request, reply, SESSION_COOKIE, "", timedelta())
    return reply


def token_of(request: Request) -> str:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


def secret_of(request: Request) -> str:
    """Of the token or the session that the caller is known by."""
    return token_of(request) or request.cookies.get(SESSION_COOKIE, "")


def need_passwords(request: Request) -> None:
    if settings_of(request).openid_issuer:
        raise Forbidden(
            "This service uses no passwords. Sign in on its pages, through your organisation. "
            "Your account page there makes API tokens."
        )


def need_signup(request: Request) -> None:
    need_passwords(request)
    if not settings_of(request).signup:
        raise Forbidden("Sign-up is closed. Ask whoever runs this service for an account.")
