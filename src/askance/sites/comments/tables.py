"""A user's table of comments."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from askance.errors import AskanceError
from askance.files.tables import Row, Table, open_table
from askance.files.values import DateOrder, is_missing
from askance.sites.comments.source import Comment
from askance.sites.inputs import SITE_COLUMNS, first_of

_SUBJECT_COLUMNS = ("domain", "site", "website", "url")  # A comment's url may be its own.
_TEXT_COLUMNS = ("text", "comment", "review")
_COMMENT_COLUMNS = ("title", "date", "rating", "category", "author")
_OUT_OF = re.compile(r"(\d+(?:[.,]\d+)?) ?(?:stars?|(?:/|out of) ?([1-9]\d*)(?: stars)?)")
_STARS = re.compile("[★⭐☆\ufe0f]+")
_Value = TypeVar("_Value")


def text_columns(text: str) -> Sequence[str]:
    """Where a table of comments may have their text."""
    return _TEXT_COLUMNS if text == "text" else (text,)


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
    texts = text_columns(text)
    expect = [*SITE_COLUMNS, *_COMMENT_COLUMNS, *texts]
    with open_table(source, expect=expect, marks=texts, date_order=date_order) as table:
        subject, text = table.require(*_SUBJECT_COLUMNS), table.require(*texts)
        for row in table:  # A workbook's sheets may differ in what they call these two.
            if row.error or not (
                site := first_of(row, _SUBJECT_COLUMNS if row.sheet else [subject])
            ):
                warn(f"{table.name}, {row.place}: {row.error or 'the row names no site'}.")
                continue
            comment = Comment(
                site,
                first_of(row, [text, *texts] if row.sheet else [text]),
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


def _text(row: Row, column: str) -> str:
    return "" if is_missing(value := row.cells.get(column)) else str(value)
