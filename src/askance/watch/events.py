"""What a person did, and what they are assigned to."""

import unicodedata
from collections.abc import Sequence
from datetime import datetime
from typing import Any, NamedTuple


class Event(NamedTuple):
    """A search, which has a `query`, or a document that was read or written, which has `text`."""

    user: str = ""
    time: datetime | None = None  # In UTC.
    query: str = ""
    text: str = ""
    result_ids: Sequence[str] = ()  # What the search returned, if the log says, the best first.
    result_texts: Sequence[str] = ()
    key: str = ""  # The same each time that its log is read, and unlike any other event's.
    id: Any = None  # The log's own.
    line: int | str = 0
    error: str | None = None  # Why its row cannot be used.
    file: str = ""  # Where its `text` came from, as the log names it.
    led_by: str = ""  # The search that led to a click. It counts only toward an exemption.
    logged_as: str = ""  # How the log names the user, where `user` is now their profile's name.
    aliases: Sequence[str] = ()  # Their other names, from the profile.


class Profile(NamedTuple):
    categories: Sequence[str] = ()
    topics: Sequence[str] = ()
    areas: Sequence[str] = ()


def person(user: str) -> str:
    """What is the same in all ways of typing one user's name."""
    return " ".join(unicodedata.normalize("NFKC", user).casefold().split())
