"""JSON documents that hold their records within: a chat's export, or the reply of an API."""

import io
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import Any, NamedTuple, TextIO

from askance.errors import AskanceError
from askance.files.json_rows import JsonStream
from askance.files.posts.post import CHUNK_BYTES
from askance.files.rows import column_name

X_ARCHIVE = re.compile(rb"\s*window\.YTD\.(\w+)\.part\d+\s*=")
# Keys to a list of records. Telegram's export of a whole account has its chats two levels down.
_LISTS = {"messages", "data", "statuses", "tweets", "posts", "tickets", "issues"}
_LISTS |= {"records", "result", "results"}
_CHATS = {"chats", "left_chats"}
# What may come first, and be too long to see past.
_PRELUDES = {"personal_information", "profile_pictures", "frequent_contacts", "includes"}
_ABOUT_RECORDS = {"name", "type", "id", "guild", "channel", "includes"}


class Enclosed(NamedTuple):
    line: int
    source: str  # The record, still as JSON.
    envelope: dict[str, Any]


def is_envelope(opening: bytes, texts: Collection[str]) -> bool:
    """Whether the first object has a list of records, and none of the `texts` of a table's row."""
    json, encloses = JsonStream(io.StringIO(opening.decode(errors="replace"))), False
    json.take("[")
    with suppress(AskanceError):  # The opening may end anywhere.
        for key in json.members() if json.peek() == "{" else ():
            if column_name(key) in texts:
                return False
            encloses |= json.peek() == ("[" if key in _LISTS else "{") and key in _LISTS | _CHATS
            encloses |= key in _PRELUDES or (key == "contacts" and json.peek() == "{")
            json.value()
    return encloses


def enclosed_records(text: TextIO) -> Iterator[Enclosed]:
    """The records of each envelope in turn."""
    json = JsonStream(text)
    while json.peek():
        for _ in json.items() if json.peek() == "[" else [None]:
            yield from _records(json)


def archive_records(text: TextIO, author: str) -> Iterator[Enclosed]:
    """X's archive assigns its list to a variable of JavaScript."""
    while text.read(1) not in ("=", ""):
        pass
    json, envelope = JsonStream(text), {"account": author}
    for _ in json.items():
        yield Enclosed(json.line, json.value()[1], envelope)


def _records(json: JsonStream, may_hold_chats: bool = True) -> Iterator[Enclosed]:
    """A few records wait for the envelope's end, since a reply names its authors there."""
    envelope: dict[str, Any] = {}
    waiting: list[Enclosed] = []
    size = 0
    try:
        for key in json.members():
            if key in _CHATS and may_hold_chats and json.peek() == "{":
                yield from _chats(json)
            elif key in _LISTS and json.peek() in ("[", "{"):
                for _ in json.items() if json.peek() == "[" else [None]:
                    waiting.append(Enclosed(json.line, json.value()[1], envelope))
                    if (size := size + len(waiting[-1].source)) > 4 * CHUNK_BYTES:
                        yield from waiting
                        waiting, size, envelope = [], 0, dict(envelope)
            elif key in _ABOUT_RECORDS:
                envelope[key] = json.value()[0]
            else:
                json.value()
    except AskanceError:
        yield from waiting
        raise
    yield from waiting


def _chats(json: JsonStream) -> Iterator[Enclosed]:
    for key in json.members():
        if key == "list":
            for _ in json.items():
                yield from _records(json, may_hold_chats=False)
        else:
            json.value()
