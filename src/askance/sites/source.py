"""The interface that every source of facts about a site implements."""

from collections.abc import Mapping, Sequence
from enum import StrEnum
from types import MappingProxyType
from typing import Any, NamedTuple, Protocol

from askance.sites.address import Address

Facts = Mapping[str, Any]


class Status(StrEnum):
    FOUND = "found"
    NOT_FOUND = "not-found"  # The source would know, and says that there is nothing.
    NO_DATA = "no-data"  # The source cannot know, or was not asked.
    FAILED = "failed"


class Reach(StrEnum):
    """Who learns of a check when a source is asked."""

    NOBODY = "nobody"
    THIRD_PARTY = "third-party"
    SITE = "site"


class Answer(NamedTuple):
    """What a source says of one address. Facts count only when found or not found."""

    status: Status
    facts: Facts = MappingProxyType({})
    reason: str = ""  # Why there is no data, or what failed, in words for the user.


class Source(Protocol):
    """One whose facts may include `posts` also sets `gives_posts = True`."""

    name: str
    reach: Reach

    def ask(self, addresses: Sequence[Address]) -> Sequence[Answer]:
        """One answer for each address, in order."""
