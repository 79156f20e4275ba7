"""The database's tables. A change here needs a migration: see docs/development.md."""

from askance.store.tables import accounts, notes, questions, uploads
from askance.store.tables.base import Table

__all__ = ["Table", "accounts", "notes", "questions", "uploads"]
