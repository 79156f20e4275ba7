"""`check --keep`: columns of the input, such as a ticket's number, beside each result."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import fields
from typing import Any

from askance.errors import AskanceError
from askance.files.tables import Row, Table
from askance.sites import Report
from askance.sites.presenting import CSV_COLUMNS

_TAKEN = {*CSV_COLUMNS, "why", *(field.name for field in fields(Report))}


class KeptColumns:
    """Holds the cells of rows until their results come, in the same order."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names = [name for name in names if name != "id"]  # It is always kept.
        if taken := _TAKEN.intersection(self.names):
            raise AskanceError(f"The results have their own {min(taken)!r}. Rename it to keep it.")
        self._waiting: deque[dict[str, Any]] = deque()

    def noting(self, table: Table) -> Iterator[Row]:
        for row in table:
            self._waiting.append({name: row.cells.get(name) for name in self.names})
            yield row

    def added_to(self, record: dict[str, Any]) -> dict[str, Any]:
        return self._waiting.popleft() | record
