"""What the user says of a log."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, tzinfo
from functools import cached_property
from pathlib import Path

from askance.files.rows import column_name
from askance.files.values import DateOrder
from askance.watch.logs.formats import FORMATS, ORDINARY, LogFormat, read_format
from askance.watch.logs.ubi import Ubi

TABLE = "table"
_WRAPPER = re.compile(r"^(_source|result)\.")  # Elasticsearch's and Splunk's, which are taken off.


@dataclass(frozen=True)
class Layout:
    """How to read a log. A field is a column, or a dotted path into JSON."""

    user: str | None = None  # The fields, where they have unusual names.
    text: str = "text"
    date_order: DateOrder | None = None
    zone: tzinfo = UTC  # Of times that name none.
    folder: Path | None = None  # A `file` is read only from within it.
    time: str | None = None
    query: str | None = None
    url: str | None = None
    parameters: Sequence[str] = ()  # Those of a URL that hold the search.
    pattern: str | None = None  # For a log of plain lines: a regular expression with named groups.
    format: Path | None = None  # All of that, and more, in TOML.

    @cached_property
    def formats(self) -> dict[str, LogFormat]:
        """By name, with these settings. A format or pattern of the user's stands alone."""
        given = {"user": self.user, "time": self.time, "query": self.query, "url": self.url}
        settings = read_format(self.format) if self.format else {}
        settings |= {key: [name, _WRAPPER.sub("", name)] for key, name in given.items() if name}
        if self.pattern:
            settings["lines"] = [self.pattern]
        if self.parameters:
            settings["parameters"] = list(self.parameters)
        known = {} if self.format or self.pattern else FORMATS
        return {
            name: each.with_settings(settings) for name, each in (known | {TABLE: ORDINARY}).items()
        }

    @property
    def documents(self) -> tuple[str, ...]:
        return ("text", "file", "title") if self.text == "text" else (column_name(self.text),)

    @cached_property
    def columns(self) -> frozenset[str]:
        """Those by which a header is known."""
        table, marks = self.formats[TABLE], [m for f in self.formats.values() for m in f.marks]
        own = (table.user, table.time, table.query, table.url, self.documents, Ubi.columns)
        return frozenset(["_raw"]).union(*own, *(mark for mark in marks if len(mark) == 1))
