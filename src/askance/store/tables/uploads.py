"""Lists of sites that members have sent to be checked."""

from datetime import datetime
from typing import Any

from sqlalchemy import JSON, ForeignKey, Index
from sqlalchemy.orm import Mapped, mapped_column

from askance.store.tables.base import NEVER_REUSED, Created, Key, Owner, Table


class Upload(Table):
    __tablename__ = "uploads"
    __table_args__ = NEVER_REUSED

    id: Mapped[Key]
    owner_id: Mapped[Owner]
    name: Mapped[str]
    rows: Mapped[int]
    has_ids: Mapped[bool]
    facts: Mapped[list[str]] = mapped_column(JSON)  # The columns that are taken as known.
    columns: Mapped[list[str]] = mapped_column(JSON, server_default="[]")  # Passed to the result.
    notices: Mapped[list[str]] = mapped_column(JSON, server_default="[]")
    created: Mapped[Created]
    expires: Mapped[datetime] = mapped_column(index=True)


class UploadPart(Table):
    """A few rows, which any worker may take on."""

    __tablename__ = "upload_parts"
    __table_args__ = (Index(None, "done", "position"),)

    upload_id: Mapped[int] = mapped_column(
        ForeignKey("uploads.id", ondelete="CASCADE"), primary_key=True
    )
    position: Mapped[int] = mapped_column(primary_key=True)
    done: Mapped[bool] = mapped_column(default=False)
    tries: Mapped[int] = mapped_column(default=0)
    free_from: Mapped[Created]  # Until then, a worker has it.
    outcomes: Mapped[dict[str, int]] = mapped_column(JSON, default=dict)  # Rows by verdict.
    records: Mapped[list[dict[str, Any]]] = mapped_column(JSON)  # Queries, and then results.
