"""A log's rows as events."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import UTC
from itertools import chain, islice
from typing import Any

from askance.errors import AskanceError
from askance.files.documents import is_name_of_text, refuse_unread_text
from askance.files.rows import Row, column_name
from askance.files.tables import Table
from askance.files.times import parse_time
from askance.files.wording import counted
from askance.watch.events import Event, person
from askance.watch.logs.fields import described
from askance.watch.logs.keys import Keys
from askance.watch.logs.layout import TABLE, Layout
from askance.watch.logs.lines import Lines
from askance.watch.logs.records import Record, Records
from askance.watch.logs.repeats import Repeats
from askance.watch.searches.operators import decoded

NO_SEARCH, REPEATED = "with no search", "of a search already read"  # Each reads on from "3 rows".
NO_USER = "the row has no user"
_BETWEEN_IDS = re.compile(r"[;|,\n]")
_QUOTED_CELL = re.compile(r"^.*(?= is not a (?:time|date))")
_CLOCK_ALONE = re.compile(r"\d\d?:\d\d[\d:.]*( ?[AaPp][Mm])?")
_ENCODED = re.compile(r"%[\dA-Fa-f]{2}|^[^ +]*+\+[^ ]*+$")
_SAMPLE = 200  # Rows of JSON, in one of which each needed field must be.
_CURES = {
    "user": "Name the person's with --user",
    "time": "Name the time's with --time",
    "query": "Name the search's with --query or --url, or a document's with --text",
}


class EventReader:
    """`skipped` counts the rows that give no event, by cause."""

    def __init__(self, layout: Layout, keys: Keys, skipped: Counter[str] | None = None) -> None:
        if layout.folder and not layout.folder.is_dir():
            raise AskanceError(f"There is no folder {layout.folder}.")
        self._layout, self._keys = layout, keys
        self.lines = Lines(layout)
        self._records, self._repeats = Records(layout, self.lines), Repeats()
        self._date_order = layout.date_order
        self._skipped = Counter[str]() if skipped is None else skipped
        self._unsought: tuple[Record, Row] | None = None  # The first row with no search.
        self._has_events = False

    def rows_of(self, table: Table, *, check: bool = True) -> Iterator[Row]:
        times = (name for name in self._layout.formats[TABLE].time if name in table.columns)
        self._date_order = next(filter(None, map(table.date_order, times)), self._date_order)
        sample = list(islice(table, _SAMPLE))
        if check:
            cells = dict.fromkeys(table.columns, "")
            self._check(table, [cells | row.cells for row in sample] or [cells])
        return chain(sample, table)

    def events(self, rows: Iterable[Row]) -> Iterator[Event]:
        for event in self._repeats.without_drafts(self._read(rows)):
            if event:
                self._has_events = True
                yield event
            else:
                self._skipped[REPEATED] += 1

    def require_events(self, name: str) -> None:
        """A log whose every row was passed over is not the log that was meant."""
        if self._unsought and not self._has_events:
            (_, format, *_), row = self._unsought
            known = f", read as {format.title}," if format.title else ""
            cure = format.if_no_search or (
                f"Its fields are {described(row.cells)}. If one holds the search, name it with"
                " --query; if a URL does, name its parameter with --parameter."
            )
            count = self._skipped[NO_SEARCH]
            raise AskanceError(
                f"Nothing could be judged: {name}{known} has no search in its"
                f" {counted(count, 'row')}. {cure}"
            )

    def _check(self, table: Table, sample: list[dict[str, Any]]) -> None:
        if any(map(self._records.is_known, sample)):
            return
        layout, format = self._layout, self._layout.formats[TABLE]
        searches = format.query + format.body + format.url
        contents = searches + layout.documents if layout.text == "text" else layout.documents
        for role, names in {"user": format.user, "time": format.time, "query": contents}.items():
            if all(self._records.lacks(cells, names) for cells in sample):
                wanted = role if role in names else names[0]
                raise AskanceError(
                    f"{table.name} has no column named {wanted!r}. Its columns are"
                    f" {described(sample[0])}. {_CURES[role]}. Plain lines need --pattern."
                )
        present = (name for name in (*format.query, *layout.documents) if name in table.columns)
        content = next(present, None)
        if content == "file" and not layout.folder and {*table.columns}.isdisjoint(format.url):
            raise AskanceError(f"{table.name} names files. Give their folder with --files.")
        if content == "title" != layout.text:
            refuse_unread_text(table, filter(is_name_of_text, table.columns))

    def _read(self, rows: Iterable[Row]) -> Iterator[tuple[Event, bool]]:
        """Each event, and whether it may be a search that was still being typed."""
        for row in rows:
            for record in self._records.of(row):
                if record.cells is None:
                    self._skipped[NO_SEARCH] += 1
                    self._unsought = self._unsought or (record, row)
                    continue
                event = self._event(record, record.cells, row)
                if not event.error and self._is_repeat(event, record):
                    self._skipped[REPEATED] += 1
                else:
                    yield event, record.is_as_typed

    def _is_repeat(self, event: Event, record: Record) -> bool:
        if record.format.id and event.id and not event.key.endswith("-0"):
            return True
        return bool(record.part) and self._repeats.is_another_part(event, record.part)

    def _event(self, record: Record, cells: dict[str, Any], row: Row) -> Event:
        event = Event(id=cells.get("id"), line=row.reference, error=record.error)
        if record.error:
            return event
        try:
            event = event._replace(user=_name(cells.get("user"), "user"))
            if not (event.user or record.allows_anonymous):
                raise AskanceError("; ".join(filter(None, [NO_USER, record.format.if_no_user])))
            return self._completed(event, cells, record.format.utc)
        except AskanceError as problem:
            return event._replace(error=str(problem))

    def _completed(self, event: Event, cells: dict[str, Any], is_utc: bool) -> Event:
        written = cells.get("time")
        if cells.get("date") and _CLOCK_ALONE.fullmatch(str(written)):
            written = f"{cells['date']} {written}"
        try:
            time = parse_time(written, self._date_order, UTC if is_utc else self._layout.zone)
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
            "" if cells.get("event_id") is None else str(cells["event_id"]),
        ]
        key = self._keys.next(*([str(cells["search_id"]), query] if "search_id" in cells else said))
        if file and not (query or body):
            text = "\n".join(filter(None, [text, self._document(file)]))
        ids, texts = _results(cells)
        led_by = str(cells.get("led_by", ""))
        return event._replace(
            time=time,
            query=_as_typed(query),
            text=text,
            result_ids=ids,
            result_texts=texts,
            key=key,
            file=file,
            led_by=_as_typed(led_by),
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


def _as_typed(query: str) -> str:
    """Some logs keep a search as it stood in its URL."""
    return decoded(query) if _ENCODED.search(query) else query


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
