"""Who may do what."""

from datetime import datetime
from enum import StrEnum

from sqlalchemy.orm import Mapped, mapped_column, relationship

from askance.store.tables.base import NEVER_REUSED, Created, Key, Mentioned, Owner, Table

WITHHELD = {"withheld": True}  # As a column's `info`, keeps it out of a member's export.
WATCHED = "person "  # It begins the target of an audit entry that moderators may not see.


class Role(StrEnum):
    """Each may do all that those before it may."""

    MEMBER = "member"
    EXPERT = "expert"
    MODERATOR = "moderator"
    ADMIN = "admin"


class Account(Table):
    __tablename__ = "accounts"
    __table_args__ = NEVER_REUSED

    id: Mapped[Key]
    name: Mapped[str] = mapped_column(unique=True)  # In lower case.
    skeleton: Mapped[str | None] = mapped_column(unique=True, info=WITHHELD)  # How the name looks.
    role: Mapped[Role] = mapped_column(default=Role.MEMBER)
    password_hash: Mapped[str | None] = mapped_column(info=WITHHELD)
    identity: Mapped[str | None] = mapped_column(unique=True)  # OpenID issuer and subject.
    suspended: Mapped[bool] = mapped_column(default=False)
    vouched: Mapped[bool] = mapped_column(default=False)  # By an admin: see community.standing.
    # Of Watch's alerts. It stands apart from `role`, so that no rank brings it.
    reviewer: Mapped[bool] = mapped_column(default=False, server_default="0")
    created: Mapped[Created]

    def has_role(self, role: Role | str) -> bool:
        return list(Role).index(self.role) >= list(Role).index(Role(role))


class Credential(Table):
    """A browser's session or an API token. Only a digest of its secret is kept."""

    __tablename__ = "credentials"
    __table_args__ = NEVER_REUSED

    id: Mapped[Key]
    account_id: Mapped[Owner]
    digest: Mapped[str] = mapped_column(unique=True, info=WITHHELD)
    is_session: Mapped[bool]
    label: Mapped[str] = mapped_column(default="")
    created: Mapped[Created]
    expires: Mapped[datetime | None] = mapped_column(index=True)

    account: Mapped[Account] = relationship()


class RateWindow(Table):
    """How often something was done lately, as every worker sees it."""

    __tablename__ = "rate_windows"

    key: Mapped[str] = mapped_column(primary_key=True)
    ends: Mapped[datetime] = mapped_column(index=True)
    count: Mapped[int]


class AuditEntry(Table):
    """A use of power. Entries are added, and only erasure changes one."""

    __tablename__ = "audit"
    __table_args__ = NEVER_REUSED

    id: Mapped[Key]
    actor_id: Mapped[Mentioned] = mapped_column()
    action: Mapped[str]
    target: Mapped[str]  # Such as "note 12". An id and not a name, so that erasure leaves none.
    site: Mapped[str | None]  # What that text or appeal was about,
    member_id: Mapped[Mentioned] = mapped_column(info=WITHHELD)  # and who wrote it.
    reason: Mapped[str] = mapped_column(default="")
    created: Mapped[Created]

    actor: Mapped[Account | None] = relationship(foreign_keys=actor_id)
    member: Mapped[Account | None] = relationship(foreign_keys=member_id)
