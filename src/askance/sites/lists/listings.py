"""What the user's blocklists, allowlists, blocks and allowances say of an address."""

import json
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, cast

from askance.errors import AskanceError
from askance.files.batches import batched
from askance.sites.address import ANONYMOUS, Address, Kind
from askance.sites.address.knowledge import Knowledge
from askance.sites.address.lookalikes import Lookalikes
from askance.sites.address.ownership import Ownership, suffixes
from askance.sites.address.popularity import ESTABLISHED, tier_of
from askance.sites.facts import as_facts
from askance.sites.listing import OWN_BLOCKS, Allowance, Listing, Threat
from askance.sites.lists.entries import (
    HOST,
    VERBATIM,
    Entry,
    bare,
    covers,
    page_of,
    parse_entry,
    respelt,
    root,
    twins,
)
from askance.sites.lists.index import Index, Layout
from askance.sites.lists.registry import Copy, Registry, Subscription, Watched
from askance.sites.sources import Answer, Reach, Status

# Hosts are spelt backward, so that all of a site's entries lie together.
LAYOUT = Layout("host, page, scope, is_exception", "day", "day = '' DESC, day DESC")
OWN_ALLOWANCES = "your allowances"
NO_LISTS = "none yet; see `askance lists`"
_ZONES = ("rpz", "dnsmasq", "unbound")
_MOST_NEIGHBOURS = 50
_WITHIN = (
    "SELECT * FROM entries WHERE (host = ?1 OR host > ?1 || '.' AND host < ?1 || '/') "
    "AND substr(page, 1, length(?2)) = ?2"
)
_NO_LISTS = Answer(Status.NO_DATA, reason=NO_LISTS)
_UNLISTED = Answer(Status.NOT_FOUND)


class IndexedList:
    """One blocklist or allowlist."""

    def __init__(self, name: str, subscription: Subscription, copy: Copy, place: Path) -> None:
        self.name, self.threat, self._copy = name, subscription.threat, copy
        self.is_zone, self.is_feed = copy.form in _ZONES, subscription.is_feed
        self._index = Index(name, place / copy.file)
        self._respelt_pages = lru_cache(1024)(self._pages_of)

    def __iter__(self) -> Iterator[Entry]:
        return map(self._entry, self._index.rows())

    def count_faded(self, oldest: date) -> int:
        [(count,)] = self._index.query(
            "SELECT count(*) FROM entries WHERE coalesce(nullif(day, ''), ?) < ?",
            self._copy.fresh if self.is_feed else None,
            str(oldest),
        )
        return int(count)

    def exceptions(self) -> list[Entry]:
        return list(map(self._entry, self._index.query("SELECT * FROM entries WHERE is_exception")))

    def concerned(self, roots: str) -> set[int]:
        """The places, in a JSON array of backward names, of those with entries at or below them."""
        rows = self._index.query(
            "SELECT key FROM json_each(?) WHERE EXISTS "
            "(SELECT 1 FROM entries WHERE host >= value AND host < value || '/')",
            roots,
        )
        return {place for (place,) in rows}

    def covering(self, address: Address) -> list[Entry]:
        hosts = {address.host, *twins(address.host), *suffixes(address.host)}
        page = page_of(address)
        ends = [at for at, mark in enumerate(page) if mark in "/?&"][:100]
        pages = {page, *(page[:end] for end in ends)}
        if self._index.is_outdated:  # Its pages cannot be sought by today's spelling.
            by_page = map(self._respelt_pages, hosts)
            entries = [entry for each in by_page for at in pages for entry in each.get(at, ())]
        else:
            rows = self._index.query(
                "SELECT * FROM entries WHERE host IN (SELECT value FROM json_each(?)) "
                "AND page IN (SELECT value FROM json_each(?))",
                json.dumps([host[::-1] for host in hosts]),
                json.dumps(list(pages)),
            )
            entries = list(map(self._entry, rows))
        return [entry for entry in entries if covers(entry, address, page)]

    def _pages_of(self, host: str) -> dict[str, list[Entry]]:
        pages = defaultdict(list)
        rows = self._index.query("SELECT * FROM entries WHERE host = ?", host[::-1])
        for entry in map(self._entry, rows):
            pages[entry.page].append(entry)
        return pages

    def standing(self, covering: Sequence[Entry]) -> list[Entry]:
        """Those of an address's entries that no exception lifts."""
        if self.is_zone and covering:  # In a zone, the closest name decides.
            closest = max(map(_closeness, covering))
            covering = [entry for entry in covering if _closeness(entry) == closest]
        return [] if any(entry.is_exception for entry in covering) else list(covering)

    def below(self, name: str) -> list[Entry]:
        """A few of the entries at or below a name."""
        rows = self._index.query(
            "SELECT * FROM (SELECT * FROM entries WHERE host = ?1 LIMIT ?2) UNION ALL SELECT * "
            "FROM (SELECT * FROM entries WHERE host > ?1 || '.' AND host < ?1 || '/' LIMIT ?2)",
            name[::-1],
            _MOST_NEIGHBOURS,
        )
        return list(map(self._entry, rows))

    def undated(self, name: str, page: str = "") -> list[Entry]:
        """The entries at or below a name, and a page of it, that have no date of their own."""
        rows = self._index.query(f"{_WITHIN} AND day = '' LIMIT 1000", name[::-1], page)
        return list(map(self._entry, rows))

    def within(self, name: str, page: str = "") -> list[Entry]:
        """All the entries at or below a name, and a page of it."""
        return list(map(self._entry, self._index.query(_WITHIN, name[::-1], page)))

    def threat_of(self, entry: Entry) -> Threat:
        return self.threat

    def listing(self, entry: Entry, *, covers: bool) -> Listing:
        threat = self.threat_of(entry)
        listing = Listing(
            source=self.name, entry=str(entry), threat=threat, date=entry.day, covers=covers
        )
        if entry.scope & VERBATIM:
            listing["page_only"] = True
        if entry.lasting:
            listing["lasting"] = True
        elif entry.is_undated:
            listing["undated"] = True
        return listing

    def _entry(self, row: Any) -> Entry:
        host, page, scope, is_exception, day = row
        lasting = not (day or self.is_feed)
        dating = day or self._copy.fresh, lasting, not day
        entry = Entry(host[::-1], page, scope, bool(is_exception), *dating)
        return respelt(entry) if page and self._index.is_outdated else entry


class OwnBlocks(IndexedList):
    """What `lists block` has added, as one more blocklist. The record holds it all."""

    def __init__(self, blocks: Mapping[str, Mapping[str, str]], ownership: Ownership) -> None:
        self.name, self.threat, self.is_zone, self.is_feed = OWN_BLOCKS, "scam", False, False
        self._notes = {
            parse_entry(text, ownership)._replace(day=note["date"], lasting=True): note
            for text, note in blocks.items()
        }
        self._sorted = sorted(self._notes, key=_backward)

    def __iter__(self) -> Iterator[Entry]:
        return iter(self._sorted)

    def exceptions(self) -> list[Entry]:
        return []

    def concerned(self, roots: str) -> set[int]:
        return {place for place, name in enumerate(json.loads(roots)) if self.within(name[::-1])}

    def covering(self, address: Address) -> list[Entry]:
        page = page_of(address)
        return [entry for entry in self.within(root(address)) if covers(entry, address, page)]

    def below(self, name: str) -> list[Entry]:
        return self.within(name)[:_MOST_NEIGHBOURS]

    def undated(self, name: str, page: str = "") -> list[Entry]:
        return []

    def threat_of(self, entry: Entry) -> Threat:
        return cast(Threat, self._notes[entry]["threat"])

    def listing(self, entry: Entry, *, covers: bool) -> Listing:
        """Not who blocked it, since a service's visitors see listings."""
        listing = super().listing(entry, covers=covers)
        listing["reason"] = self._notes[entry]["reason"]
        return listing

    def within(self, name: str, page: str = "") -> list[Entry]:
        start, end = (bisect_left(self._sorted, name[::-1] + mark, key=_backward) for mark in "./")
        return [entry for entry in self._sorted[start:end] if entry.page.startswith(page)]


class Snapshot:
    """The lists, blocks and allowances as they stood at one moment."""

    def __init__(self, registry: Registry, place: Path, knowledge: Knowledge) -> None:
        self._knowledge, self._ownership = knowledge, knowledge.ownership
        self.blocklists = [IndexedList(*each, place) for each in registry.copies("block")]
        self._unlisted = _UNLISTED if self.blocklists else _NO_LISTS
        if registry.blocks:
            self.blocklists.insert(0, OwnBlocks(registry.blocks, self._ownership))
        self.allowlists = [IndexedList(*each, place) for each in registry.copies("allow")]
        self.allowances: dict[str, list[tuple[Entry, Allowance]]] = defaultdict(list)
        for text, note in registry.allowances.items():
            entry = parse_entry(text, self._ownership)
            allowance = Allowance(
                source=OWN_ALLOWANCES,
                entry=entry.spelling(),
                reason=note["reason"],
                date=note["date"],
            )
            self.allowances[bare(entry.host)].append((entry, allowance))

    def answers(self, addresses: Sequence[Address]) -> list[Answer]:
        answers = [self._unlisted] * len(addresses)
        concerned: set[int] = set()
        if lists := self.blocklists + self.allowlists:
            roots = json.dumps([root(address)[::-1] for address in addresses])
            concerned = concerned.union(*(each.concerned(roots) for each in lists))
        if self.allowances:
            concerned.update(at for at, each in enumerate(addresses) if self._own_allowances(each))
        for place in concerned:
            address = addresses[place]
            listings = [
                found for each in self.blocklists if (found := self._listing(each, address))
            ]
            if facts := as_facts(
                {"listings": listings or None, "allowed": self.allowance(address)}
            ):
                answers[place] = Answer(Status.FOUND, facts)
        return answers

    def doubted(self, blocklist: IndexedList, entries: Sequence[Entry]) -> set[Entry]:
        """Those by which a feed names the whole of a well-known site, most likely by mistake.

        A subdomain or a tenant may be a stranger's, so its site's fame does not speak for it.
        A look-alike may owe its fame to its victims.
        """
        wholes = [each for each in entries if not each.page] if blocklist.is_feed else []
        holding = self._knowledge.lists_holding([bare(each.host) for each in wholes])
        known = {
            entry: self._ownership.of_host(bare(entry.host))
            for entry, lists in zip(wholes, holding, strict=True)
            if lists and tier_of(lists) in ESTABLISHED
        }
        return {
            entry
            for entry, site in known.items()
            if site.kind is Kind.DOMAIN and "imitates" not in self._lookalikes.ask([site])[0].facts
        }

    @cached_property
    def _lookalikes(self) -> Lookalikes:
        return Lookalikes(self._knowledge)

    def charges(self, blocklist: IndexedList) -> Iterator[tuple[Entry, bool]]:
        """A list's entries but for its exceptions, and whether each is `doubted`."""
        for batch in batched(blocklist, 4096):
            doubted = self.doubted(blocklist, batch)
            yield from ((each, each in doubted) for each in batch if not each.is_exception)

    def allowance(self, address: Address) -> Allowance | None:
        for entry, allowance in self._own_allowances(address):
            if covers(entry, address, page_of(address)):
                return allowance
        for each in self.allowlists:
            for entry in each.covering(address):
                reason = f"it is on the allowlist {each.name}"
                return Allowance(source=each.name, entry=str(entry), reason=reason, date=entry.day)
        return None

    def on_site(self, address: Address) -> Iterator[tuple[Entry, Listing]]:
        """Each list's charges against an address's subject, each as it covers its own page."""
        page = page_of(address) if "/" in address.subject else ""
        for each in self.blocklists:
            near = each.covering(address) + [
                entry
                for entry in each.within(root(address), page)
                if entry.sample(self._ownership).subject == address.subject
            ]
            doubted = self.doubted(each, near)
            for entry in near:
                if not entry.is_exception and entry not in doubted:
                    yield entry, each.listing(entry, covers=True)

    def _own_allowances(self, address: Address) -> list[tuple[Entry, Allowance]]:
        hosts = suffixes(address.host) or [address.host]
        return [each for host in hosts for each in self.allowances.get(host, ())]

    def _listing(self, blocklist: IndexedList, address: Address) -> Listing | None:
        """The list's latest entry for the address or, failing that, for the rest of its site."""
        covering = blocklist.covering(address)
        entries = blocklist.standing(covering) if covering else self._nearby(blocklist, address)
        if not entries:
            return None
        doubted = self.doubted(blocklist, entries)
        entry = max(
            entries, key=lambda e: (e not in doubted, e.lasting, e.day, e.host == address.host)
        )
        listing = blocklist.listing(entry, covers=bool(covering))
        if entry in doubted:
            listing["doubted"] = True
        others = [each for each in entries if each != entry and each not in doubted]
        if others and not isinstance(blocklist, OwnBlocks):  # An appeal may excuse only some.
            listing["also"] = [blocklist.listing(each, covers=True) for each in others]
        return listing

    def _nearby(self, blocklist: IndexedList, address: Address) -> list[Entry]:
        """A listed page or host of the same owner. Tenants and uploads are not their host's."""
        if address.kind in ANONYMOUS:
            return []
        for entry in blocklist.below(root(address)):
            other = entry.sample(self._ownership)
            is_same_owner = (other.site, other.kind) == (address.site, address.kind)
            if is_same_owner and entry in blocklist.standing(blocklist.covering(other)):
                return [] if self.allowance(other) else [entry]
        return []


class Listings:
    """A source whose facts are `listings`, one at most from each blocklist, and `allowed`."""

    name = "lists"
    reach = Reach.NOBODY

    def __init__(self, knowledge: Knowledge) -> None:
        self._snapshot = Watched(lambda registry, place: Snapshot(registry, place, knowledge))

    def version(self) -> tuple[int, ...]:
        """A value that changes whenever a list or an allowance does."""
        return self._snapshot.version()

    def snapshot(self) -> Snapshot:
        return self._snapshot.current()

    def ask(self, addresses: Sequence[Address]) -> list[Answer]:
        try:
            return self.snapshot().answers(addresses)
        except AskanceError as error:  # It names the damaged file, and the cure.
            return [Answer(Status.FAILED, reason=str(error))] * len(addresses)


def _backward(entry: Entry) -> str:
    return f".{entry.host}"[::-1]


def _closeness(entry: Entry) -> tuple[int, int]:
    return len(bare(entry.host)), entry.scope & HOST
