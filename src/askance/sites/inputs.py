"""Users' tables of sites, and saved messages, as queries."""

import re
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, fields
from itertools import chain
from os.path import exists, isfile
from pathlib import Path
from typing import IO, Any

from askance.errors import AskanceError
from askance.files.rows import column_name
from askance.files.tables import Row, Table, open_table
from askance.files.values import DateOrder, is_missing
from askance.sites.checker import Query
from askance.sites.facts import COLUMNS, STATED, ValueType, as_fact, as_facts
from askance.sites.messages.message import Message
from askance.sites.presenting import CSV_COLUMNS
from askance.sites.report import MessageReport, Problem
from askance.sites.scoring.model import SiteModel

SITE_COLUMNS = ("url", "domain", "site", "website")  # A row's fullest address comes first.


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


class KeptColumns:
    """Columns of the input, such as a ticket's number, held until their rows' results come."""

    def __init__(self, columns: Sequence[str]) -> None:
        taken = {*CSV_COLUMNS, "why", *(field.name for field in fields(MessageReport))}
        # By the names that they get. An id is always kept.
        self.names = {"kept_" * (name in taken) + name: name for name in columns if name != "id"}
        self._waiting: deque[dict[str, Any]] = deque()

    def noting(self, table: Table) -> Iterator[Row]:
        for row in table:
            self._waiting.append({new: row.cells.get(old) for new, old in self.names.items()})
            yield row

    def added_to(self, record: dict[str, Any]) -> dict[str, Any]:
        return self._waiting.popleft() | record


def fact_columns(named: Iterable[str], model: SiteModel) -> dict[str, ValueType]:
    """The columns to take as known: those named, and those that the model was trained on.

    No other is, since a help desk's `created` dates the ticket and would make every site new.
    """
    types = STATED | dict(model.columns)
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
        source, expect=[*site_columns, *(COLUMNS | dict(facts))], marks=site_columns, avoid=avoid,
        plain=column or "domain", links=site_columns, date_order=date_order, file=file,
    ) as table:  # fmt: skip
        table.require(*site_columns)
        taken = {name: facts[name] for name in table.columns if name in facts}
        others = [name for name in table.columns if name in STATED and name not in facts]
        yield SiteTable(table, site_columns, taken, others)


def query_of(
    row: Row,
    table: Table,
    types: Mapping[str, ValueType],
    site_columns: Sequence[str] = SITE_COLUMNS,
) -> Query | Problem:
    site, row_id = first_of(row, site_columns), row.cells.get("id")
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
    query = Query(site, as_facts(known), row_id)
    return query if site_columns[0] in SITE_COLUMNS else query._replace(fewest_words=2)


def named_messages(names: Sequence[str]) -> Iterator[Message | Problem]:
    """As `read_messages`, and then any that are named as results name them: `inbox.mbox#2`."""
    from askance.sites.messages.files import read_messages

    def picked(mailbox: str, wanted: dict[str, None]) -> Iterator[Message | Problem]:
        for each in read_messages([mailbox]):
            if (name := each.input if isinstance(each, Problem) else each.name) in wanted:
                yield each
                del wanted[name]
            if not wanted:
                return
        yield from (Problem(name, f"There is no message {name}.") for name in wanted)

    whole: list[str] = []
    picks: dict[str, dict[str, None]] = {}
    for name in names:
        if mailbox := mailbox_of(name):
            picks.setdefault(mailbox, {})[name] = None
        else:
            whole.append(name)
    return chain(read_messages(whole), *map(picked, picks, picks.values()))


def mailbox_of(name: str) -> str | None:
    numbered = re.fullmatch(r"(.+)#\d+", name)
    # Unlike a path's methods, these take text of any length.
    is_one = numbered and isfile(numbered[1]) and not exists(name)  # noqa: PTH110, PTH113
    return numbered[1] if numbered and is_one else None


def first_of(row: Row, columns: Sequence[str]) -> str:
    for column in columns:
        if column in row.cells and not is_missing(row.cells[column]):
            return str(row.cells[column])
    return ""


def _fact(table: Table, row: Row, column: str, type: ValueType) -> Any:
    if type in ("text", "markup"):
        return as_fact(str(row.cells[column]), type)
    return as_fact((table.date if type == "date" else table.number)(row, column), type)
