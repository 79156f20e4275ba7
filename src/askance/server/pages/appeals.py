"""Lodging an appeal, deciding it, and withdrawing one that was upheld."""

from functools import partial

from fastapi import APIRouter, Request, Response
from sqlalchemy.orm import Session

from askance.community import allowances, appeals
from askance.community.scorer import Scorer
from askance.errors import AskanceError
from askance.server.access import (
    Before,
    Db,
    Id,
    Member,
    Moderator,
    Scoring,
    SignedIn,
    Typed,
    database_of,
)
from askance.server.rendering import render, see
from askance.store.tables.accounts import Account

router = APIRouter()


@router.get("/appeal")
def appeal_page(
    request: Request,
    db: Db,
    account: SignedIn,
    scorer: Scoring,
    site: str = "",
    before: Before = None,
) -> Response:
    error = None
    try:
        site = site and appeals.subject(scorer, site)
    except AskanceError as refusal:  # Said now, before the statement is written.
        error = refusal
    page = _appeals(request, db, scorer, account, error, site, before=before)
    page.status_code = 200  # Nothing was sent yet.
    return page


@router.post("/appeal")
def appeal_form(
    request: Request,
    db: Db,
    member: Member,
    scorer: Scoring,
    site: Typed = "",
    statement: Typed = "",
    proof: Typed = "",
) -> Response:
    try:
        if not appeals.is_repeat(db, scorer, member, site, statement, proof):
            appeals.APPEALS.spend(database_of(request), str(member.id))
            appeals.lodge(db, scorer, member, site, statement, proof)
    except AskanceError as error:
        return _appeals(request, db, scorer, member, error, site, statement, proof)
    return see("/appeal")


@router.post("/moderation/appeals/{appeal_id}")
def decision_form(
    request: Request,
    db: Db,
    moderator: Moderator,
    scorer: Scoring,
    appeal_id: Id,
    reason: Typed = "",
    uphold: Typed = "",
    confirmed: Typed = "",
) -> Response:
    appeal = appeals.get(db, appeal_id)
    try:
        choice = {"uphold": bool(uphold), "ownership_confirmed": bool(confirmed)}
        appeals.decide(db, moderator, appeal_id, reason, **choice)
    except AskanceError as error:
        return render(
            request,
            "moderation/decision.html",
            error,
            appeal=appeal,
            obstacle=partial(allowances.obstacle, db, scorer),
            reason=reason,
            confirmed=confirmed,
        )
    return see("/moderation")


@router.get("/moderation/cleared")
def cleared_page(
    request: Request, db: Db, moderator: Moderator, scorer: Scoring, before: str = ""
) -> Response:
    sites = appeals.cleared(db, scorer, before)
    return render(request, "moderation/cleared.html", sites=sites, site="", reason="")


@router.post("/moderation/cleared")
def withdrawal_form(
    request: Request,
    db: Db,
    moderator: Moderator,
    scorer: Scoring,
    site: Typed = "",
    reason: Typed = "",
) -> Response:
    try:
        appeals.withdraw(db, scorer, moderator, site, reason)
    except AskanceError as error:
        sites = appeals.cleared(db, scorer)
        return render(
            request, "moderation/cleared.html", error, sites=sites, site=site, reason=reason
        )
    return see("/moderation/cleared")


def _appeals(
    request: Request,
    db: Session,
    scorer: Scorer,
    owner: Account,
    error: AskanceError | None,
    site: str,
    statement: str = "",
    proof: str = "",
    before: int | None = None,
) -> Response:
    return render(
        request, "moderation/appeal.html", error, site=site, statement=statement, proof=proof,
        own=appeals.of_owner(db, owner, before), obstacle=partial(allowances.obstacle, db, scorer),
    )  # fmt: skip
