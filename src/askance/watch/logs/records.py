"""A row of any format as the cells of an ordinary log."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from askance.errors import AskanceError
from askance.files.rows import Row, column_name
from askance.watch.logs import requests
from askance.watch.logs.fields import Fields, cells_of, is_json, parents_of, parsed, single
from askance.watch.logs.formats import LogFormat
from askance.watch.logs.layout import TABLE, Layout
from askance.watch.logs.lines import FORMAT, Lines
from askance.watch.logs.ubi import Ubi

_CUT_OFF = "the JSON within the row is damaged or cut off"


class Record(NamedTuple):
    cells: dict[str, Any] | None  # None if it is neither a search nor a document.
    format: LogFormat
    error: str | None = None
    allows_anonymous: bool = False
    is_as_typed: bool = False
    part: tuple[str, ...] = ()  # Which of a search's several records it is.


class Records:
    def __init__(self, layout: Layout, lines: Lines) -> None:
        self._layout, self._lines, self._formats = layout, lines, layout.formats
        self._table = self._formats[TABLE]
        self._ubi = Ubi(layout.user and column_name(layout.user))
        self._text = column_name(layout.text)
        self._within = frozenset(self._table.within)
        names = set(layout.documents).union(*(each.names for each in self._formats.values()))
        self._opened = parents_of(names) | self._within
        self._marks = [(set(mark), each) for each in self._formats.values() for mark in each.marks]

    def of(self, row: Row) -> Iterator[Record]:
        for _, cells, error, _ in self._ubi.records(row):
            if error:
                yield Record(cells, self._table, error)
            elif not self._is_ordinary(cells) and (ubi := self._ubi.cells(cells)) is not None:
                yield Record(ubi, self._table, allows_anonymous=True)
            else:
                yield from self._unwrapped(cells)

    def is_known(self, columns: dict[str, Any]) -> bool:
        """Whether its searches are in places of their own, so that no columns need be there."""
        fields = self._fields(columns)
        return bool(
            columns.keys() & {*Ubi.columns, FORMAT}
            or self._format_of(fields) is not self._table
            or (not fields.values(self._table.query) and self._open_raw(fields))
        )

    def lacks(self, columns: dict[str, Any], names: tuple[str, ...]) -> bool:
        """A column that is empty here may hold JSON in other rows, and so any field below it."""
        present = self._fields(columns).names()
        return present.isdisjoint(names) and not any(
            columns.get(parent) == "" for parent in parents_of(names)
        )

    def _fields(self, cells: dict[str, Any]) -> Fields:
        return Fields(cells, self._opened, self._within)

    def _is_ordinary(self, cells: dict[str, Any]) -> bool:
        return "user" in cells and ("query" in cells or "text" in cells)

    def _format_of(self, fields: Fields) -> LogFormat:
        if named := fields.first([FORMAT]):
            return self._formats.get(named, self._table)
        names = fields.names()
        return next((format for mark, format in self._marks if mark <= names), self._table)

    def _unwrapped(self, cells: dict[str, Any]) -> Iterator[Record]:
        fields = self._fields(cells)
        format = self._table if self._is_ordinary(cells) else self._format_of(fields)
        if not format.records:
            yield self._record(cells, fields, format)
        elif not _is_skipped(fields, format):
            for value in fields.values(format.records):
                for inner in value if isinstance(value, list) else [value]:
                    cells = cells_of(inner) if isinstance(inner, dict) else {}
                    fields = self._fields(cells)
                    yield self._record(cells, fields, self._format_of(fields))

    def _record(self, cells: dict[str, Any], fields: Fields, format: LogFormat) -> Record:
        try:
            return self._read(cells, fields, format)
        except AskanceError as error:
            return Record({"user": fields.first(format.user)}, format, str(error))

    def _read(self, cells: dict[str, Any], fields: Fields, format: LogFormat) -> Record:
        document = self._document(cells, fields) if format is self._table else {}
        if self._text in document or ("file" in document and self._layout.folder):
            query, url = fields.first(format.query[:1]), ""  # A `url` says where it came from.
        else:
            query, url = _search(fields, format)
            if (query is None or fields.first(format.user) is None) and self._open_raw(fields):
                query, url = _search(fields, format := self._format_of(fields))
            if url or format is not self._table:
                document.pop("file", None)  # Splunk's name for the end of a URL's path.
        if _is_skipped(fields, format):
            return Record(None, format)
        if query is None and not document:
            if fields.is_damaged:
                raise AskanceError(_CUT_OFF)
            # Only in a table of searches alone is it an event, which lacks its words.
            is_nested = any(isinstance(value, dict) for value in cells.values())
            if url or is_nested or format is not self._table or fields.values([FORMAT, "_raw"]):
                return Record(None, format)
        found = {"user": fields.first(format.user), "time": fields.first(format.time)}
        found |= {"query": query, "date": fields.first(["date"])}
        if format.id:
            found["id"] = found["event_id"] = fields.first(format.id)
        own = cells | dict.fromkeys([self._text, "file", "title"]) if format is self._table else {}
        return Record(
            own | document | found,
            format,
            is_as_typed=requests.is_as_typed(url),
            part=tuple(map(str, fields.values(format.parts))),
        )

    def _document(self, cells: dict[str, Any], fields: Fields) -> dict[str, Any]:
        # In ECS, `file` is an object that describes one.
        found = {name: cells.get(name) for name in ("file", "title")}
        found = {name: value for name, value in found.items() if not isinstance(value, dict)}
        found[self._text] = (
            fields.first([self._text]) if "." in self._text else cells.get(self._text)
        )
        return {name: value for name, value in found.items() if value is not None}

    def _open_raw(self, fields: Fields) -> bool:
        raw = fields.first(self._table.raw)
        if not isinstance(raw, str):
            return False
        fields.add(inner := self._lines.record_in(raw))
        fields.is_damaged |= is_json(raw) and not inner
        return bool(inner)


def _is_skipped(fields: Fields, format: LogFormat) -> bool:
    present = fields.names() | {"user"}
    for name, pattern in format.skip.items():
        if name in present:
            value = fields.first(format.user if name == "user" else [name])
            if value is not None and pattern.search(str(value)):
                return True
    return False


def _search(fields: Fields, format: LogFormat) -> tuple[Any, str]:
    """What was sought, or None; and the URL, if the record has one."""
    urls = [each for each in fields.values(format.url) if isinstance(each, str)]
    query_string = fields.first(format.query_string) if format.url else None
    for value in map(single, fields.values(format.query)):
        if isinstance(value, dict):
            value = requests.search_in_body(value)
        elif not isinstance(value, str):
            pass
        elif is_json(value):
            value = requests.search_in_body(parsed(value)) or value
        elif urls and requests.is_query_string(value):
            query_string, value = value, ""
        elif fields.values(["_time"]) and any(f"={value}" in url for url in urls):
            value = ""  # Splunk makes a field of each parameter.
        elif not (format.url or format.title) and requests.is_address(value):
            urls, value = [value], ""  # --query has named a column of URLs.
        if value != "" and not (value == "*" and format.title):
            return value, ""
    for body in fields.values(format.body):
        if isinstance(body, str) and is_json(body):
            fields.is_damaged |= (body := parsed(body)) is None
        if words := requests.search_in_body(body):
            return words, ""
    url = next((each for each in urls if "?" in each), urls[0] if urls else "")
    if isinstance(query_string, str) and "?" not in url:
        url = f"{url}?{query_string.lstrip('?')}"
    if url.startswith("/"):
        url = f"{fields.first(format.host) or ''}{url}"
    return requests.search_in_url(url, format) or None, url
