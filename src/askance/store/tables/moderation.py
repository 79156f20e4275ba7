"""What is put before the moderators."""

from datetime import datetime
from enum import StrEnum

from sqlalchemy import ForeignKey, Index, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from askance.store.tables.accounts import Account
from askance.store.tables.base import NEVER_REUSED, Created, Key, Owner, Table


class Flag(Table):
    """A member's report of one note, question or answer."""

    __tablename__ = "flags"
    __table_args__ = (
        UniqueConstraint("note_id", "author_id"),
        UniqueConstraint("question_id", "author_id"),
        UniqueConstraint("answer_id", "author_id"),
        NEVER_REUSED,
    )

    id: Mapped[Key]
    author_id: Mapped[Owner]
    note_id: Mapped[int | None] = mapped_column(ForeignKey("notes.id", ondelete="CASCADE"))
    question_id: Mapped[int | None] = mapped_column(ForeignKey("questions.id", ondelete="CASCADE"))
    answer_id: Mapped[int | None] = mapped_column(ForeignKey("answers.id", ondelete="CASCADE"))
    reason: Mapped[str]
    waiting: Mapped[bool] = mapped_column(default=True, index=True)
    created: Mapped[Created]

    author: Mapped[Account] = relationship(lazy="joined", innerjoin=True)


class Outcome(StrEnum):
    WAITING = "waiting"
    UPHELD = "upheld"
    REJECTED = "rejected"
    WITHDRAWN = "withdrawn"  # Upheld at first.


class Appeal(Table):
    __tablename__ = "appeals"
    __table_args__ = (Index(None, "outcome", "id"), NEVER_REUSED)

    id: Mapped[Key]
    site: Mapped[str] = mapped_column(index=True)
    author_id: Mapped[Owner]
    statement: Mapped[str]
    proof: Mapped[str]  # How a moderator can confirm who owns the site.
    token: Mapped[str]  # For the owner to publish. It is no secret.
    outcome: Mapped[Outcome] = mapped_column(default=Outcome.WAITING)
    reason: Mapped[str] = mapped_column(default="")  # For the outcome.
    created: Mapped[Created]
    decided: Mapped[datetime | None]

    author: Mapped[Account] = relationship(lazy="joined", innerjoin=True)
