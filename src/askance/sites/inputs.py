"""Users' tables as queries and comments."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import IO, Any, TypeVar

from askance.errors import AskanceError
from askance.files.rows import column_name
from askance.files.tables import Row, Table, open_table
from askance.files.values import DateOrder, is_missing
from askance.sites.checker import Query
from askance.sites.comments import Comment
from askance.sites.features import FEATURES, ValueType, all_columns, as_fact
from askance.sites.model import SiteModel
from askance.sites.report import Problem

SITE_COLUMNS = ("url", "domain", "site", "website")  # A row's fullest address comes first.
_SUBJECT_COLUMNS = ("domain", "site", "website", "url")  # A comment's url may be its own.
_TEXT_COLUMNS = ("text", "comment", "review")
_COMMENT_COLUMNS = ("title", "date", "rating", "category", "author")
_OUT_OF = re.compile(r"(\d+(?:[.,]\d+)?) ?(?:stars?|(?:/|out of) ?([1-9]\d*)(?: stars)?)")
_STARS = re.compile("[★⭐☆\ufe0f]+")
_Value = TypeVar("_Value")


@dataclass(frozen=True)
class SiteTable:
    """A table of sites to check. `open_sites` makes one."""

    table: Table
    site_columns: Sequence[str]
    facts: Mapping[str, ValueType]  # The columns that are taken as known.
    passed_over: Sequence[str]  # Those that only bear the name of a fact.

    def queries(self, rows: Iterable[Row] | None = None) -> Iterator[Query | Problem]:
        """One for each row."""
        for row in self.table if rows is None else rows:
            yield query_of(row, self.table, self.facts, self.site_columns)


def fact_columns(named: Iterable[str], model: SiteModel) -> dict[str, ValueType]:
    """The columns to take as known: those named, and those that the model was trained on.

    No other is, since a help desk's `created` dates the ticket and would make every site new.
    """
    types = all_columns(model.columns)
    if unknown := [name for name in named if name not in types]:
        raise AskanceError(f"There is no fact {unknown[0]!r}. The facts: {', '.join(types)}.")
    return {name: types[name] for name in (*named, *model.trained_on)}


@contextmanager
def open_sites(
    source: str | Path,
    facts: Mapping[str, ValueType],
    *,
    column: str | None = None,
    avoid: Sequence[str] = (),
    date_order: DateOrder | None = None,
    file: IO[bytes] | None = None,
) -> Iterator[SiteTable]:
    """`column` holds the sites, if it is given. The other settings are `open_table`'s."""
    site_columns = [column_name(column)] if column else SITE_COLUMNS
    with open_table(
        source, expect=[*site_columns, *all_columns(facts)], marks=site_columns, avoid=avoid,
        plain=column or "domain", date_order=date_order, file=file,
    ) as table:  # fmt: skip
        table.require(*site_columns)
        taken = {name: facts[name] for name in table.columns if name in facts}
        others = [name for name in table.columns if name in FEATURES and name not in facts]
        yield SiteTable(table, site_columns, taken, others)


def text_columns(text: str) -> Sequence[str]:
    """Where a table of comments may have their text."""
    return _TEXT_COLUMNS if text == "text" else (text,)


def query_of(
    row: Row,
    table: Table,
    types: Mapping[str, ValueType],
    site_columns: Sequence[str] = SITE_COLUMNS,
) -> Query | Problem:
    site, row_id = _first_of(row, site_columns), row.cells.get("id")
    if row.error or not site:
        reason = row.error or "the row names no site"
        return Problem(site, f"{table.name}, {row.place}: {reason}.", row_id)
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
    texts = text_columns(text)
    expect = [*SITE_COLUMNS, *_COMMENT_COLUMNS, *texts]
    with open_table(source, expect=expect, marks=texts, date_order=date_order) as table:
        subject, text = table.require(*_SUBJECT_COLUMNS), table.require(*texts)
        for row in table:  # A workbook's sheets may differ in what they call these two.
            if row.error or not (
                site := _first_of(row, _SUBJECT_COLUMNS if row.sheet else [subject])
            ):
                warn(f"{table.name}, {row.place}: {row.error or 'the row names no site'}.")
                continue
            comment = Comment(
                site,
                _first_of(row, [text, *texts] if row.sheet else [text]),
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


def _first_of(row: Row, columns: Sequence[str]) -> str:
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
