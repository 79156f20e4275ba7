"""To the company's provider and back.

A link starts it, since the content security policy stops a form's redirect to another site. These
routes stand outside `pages.router`, so as to hold no transaction while the provider answers.
"""

from datetime import timedelta
from typing import Any
from urllib.parse import quote, unquote

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool

from askance.community import openid
from askance.errors import AskanceError
from askance.server import sessions
from askance.server.access import client_of, database_of, service_url, settings_of
from askance.server.pages.signin import form
from askance.server.rendering import see

PATH, COOKIE, _TIME_ALLOWED = "/signin/openid", "askance_openid", timedelta(minutes=15)
router = APIRouter(prefix=PATH, include_in_schema=False)


@router.get("")
async def go_to_provider(request: Request, next: str = "/") -> Response:
    next = sessions.local(next)
    try:
        url, secret = await request.app.state.openid.begin(_back(request))
    except AskanceError as error:
        return form(request, "signin", error, next=next)
    reply, kept = see(url), quote(next, safe="")
    kept = kept if len(kept) < 3500 else ""  # A browser drops a cookie of over 4,096 bytes.
    sessions.set_cookie(request, reply, COOKIE, f"{secret}.{kept}", _TIME_ALLOWED, PATH)
    return reply


@router.get("/callback")
async def return_from_provider(request: Request, state: str = "", code: str = "") -> Response:
    secret, _, kept = request.cookies.get(COOKIE, "").partition(".")
    next, client = sessions.local(unquote(kept)), client_of(request)
    try:
        await run_in_threadpool(openid.RETURNS.spend, database_of(request), client)
        claims = await request.app.state.openid.finish(_back(request), secret, state, code)
        reply = await run_in_threadpool(_enter, request, claims, next)
    except AskanceError as error:
        return form(request, "signin", error, next=next)
    sessions.set_cookie(request, reply, COOKIE, "", timedelta(), PATH)
    return reply


def _enter(request: Request, claims: dict[str, Any], next: str) -> Response:
    with database_of(request).transaction() as db:
        account = openid.account_for(db, claims, may_add=settings_of(request).signup)
        return sessions.enter(request, db, account, next)


def _back(request: Request) -> str:
    return f"{service_url(request)}{PATH}/callback"
