"""The search box, and a site's page.

A check may wait for look-ups, so it comes before the request's transaction opens. That is why this
router is not under the one in `pages`, which first finds out who is visiting.
"""

from dataclasses import replace
from pathlib import PureWindowsPath
from typing import Annotated
from urllib.parse import urlencode

from fastapi import APIRouter, Depends, Form, Request, Response, UploadFile
from fastapi.concurrency import run_in_threadpool
from sqlalchemy.orm import Session

from askance.community import messages, notes, questions, ratings, scores
from askance.community.categories import CATEGORIES
from askance.community.scorer import Scorer
from askance.errors import AskanceError
from askance.files.terminal import printable
from askance.server import charts, checking
from askance.server.access import (
    Before,
    Db,
    Member,
    Scoring,
    Typed,
    Visitor,
    client_of,
    transaction_for,
)
from askance.server.pages.notes import NoteForm, back_to_site, site_path
from askance.server.rendering import render, see
from askance.sites import Problem, Report, presenting
from askance.store.tables.accounts import Account
from askance.store.tables.base import now

router = APIRouter(include_in_schema=False)
Found = str | list[Report | Problem] | AskanceError


class NoteRefused(Exception):
    """It ends the route's transaction, since drawing the form again takes a check."""

    def __init__(self, form: NoteForm, error: AskanceError) -> None:
        self.form, self.error = form, error


async def _checked(request: Request, site: str = "") -> Report | AskanceError:
    try:
        return (await checking.check(request, site)).report
    except AskanceError as error:
        return error


async def _searched(
    request: Request, scorer: Scoring, text: Typed = "", file: UploadFile | None = None
) -> Found:
    """The one address, or the results for several, or for messages."""

    def search() -> Found:
        client = client_of(request)
        if file and file.filename:
            name = printable(PureWindowsPath(file.filename).name)[-60:] or "The file"
            found = messages.check_file(scorer, name, file.file.read(), client)
            return found + (messages.check_text(scorer, text, client) if text.strip() else [])
        if scorer.checker.is_message(text):
            return messages.check_text(scorer, text, client)
        links = messages.links_in(scorer, text)
        if len(links) == 1:
            scorer.subject(links[0])  # A refusal must come back with the text.
            return links[0]
        return messages.worst_first(scorer, links, client)

    try:
        return await checking.checks_of(request).in_thread(search)
    except AskanceError as error:
        return error


@router.get("/")
def home_page(request: Request, visitor: Visitor) -> Response:
    return _home(request, "")


@router.post("/search")
def search_form(
    request: Request,
    found: Annotated[Found, Depends(_searched)],
    visitor: Visitor,
    text: Typed = "",
) -> Response:
    """A POST, so that a pasted message stays out of histories and logs."""
    if isinstance(found, str):
        return see(site_path(found))
    if isinstance(found, AskanceError):
        return _home(request, text, found)
    return render(
        request,
        "home.html",
        text=text,
        results=found,
        sides=presenting.sides,
        remarks=presenting.remarks,
    )


@router.get("/site")
def site_page(
    request: Request,
    report: Annotated[Report | AskanceError, Depends(_checked)],
    db: Db,
    visitor: Visitor,
    scorer: Scoring,
    site: str = "",
    before: Before = None,
) -> Response:
    if isinstance(report, AskanceError):
        return _home(request, site, report)
    return _site(request, db, scorer, visitor, report, NoteForm(), before)


@router.post("/site")
def site_page_with_draft(
    request: Request,
    report: Annotated[Report | AskanceError, Depends(_checked)],
    db: Db,
    visitor: Visitor,
    scorer: Scoring,
    draft: Annotated[NoteForm, Form()],
) -> Response:
    """See `back_to_site`."""
    if isinstance(report, AskanceError):
        raise report
    return _site(request, db, scorer, visitor, report, draft)


@router.post("/site/notes")
def note_form(
    db: Db, author: Member, scorer: Scoring, form: Annotated[NoteForm, Form()]
) -> Response:
    try:
        site, content = scorer.subject(form.site), form.content(scorer)
        if note := notes.repeat_of(db, author, site, form.text, form.private):
            notes.edit(db, scorer, author, note.id, **content)
        else:
            note = notes.add(db, scorer, author, form.site, **content)
    except AskanceError as error:
        raise NoteRefused(form, error) from error
    return see(f"{site_path(form.site)}#note-{note.id}")


async def refused_note_page(request: Request, refusal: NoteRefused) -> Response:
    report = (await checking.check(request, refusal.form.site)).report
    scorer, author = request.app.state.scorer, request.state.visitor
    async with transaction_for(request) as db:
        return await run_in_threadpool(
            _site, request, db, scorer, author, report, refusal.form, error=refusal.error
        )


@router.post("/site/rating")
def rating_form(
    db: Db,
    author: Member,
    scorer: Scoring,
    site: Typed = "",
    stars: Annotated[int | None, Form()] = None,
    text: Typed = "",
) -> Response:
    ratings.rate(db, scorer, author, site, stars)
    return back_to_site(site, "rating", text)


def _home(request: Request, text: str, error: AskanceError | None = None) -> Response:
    return render(request, "home.html", text=text, results=[], error=error)


def _site(
    request: Request,
    db: Session,
    scorer: Scorer,
    viewer: Account | None,
    report: Report,
    draft: NoteForm,
    before: int | None = None,
    error: AskanceError | None = None,
) -> Response:
    address = scorer.address(report.input)
    if address.wrappings or address.names_recipient or "?" in report.input:
        report = replace(report, input=address.page)  # People pass this page on.
    subject, path = scorer.subject(report.input), site_path(report.input)
    return render(
        request,
        "site/index.html",
        report=report,
        subject=subject,
        path=path,
        sign_in=f"/signin?{urlencode({'next': path})}",
        bars=charts.evidence_bars(report),
        remarks=presenting.remarks(report),
        unchecked=presenting.unchecked_by_reason(report),
        steps=charts.history_steps(scores.history(db, subject), now()),
        rating=ratings.summary(db, subject, viewer),
        notes=notes.for_site(db, subject, viewer, before),
        before=before,
        questions=questions.for_site(db, viewer, subject),
        draft=draft,
        concepts=scorer.reader.concepts,
        categories=CATEGORIES,
        error=error,
    )
