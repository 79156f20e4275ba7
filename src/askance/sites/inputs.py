"""Users' tables as queries and comments."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from askance.errors import AskanceError
from askance.files.rows import column_name
from askance.files.tables import Row, Table, open_table
from askance.files.values import DateOrder, is_missing
from askance.sites.checker import Query
from askance.sites.comments import Comment
from askance.sites.features import ValueType, all_columns, as_fact
from askance.sites.report import Problem

SITE_COLUMNS = ("url", "domain", "site", "website")  # A row's fullest address comes first.
_SUBJECT_COLUMNS = ("domain", "site", "website", "url")  # A comment's url may be its own.
_TEXT_COLUMNS = ("text", "comment", "review")
_COMMENT_COLUMNS = ("title", "date", "rating", "category", "author")
_OUT_OF = re.compile(r"(\d+(?:[.,]\d+)?) ?(?:stars?|(?:/|out of) ?([1-9]\d*)(?: stars)?)")
_STARS = re.compile("[★⭐☆\ufe0f]+")
_Value = TypeVar("_Value")


def read_queries(
    table: Table,
    columns: Mapping[str, ValueType],
    site_columns: Sequence[str] = SITE_COLUMNS,
    rows: Iterable[Row] | None = None,
) -> Iterator[Query | Problem]:
    """One item for each of the table's `rows`. `columns` and the features are read as known."""
    table.require(*site_columns)
    types, site_columns = all_columns(columns), [column_name(name) for name in site_columns]
    return (query_of(row, table, types, site_columns) for row in (table if rows is None else rows))


def query_of(
    row: Row,
    table: Table,
    types: Mapping[str, ValueType],
    site_columns: Sequence[str] = SITE_COLUMNS,
) -> Query | Problem:
    site, row_id = _site_of(row, site_columns), row.cells.get("id")
    if row.error or not site:
        reason = row.error or "the row names no site"
        return Problem(site, f"{table.name}, line {row.line}: {reason}.", row_id)
    try:
        known = {
            name: _fact(table, row, name, types[name])
            for name, value in row.cells.items()
            if name in types and not is_missing(value)
        }
    except AskanceError as error:
        return Problem(site, str(error), row_id)
    return Query(site, known, row_id)


def read_comments(
    source: str | Path,
    warn: Callable[[str], None],
    *,
    text: str = "text",
    date_order: DateOrder | None = None,
) -> list[Comment]:
    """A table's comments. `warn` hears of damaged rows, and of dates and ratings left out."""

    def optional(read: Callable[[Row, str], _Value], row: Row, column: str) -> _Value | None:
        try:
            return read(row, column)
        except AskanceError as error:
            warn(f"{error} The comment is kept without its {column}.")
            return None

    comments = []
    texts = _TEXT_COLUMNS if text == "text" else (text,)
    expect = [*SITE_COLUMNS, *_COMMENT_COLUMNS, *texts]
    with open_table(source, expect=expect, marks=texts, date_order=date_order) as table:
        subject, text = table.require(*_SUBJECT_COLUMNS), table.require(*texts)
        for row in table:
            if row.error or not (site := _text(row, subject)):
                warn(f"{table.name}, line {row.line}: {row.error or 'the row names no site'}.")
                continue
            comment = Comment(
                site,
                _text(row, text),
                _text(row, "title") if text != "title" else "",
                optional(table.date, row, "date"),
                optional(partial(_rating, table), row, "rating"),
                _text(row, "category"),
                _text(row, "author"),
            )
            comments.append(comment)
    # Out of ten, a 4 is a bad mark, and must not pass for four stars.
    if (top := max((comment.rating or 0 for comment in comments), default=0)) > 5:
        warn(f"{table.name} has a rating of {top:g}, so its ratings are left out. Rate 1 to 5.")
        return [replace(comment, rating=None) for comment in comments]
    return comments


def _rating(table: Table, row: Row, column: str) -> float | None:
    """Stars out of five, from a number or from "4/10", "4 stars" or "★★☆☆☆"."""
    text = _text(row, column).lower()
    if marks := _OUT_OF.fullmatch(text):
        return 5 * float(marks[1].replace(",", ".")) / float(marks[2] or 5)
    if _STARS.fullmatch(text):
        return text.count("★") + text.count("⭐")
    return table.number(row, column)


def _site_of(row: Row, columns: Sequence[str]) -> str:
    for column in columns:
        if column in row.cells and not is_missing(row.cells[column]):
            return str(row.cells[column])
    return ""


def _text(row: Row, column: str) -> str:
    return "" if is_missing(value := row.cells.get(column)) else str(value)


def _fact(table: Table, row: Row, column: str, type: ValueType) -> Any:
    if type == "text":
        return as_fact(row.cells[column], type)
    return as_fact((table.date if type == "date" else table.number)(row, column), type)
