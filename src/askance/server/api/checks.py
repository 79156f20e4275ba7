"""Checks, and the history of a site's score. None needs an account."""

from collections.abc import Callable
from datetime import datetime
from typing import Annotated, Any

import orjson
from fastapi import APIRouter, Query, Request, Response, UploadFile
from pydantic import BaseModel, Field

from askance.community import messages, scores
from askance.community.scorer import Scorer, record
from askance.errors import AskanceError
from askance.server import checking
from askance.server.access import Before, Db, Scoring, Typed, client_of
from askance.server.api.replies import Paged, Reply
from askance.sites import (
    Evidence,
    Kind,
    MessageReport,
    Problem,
    Reason,
    Report,
    Scope,
    Status,
    Verdict,
)
from askance.sites.comments.voices import ConceptTally
from askance.sites.report import MessageFacts
from askance.store.paging import Page

router = APIRouter(tags=["checks"])
MOST_SITES = 100
SiteText = Annotated[str, Query(description="Any address of the site.", examples=["shop.example"])]


class Check(BaseModel):
    input: str
    site: str
    subject: str = Field(description="What notes on this address are filed under.")
    kind: Kind
    score: float
    verdict: Verdict
    reason: Reason
    scope: Scope
    summary: str
    advice: str
    evidence: list[Evidence]
    concepts: list[ConceptTally]
    sources: dict[str, Status]
    unchecked: dict[str, str]
    facts: dict[str, Any]


class Unusable(BaseModel):
    input: str
    error: str


class Batch(BaseModel):
    sites: list[str] = Field(max_length=MOST_SITES)


class SavedPage(BaseModel):
    site: str = Field(description="The page's address.", examples=["https://shop.example/"])
    html: str = Field(description="Its markup, which is read and never stored.")


class Results(BaseModel):
    items: list[Check | Unusable]


class MessageCheck(Check):
    message: MessageFacts
    links: list[Check]


class MessageResults(BaseModel):
    items: list[MessageCheck | Unusable]


class Point(Reply):
    id: int
    score: float
    verdict: Verdict
    created: datetime


@router.get("/check", response_model=Check)
async def check_site(request: Request, site: SiteText) -> Response:
    """The verdict on an address, with its reasons."""
    # No dependency, thread or model stands between a kept check and its reply.
    return Response((await checking.check(request, site)).json, media_type="application/json")


@router.post("/checks", response_model=Results)
async def check_sites(request: Request, scorer: Scoring, batch: Batch) -> Response:
    """One result for each address, in order. One that cannot be used does not stop the rest."""
    client = client_of(request)
    return await _json(request, lambda: _results(scorer, batch.sites, client))


@router.post("/checks/page", response_model=Check)
async def check_page(request: Request, scorer: Scoring, page: SavedPage) -> Response:
    """The verdict on an address and the page seen there. It moves nobody else's check."""
    client = client_of(request)
    return await _json(request, lambda: scorer.page_checked(page.site, page.html, client))


@router.post("/checks/message", response_model=MessageResults)
async def check_message(
    request: Request, scorer: Scoring, text: Typed = "", file: UploadFile | None = None
) -> Response:
    """The verdict on a `text`, and on each message in a `file`. Neither is stored."""
    client = client_of(request)

    def results() -> bytes:
        found = messages.check_file(scorer, "The file", file.file.read(), client) if file else []
        if text.strip() or not file:
            found += messages.check_text(scorer, text, client)
        return orjson.dumps({"items": [_item(scorer, each) for each in found]})

    return await _json(request, results)


@router.get("/history")
def score_history(db: Db, scorer: Scoring, site: SiteText, before: Before = None) -> Paged[Point]:
    """How members' notes and ratings have moved the offline score, the newest first."""
    points = scores.history(db, scorer.subject(site), before)
    is_full = len(points) == scores.POINTS_SHOWN
    return Paged[Point].model_validate(Page(points, points[-1].id if is_full else None))


async def _json(request: Request, work: Callable[[], bytes]) -> Response:
    body = await checking.checks_of(request).in_thread(work)
    return Response(body, media_type="application/json")


def _item(scorer: Scorer, result: Report | Problem) -> dict[str, Any]:
    if isinstance(result, Problem):
        return {"input": result.input, "error": result.error}
    if not isinstance(result, MessageReport):
        return record(result, scorer.checker.address(result.input).subject)
    return record(result, "") | {"links": [_item(scorer, link) for link in result.links]}


def _results(scorer: Scorer, sites: list[str], client: str) -> bytes:
    queries: list[str | Problem] = []
    subjects = {}
    for site in sites:
        try:
            subjects[site] = scorer.address(site).subject
            queries.append(scorer.link(site))
        except AskanceError as error:
            queries.append(Problem(site.encode(errors="replace").decode(), str(error)))
    scorer.spend(client, len(subjects))
    items = [
        _item(scorer, each)
        if isinstance(each, Problem)
        else record(each, subjects[site]) | {"input": site}
        for site, each in zip(sites, scorer.check_all(queries), strict=True)
    ]
    return orjson.dumps({"items": items})
