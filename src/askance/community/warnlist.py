"""The hashed list from which the extension warns. Its lib/matching.js is the reader.

A key is a line of text, known by its SHA-256:

    block SCOPE HOST PAGE     a current entry of a blocklist
    block-N ..., lift-N ...   the entries and exceptions of the Nth list that has exceptions
    allow SCOPE HOST PAGE     an allowance, or an entry of an allowlist
    notes SUBJECT             condemned by members' notes
    appeal SUBJECT            cleared on appeal
    excused SCOPE HOST PAGE   an entry from before an appeal, of a link or of a site with later ones

The list is a line of JSON and then the sorted hashes of the `block` keys, which a long list cuts
to four bytes. The other keys are few, and stand whole in the JSON. So a browser needs at most one
shard of full hashes to confirm a match, and hundreds of listed addresses share that shard.
"""

import time
from collections.abc import Hashable, Iterator
from contextlib import suppress
from datetime import date
from functools import cache
from hashlib import sha256
from itertools import chain
from typing import NamedTuple

import numpy as np
import orjson
from sqlalchemy import select
from sqlalchemy.orm import Session

from askance.community.allowances import IS_DECIDED
from askance.community.scorer import Scorer
from askance.errors import AskanceError
from askance.sites.address import ANONYMOUS, wrappers
from askance.sites.address.knowledge import Knowledge
from askance.sites.listing import CURRENT, Allowance, is_overtaken, strength
from askance.sites.lists.entries import Entry
from askance.sites.lists.listings import Listings, Snapshot
from askance.store.tables.notes import Site

FORMAT, FULL, PREFIX, SHARDS = 1, 32, 4, 64
MOST_IN_FULL = 2**15  # A mebibyte. With no more than this, a visit needs no request at all.
FRESH_SECONDS = 5


class Download(NamedTuple):
    body: bytes
    tag: str  # The body's hash, so that every worker and the extension arrive at the same one.

    @classmethod
    def of(cls, body: bytes) -> "Download":
        return cls(body, f'"{sha256(body).hexdigest()}"')


class Hashed:
    """The part that comes from the host's lists. It is read in one pass, and held as hashes."""

    def __init__(self, lists: Snapshot, today: date) -> None:
        self.zones: list[bool] = []
        self.exemptions: set[bytes] = set()
        hashes = bytearray()
        for key in self._blocks(lists, today):
            hashes += _hash(key)
        self._sorted = np.sort(np.frombuffer(hashes, f"S{FULL}")).view(np.uint8).reshape(-1, FULL)
        self.count = len(self._sorted)
        self.width = FULL if self.count <= MOST_IN_FULL else PREFIX
        self._starts = np.searchsorted(self._sorted[:, 0], np.arange(0, 257, 256 // SHARDS))

    def records(self) -> bytes:
        return self._sorted[:, : self.width].tobytes()

    def shard(self, number: int) -> bytes:
        return self._sorted[self._starts[number] : self._starts[number + 1]].tobytes()

    def _blocks(self, lists: Snapshot, today: date) -> Iterator[str]:
        @cache
        def is_current(day: str, lasting: bool) -> bool:
            return strength(date.fromisoformat(day), today, lasting) >= CURRENT

        # An allowlist can be long, and matters only where something is blocked.
        allowed = {_ending(entry.host) for entry in _allowed(lists)}
        contested = set()
        for blocklist in lists.blocklists:
            if blocklist.threat == "spam":
                continue
            group = ""
            if exceptions := blocklist.exceptions():
                group = f"-{len(self.zones)}"
                self.zones.append(blocklist.is_zone)
                self.exemptions.update(_hash(_key(f"lift{group}", each)) for each in exceptions)
            for entry, is_doubted in lists.charges(blocklist):
                if not is_doubted and is_current(entry.day, entry.lasting):
                    if allowed and (ending := _ending(entry.host)) in allowed:
                        contested.add(ending)
                    yield _key(f"block{group}", entry)
        self.exemptions.update(
            _hash(_key("allow", each))
            for each in _allowed(lists)
            if _ending(each.host) in contested
        )


class Warnlist:
    """One for each worker, and for one thread at a time."""

    def __init__(self, scorer: Scorer, knowledge: Knowledge) -> None:
        self._scorer, self._listings = scorer, Listings(knowledge)
        self._ownership = knowledge.ownership
        self._keys: dict[tuple[str, int], list[str]] = {}  # For a site's name and revision.
        self.hosts = Download.of(orjson.dumps(knowledge.ownership.rules() | wrappers.rules()))
        self._version: Hashable = None
        self._head, self._read = b"", -float("inf")

    @property
    def is_stale(self) -> bool:
        return time.monotonic() - self._read >= FRESH_SECONDS

    def read_lists(self) -> None:
        """Slow if a list has changed or a day has passed, so it holds no transaction."""
        version = self._listings.version(), date.today()
        if version != self._version:
            self.hashed = Hashed(self._listings.snapshot(), version[1])
            self._version, self._head, self._keys = version, b"", {}

    def read_sites(self, db: Session) -> None:
        hashed = self.hashed
        hashes = hashed.exemptions | set(map(_hash, self._site_keys(db)))
        head = orjson.dumps(
            {
                "format": FORMAT,
                "count": hashed.count,
                "width": hashed.width,
                "zones": hashed.zones,
                "hashes": sorted(each.hex() for each in hashes),
            }
        )
        if head != self._head:
            self._head, self.download = head, Download.of(head + b"\n" + hashed.records())
        self._read = time.monotonic()

    def _site_keys(self, db: Session) -> Iterator[str]:
        rows = db.execute(select(Site.name, Site.revision).where(IS_DECIDED))
        sites = [(name, revision) for name, revision in rows]
        self._keys = {
            site: self._keys[site] if site in self._keys else [*self._keys_of(db, site[0])]
            for site in sites
        }
        return chain.from_iterable(self._keys.values())

    def _keys_of(self, db: Session, subject: str) -> Iterator[str]:
        for said, allowance in self._scorer.said(db, [subject]).values():
            if said.get("condemns"):
                yield f"notes {subject}"
            elif allowance:
                with suppress(AskanceError):  # It was filed under other rules.
                    yield from self._appeal_keys(subject, allowance)

    def _appeal_keys(self, subject: str, allowance: Allowance) -> set[str]:
        address = self._scorer.checker.address(subject)
        charges = list(self._listings.snapshot().on_site(address))
        later = {_key("excused", entry) for entry, of in charges if is_overtaken(allowance, [of])}
        # A shorter link's entry goes on covering other links, and this link's covers longer ones.
        own = (entry for entry, _ in charges if entry.sample(self._ownership).subject == subject)
        excused = {_key("excused", entry) for entry in own} - later
        if later:
            return excused
        return {f"appeal {subject}", *(excused if address.kind in ANONYMOUS else ())}


def _allowed(lists: Snapshot) -> Iterator[Entry]:
    own = (entry for each in lists.allowances.values() for entry, _ in each)
    return chain(own, *lists.allowlists)


def _ending(host: str) -> str:
    """Two entries can cover one address only if they have this in common."""
    return ".".join(host.rsplit(".", 2)[-2:])


def _key(group: str, entry: Entry) -> str:
    return f"{group} {entry.scope} {entry.host} {entry.page}"


def _hash(key: str) -> bytes:
    return sha256(key.encode()).digest()
