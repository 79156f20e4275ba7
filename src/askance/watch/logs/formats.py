"""Formats of logs, which are data: those of formats.toml, and the user's own."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from askance.errors import AskanceError
from askance.files.rows import column_name
from askance.files.toml import LIST, TABLE, TEXT, blaming, read_toml

Names = tuple[str, ...]
_FIELDS = "user time query body url query_string host id parts within raw records".split()
_SEARCHES = ("query", "body", "url")  # To name one is to say that the search is there alone.
_KEYS = dict.fromkeys([*_FIELDS, "marks", "lines", "parameters", "search_page_parameters"], LIST)
_KEYS |= dict.fromkeys(["title", "if_no_search", "if_no_user"], TEXT)
_KEYS |= {"skip": TABLE, "utc": (bool, "true or false")}


@dataclass(frozen=True, eq=False)
class LogFormat:
    """docs/watch/logs.md explains each field."""

    title: str = ""
    marks: tuple[Names, ...] = ()
    lines: tuple[re.Pattern[str], ...] = ()
    records: Names = ()
    within: Names = ()
    raw: Names = ()
    user: Names = ()
    time: Names = ()
    query: Names = ()
    body: Names = ()
    url: Names = ()
    query_string: Names = ()
    host: Names = ()
    parameters: Names = ()
    search_page_parameters: Names = ()
    id: Names = ()
    parts: Names = ()
    skip: Mapping[str, re.Pattern[str]] = field(default_factory=dict)
    utc: bool = False
    if_no_search: str = ""
    if_no_user: str = ""

    @property
    def names(self) -> set[str]:
        """Every field that it reads."""
        listed = [getattr(self, key) for key in _FIELDS]
        return set(self.skip).union(*listed, *self.marks)

    def with_settings(self, settings: Mapping[str, Any], *, adding: bool = False) -> "LogFormat":
        """When `adding`, the user and the time are still sought under their former names too."""
        own = {key: _setting(key, value) for key, value in settings.items()}
        if own.keys() & _SEARCHES:
            own = dict.fromkeys(_SEARCHES, ()) | own
        if "parameters" in own:
            own = {"search_page_parameters": ()} | own
        for key in {"user", "time"} & own.keys() if adding else ():
            own[key] += getattr(self, key)
        own["skip"] = {**self.skip, **own.get("skip", {})}
        return replace(self, **own)


def read_format(path: Path) -> dict[str, Any]:
    with blaming(str(path)):
        settings = read_toml(path, _KEYS)
        LogFormat().with_settings(settings)
    return settings


def _setting(key: str, value: Any) -> Any:
    if not isinstance(value, list | dict):
        return value
    items = value.values() if isinstance(value, dict) else value
    if not all(isinstance(item, str) for item in items):
        raise AskanceError(f"`{key}` must hold only text in quotes")
    if isinstance(value, dict):
        return {column_name(name): _compiled(each, re.IGNORECASE) for name, each in value.items()}
    if key == "lines":
        return tuple(map(_line_pattern, value))
    if key == "marks":
        return tuple(tuple(map(column_name, mark.split())) for mark in value)
    return tuple(map(column_name, value))


def _line_pattern(text: str) -> re.Pattern[str]:
    pattern = _compiled(text)
    if not pattern.groupindex:
        raise AskanceError(
            "A pattern names its parts, as in (?P<time>\\S+) (?P<user>\\S+) (?P<query>.*)"
        )
    return pattern


def _compiled(text: str, flags: int = 0) -> re.Pattern[str]:
    try:
        return re.compile(text, flags)
    except (re.error, OverflowError, RecursionError) as error:
        raise AskanceError(f"{text[:60]!r} is not a regular expression: {error}") from None


_WRITTEN = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
ORDINARY = LogFormat().with_settings(_WRITTEN.pop("table"))
FORMATS = {name: ORDINARY.with_settings(each, adding=True) for name, each in _WRITTEN.items()}
