"""A log's rows as events."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, tzinfo
from pathlib import Path
from typing import Any

from askance.errors import AskanceError
from askance.files.documents import is_name_of_text, refuse_unread_text
from askance.files.rows import Row, column_name, first_cell
from askance.files.tables import Table
from askance.files.times import parse_time
from askance.files.values import DateOrder
from askance.watch.events import Event, person
from askance.watch.logs.formats import FORMATS
from askance.watch.logs.keys import Keys

USERS = ("user", "user_id", "username", "user_name")
TIMES = ("time", "timestamp", "@timestamp", "datetime", "date")
_BETWEEN_IDS = re.compile(r"[;|,\n]")
_QUOTED_CELL = re.compile(r"^.*(?= is not a (?:time|date))")
_CLOCK_ALONE = re.compile(r"\d\d?:\d\d[\d:.]*( ?[AaPp][Mm])?")


@dataclass(frozen=True)
class Layout:
    """How to read a log."""

    user: str | None = None  # The columns, where they have unusual names.
    text: str = "text"
    date_order: DateOrder | None = None
    zone: tzinfo = UTC  # Of times that name none.
    folder: Path | None = None  # A `file` is read only from within it.

    @property
    def users(self) -> tuple[str, ...]:
        return (column_name(self.user),) if self.user else USERS

    @property
    def contents(self) -> tuple[str, ...]:
        return ("query", "text", "file", "title") if self.text == "text" else (self.text,)

    @property
    def columns(self) -> tuple[str, ...]:
        return (*self.users, *TIMES, *self.contents, *_foreign_columns())


class EventReader:
    def __init__(self, layout: Layout, keys: Keys) -> None:
        if layout.folder and not layout.folder.is_dir():
            raise AskanceError(f"There is no folder {layout.folder}.")
        self._layout, self._keys = layout, keys
        self._formats = [each(layout.user and column_name(layout.user)) for each in FORMATS]
        self.date_order = layout.date_order

    def check(self, table: Table) -> None:
        if not set(_foreign_columns()) & set(table.columns):
            table.require(*self._layout.users)
            table.require(*TIMES)
            content = table.require(*self._layout.contents)
            if content == "file" and not self._layout.folder:
                raise AskanceError(f"{table.name} names files. Give their folder with --files.")
            if content == "title" != self._layout.text:
                refuse_unread_text(table, filter(is_name_of_text, table.columns))

    def settle_dates(self, table: Table) -> None:
        orders = (table.date_order(name) for name in TIMES if name in table.columns)
        self.date_order = next(filter(None, orders), self.date_order)

    def events(self, row: Row) -> Iterator[Event]:
        records = [row]
        for format in self._formats:
            records = [inner for record in records for inner in format.records(record)]
        for _, record, error, _ in records:
            cells, users, allows_anonymous = self._translated(record)
            event = Event(id=cells.get("id"), line=row.reference, error=error)
            if not error:
                try:
                    event = event._replace(user=_name(first_cell(cells, users), "user"))
                    if not (event.user or allows_anonymous):
                        raise AskanceError("the row has no user")
                    event = self._completed(event, cells)
                except AskanceError as problem:
                    event = event._replace(error=str(problem))
            yield event

    def _translated(self, record: dict[str, Any]) -> tuple[dict[str, Any], tuple[str, ...], bool]:
        """Its ordinary cells, the columns that may name its user, and whether it may name none."""
        is_ordinary = {"query", "text"} & {*record} and "user" in record
        for format in () if is_ordinary else self._formats:
            if (cells := format.cells(record)) is not None:
                return cells, ("user",), format.allows_anonymous
        return record, self._layout.users, False

    def _completed(self, event: Event, cells: dict[str, Any]) -> Event:
        written = first_cell(cells, TIMES)
        if "date" in cells and _CLOCK_ALONE.fullmatch(str(written)):
            written = f"{cells['date']} {written}"
        try:
            time = parse_time(written, self.date_order, self._layout.zone)
        except AskanceError as error:  # In a shifted row, the cell may be an exempt search.
            raise AskanceError(_QUOTED_CELL.sub("what stands under `time`", str(error))) from None
        if not time:
            raise AskanceError("the row has no time")
        query, file = _name(cells.get("query"), "query"), _name(cells.get("file"), "file")
        body = _name(cells.get(column_name(self._layout.text)), "text")
        text = "\n".join(filter(None, [_name(cells.get("title"), "title"), body]))
        # Not `id`, which is often a row's number and so differs between exports.
        said = [
            person(event.user),
            time.isoformat(),
            query,
            text,
            file,
            str(cells.get("event_id", "")),
        ]
        key = self._keys.next(*([str(cells["search_id"]), query] if "search_id" in cells else said))
        if file and not (query or body):
            text = "\n".join(filter(None, [text, self._document(file)]))
        ids, texts = _results(cells)
        led_by = str(cells.get("led_by", ""))
        return event._replace(
            time=time,
            query=query,
            text=text,
            result_ids=ids,
            result_texts=texts,
            key=key,
            file=file,
            led_by=led_by,
        )

    def _document(self, name: str) -> str:
        """No error repeats the name, which may betray an exempt matter."""
        from askance.files.office import read_text

        if not self._layout.folder:
            raise AskanceError("the row names a file; give its folder with --files")
        folder = self._layout.folder.resolve()
        try:
            path = (folder / name.replace("\\", "/")).resolve()
            if not path.is_relative_to(folder):
                raise AskanceError("the file lies outside the folder given with --files")
            if not path.is_file():
                raise AskanceError("there is no such file in the folder given with --files")
        except (OSError, ValueError, RuntimeError):
            raise AskanceError("the file cannot be opened") from None
        try:
            return read_text(path)
        except AskanceError as error:
            raise AskanceError(str(error).replace(str(path), "the file")) from None


def _foreign_columns() -> list[str]:
    return [column for format in FORMATS for column in format.columns]


def _name(cell: Any, column: str) -> str:
    """A cell as text. A spreadsheet holds the user 1001 as 1001.0."""
    if isinstance(cell, list | dict):
        raise AskanceError(f"`{column}` holds a list or an object, and should hold text")
    return "" if cell is None else f"{cell:.15g}" if isinstance(cell, float) else str(cell)


def _results(cells: dict[str, Any]) -> tuple[list[str], list[str]]:
    """Ids and texts. In `results`, an item is an object, an id, or a text if it has a space."""
    ids = [_name(each, "result_ids") for each in _items(cells.get("result_ids"), _BETWEEN_IDS)]
    texts = [_name(each, "result_texts") for each in _items(cells.get("result_texts"))]
    results = _items(cells.get("results"))
    if all(isinstance(each, dict) for each in results):
        more = ["\n".join(str(r[n]) for n in ("title", "text") if r.get(n)) for r in results]
        ids = ids or [_name(each["id"], "results") for each in results if "id" in each]
        return ids, texts or (more if any(more) else [])
    named = [_name(each, "results") for each in results]
    is_joined = len(named) == 1  # As a cell of CSV holds them.
    as_ids = _items(named[0], _BETWEEN_IDS) if is_joined else named
    return (ids, texts or named) if any(" " in each for each in as_ids) else (ids or as_ids, texts)


def _items(cell: Any, between: re.Pattern[str] = re.compile(r"[|\n]")) -> list[Any]:
    if isinstance(cell, str):
        if cell.startswith("[") and cell.endswith("]"):
            with suppress(ValueError, RecursionError):
                return list(json.loads(cell))
            cell, between = cell[1:-1], re.compile(r"(?<=['\"]), (?=['\"])")  # As pandas saves it.
        return [item for part in between.split(cell) if (item := part.strip(" '\""))]
    return cell if isinstance(cell, list) else [] if cell is None else [cell]
