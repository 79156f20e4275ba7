"""What members ask each other."""

from sqlalchemy import ForeignKey, Index
from sqlalchemy.orm import Mapped, mapped_column, relationship

from askance.store.tables.accounts import Account
from askance.store.tables.base import NEVER_REUSED, Created, Key, Mentioned, Owner, Table


class QuestionConcept(Table):
    __tablename__ = "question_concepts"

    question_id: Mapped[int] = mapped_column(
        ForeignKey("questions.id", ondelete="CASCADE"), primary_key=True
    )
    concept: Mapped[str] = mapped_column(primary_key=True)


class Question(Table):
    __tablename__ = "questions"
    __table_args__ = (Index(None, "site", "id"), NEVER_REUSED)

    id: Mapped[Key]
    site: Mapped[str]
    author_id: Mapped[Owner] = mapped_column()
    to_id: Mapped[Mentioned] = mapped_column()
    text: Mapped[str]
    hidden: Mapped[bool] = mapped_column(default=False)  # By a moderator.
    created: Mapped[Created]

    author: Mapped[Account] = relationship(foreign_keys=author_id, lazy="joined", innerjoin=True)
    to: Mapped[Account | None] = relationship(foreign_keys=to_id, lazy="joined")
    topics: Mapped[list[QuestionConcept]] = relationship(
        lazy="selectin", cascade="all, delete-orphan"
    )

    @property
    def concepts(self) -> list[str]:
        return sorted(topic.concept for topic in self.topics)


class Answer(Table):
    __tablename__ = "answers"
    __table_args__ = (Index(None, "question_id", "id"), NEVER_REUSED)

    id: Mapped[Key]
    question_id: Mapped[int] = mapped_column(ForeignKey("questions.id", ondelete="CASCADE"))
    author_id: Mapped[Owner]
    text: Mapped[str]
    helpful: Mapped[bool] = mapped_column(default=False)  # To the asker.
    seen: Mapped[bool] = mapped_column(default=False)  # By the asker.
    hidden: Mapped[bool] = mapped_column(default=False)
    created: Mapped[Created]

    author: Mapped[Account] = relationship(lazy="joined", innerjoin=True)
    question: Mapped[Question] = relationship()

    @property
    def site(self) -> str:
        return self.question.site
