"""What members ask each other."""

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from askance.store.tables.base import NEVER_REUSED, Created, Key, Table


class Question(Table):
    __tablename__ = "questions"
    __table_args__ = NEVER_REUSED

    id: Mapped[Key]
    site: Mapped[str] = mapped_column(index=True)
    author_id: Mapped[int] = mapped_column(
        ForeignKey("accounts.id", ondelete="CASCADE"), index=True
    )
    text: Mapped[str]
    created: Mapped[Created]
