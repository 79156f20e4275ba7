"""Reporting a text, the moderators' queue, and the audit trail."""

from functools import partial
from typing import Annotated
from urllib.parse import urlencode

from fastapi import APIRouter, Form, Request, Response
from sqlalchemy.orm import Session

from askance.community import allowances, appeals, moderation, posts
from askance.community.moderation import Act
from askance.community.posts import Kind
from askance.errors import AskanceError
from askance.server.access import Before, Db, Id, Member, Moderator, Scoring, Typed, database_of
from askance.server.rendering import render, see
from askance.store.texts import reason_given

router = APIRouter()


@router.get("/report/{kind}/{post_id}")
def report_page(
    request: Request, db: Db, member: Member, kind: Kind, post_id: Id, sent: bool = False
) -> Response:
    return render(
        request,
        "moderation/report.html",
        kind=kind,
        post=posts.get(db, member, kind, post_id),
        reason="",
        sent=sent,
    )


@router.post("/report/{kind}/{post_id}")
def report_form(
    request: Request, db: Db, member: Member, kind: Kind, post_id: Id, reason: Typed = ""
) -> Response:
    post = posts.get(db, member, kind, post_id)
    earlier = moderation.report_by(db, member, post)
    try:
        if not (earlier and earlier.waiting and earlier.reason == reason_given(reason)):
            moderation.REPORTS.spend(database_of(request), str(member.id))
            moderation.report(db, member, kind, post_id, reason)
    except AskanceError as error:
        return render(
            request,
            "moderation/report.html",
            error,
            kind=kind,
            post=post,
            reason=reason,
            sent=False,
        )
    return see(f"/report/{kind}/{post_id}?sent=true")


@router.get("/moderation")
def queue_page(
    request: Request,
    db: Db,
    moderator: Moderator,
    scorer: Scoring,
    before: Before = None,
    appeals_before: Before = None,
    bursts_before: Before = None,
) -> Response:
    return render(
        request,
        "moderation/queue.html",
        cases=moderation.reported(db, moderator, before),
        appeals=appeals.waiting(db, appeals_before),
        obstacle=partial(allowances.obstacle, db, scorer),
        bursts=moderation.bursts(db, bursts_before),
    )


@router.get("/moderation/hidden")
def hidden_page(
    request: Request, db: Db, moderator: Moderator, kind: Kind = Kind.NOTE, before: Before = None
) -> Response:
    cases = moderation.hidden(db, moderator, kind, before)
    return render(request, "moderation/hidden.html", cases=cases, kind=kind)


@router.get("/moderation/burst")
def burst_page(
    request: Request,
    db: Db,
    moderator: Moderator,
    scorer: Scoring,
    site: str,
    before: Before = None,
) -> Response:
    site = scorer.subject(site)
    cases = moderation.burst_notes(db, site, before)
    return render(request, "moderation/burst.html", cases=cases, site=site)


@router.get("/moderation/posts/{kind}/{post_id}")
def case_page(request: Request, db: Db, moderator: Moderator, kind: Kind, post_id: Id) -> Response:
    case = moderation.case(db, moderator, kind, post_id)
    return render(request, "moderation/case.html", case=case, reason="")


@router.post("/moderation/posts/{kind}/{post_id}")
def case_form(
    request: Request,
    db: Db,
    moderator: Moderator,
    kind: Kind,
    post_id: Id,
    action: Annotated[Act, Form()],
    reason: Typed = "",
    burst: Typed = "",
) -> Response:
    case = moderation.case(db, moderator, kind, post_id)
    try:
        moderation.act(db, moderator, kind, post_id, action, reason)
    except AskanceError as error:
        return render(request, "moderation/case.html", case=case, reason=reason, error=error)
    if burst:
        return see(f"/moderation/burst?{urlencode({'site': case.post.site})}")
    return see(f"/moderation/hidden?kind={kind}" if action is Act.RESTORE else "/moderation")


@router.get("/moderation/members")
def suspensions_page(
    request: Request, db: Db, moderator: Moderator, name: str = "", before: Before = None
) -> Response:
    return _suspensions(request, db, name, before=before)


@router.post("/moderation/members")
def suspension_form(
    request: Request,
    db: Db,
    moderator: Moderator,
    name: Typed = "",
    reason: Typed = "",
    reinstate: Typed = "",
) -> Response:
    try:
        moderation.set_suspended(db, moderator, name, not reinstate, reason)
    except AskanceError as error:
        return _suspensions(request, db, name, reason, error)
    return see("/moderation/members")


@router.get("/moderation/audit")
def audit_page(request: Request, db: Db, moderator: Moderator, before: Before = None) -> Response:
    trail = moderation.trail(db, before)
    names = moderation.members_in(db, trail.items)
    posts_left = moderation.posts_left(db, trail.items)
    return render(request, "moderation/audit.html", trail=trail, names=names, posts_left=posts_left)


def _suspensions(
    request: Request,
    db: Session,
    name: str,
    reason: str = "",
    error: AskanceError | None = None,
    before: int | None = None,
) -> Response:
    return render(
        request,
        "moderation/members.html",
        error,
        members=moderation.suspended(db, before),
        name=name,
        reason=reason,
    )
