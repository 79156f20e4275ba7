"""Reports, appeals, and what moderators do about them."""

from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Request
from pydantic import BaseModel, Field

from askance.community import allowances, appeals, moderation
from askance.community.moderation import Act
from askance.community.posts import Kind
from askance.community.scorer import Scorer
from askance.server.access import Before, Db, Id, Member, Moderator, Scoring, SignedIn, database_of
from askance.server.api.replies import Name, Paged, Reply, Written
from askance.store.paging import Page
from askance.store.tables.base import LARGEST_ID
from askance.store.tables.moderation import Appeal, Outcome

router = APIRouter(tags=["moderation"])


class NewReport(BaseModel):
    kind: Kind
    id: Annotated[int, Field(ge=1, le=LARGEST_ID)]
    reason: str


class Action(NewReport):
    action: Act


class Suspension(BaseModel):
    name: str
    suspended: bool
    reason: str


class NewAppeal(BaseModel):
    site: str
    statement: str
    proof: Annotated[str, Field(description="If not by publishing the reply's token.")] = ""


class Decision(BaseModel):
    uphold: bool
    ownership_confirmed: bool = False
    reason: str


class Withdrawal(BaseModel):
    site: str
    reason: str


class ReportReply(Reply):
    author: Name
    reason: str
    created: datetime


class PostReply(Written):
    site: str


class CaseReply(Reply):
    kind: Kind
    post: PostReply
    count: int
    reports: list[ReportReply]
    reported_text: str | None


class BurstReply(Reply):
    site: str
    writers: int
    notes: int


class SuspendedReply(Reply):
    id: int
    name: str


class AppealReply(Reply):
    id: int
    site: str
    author: Name
    statement: str
    proof: str
    token: str
    outcome: Outcome
    reason: str
    created: datetime
    decided: datetime | None
    obstacle: str = Field("", description="Why upholding it does not clear the site, if so.")


class ClearedSites(Reply):
    items: list[Name]
    next: str | None


class AuditReply(Reply):
    id: int
    actor: Name | None
    action: str
    target: str
    site: str | None
    member: Name | None
    reason: str
    created: datetime


@router.post("/reports", status_code=204)
def report_post(request: Request, db: Db, member: Member, body: NewReport) -> None:
    moderation.REPORTS.spend(database_of(request), str(member.id))
    moderation.report(db, member, body.kind, body.id, body.reason)


@router.post("/appeals", status_code=201)
def lodge_appeal(
    request: Request, db: Db, member: Member, scorer: Scoring, body: NewAppeal
) -> AppealReply:
    appeals.APPEALS.spend(database_of(request), str(member.id))
    appeal = appeals.lodge(db, scorer, member, body.site, body.statement, body.proof)
    return _appeal_reply(db, scorer, appeal)


@router.get("/appeals")
def own_appeals(
    db: Db, account: SignedIn, scorer: Scoring, before: Before = None
) -> Paged[AppealReply]:
    return _appeal_replies(db, scorer, appeals.of_owner(db, account, before))


@router.get("/moderation/reports")
def reported_posts(db: Db, moderator: Moderator, before: Before = None) -> Paged[CaseReply]:
    return Paged[CaseReply].model_validate(moderation.reported(db, moderator, before))


@router.get("/moderation/hidden")
def hidden_posts(
    db: Db, moderator: Moderator, kind: Kind = Kind.NOTE, before: Before = None
) -> Paged[CaseReply]:
    return Paged[CaseReply].model_validate(moderation.hidden(db, moderator, kind, before))


@router.post("/moderation/actions", status_code=204)
def moderate_post(db: Db, moderator: Moderator, body: Action) -> None:
    moderation.act(db, moderator, body.kind, body.id, body.action, body.reason)


@router.get("/moderation/bursts")
def bursts_of_notes(db: Db, moderator: Moderator, before: Before = None) -> Paged[BurstReply]:
    return Paged[BurstReply].model_validate(moderation.bursts(db, before))


@router.get("/moderation/suspensions")
def suspended_members(db: Db, moderator: Moderator, before: Before = None) -> Paged[SuspendedReply]:
    return Paged[SuspendedReply].model_validate(moderation.suspended(db, before))


@router.post("/moderation/suspensions", status_code=204)
def suspend_or_reinstate(db: Db, moderator: Moderator, body: Suspension) -> None:
    moderation.set_suspended(db, moderator, body.name, body.suspended, body.reason)


@router.get("/moderation/appeals")
def waiting_appeals(
    db: Db, moderator: Moderator, scorer: Scoring, before: Before = None
) -> Paged[AppealReply]:
    return _appeal_replies(db, scorer, appeals.waiting(db, before))


@router.post("/moderation/appeals/{appeal_id}")
def decide_appeal(
    db: Db, moderator: Moderator, scorer: Scoring, appeal_id: Id, body: Decision
) -> AppealReply:
    return _appeal_reply(db, scorer, appeals.decide(db, moderator, appeal_id, **dict(body)))


@router.get("/moderation/cleared")
def cleared_sites(
    db: Db, moderator: Moderator, scorer: Scoring, before: str | None = None
) -> ClearedSites:
    return ClearedSites.model_validate(appeals.cleared(db, scorer, before))


@router.post("/moderation/withdrawals", status_code=204)
def withdraw_allowance(db: Db, moderator: Moderator, scorer: Scoring, body: Withdrawal) -> None:
    appeals.withdraw(db, scorer, moderator, body.site, body.reason)


@router.get("/moderation/audit")
def audit_trail(db: Db, moderator: Moderator, before: Before = None) -> Paged[AuditReply]:
    return Paged[AuditReply].model_validate(moderation.trail(db, before))


def _appeal_reply(db: Db, scorer: Scorer, appeal: Appeal) -> AppealReply:
    obstacle = allowances.obstacle(db, scorer, appeal)
    return AppealReply.model_validate(appeal).model_copy(update={"obstacle": obstacle})


def _appeal_replies(db: Db, scorer: Scorer, page: Page[Appeal]) -> Paged[AppealReply]:
    items = [_appeal_reply(db, scorer, appeal) for appeal in page.items]
    return Paged[AppealReply](items=items, next=page.next)
