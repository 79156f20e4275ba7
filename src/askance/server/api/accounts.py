"""One's own account and tokens, and an admin's members."""

from datetime import datetime
from typing import Annotated, Any

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field

from askance.community import accounts, credentials, names, passwords, privacy, signing_in
from askance.errors import NotFound
from askance.server import sessions
from askance.server.access import (
    Admin,
    Before,
    Db,
    Id,
    SignedIn,
    client_of,
    database_of,
    settings_of,
)
from askance.server.api.replies import Paged, Reply
from askance.server.pages.workbench import workbench_of
from askance.store.home import NOTE_ANSWERS, home
from askance.store.tables.accounts import Role

router = APIRouter(tags=["accounts"])
NewPassword = Annotated[str, Field(min_length=passwords.SHORTEST, max_length=passwords.LONGEST)]


class SignUp(BaseModel):
    name: str = Field(description=names.RULE)
    password: NewPassword


class Profile(Reply):
    id: int
    name: str
    role: Role
    reviewer: bool
    suspended: bool
    vouched: bool
    created: datetime


class TokenRequest(BaseModel):
    name: str
    password: str
    label: str = Field("API", min_length=1, max_length=credentials.LONGEST_LABEL)


class NewToken(BaseModel):
    id: int
    token: str = Field(description="It is shown only this once.")


class Token(Reply):
    id: int
    label: str
    created: datetime
    expires: datetime | None


class PasswordChange(BaseModel):
    old: str
    new: NewPassword
    revoke_tokens: bool = Field(True, description="All but the one that asks.")


class Erasure(BaseModel):
    name: str
    password: str = Field("", description="Needed if the account has one.")


class Export(BaseModel):
    format: int
    exported: datetime
    tables: dict[str, list[dict[str, Any]]]
    mentions: dict[str, list[dict[str, Any]]]
    workbench: list[dict[str, Any]]


class RoleChange(BaseModel):
    role: Role


@router.post("/accounts", status_code=201)
def create_account(request: Request, db: Db, sent: SignUp) -> Profile:
    sessions.need_signup(request)
    database, client = database_of(request), client_of(request)
    account = signing_in.sign_up(database, db, sent.name, sent.password, client)
    return Profile.model_validate(account)


@router.post("/tokens", status_code=201)
def create_token(request: Request, db: Db, sent: TokenRequest) -> NewToken:
    sessions.need_passwords(request)
    database, client = database_of(request), client_of(request)
    account = signing_in.sign_in(database, db, sent.name, sent.password, client)
    token, secret = credentials.issue_token(db, account, sent.label)
    return NewToken(id=token.id, token=secret)


@router.get("/tokens")
def list_tokens(db: Db, account: SignedIn) -> Paged[Token]:
    """All that an account may have fit on one page."""
    return Paged(items=list(map(Token.model_validate, credentials.tokens(db, account))), next=None)


@router.delete("/tokens/{token_id}", status_code=204)
def revoke_token(db: Db, account: SignedIn, token_id: Id) -> None:
    credentials.revoke_token(db, account, token_id)


@router.get("/me")
def me(account: SignedIn) -> Profile:
    return Profile.model_validate(account)


@router.delete("/me/token", status_code=204)
def revoke_this_token(request: Request, db: Db, account: SignedIn) -> None:
    """Revokes the token that this request carries."""
    if not (token := sessions.token_of(request)):
        raise NotFound("This request carries no token.")
    credentials.end(db, token)


@router.put("/me/password", status_code=204)
def change_password(request: Request, db: Db, account: SignedIn, sent: PasswordChange) -> None:
    """It ends the account's other sessions."""
    sessions.need_passwords(request)
    signing_in.change_password(
        database_of(request), db, account, sent.old, sent.new,
        keep=sessions.secret_of(request), revoke_tokens=sent.revoke_tokens,
    )  # fmt: skip


@router.get("/me/export", response_model=Export)
def export_my_data(request: Request, db: Db, account: SignedIn) -> Response:
    privacy.EXPORTS.spend(database_of(request), str(account.id))
    headers = {"Content-Disposition": f'attachment; filename="askance-{account.name}.json"'}
    # The workbench is slow to import, and many services never use it.
    is_used = (settings_of(request).answers or home() / NOTE_ANSWERS).exists()
    labels = workbench_of(request.app).answers_of(db, account) if is_used else []
    export = privacy.export(db, account, labels)
    return Response(export, headers=headers, media_type="application/json")


@router.post("/me/erasure", status_code=204)
def erase_my_data(request: Request, db: Db, account: SignedIn, sent: Erasure) -> None:
    """Deletes the account and all that it wrote, for good."""
    privacy.erase_own(database_of(request), db, account, sent.name, sent.password)


@router.get("/members")
def list_members(db: Db, admin: Admin, before: Before = None, search: str = "") -> Paged[Profile]:
    return Paged[Profile].model_validate(accounts.page(db, before, search))


@router.put("/members/{member_id}/role")
def set_member_role(db: Db, admin: Admin, member_id: Id, sent: RoleChange) -> Profile:
    accounts.set_role(db, admin, member := accounts.get(db, member_id), sent.role)
    return Profile.model_validate(member)


@router.delete("/members/{member_id}", status_code=204)
def remove_member(db: Db, admin: Admin, member_id: Id) -> None:
    """Deletes the account and all that it wrote, for good."""
    privacy.remove_member(db, admin, accounts.get(db, member_id))
