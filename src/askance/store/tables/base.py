"""What all tables share."""

from datetime import UTC, datetime
from enum import Enum
from typing import Annotated, Any, ClassVar

import sqlalchemy as sql
from sqlalchemy.orm import DeclarativeBase, mapped_column

LARGEST_ID = 2**31 - 1
NEVER_REUSED = {"sqlite_autoincrement": True}  # Or an old link could lead to someone else's row.


def now() -> datetime:
    return datetime.now(UTC)


class Moment(sql.TypeDecorator[datetime]):
    """A time in UTC. SQLite keeps no zone, so none is stored on any database."""

    impl = sql.DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: sql.Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: sql.Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


class Table(DeclarativeBase):
    metadata = sql.MetaData(
        naming_convention={  # A migration can alter only a constraint that has a name.
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "pk": "pk_%(table_name)s",
        }
    )
    type_annotation_map: ClassVar[dict[Any, Any]] = {
        str: sql.Text,
        float: sql.Double,
        datetime: Moment,
        Enum: sql.Enum(
            Enum, native_enum=False, length=40, values_callable=lambda e: [m.value for m in e]
        ),
    }


Key = Annotated[int, mapped_column(primary_key=True)]
Created = Annotated[datetime, mapped_column(default=now)]
# An account whose erasure takes the row with it, and one that the row only mentions.
Owner = Annotated[int, mapped_column(sql.ForeignKey("accounts.id", ondelete="CASCADE"), index=True)]
Mentioned = Annotated[
    int | None, mapped_column(sql.ForeignKey("accounts.id", ondelete="SET NULL"), index=True)
]
