"""What notes, questions and answers have in common."""

from collections.abc import Collection
from datetime import timedelta
from enum import StrEnum
from typing import TypeVar, cast

from sqlalchemy import ColumnElement, Select, func, or_, select, true, update
from sqlalchemy.orm import Session

from askance.errors import NotFound
from askance.store.tables.accounts import Account, Role
from askance.store.tables.base import now
from askance.store.tables.notes import Note
from askance.store.tables.questions import Answer, Question
from askance.store.texts import typed

Post = Note | Question | Answer
_Post = TypeVar("_Post", Note, Question, Answer)
REPEAT_WITHIN = timedelta(hours=1)


class Kind(StrEnum):
    NOTE = "note"
    QUESTION = "question"
    ANSWER = "answer"

    @property
    def table(self) -> type[Post]:
        return _TABLES[self]

    @staticmethod
    def of(post: Post) -> "Kind":
        return next(kind for kind in Kind if isinstance(post, kind.table))


_TABLES: dict[Kind, type[Post]] = {Kind.NOTE: Note, Kind.QUESTION: Question, Kind.ANSWER: Answer}


def moderates(account: Account | None) -> bool:
    return bool(account and account.has_role(Role.MODERATOR) and not account.suspended)


def shown_to(table: type[Post], viewer: Account | None) -> ColumnElement[bool]:
    """Hidden text is for its author and the moderators."""
    if moderates(viewer):
        return true()
    return or_(~table.hidden, table.author_id == viewer.id) if viewer else ~table.hidden


def published(kind: Kind, viewer: Account | None) -> Select[Post]:
    """Never a private note, whoever asks."""
    query = cast("Select[Post]", select(kind.table)).where(shown_to(kind.table, viewer))
    if kind is Kind.ANSWER:  # It is hidden along with its question.
        is_own = Answer.author_id == (viewer.id if viewer else None)
        return query.where(or_(is_own, Answer.question.has(shown_to(Question, viewer))))
    return query.where(~Note.private) if kind is Kind.NOTE else query


def get(db: Session, viewer: Account | None, kind: Kind, post_id: int) -> Post:
    if post := db.scalar(published(kind, viewer).where(kind.table.id == post_id)):
        return post
    raise NotFound(f"There is no such {kind}.")


def repeat_of(
    db: Session,
    table: type[_Post],
    author: Account,
    text: str,
    *also: ColumnElement[bool],
    **same: object,
) -> _Post | None:
    """The post that this would repeat. Neither the API nor a form that Back refills has a receipt.

    It holds the author's row, so that of two sent at once the second finds the first. So spend any
    rate before it: SQLite has one writer.
    """
    text = typed(text, f"The {table.__name__.lower()}")
    db.execute(update(Account).filter_by(id=author.id).values(created=Account.created))
    own = select(table).filter_by(author_id=author.id, text=text, **same).where(*also)
    return db.scalar(
        own.where(table.created > now() - REPEAT_WITHIN).order_by(table.id.desc()).limit(1)
    )


def written_in_public() -> ColumnElement[bool]:
    """Such a note keeps its place among a site's first, so making it private promotes nobody."""
    return ~func.coalesce(Note.first_private, Note.private)


def earning(concepts: Collection[str], first: Collection[str] | None) -> tuple[set[str], int]:
    """The concepts of a note that can earn a point, and how many it has staked.

    They are those that it had when it was written and still has, since an edit may come after
    others have spoken. For the same reason a note that `was_private` earns nothing.
    """
    first = concepts if first is None else first
    return set(first).intersection(concepts), max(len(first), len(concepts))
