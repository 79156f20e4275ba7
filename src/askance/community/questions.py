"""Questions about a site, and their answers. Neither moves a score."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from enum import StrEnum
from typing import cast

from sqlalchemy import ColumnElement, exists, false, select, update
from sqlalchemy.orm import Session

from askance.community import accounts, notices, posts
from askance.community.posts import Kind, shown_to
from askance.community.rates import Rate
from askance.community.scorer import Scorer
from askance.errors import AskanceError, Conflict, Forbidden, NotSignedIn
from askance.store.paging import PAGE_SIZE, Page, newest
from askance.store.tables.accounts import Account, Role
from askance.store.tables.notes import Note
from askance.store.tables.notices import Event, Notice
from askance.store.tables.questions import Answer, Question, QuestionConcept
from askance.store.texts import typed

QUESTIONS, ANSWERS = Rate("questions", 30, 60), Rate("answers", 120, 60)
_SITE_NOTES, _SITE_CONCEPTS = 200, 3


class View(StrEnum):
    TO_ME = "to-me"
    FOR_ME = "for-me"
    NEWS = "news"
    MINE = "mine"
    OPEN = "open"
    ALL = "all"


@dataclass
class Thread:
    question: Question
    answers: Page[Answer]  # The latest, in the order of writing.


def ask(
    db: Session, scorer: Scorer, author: Account, site: str, text: str, to: str | None = None
) -> Question:
    """A repeat gives the question that was asked."""
    site, text = scorer.subject(site), typed(text, "The question")
    addressee = _addressee(db, author, to or "")
    concepts = {mention.concept for mention in scorer.reader.read(text)} | _concepts_of(db, site)
    if asked := posts.repeat_of(db, Question, author, text, site=site, to=addressee):
        return asked
    question = Question(
        site=site,
        author=author,
        to=addressee,
        text=text,
        topics=[QuestionConcept(concept=concept) for concept in concepts],
    )
    db.add(question)
    db.flush()
    if question.to:
        notices.of_post(db, question.to.id, Event.ASKED, question)
    return question


def answer(db: Session, author: Account, question_id: int, text: str) -> Answer:
    """A repeat gives the answer that was given."""
    question = get(db, author, question_id)
    if question.hidden:
        raise Conflict("A moderator has hidden this question, so it cannot be answered.")
    if given := posts.repeat_of(db, Answer, author, text, question_id=question_id):
        return given
    is_own = question.author_id == author.id
    reply = Answer(question=question, author=author, text=typed(text, "The answer"), seen=is_own)
    db.add(reply)
    db.flush()
    if not is_own:
        notices.of_post(db, question.author_id, Event.ANSWERED, reply)
    return reply


def mark_helpful(db: Session, asker: Account, answer_id: int, helpful: bool) -> Answer:
    reply = cast(Answer, posts.get(db, asker, Kind.ANSWER, answer_id))
    if reply.question.author_id != asker.id:
        raise Forbidden("Only the member who asked can say whether an answer helped.")
    if helpful and not reply.helpful and reply.author_id != asker.id:
        notices.of_post(db, reply.author_id, Event.HELPED, reply)
    reply.helpful, reply.seen = helpful, True
    return reply


def remove(db: Session, author: Account, kind: Kind, post_id: int) -> Question | Answer:
    """A question takes its answers with it."""
    post = cast(Question | Answer, posts.get(db, author, kind, post_id))
    if post.author_id != author.id:
        raise Forbidden(f"You can delete only your own {kind}.")
    db.delete(post)
    return post


def get(db: Session, viewer: Account | None, question_id: int) -> Question:
    return cast(Question, posts.get(db, viewer, Kind.QUESTION, question_id))


def thread(
    db: Session, viewer: Account | None, question: Question, before: int | None = None
) -> Thread:
    query = select(Answer).where(Answer.question_id == question.id, shown_to(Answer, viewer))
    page = newest(db, query, Answer.id, before)
    return Thread(question, Page(page.items[::-1], page.next))


def mark_seen(db: Session, viewer: Account | None, read: Thread) -> set[int]:
    """Gives those of the answers that were new, if the viewer is the asker."""
    if not viewer or viewer.id != read.question.author_id:
        return set()
    if new := {reply.id for reply in read.answers.items if not reply.seen}:
        db.execute(update(Answer).where(Answer.id.in_(new)).values(seen=True))
        notices.mark_read(db, viewer, Notice.answer_id.in_(new))
    return new


def threads(
    db: Session,
    viewer: Account | None,
    *conditions: ColumnElement[bool],
    before: int | None = None,
    size: int = PAGE_SIZE,
) -> Page[Thread]:
    query = select(Question).where(shown_to(Question, viewer), *conditions)
    page = newest(db, query, Question.id, before, size)
    return Page([thread(db, viewer, question) for question in page.items], page.next)


def for_site(db: Session, viewer: Account | None, site: str) -> Page[Thread]:
    """The few that a site's page shows. `site` is a subject."""
    return threads(db, viewer, Question.site == site, size=5)


def in_view(
    view: View, viewer: Account | None, expertise: Collection[str] = ()
) -> list[ColumnElement[bool]]:
    """Conditions for `threads`. A question is open until an answer is marked as helpful."""
    answered = exists().where(Answer.question_id == Question.id, ~Answer.hidden)
    is_open = [~Question.hidden, ~answered.where(Answer.helpful)]
    if view in (View.OPEN, View.ALL):
        return is_open if view is View.OPEN else []
    if not viewer:
        raise NotSignedIn("Sign in to see your own questions.")
    is_own = Question.author_id == viewer.id
    awaits = [*is_open, ~is_own, ~answered.where(Answer.author_id == viewer.id)]
    awaits.append(Question.author.has(~Account.suspended))
    suits = Question.topics.any(QuestionConcept.concept.in_(expertise)) if expertise else false()
    return {
        View.TO_ME: [*awaits, Question.to_id == viewer.id],
        View.FOR_ME: [*awaits, Question.to_id.is_distinct_from(viewer.id)]
        + ([] if viewer.has_role(Role.EXPERT) else [suits]),
        View.NEWS: [is_own, answered.where(~Answer.seen)],
        View.MINE: [is_own],
    }[view]


def _addressee(db: Session, author: Account, name: str) -> Account | None:
    if not name.strip():
        return None
    member = accounts.find(db, name.strip().removeprefix("@"))
    if not member or member.suspended:
        raise AskanceError("No member who can answer has that name.")
    if member.id == author.id:
        raise AskanceError("Put the question to someone other than yourself.")
    return member


def _concepts_of(db: Session, site: str) -> set[str]:
    """Those that most writers of its latest public notes name."""
    notes = select(Note.author_id, Note.concepts).where(Note.site == site)
    notes = notes.where(~Note.private, ~Note.hidden).order_by(Note.id.desc()).limit(_SITE_NOTES)
    named = {(concept, author) for author, concepts in db.execute(notes) for concept in concepts}
    counts = Counter(concept for concept, _ in sorted(named))
    return {concept for concept, _ in counts.most_common(_SITE_CONCEPTS)}
