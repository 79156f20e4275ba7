"""The interface that every source of facts about a site implements."""

from collections.abc import Sequence, Set
from enum import StrEnum
from typing import NamedTuple, Protocol, runtime_checkable

from askance.sites.address import Address
from askance.sites.facts import Facts


class Mode(StrEnum):
    ONLINE = "online"
    PASSIVE = "passive"  # Look things up, but never contact the site itself.
    CACHED = "cached"  # As offline, with whatever earlier look-ups left in the cache.
    OFFLINE = "offline"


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
    facts: Facts = {}  # noqa: RUF012
    reason: str = ""  # Why there is no data, or what failed, in words for the user.


@runtime_checkable
class Source(Protocol):
    name: str
    reach: Reach

    def ask(self, addresses: Sequence[Address]) -> Sequence[Answer]:
        """One answer for each address, in order."""


@runtime_checkable
class DependentSource(Protocol):
    """One that works from what the others found, for the addresses with a fact that it needs."""

    name: str
    needs: Set[str]

    def derive(self, address: Address, facts: Facts) -> Facts: ...
