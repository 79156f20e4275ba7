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
    """Yields a table's rows, and holds their cells until the results come, in the same order."""

    def __init__(self, table: Table, given: Sequence[str]) -> None:
        names = [table.require(name) for each in given for name in each.split(",") if name.strip()]
        self.names = [name for name in dict.fromkeys(names) if name != "id"]  # It is always kept.
        if taken := _TAKEN.intersection(self.names):
            raise AskanceError(f"The results have their own {min(taken)!r}. Rename it to keep it.")
        self._table = table
        self._waiting: deque[dict[str, Any]] = deque()

    def __iter__(self) -> Iterator[Row]:
        for row in self._table:
            self._waiting.append({name: row.cells.get(name) for name in self.names})
            yield row

    def added_to(self, record: dict[str, Any]) -> dict[str, Any]:
        return self._waiting.popleft() | record
