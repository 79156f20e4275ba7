"""A table's rows as posts, one for each."""

import datetime
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain, compress, count, groupby, repeat
from typing import Any, TypeVar

from askance.errors import AskanceError
from askance.files.documents import check_titles_alone
from askance.files.json_rows import read_json_block, read_json_lines
from askance.files.posts.envelopes import Enclosed
from askance.files.posts.layouts import Columns, Layout
from askance.files.posts.markup import plain_text, rich_text
from askance.files.posts.post import CHUNK_BYTES, Cells, Origin, Part, Post, cell_at, first_value
from askance.files.posts.reddit import DELETED
from askance.files.posts.services import Service
from askance.files.posts.streams import as_utf8
from askance.files.rows import Block, Row, column_name, typed_cells
from askance.files.tables import Table
from askance.files.times import parse_time
from askance.files.values import DateOrder, is_missing

_T = TypeVar("_T")
_ISO = re.compile(r"\d{4}-\d\d-\d\d(T[\d:.]+(Z|[-+]\d\d:\d\d)?)?\Z")
_UNSETTLED = object()
_ROW_BYTES = 200  # What a row costs beside its text, so that empty rows fill a chunk too.
_LINE_BYTES = 50  # Likewise, where a row may have several lines.
# A record may lie under one of these keys: in X's archive, its API and Jira's.
_WRAPPERS = ("tweet", "like", "data", "fields")


def layout_of(table: Table, columns: Columns) -> Layout:
    """Refuses a table that lacks a column asked for. Titles alone will do for `text`."""
    found = dict.fromkeys(table.columns)
    if found.keys() & {*_WRAPPERS} and not found.keys() & {*columns.texts}:
        found |= {name: None for row in table.opening for name in _unwrapped(row.cells)}
    layout = Layout.of(found, columns)
    roots = {*found, *(["text"] if layout.service else [])}
    if columns.forum != "forum" and columns.forum.partition(".")[0] not in roots:
        table.require(columns.forum)
    if not roots & {name.partition(".")[0] for name in layout.text}:
        table.require(*layout.text, *layout.title * (columns.text == "text"))
    dated = next((name for name in layout.date if name in found), "date")
    return layout._replace(date_order=table.date_order(dated) or columns.date_order)


def has_titles_alone(table: Table, layout: Layout) -> bool:
    present = {*table.columns}
    return bool(present & {*layout.title}) and not (layout.service or present & {*layout.text})


def table_parts(
    origin: Origin, layout: Layout, table: Table, rows: Iterator[Row | Block]
) -> Iterator[Part]:
    if has_titles_alone(table, layout) and "." not in layout.text[0]:
        check_titles_alone(table, [*layout.forum, *layout.title, *layout.author])
    # A Row is slow to pickle.
    plain = (r if isinstance(r, Block) else (r.reference, r.cells, r.error) for r in rows)
    for batch, size in _batches(plain, _size):
        yield Part(partial(_table_posts, origin, layout, batch), size)


def enclosed_parts(origin: Origin, layout: Layout, records: Iterable[Enclosed]) -> Iterator[Part]:
    for batch, size in _batches(records, lambda record: _ROW_BYTES + len(record.source)):
        # A digest of the part would otherwise go through an envelope again for each record.
        groups = [list(group) for _, group in groupby(batch, lambda record: id(record.envelope))]
        packed = [(group[0].envelope, [record[:2] for record in group]) for group in groups]
        yield Part(partial(_enclosed_posts, origin, layout, packed), size)


def json_lines_posts(
    origin: Origin, layout: Layout, line: int, block: bytes, counts: Counter[str]
) -> list[Post]:
    return _posts(origin, layout, read_json_block(line, as_utf8(block), layout.text[0]), counts)


def enclosed_rows(records: Iterable[Enclosed]) -> Iterator[Row]:
    """Each with what its envelope says of it."""
    shared: Cells = {}
    last, included = None, {}
    for line, source, envelope in records:
        if envelope is not last:
            last, included = envelope, _included(envelope)
            shared = {
                key: envelope[key] for key in ("guild", "channel", "account") if key in envelope
            }
            if chat := {key: envelope[key] for key in ("name", "type", "id") if key in envelope}:
                shared["chat"] = chat
        for row in read_json_lines(iter([(line, source)]), None):
            yield row._replace(cells=shared | _expanded(_unwrapped(row.cells), included))


def _table_posts(
    origin: Origin, layout: Layout, batch: list[tuple[Any, ...]], counts: Counter[str]
) -> list[Post]:
    rows = (each.rows() if isinstance(each, Block) else [each] for each in batch)
    return _posts(origin, layout, chain.from_iterable(rows), counts)


def _enclosed_posts(
    origin: Origin,
    layout: Layout,
    packed: list[tuple[Cells, list[tuple[int, str]]]],
    counts: Counter[str],
) -> list[Post]:
    records = (Enclosed(*record, envelope) for envelope, own in packed for record in own)
    return _posts(origin, layout, enclosed_rows(records), counts)


def _batches(rows: Iterable[_T], size_of: Callable[[_T], int]) -> Iterator[tuple[list[_T], int]]:
    """If reading fails, the rows before the failure still come out."""
    batch: list[_T] = []
    size, failure = 0, None
    try:
        for row in rows:
            batch.append(row)
            if (size := size + size_of(row)) >= CHUNK_BYTES:
                yield batch, size
                batch, size = [], 0
    except AskanceError as error:
        failure = error
    if batch:
        yield batch, size
    if failure:
        raise failure


def _size(row: tuple[Any, ...]) -> int:
    if isinstance(row, Block):
        return max(row.size, _LINE_BYTES * (row.end - row.line))
    return _ROW_BYTES + sum(map(len, map(str, row[1].values())))


def _posts(
    origin: Origin, layout: Layout, rows: Iterable[tuple[Any, ...]], counts: Counter[str]
) -> list[Post]:
    """A column at a time, which takes a fraction of the time of a row at a time."""
    rows = list(_served(rows, layout.service, counts) if layout.service else rows)
    lines, records, errors = ([row[at] for row in rows] for at in range(3))
    if (keys := set().union(*records)) & {*_WRAPPERS} and not layout.service:
        records = list(map(_record_in, records))
        keys = keys.union(*records)
    sound: list[Cells] = [{} if row[2] else cells for row, cells in zip(rows, records, strict=True)]

    def column(names: Sequence[str], read: Callable[..., Any], default: Any = "") -> list[Any]:
        names = [name for name in names if {name, name.partition(".")[0]} & keys]
        if not names:
            return [default] * len(sound)
        absent = default if len(names) == 1 and "." not in names[0] else _UNSETTLED
        first = list(map(dict.get, sound, repeat(names[0]), repeat(absent)))
        if set(map(type, first)) <= {str, type(default), *[int] * (read is first_value)}:
            return first
        return [read(cells, names, default) for cells in sound]

    order = layout.date_order
    titles, texts = column(layout.title, _text), column(layout.text, _text)
    for at in compress(count(), map(DELETED.match, texts)):
        texts[at], titles[at] = "", "" if DELETED.match(titles[at]) else titles[at]
        counts["deleted"] += not titles[at]
    dates = [
        cell if cell == "" else _date(cell, order) for cell in column(layout.date, first_value)
    ]
    if undated := dates.count(None):
        counts["undated"] += undated
        dates = [date or "" for date in dates]
    fields = zip(
        column(layout.id, first_value, None),
        titles,
        map(plain_text, texts),
        [forum or origin.forum for forum in column(layout.forum, _text)],
        [str(author).replace("[deleted]", "") for author in column(layout.author, first_value)],
        dates,
        repeat(origin.source),
        lines,
        repeat(None),
        records,
    )
    posts = list(map(tuple.__new__, repeat(Post), fields))
    for at in compress(count(), errors):
        line, cells, error = rows[at][:3]
        posts[at] = origin.damaged(line, error)._replace(id=cells.get("id"), cells=cells)
    return posts


def _served(
    rows: Iterable[tuple[Any, ...]], service: Service, counts: Counter[str]
) -> Iterator[tuple[Any, ...]]:
    """With what is particular to the `service`, and without its notices."""
    for line, cells, error, *_ in rows:
        if error:
            yield line, cells, error
        elif (added := service(cells := _record_in(cells))) is None:
            counts["other"] += 1
        else:
            yield line, cells | typed_cells(added.items()), None


def _record_in(cells: Cells) -> Cells:
    return cells if "text" in cells else _unwrapped(cells)


def _text(cells: Cells, names: Iterable[str], default: str) -> str:
    for name in names:
        if type(cell := cells.get(name)) is str:
            return cell
        if (cell := cell_at(cells, name)) is not None:
            is_rich = isinstance(cell, dict) or (type(cell) is list and dict in map(type, cell))
            return (is_rich and rich_text(cell).strip()) or str(cell)
    return default


def _unwrapped(cells: Cells) -> Cells:
    for key in _WRAPPERS:
        if isinstance(inner := cells.get(key), dict):
            inner = typed_cells(zip(map(column_name, inner), inner.values(), strict=True))
            return _expanded(inner | cells, _included(cells))
    return cells


def _included(reply: Cells) -> dict[tuple[str, str], Cells]:
    """The users and tweets that a reply of X's API holds beside its data."""
    lists = {kind: cell_at(reply, f"includes.{kind}") for kind in ("users", "tweets")}
    return {
        (kind, str(each.get("id"))): each
        for kind, objects in lists.items()
        if isinstance(objects, list)
        for each in objects
        if isinstance(each, dict)
    }


def _expanded(cells: Cells, included: dict[tuple[str, str], Cells]) -> Cells:
    if author := included.get(("users", str(cells.get("author_id")))):
        cells["author"] = author
    if included and isinstance(references := cells.get("referenced_tweets"), list):
        cells["referenced_tweets"] = [
            included.get(("tweets", str(each.get("id"))), {}) | each
            for each in references
            if isinstance(each, dict)
        ]
    return cells


def _date(cell: Any, order: DateOrder | None) -> str | None:
    """In ISO 8601. None for what is no date, or could be either of two."""
    if type(cell) is str and _ISO.match(cell):
        return cell
    if is_missing(cell):
        return ""
    if isinstance(cell, datetime.date):
        return cell.isoformat()
    if isinstance(cell, str) and cell[4:5] == "-":
        with suppress(ValueError):
            return datetime.datetime.fromisoformat(cell).isoformat()
    try:
        moment = parse_time(cell, order)
    except AskanceError:
        return None
    return moment.isoformat()[:19].removesuffix("T00:00:00") if moment else ""
