"""Other products' logs, each translated into the columns of an ordinary one."""

from collections.abc import Iterator
from typing import Any, ClassVar, Protocol

from askance.files.rows import Row
from askance.watch.logs.ubi import Ubi


class LogFormat(Protocol):
    """One is made for each log, so it may remember earlier records."""

    columns: ClassVar[tuple[str, ...]]  # Any one of these marks a table as being in this format.
    times: ClassVar[tuple[str, ...]]  # The header of a growing file is found by one of these.
    allows_anonymous: ClassVar[bool]

    def __init__(self, user_column: str | None) -> None: ...

    def records(self, row: Row) -> Iterator[Row]:
        """The records that a row wraps, or else the row itself."""

    def cells(self, record: dict[str, Any]) -> dict[str, Any] | None:
        """`user`, `time`, `query` and so on; or None, if the record is in another format."""


FORMATS: list[type[LogFormat]] = [Ubi]
