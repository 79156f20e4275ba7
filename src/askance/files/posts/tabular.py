"""A table's rows as posts, one for each."""

import datetime
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any, NamedTuple

from askance.errors import AskanceError
from askance.files.documents import TEXTS, with_titles_alone
from askance.files.json_rows import read_json_lines
from askance.files.posts.markup import plain_text
from askance.files.posts.post import CHUNK_BYTES, Origin, Part, Post
from askance.files.posts.reddit import DELETED
from askance.files.posts.streams import as_utf8
from askance.files.rows import Row, column_name, first_cell
from askance.files.tables import Table
from askance.files.values import parse_date

_ISO = re.compile(r"\d{4}-\d\d-\d\d(T[\d:.+Z-]+)?\Z")
_ROW_BYTES = 200  # What a row costs beside its text, so that empty rows fill a chunk too.


class Columns(NamedTuple):
    """Where the text and the forum may be, best first."""

    text: tuple[str, ...]
    forum: tuple[str, ...]

    @classmethod
    def named(cls, text: str, forum: str) -> "Columns":
        text, forum = column_name(text), column_name(forum)
        return cls(
            TEXTS if text == "text" else (text,),
            (forum, "subreddit") if forum == "forum" else (forum,),
        )

    def checked(self, table: Table, rows: Iterator[Row]) -> Iterator[Row]:
        """Refuse a table that lacks a column asked for. Titles alone will do for `text`."""
        if self.forum[0] != "forum":
            table.require(*self.forum)
        found = table.require(*self.text, *["title"] * (self.text[0] == "text"))
        return rows if found in self.text else with_titles_alone(table, rows, self.forum)


def table_parts(origin: Origin, columns: Columns, rows: Iterable[Row]) -> Iterator[Part]:
    """If reading fails, the rows before the failure still come out."""
    batch: list[tuple[Any, ...]] = []
    size, failure = 0, None
    try:
        for row in rows:
            batch.append((row.reference, row.cells, row.error))  # A Row is slow to pickle.
            size += _ROW_BYTES + sum(len(cell) for cell in row.cells.values() if type(cell) is str)
            if size >= CHUNK_BYTES:
                yield Part(partial(_posts, origin, columns, batch), size)
                batch, size = [], 0
    except AskanceError as error:
        failure = error
    if batch:
        yield Part(partial(_posts, origin, columns, batch), size)
    if failure:
        raise failure


def json_lines_posts(
    origin: Origin, columns: Columns, line: int, block: bytes, counts: Counter[str]
) -> Iterator[Post]:
    lines = enumerate(as_utf8(block).decode(errors="surrogateescape").split("\n"), line)
    return _posts(origin, columns, read_json_lines(lines, columns.text[0]), counts)


def _posts(
    origin: Origin, columns: Columns, rows: Iterable[tuple[Any, ...]], counts: Counter[str]
) -> Iterator[Post]:
    for line, cells, error, *_ in rows:
        if error:
            yield origin.damaged(line, error)._replace(id=cells.get("id"), cells=cells)
            continue
        title = "" if columns.text == ("title",) else str(cells.get("title", ""))
        text = str(first_cell(cells, columns.text))
        if DELETED.match(text):
            text, title = "", "" if DELETED.match(title) else title
            counts["deleted"] += not title
        yield Post(
            cells.get("id"),
            title,
            plain_text(text),
            str(first_cell(cells, columns.forum)) or origin.forum,
            str(cells.get("author", "")).replace("[deleted]", ""),
            _date(cells.get("date") or cells.get("created_utc")),
            origin.source,
            line,
            None,
            cells,
        )


def _date(cell: Any) -> str:
    """Empty for what is no date, or could be either of two."""
    if cell is None or (isinstance(cell, str) and _ISO.match(cell)):
        return cell or ""
    try:
        date = cell if isinstance(cell, datetime.date) else parse_date(cell, None)
    except AskanceError:
        return ""
    return date.isoformat() if date else ""
