"""An admin's list of members."""

from typing import Annotated
from urllib.parse import urlencode

from fastapi import APIRouter, Form, Request, Response

from askance.community import accounts, names, privacy, scores
from askance.errors import AskanceError, Conflict
from askance.server.access import Admin, Before, Db, Id, Typed
from askance.server.pages.signin import form
from askance.server.rendering import see
from askance.store.tables.accounts import Account, Role

router = APIRouter(prefix="/admin/members")


@router.get("")
def members_page(
    request: Request, db: Db, admin: Admin, before: Before = None, search: str = "", done: str = ""
) -> Response:
    return _listing(request, db, None, before, search, done)


@router.post("/{member_id}/role")
def set_role_by_form(
    request: Request, db: Db, admin: Admin, member_id: Id, role: Annotated[Role, Form()]
) -> Response:
    member = accounts.get(db, member_id)
    try:
        accounts.set_role(db, admin, member, role)
    except Conflict as error:
        return _listing(request, db, error)
    if admin.role != Role.ADMIN:
        return see("/account")
    return _see_member(member, "role")


@router.post("/{member_id}/vouch")
def vouch_by_form(
    db: Db, admin: Admin, member_id: Id, vouched: Annotated[bool, Form()] = False
) -> Response:
    scores.vouch(db, admin, member := accounts.get(db, member_id), vouched)
    return _see_member(member, "vouch")


@router.post("/{member_id}/reviewer")
def set_reviewer_by_form(
    db: Db, admin: Admin, member_id: Id, reviewer: Annotated[bool, Form()] = False
) -> Response:
    accounts.set_reviewer(db, admin, member := accounts.get(db, member_id), reviewer)
    return _see_member(member, "role")


@router.get("/{member_id}/remove")
def removal_page(request: Request, db: Db, admin: Admin, member_id: Id) -> Response:
    return form(request, "remove", member=accounts.get(db, member_id), name="")


@router.post("/{member_id}/remove")
def remove_by_form(
    request: Request, db: Db, admin: Admin, member_id: Id, name: Typed = ""
) -> Response:
    member = accounts.get(db, member_id)
    try:
        if names.folded(name) != member.name:
            raise AskanceError("To confirm, give the member's name.")
        privacy.remove_member(db, admin, member)
    except AskanceError as error:
        return form(request, "remove", error, member=member, name=name)
    return see("/admin/members?done=removed")


def _see_member(member: Account, done: str) -> Response:
    return see(f"/admin/members?{urlencode({'search': member.name, 'done': done})}")


def _listing(
    request: Request,
    db: Db,
    error: AskanceError | None,
    before: int | None = None,
    search: str = "",
    done: str = "",
) -> Response:
    page = accounts.page(db, before, search)
    return form(
        request, "members", error,
        members=page.items, next=page.next, search=search, done=done, roles=list(Role),
    )  # fmt: skip
