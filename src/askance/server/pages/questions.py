"""Asking, answering, and finding who knows."""

from urllib.parse import urlencode

from fastapi import APIRouter, Request, Response
from sqlalchemy.orm import Session

from askance.community import experts, questions
from askance.community.posts import Kind
from askance.community.questions import View
from askance.errors import AskanceError
from askance.server.access import (
    Before,
    Db,
    Id,
    Member,
    Scoring,
    SignedIn,
    Typed,
    Visitor,
    database_of,
    service_url,
)
from askance.server.api.questions import Records
from askance.server.rendering import render, see
from askance.store.paging import PAGE_SIZE
from askance.store.tables.accounts import Account, Role
from askance.store.tables.questions import Answer, Question

router = APIRouter()
_OVERVIEW, _OVERVIEW_SIZE = (View.TO_ME, View.NEWS, View.FOR_ME, View.OPEN), 5


@router.get("/questions")
def questions_page(
    request: Request,
    db: Db,
    visitor: Visitor,
    scorer: Scoring,
    records: Records,
    view: View | None = None,
    site: str = "",
    before: Before = None,
) -> Response:
    site = site and scorer.subject(site)
    view = view or (View.ALL if site else None if visitor else View.OPEN)
    expertise = records.expertise(db, visitor) if visitor else []
    # Every open question is for an expert, who need not see it twice.
    overview = _OVERVIEW[:-1] if visitor and visitor.has_role(Role.EXPERT) else _OVERVIEW
    sections = {
        each: questions.threads(
            db,
            visitor,
            *questions.in_view(each, visitor, expertise),
            *([Question.site == site] if site else []),
            before=before,
            size=PAGE_SIZE if view else _OVERVIEW_SIZE,
        )
        for each in ([view] if view else overview)
    }
    return render(
        request, "questions/all.html", sections=sections, view=view, site=site, expertise=expertise
    )


@router.get("/ask")
def ask_page(request: Request, member: Member, site: str = "", to: str = "") -> Response:
    return render(request, "questions/ask.html", site=site, to=to, text="")


@router.post("/ask")
def ask_form(
    request: Request,
    db: Db,
    member: Member,
    scorer: Scoring,
    site: Typed = "",
    text: Typed = "",
    to: Typed = "",
) -> Response:
    try:
        questions.QUESTIONS.spend(database_of(request), str(member.id))
        return see(f"/questions/{questions.ask(db, scorer, member, site, text, to).id}")
    except AskanceError as error:
        return render(request, "questions/ask.html", site=site, to=to, text=text, error=error)


@router.get("/questions/{question_id}")
def question_page(
    request: Request,
    db: Db,
    visitor: Visitor,
    records: Records,
    question_id: Id,
    before: Before = None,
) -> Response:
    return _thread(request, db, visitor, records, question_id, before)


@router.post("/questions/{question_id}")
def answer_form(
    request: Request, db: Db, member: Member, records: Records, question_id: Id, text: Typed = ""
) -> Response:
    try:
        questions.ANSWERS.spend(database_of(request), str(member.id))
        return _see_answer(questions.answer(db, member, question_id, text))
    except AskanceError as error:
        return _thread(request, db, member, records, question_id, text=text, error=error)


@router.post("/questions/{question_id}/delete")
def delete_question_form(db: Db, account: SignedIn, question_id: Id) -> Response:
    question = questions.remove(db, account, Kind.QUESTION, question_id)
    return see(f"/questions?{urlencode({'site': question.site})}")


@router.post("/answers/{answer_id}/delete")
def delete_answer_form(db: Db, account: SignedIn, answer_id: Id) -> Response:
    reply = questions.remove(db, account, Kind.ANSWER, answer_id)
    assert isinstance(reply, Answer)
    return see("/questions" if reply.question.hidden else f"/questions/{reply.question_id}")


@router.post("/answers/{answer_id}/helpful")
def helpful_form(db: Db, member: Member, answer_id: Id, helpful: Typed = "") -> Response:
    return _see_answer(questions.mark_helpful(db, member, answer_id, bool(helpful)))


@router.get("/experts")
def experts_page(
    request: Request, db: Db, records: Records, site: str = "", before: Before = None
) -> Response:
    return render(
        request,
        "questions/experts.html",
        site=site,  # Of a question that is being written.
        found=records.by_concept(db),
        appointed=experts.appointed(db, before),
    )


def _see_answer(reply: Answer) -> Response:
    return see(f"/questions/{reply.question_id}#answer-{reply.id}")


def _thread(
    request: Request,
    db: Session,
    viewer: Account | None,
    records: experts.Experts,
    question_id: int,
    before: int | None = None,
    text: str = "",
    error: AskanceError | None = None,
) -> Response:
    question = questions.get(db, viewer, question_id)
    thread, found = questions.thread(db, viewer, question, before), records.by_concept(db)
    knowing = (each.name for concept in question.concepts for each in found.get(concept, ()))
    return render(
        request,
        "questions/one.html",
        thread=thread,
        service_url=service_url(request),
        knowing=list(dict.fromkeys(knowing)),
        new=questions.mark_seen(db, viewer, thread),
        text=text,
        error=error,
    )
