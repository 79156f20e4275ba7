"""A record's fields by dotted path, through nested objects and JSON that is held as text."""

import json
from collections.abc import Iterable, Iterator, Mapping, Set
from itertools import accumulate, islice
from typing import Any

from askance.files.rows import column_name, typed_cells

_DECODER = json.JSONDecoder(strict=False)
_LIFTS = 2  # How many objects deep a field is sought that is not at the top.


class Fields:
    """Only `opened` paths are looked into. A field `within` one of some objects counts as though
    it were at the top, but comes after all that are: it may hold what the person typed."""

    def __init__(self, record: dict[str, Any], opened: Set[str], within: Set[str]) -> None:
        self._opened, self._within = opened, within
        self._layers: list[dict[str, Any]] = []
        self.is_damaged = False
        self.add(record)

    def add(self, record: dict[str, Any]) -> None:
        for _ in range(1 + _LIFTS):
            self._layers.append(flat := self._flattened(record))
            paths = (name.partition(".") for name in flat if "." in name)
            record = {
                rest: flat[f"{head}.{rest}"] for head, _, rest in paths if head in self._within
            }
            if not record:
                return

    def values(self, names: Iterable[str]) -> list[Any]:
        """Logs write a dash for what they lack."""
        return [
            value
            for layer in self._layers
            for name in names
            if name in layer and (value := layer[name]) != "-"
        ]

    def first(self, names: Iterable[str]) -> Any:
        """The first that is no object."""
        return next((single(v) for v in self.values(names) if not isinstance(v, dict)), None)

    def names(self) -> set[str]:
        return set[str]().union(*self._layers)

    def _flattened(self, record: dict[str, Any]) -> dict[str, Any]:
        flat, pending = dict(record), [name for name in record if name in self._opened]
        for name in pending:
            value = flat[name]
            if isinstance(value, str) and is_json(value):
                self.is_damaged |= (value := parsed(value)) is None
            if isinstance(value, dict | list):
                for key, inner in cells_of(value).items():
                    if (path := f"{name}.{key}") not in flat:
                        flat[path] = inner
                        pending += [path] * (path in self._opened)
        return flat


def single(value: Any) -> Any:
    """Splunk and Elasticsearch may give one value as a list, or several times over."""
    items = value.split("\n") if isinstance(value, str) else value
    is_one = isinstance(items, list) and items and items.count(items[0]) == len(items)
    return items[0] if is_one else value


def parents_of(paths: Iterable[str]) -> set[str]:
    return {parent for path in paths for parent in accumulate(path.split(".")[:-1], "{}.{}".format)}


def cells_of(value: dict[Any, Any] | list[Any]) -> dict[str, Any]:
    pairs = value.items() if isinstance(value, dict) else enumerate(value)
    return typed_cells((column_name(str(key)), inner) for key, inner in pairs)


def is_json(text: str) -> bool:
    return text[:1] == "{" and text[1:20].lstrip()[:1] in ('"', "\\", "}")


def parsed(text: str) -> Any:
    """None if it is damaged. Some versions of Elasticsearch escape their JSON twice."""
    try:
        return _DECODER.decode(_DECODER.decode(f'"{text}"') if text[1:2] == "\\" else text)
    except (ValueError, RecursionError):
        return None


def described(record: Mapping[str, Any]) -> str:
    """The names of its fields, for a message."""
    names = list(islice(_paths(record, 5), 31))
    return ", ".join(repr(name[:60]) for name in names[:30]) + ", …" * (len(names) > 30)


def _paths(record: Mapping[str, Any], depth: int) -> Iterator[str]:
    for name, value in record.items():
        if depth and value and isinstance(value, dict):
            yield from (f"{name}.{rest}" for rest in _paths(value, depth - 1))
        else:
            yield str(name)
