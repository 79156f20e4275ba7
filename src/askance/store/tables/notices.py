"""What members are told, and where it is mailed."""

from datetime import datetime
from enum import StrEnum

from sqlalchemy import ForeignKey, Index
from sqlalchemy.orm import Mapped, mapped_column

from askance.store.tables.accounts import WITHHELD
from askance.store.tables.base import NEVER_REUSED, Created, Key, Owner, Table


class Event(StrEnum):
    ASKED = "asked"
    ANSWERED = "answered"
    HELPED = "helped"
    HIDDEN = "hidden"
    RESTORED = "restored"
    REPORT_UPHELD = "report-upheld"
    REPORT_DISMISSED = "report-dismissed"
    APPEAL_UPHELD = "appeal-upheld"
    APPEAL_REJECTED = "appeal-rejected"
    APPEAL_WITHDRAWN = "appeal-withdrawn"
    SUSPENDED = "suspended"
    REINSTATED = "reinstated"
    ROLE = "role"


def _post(table: str) -> Mapped[int | None]:
    return mapped_column(ForeignKey(f"{table}.id", ondelete="CASCADE"), index=True)


class Notice(Table):
    """It names no other member, and goes when the post that it is about does."""

    __tablename__ = "notices"
    __table_args__ = (Index(None, "created"), NEVER_REUSED)

    id: Mapped[Key]
    account_id: Mapped[Owner]
    event: Mapped[Event]
    text: Mapped[str]  # The service's own words.
    path: Mapped[str]  # Of the page where it happened.
    site: Mapped[str]
    reason: Mapped[str]  # A moderator's.
    note_id: Mapped[int | None] = _post("notes")
    question_id: Mapped[int | None] = _post("questions")
    answer_id: Mapped[int | None] = _post("answers")
    read: Mapped[bool] = mapped_column(default=False)
    mailed: Mapped[bool] = mapped_column(default=False)
    created: Mapped[Created]


class Mailbox(Table):
    __tablename__ = "mailboxes"

    account_id: Mapped[Owner] = mapped_column(primary_key=True)
    address: Mapped[str]
    digest: Mapped[str | None] = mapped_column(info=WITHHELD)  # Of the code that was sent to it.
    confirmed: Mapped[datetime | None]
    free_from: Mapped[Created]  # Until then a worker has it, or its mail has been put off.
    created: Mapped[Created]
