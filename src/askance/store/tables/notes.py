"""What members say of sites, and the scores that follow."""

from datetime import datetime
from typing import Any

from sqlalchemy import JSON, Index, text
from sqlalchemy.orm import Mapped, mapped_column, relationship

from askance.store.tables.accounts import Account
from askance.store.tables.base import NEVER_REUSED, Created, Key, Owner, Table

_IS_CLEARED = text("allowance IS NOT NULL")


class Site(Table):
    __tablename__ = "sites"
    __table_args__ = (
        Index("ix_sites_cleared", "name", sqlite_where=_IS_CLEARED, postgresql_where=_IS_CLEARED),
    )

    name: Mapped[str] = mapped_column(primary_key=True)  # An address's `subject`.
    revision: Mapped[int] = mapped_column(default=0)  # Rises whenever the evidence changes.
    allowance: Mapped[dict[str, Any] | None] = mapped_column(JSON(none_as_null=True))
    verdict: Mapped[str | None] = mapped_column(index=True)  # Of the bare subject, offline.
    # What members say, weighed. It is dropped when that changes, and goes stale when it is `due`.
    said: Mapped[dict[str, Any] | None] = mapped_column(JSON(none_as_null=True), deferred=True)
    due: Mapped[datetime | None] = mapped_column(index=True)


class FormerSubject(Table):
    """A subject from before an upgrade, until the service has looked whether it still is one."""

    __tablename__ = "former_subjects"

    name: Mapped[str] = mapped_column(primary_key=True)


class Note(Table):
    __tablename__ = "notes"
    __table_args__ = (
        Index(None, "site", "id"),
        Index(None, "site", "private", "hidden", "author_id", "id"),  # Lists a site's writers.
        Index(None, "created"),
        Index(
            "ix_notes_hidden",
            "id",
            sqlite_where=text("hidden = 1"),
            postgresql_where=text("hidden"),
        ),
        NEVER_REUSED,
    )

    id: Mapped[Key]
    site: Mapped[str]
    author_id: Mapped[Owner]
    text: Mapped[str]
    category: Mapped[str | None]
    private: Mapped[bool] = mapped_column(default=False)
    hidden: Mapped[bool] = mapped_column(default=False)  # By a moderator.
    concepts: Mapped[dict[str, str]] = mapped_column(JSON)  # Each with its quote.
    suggested: Mapped[list[str]] = mapped_column(JSON, default=list)  # What the reader found.
    confirmed: Mapped[bool] = mapped_column(default=False)  # The writer went over the concepts.
    created: Mapped[Created]
    edited: Mapped[datetime | None]
    # What an edit must not wipe out: see `posts.earning`, and the text of a report that waits.
    first_concepts: Mapped[list[str] | None] = mapped_column(JSON(none_as_null=True))
    first_private: Mapped[bool | None]
    was_private: Mapped[bool] = mapped_column(default=False, server_default="0")
    reported_text: Mapped[str | None]

    author: Mapped[Account] = relationship(lazy="joined", innerjoin=True)


class Rating(Table):
    __tablename__ = "ratings"

    site: Mapped[str] = mapped_column(primary_key=True)
    author_id: Mapped[Owner] = mapped_column(primary_key=True)
    stars: Mapped[int]
    created: Mapped[Created]


class Merit(Table):
    """What an account's notes on one site have done for its record, or against it."""

    __tablename__ = "merits"

    site: Mapped[str] = mapped_column(primary_key=True)
    author_id: Mapped[Owner] = mapped_column(primary_key=True)
    points: Mapped[int] = mapped_column(primary_key=True)


class ScorePoint(Table):
    __tablename__ = "score_history"
    __table_args__ = (Index(None, "site", "id"),)

    id: Mapped[Key]
    site: Mapped[str]
    score: Mapped[float]
    verdict: Mapped[str]
    created: Mapped[Created]
