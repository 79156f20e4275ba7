"""Signing up, in and out."""

from fastapi import APIRouter, Request, Response

from askance.community import names, passwords, signing_in
from askance.errors import AskanceError
from askance.server import sessions
from askance.server.access import Db, Typed, Visitor, client_of, database_of, settings_of
from askance.server.rendering import render, see

router = APIRouter()


@router.get("/signin")
def signin_page(request: Request, visitor: Visitor, next: str = "/", erased: str = "") -> Response:
    if visitor:
        return see(sessions.local(next))
    return form(request, "signin", next=sessions.local(next), name="", erased=erased)


@router.post("/signin")
def sign_in(
    request: Request, db: Db, name: Typed = "", password: Typed = "", next: Typed = "/"
) -> Response:
    sessions.need_passwords(request)
    database, mark = database_of(request), request.cookies.get(sessions.MARK_COOKIE, "")
    try:
        account = signing_in.sign_in(database, db, name, password, client_of(request), mark)
    except AskanceError as error:
        return form(request, "signin", error, next=sessions.local(next), name=name)
    return sessions.enter(request, db, account, next)


@router.get("/signup")
def signup_page(request: Request, visitor: Visitor, next: str = "/") -> Response:
    if visitor or settings_of(request).openid_issuer:
        return signin_page(request, visitor, next)
    sessions.need_signup(request)
    return form(request, "signup", next=sessions.local(next), name="")


@router.post("/signup")
def sign_up(
    request: Request, db: Db, name: Typed = "", password: Typed = "", next: Typed = "/"
) -> Response:
    sessions.need_signup(request)
    try:
        account = signing_in.sign_up(database_of(request), db, name, password, client_of(request))
    except AskanceError as error:
        return form(request, "signup", error, next=sessions.local(next), name=name)
    return sessions.enter(request, db, account, next)


@router.post("/signout")
def sign_out(request: Request, db: Db) -> Response:
    return sessions.leave(request, db, "/")


def form(
    request: Request, page: str, error: AskanceError | None = None, /, **values: object
) -> Response:
    """One of the account pages, with the reason if its form was refused."""
    rules = {"name_rule": names.RULE, "shortest": passwords.SHORTEST}
    return render(request, f"accounts/{page}.html", error, **rules, **values)
