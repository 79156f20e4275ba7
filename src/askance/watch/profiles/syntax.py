"""YAML and JSON in which every value stays text, so that the users `007` and `no` are names."""

import json
from collections.abc import Iterable
from difflib import get_close_matches
from itertools import chain
from pathlib import Path
from typing import Any

import yaml

from askance.errors import AskanceError
from askance.files.decoding import text_of

_LARGEST, MOST_VALUES = 50_000_000, 5_000_000
_NOTHING = (None, "", "~", "null")


class _Loader(yaml.BaseLoader):
    def construct_document(self, node: yaml.Node) -> Any:
        """Aliases must not make a small file stand for a huge one."""
        if _values(node, {}) > MOST_VALUES:
            raise AskanceError(f"it has over {MOST_VALUES:,} values, with its aliases written out")
        return super().construct_document(node)

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        pairs = [(self.construct_scalar(k), self.construct_object(v)) for k, v in node.value]
        own = _distinct(pairs)
        shared = own.pop("<<", [])
        for each in shared if isinstance(shared, list) else [shared]:
            own = mapping(each) | own
        return own


def parse_document(text: str) -> Any:
    """YAML's own errors are left for the caller to explain."""
    try:
        return json.loads(text, object_pairs_hook=_distinct, parse_int=str, parse_float=str)
    except ValueError:
        return yaml.load(text.expandtabs(4), _Loader)


def read_document(path: Path) -> Any:
    with path.open("rb") as file:
        data = file.read(_LARGEST + 1)
    if len(data) > _LARGEST:
        raise AskanceError(f"it is larger than {_LARGEST:,} bytes")
    text = text_of(data)
    try:
        return parse_document(text)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise AskanceError(f"line {line} is not YAML or JSON: {error.problem}") from None
    except (yaml.YAMLError, RecursionError):
        raise AskanceError("it is not YAML or JSON") from None


def mapping(value: Any, keys: Iterable[str] = ()) -> dict[str, Any]:
    """If `keys` are given, it may have no others."""
    if value in _NOTHING:
        return {}
    if not isinstance(value, dict):
        raise AskanceError("expected names, each with a colon and its value")
    if not (keys := list(keys)):
        return value
    for key in value:
        if key.lower() not in keys:
            raise AskanceError(not_among(key, keys))
    return _distinct((key.lower(), item) for key, item in value.items())


def names(value: Any) -> tuple[str, ...]:
    items = value if isinstance(value, list) else [] if value in _NOTHING else [value]
    if not all(isinstance(item, str) for item in items):
        raise AskanceError("expected a list of names, such as [travel, law]")
    return tuple(dict.fromkeys(filter(None, map(str.strip, items))))


def not_among(name: str, known: Iterable[str]) -> str:
    known = list(known)
    close = get_close_matches(name, known, 1)
    listed = ", ".join(known[:30]) + ", …" * (len(known) > 30) or "none"
    return f"{name!r} is not one of: {listed}." + (f" Did you mean {close[0]!r}?" if close else "")


def _distinct(pairs: Iterable[tuple[Any, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if (key := str(key).strip()) in found:
            raise AskanceError(f"{key!r} is given twice")
        found[key] = value
    return found


def _values(node: yaml.Node, counted: dict[yaml.Node, int]) -> int:
    if isinstance(node, yaml.ScalarNode):
        return 1
    if node not in counted:
        counted[node] = 1  # An alias may lead back here.
        below = chain(*node.value) if isinstance(node, yaml.MappingNode) else node.value
        counted[node] += sum(_values(each, counted) for each in below)
    return counted[node]
