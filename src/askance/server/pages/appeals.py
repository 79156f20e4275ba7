"""Lodging an appeal, deciding it, and withdrawing one that was upheld."""

from typing import Any

from fastapi import APIRouter, Request, Response

from askance.community import appeals
from askance.errors import AskanceError
from askance.server.access import Db, Id, Member, Moderator, Scoring, SignedIn, database_of
from askance.server.api.replies import Before
from askance.server.pages.forms import Typed, refusal
from askance.server.rendering import render, see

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
    values: dict[str, Any] = {"statement": "", "proof": "", "error": ""}
    try:
        site = site and appeals.subject(scorer, site)
    except AskanceError as error:  # Said now, before the statement is written.
        values["error"] = str(error)
    own = appeals.of_owner(db, account, before)
    return render(request, "moderation/appeal.html", site=site, own=own, **values)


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
        appeals.APPEALS.spend(database_of(request), str(member.id))
        appeals.lodge(db, scorer, member, site, statement, proof)
    except AskanceError as error:
        values = refusal(error, site=site, statement=statement, proof=proof)
        return render(request, "moderation/appeal.html", own=appeals.of_owner(db, member), **values)
    return see("/appeal")


@router.post("/moderation/appeals/{appeal_id}")
def decision_form(
    request: Request,
    db: Db,
    moderator: Moderator,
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
        values = refusal(error, appeal=appeal, reason=reason, confirmed=confirmed)
        return render(request, "moderation/decision.html", **values)
    return see("/moderation")


@router.get("/moderation/cleared")
def cleared_page(request: Request, db: Db, moderator: Moderator, before: str = "") -> Response:
    sites = appeals.cleared(db, before)
    return render(request, "moderation/cleared.html", sites=sites, site="", reason="", error="")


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
        values = refusal(error, sites=appeals.cleared(db), site=site, reason=reason)
        return render(request, "moderation/cleared.html", **values)
    return see("/moderation/cleared")
