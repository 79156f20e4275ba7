"""What watched people did, and the alerts that it raised. Nobody is named here."""

from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import JSON, ForeignKey, Index, UniqueConstraint, false
from sqlalchemy.orm import Mapped, mapped_column, relationship

from askance.store.tables.base import NEVER_REUSED, Created, Key, Mentioned, Table, now


class AlertState(StrEnum):
    OPEN = "open"
    CONFIRMED = "confirmed"
    DISMISSED = "dismissed"


class WatchSettings(Table):
    """One row, which recorders also lock in order to take turns."""

    __tablename__ = "watch_settings"

    key_check: Mapped[str]  # Tells the right key from a wrong one, and reveals neither.
    keep_days: Mapped[int]
    id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    norms: Mapped[dict[str, Any] | None] = mapped_column(JSON)  # See watch.alerts.norms.


class Person(Table):
    __tablename__ = "watch_people"
    __table_args__ = NEVER_REUSED

    id: Mapped[Key]
    pseudonym: Mapped[str] = mapped_column(unique=True)
    sealed_name: Mapped[str]  # Encrypted: see watch.alerts.pseudonyms.
    assessed: Mapped[int] = mapped_column(default=0)  # The last event whose risk was counted.
    waiting: Mapped[bool] = mapped_column(default=False, index=True)  # A later one is off-topic.


class Alert(Table):
    """One episode. It quotes nothing itself, so no copy of an event outlives the event."""

    __tablename__ = "watch_alerts"
    __table_args__ = NEVER_REUSED

    id: Mapped[Key]
    uid: Mapped[str] = mapped_column(unique=True)  # What the outside world knows it by.
    person_id: Mapped[int] = mapped_column(
        ForeignKey("watch_people.id", ondelete="CASCADE"), index=True
    )
    subject: Mapped[str]  # Empty if the model names none.
    time: Mapped[datetime]  # When the risk reached the threshold, by the log's clock.
    risk: Mapped[float]  # At that time.
    peak: Mapped[float]  # The highest so far.
    threshold: Mapped[float]
    created: Mapped[Created]
    state: Mapped[AlertState] = mapped_column(default=AlertState.OPEN, index=True)
    reviewer_id: Mapped[Mentioned]
    decided: Mapped[datetime | None]
    note: Mapped[str] = mapped_column(default="")

    person: Mapped[Person] = relationship()
    evidence: Mapped[list["WatchedEvent"]] = relationship(
        order_by="WatchedEvent.time, WatchedEvent.id", viewonly=True
    )


class WatchedEvent(Table):
    __tablename__ = "watch_events"
    __table_args__ = (Index(None, "person_id", "id"), NEVER_REUSED)

    id: Mapped[Key]
    key: Mapped[str] = mapped_column(unique=True)  # Keyed.
    person_id: Mapped[int] = mapped_column(ForeignKey("watch_people.id", ondelete="CASCADE"))
    time: Mapped[datetime]
    is_search: Mapped[bool]
    text: Mapped[str]  # The query, or the start of the document.
    wording: Mapped[str]  # A keyed digest, which repeats share.
    level: Mapped[int]
    off_topic: Mapped[float]
    subject: Mapped[str]
    odds: Mapped[dict[str, float]] = mapped_column(JSON, server_default="{}")  # By subject.
    is_setup: Mapped[bool] = mapped_column(server_default=false())  # An errand of a newcomer's.
    reasons: Mapped[list[str]] = mapped_column(JSON)
    # What it was judged against: sorted lists, by the fields of a Profile. Early events lack it.
    profile: Mapped[dict[str, list[str]] | None] = mapped_column(JSON)
    recorded: Mapped[datetime] = mapped_column(default=now, index=True)  # It expires from then.
    alert_id: Mapped[int | None] = mapped_column(
        ForeignKey("watch_alerts.id", ondelete="SET NULL"), index=True
    )


class ExpiredEvent(Table):
    """All that is left of an event: enough not to record it again, with no person or time."""

    __tablename__ = "watch_expired"

    key: Mapped[str] = mapped_column(primary_key=True)


class Delivery(Table):
    __tablename__ = "watch_deliveries"

    alert_id: Mapped[int] = mapped_column(
        ForeignKey("watch_alerts.id", ondelete="CASCADE"), primary_key=True
    )
    destination: Mapped[str] = mapped_column(primary_key=True)  # Keyed.
    sealed_destination: Mapped[str]  # Encrypted, since a webhook's address is often its secret.
    delivered: Mapped[datetime | None] = mapped_column(index=True)
    problem: Mapped[str] = mapped_column(default="")


class Widening(Table):
    """A category that a reviewer added to a person's profile."""

    __tablename__ = "watch_widenings"
    __table_args__ = (UniqueConstraint("person_id", "name"), NEVER_REUSED)

    id: Mapped[Key]
    person_id: Mapped[int] = mapped_column(ForeignKey("watch_people.id", ondelete="CASCADE"))
    name: Mapped[str]
    reviewer_id: Mapped[Mentioned]
    created: Mapped[Created]

    person: Mapped[Person] = relationship()
