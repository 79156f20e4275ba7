"""Questions, answers and experts."""

from typing import Annotated, Self

from fastapi import APIRouter, Depends, Request
from pydantic import BaseModel

from askance.community import experts, questions
from askance.community.experts import Expert
from askance.community.posts import Kind
from askance.community.questions import Thread, View
from askance.server.access import Before, Db, Id, Member, Scoring, SignedIn, Visitor, database_of
from askance.server.api.replies import Name, Paged, Reply, Written
from askance.store.tables.questions import Question

router = APIRouter(tags=["questions"])


async def _experts(request: Request) -> experts.Experts:
    found: experts.Experts = request.app.state.experts
    return found


Records = Annotated[experts.Experts, Depends(_experts)]


class NewQuestion(BaseModel):
    site: str
    text: str
    to: str | None = None


class NewAnswer(BaseModel):
    text: str


class Helpfulness(BaseModel):
    helpful: bool


class AnswerReply(Written):
    helpful: bool


class _Asked(Written):
    site: str
    to: Name | None
    concepts: list[str]


class QuestionReply(_Asked):
    answers: list[AnswerReply]
    earlier_answers: int | None  # The `before` that leads to them.

    @classmethod
    def of(cls, thread: Thread) -> Self:
        return cls(
            **dict(_Asked.model_validate(thread.question)),
            answers=[AnswerReply.model_validate(each) for each in thread.answers.items],
            earlier_answers=thread.answers.next,
        )


class ConceptExperts(Reply):
    concept: str
    experts: list[Expert]


@router.get("/questions")
def list_questions(
    db: Db,
    visitor: Visitor,
    scorer: Scoring,
    records: Records,
    site: str | None = None,
    view: View = View.ALL,
    before: Before = None,
) -> Paged[QuestionReply]:
    """The views other than `all` and `open` are the caller's own."""
    expertise = records.expertise(db, visitor) if visitor and view is View.FOR_ME else ()
    wanted = questions.in_view(view, visitor, expertise)
    if site is not None:
        wanted.append(Question.site == scorer.subject(site))
    page = questions.threads(db, visitor, *wanted, before=before)
    return Paged[QuestionReply](items=list(map(QuestionReply.of, page.items)), next=page.next)


@router.post("/questions", status_code=201)
def ask_question(
    request: Request, db: Db, member: Member, scorer: Scoring, body: NewQuestion
) -> QuestionReply:
    questions.QUESTIONS.spend(database_of(request), str(member.id))
    question = questions.ask(db, scorer, member, body.site, body.text, body.to)
    return QuestionReply.of(questions.thread(db, member, question))


@router.get("/questions/{question_id}")
def get_question(db: Db, visitor: Visitor, question_id: Id, before: Before = None) -> QuestionReply:
    """Once the asker has fetched them here, its answers are no longer new."""
    thread = questions.thread(db, visitor, questions.get(db, visitor, question_id), before)
    questions.mark_seen(db, visitor, thread)
    return QuestionReply.of(thread)


@router.delete("/questions/{question_id}", status_code=204)
def delete_question(db: Db, account: SignedIn, question_id: Id) -> None:
    questions.remove(db, account, Kind.QUESTION, question_id)


@router.post("/questions/{question_id}/answers", status_code=201)
def answer_question(
    request: Request, db: Db, member: Member, question_id: Id, body: NewAnswer
) -> AnswerReply:
    questions.ANSWERS.spend(database_of(request), str(member.id))
    return AnswerReply.model_validate(questions.answer(db, member, question_id, body.text))


@router.put("/answers/{answer_id}/helpful")
def mark_answer(db: Db, member: Member, answer_id: Id, body: Helpfulness) -> AnswerReply:
    return AnswerReply.model_validate(questions.mark_helpful(db, member, answer_id, body.helpful))


@router.delete("/answers/{answer_id}", status_code=204)
def delete_answer(db: Db, account: SignedIn, answer_id: Id) -> None:
    questions.remove(db, account, Kind.ANSWER, answer_id)


@router.get("/experts")
def list_experts(db: Db, records: Records) -> list[ConceptExperts]:
    """The foremost ten in each concept."""
    found = records.by_concept(db)
    return [ConceptExperts(concept=concept, experts=found[concept]) for concept in found]
