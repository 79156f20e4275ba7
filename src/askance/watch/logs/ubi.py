"""OpenSearch's User Behavior Insights, put into the columns of an ordinary log."""

import json
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, ClassVar, NamedTuple

from askance.files.rows import Row, column_name, typed_cells

_SEARCHES_KEPT = 50_000  # For the clicks that follow them.
_SEARCHING = {"search", "on_search", "query"}
_UNCHOSEN = ("impression", "hover", "scroll", "exit")  # Being shown a result is not reading it.
_PLACES = ("", "query_attributes.", "event_attributes.")
_NONE = (None, "")
_PARTIAL = "OpenSearch gave only a part of this reply; export it again"
_BULK_ACTIONS = ({"index"}, {"create"})


class _Search(NamedTuple):
    user: Any
    client: Any
    query: str
    is_event: bool


class Ubi:
    """Joins events to the queries before them, by `query_id`."""

    columns: ClassVar[tuple[str, ...]] = ("user_query", "action_name", "_source", "hits")

    def __init__(self, user_column: str | None) -> None:
        self._users = [user_column] if user_column else ["user", "user_id", "client_id"]
        self._searches: OrderedDict[str, _Search] = OrderedDict()

    def records(self, row: Row) -> Iterator[Row]:
        """A search reply holds many, a hit holds one, and a bulk file's action line none."""
        hits = _at(row.cells, "hits.hits")
        if isinstance(hits, list):
            for hit in hits:
                yield _source_of(hit, row)
            if row.cells.get("timed_out") or _at(row.cells, "_shards.failed"):
                yield Row(row.line, {}, _PARTIAL)
        elif "_source" in row.cells:
            yield _source_of(row.cells, row)
        elif set(row.cells) not in _BULK_ACTIONS:
            yield row

    def cells(self, record: dict[str, Any]) -> dict[str, Any] | None:
        if not (
            {"action_name", "user_query"} & {*record} or {"query_id", "client_id"} <= {*record}
        ):
            return None
        query_id, action = str(record.get("query_id", "")), str(record.get("action_name", ""))
        earlier = self._searches.get(query_id)
        user = self._user_in(record) or self._user_in(_request(record))
        client = record.get("client_id")
        if earlier and client and earlier.client and client != earlier.client:
            earlier = None  # Clients may choose their own ids, and two may choose the same.
        user = user or (earlier and earlier.user)
        query = record.get("user_query", "")  # `query` is the request, in the engine's language.
        cells = {"user": user, "time": record.get("timestamp", record.get("time"))}
        cells["id"] = record.get("id", query_id or None)
        if action and action.lower() not in _SEARCHING:
            cells |= _opened(record, action.lower())
            cells["led_by"] = query or (earlier and earlier.query)
            return typed_cells(cells.items())
        search = _Search(user, client, str(query or record.get("message", "")), bool(action))
        if (
            earlier
            and earlier.is_event != search.is_event
            and (earlier.user or not user)
            and (not query or earlier.query.casefold().split() == search.query.casefold().split())
        ):
            cells["led_by"] = earlier.query  # The page and the engine have logged the same search.
        else:
            cells["query"] = search.query
            cells["result_ids"] = record.get(
                "query_response_hit_ids", record.get("query_response_object_ids")
            )
            if query_id and search.query:
                cells["search_id"] = f"{record.get('client_id', user)} {query_id}"
                self._searches[query_id] = search
                if len(self._searches) > _SEARCHES_KEPT:
                    self._searches.popitem(last=False)
        return typed_cells(cells.items())

    def _user_in(self, record: Any) -> Any:
        found = (_at(record, place + name) for name in self._users for place in _PLACES)
        return next((str(each) if each == 0 else each for each in found if each not in _NONE), None)


def _request(record: dict[str, Any]) -> Any:
    """Early versions keep a query's attributes only in the request that they log as text."""
    with suppress(ValueError, RecursionError):
        request = record.get("query")
        request = json.loads(request) if isinstance(request, str) else request
        return _at(request, "ext.ubi") or _at(request, "ext")
    return None


def _opened(record: dict[str, Any], action: str) -> dict[str, Any]:
    def of_object(name: str) -> Any:
        return _at(record, f"event_attributes.object.{name}")

    cells = {"event_id": f"{action} {of_object('object_id')}"}
    if not any(word in action for word in _UNCHOSEN):
        cells["title"] = of_object("name") or of_object("title") or of_object("object_detail.title")
        cells["text"] = of_object("description") or of_object("object_detail.text")
    return cells


def _source_of(hit: Any, row: Row) -> Row:
    source = _at(hit, "_source")
    if not isinstance(source, dict):
        return Row(row.line, {}, "the hit has no `_source`")
    cells = typed_cells((column_name(name), value) for name, value in source.items())
    return Row(row.line, typed_cells([("id", hit.get("_id"))]) | cells, row.error)


def _at(value: Any, path: str) -> Any:
    """A nested field, which a CSV export names with dots."""
    if not isinstance(value, dict):
        return None
    first, _, rest = path.partition(".")
    return value[path] if path in value else _at(value.get(first), rest)
