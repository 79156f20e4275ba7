"""Long lists, a page at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from sqlalchemy import Select
from sqlalchemy.orm import InstrumentedAttribute, Session

PAGE_SIZE = 20
Row = TypeVar("Row")


@dataclass
class Page(Generic[Row]):
    items: Sequence[Row]
    next: Any  # The `before` of the following page, or None.


def newest(
    db: Session,
    query: Select[Row],
    key: InstrumentedAttribute[Any],
    before: int | str | None,
    size: int = PAGE_SIZE,
) -> Page[Row]:
    if before:
        query = query.where(key < before)
    rows = db.scalars(query.order_by(key.desc()).limit(size + 1)).all()
    return Page(rows[:size], getattr(rows[size - 1], key.key) if rows[size:] else None)
