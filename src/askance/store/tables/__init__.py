"""The database's tables. A change here needs a migration: see docs/development.md."""

from askance.store.tables import (
    accounts,
    moderation,
    notes,
    notices,
    questions,
    receipts,
    uploads,
    watch,
)
from askance.store.tables.base import Table

__all__ = [
    "Table",
    "accounts",
    "moderation",
    "notes",
    "notices",
    "questions",
    "receipts",
    "uploads",
    "watch",
]
