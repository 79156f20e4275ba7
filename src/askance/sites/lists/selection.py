"""Choosing what an export blocks: current listings, less allowances, exceptions and appeals."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from datetime import date
from typing import NamedTuple

from askance.errors import AskanceError
from askance.sites.address import ANONYMOUS, Address
from askance.sites.address.knowledge import Knowledge
from askance.sites.address.ownership import suffixes
from askance.sites.listing import CURRENT, Allowance, Threat, appeal_excuses, is_overtaken, strength
from askance.sites.lists.entries import (
    HOST,
    TREE,
    VERBATIM,
    Entry,
    bare,
    extends,
    is_shared,
    parse_entry,
)
from askance.sites.lists.listings import IndexedList, Listings


class Block(NamedTuple):
    """An entry whose scope is just what `check` lets it cover."""

    entry: Entry
    source: str
    threat: Threat


class Selection:
    """`blocks` are to be blocked, and `holes` lie within them and are not.

    `cleared` and `condemned` are the subjects that SmartNotes has decided on.
    """

    def __init__(
        self,
        knowledge: Knowledge,
        today: date,
        verdicts: Iterable[Entry] = (),
        cleared: Mapping[str, Allowance] = {},
        condemned: Iterable[str] = (),
    ) -> None:
        self._cleared, self._cleared_hosts = cleared, {name.partition("/")[0] for name in cleared}
        self._ownership, self._today = knowledge.ownership, today
        self._lists = Listings(knowledge).snapshot()
        self.left_out: Counter[str] = Counter()
        self.blocks: list[Block] = []
        self._openings = [entry for each in self._lists.allowances.values() for entry, _ in each]
        self._openings += [entry for each in self._lists.allowlists for entry in each]
        self._openings += [e for each in self._lists.blocklists for e in each.exceptions()]
        self._opened = {bare(entry.host) for entry in self._openings}
        for blocklist in self._lists.blocklists:
            for entry, is_doubted in self._lists.charges(blocklist):
                if is_doubted:
                    self.left_out["well-known sites"] += 1
                else:
                    threat = blocklist.threat_of(entry)
                    self._consider(Block(entry, blocklist.name, threat), blocklist)
        for entry in verdicts:
            self._consider(Block(entry, "verdicts", "scam"), None)
        for subject in condemned:
            with suppress(AskanceError):  # It was filed under other rules.
                self._consider(Block(self._entry_for(subject), "members' notes", "scam"), None)
        self.holes = [*self._holes(), *self._cleared_links()]

    def _consider(self, block: Block, blocklist: IndexedList | None) -> None:
        entry = block.entry
        if block.threat == "spam":
            self.left_out["listed only for spam"] += 1
        elif not self._is_current(entry):
            self.left_out["faded"] += 1
        elif self._is_excused(entry, blocklist):
            self.left_out["cleared on appeal"] += 1
        elif not (scope := self._unopened(entry, blocklist)) & TREE:
            self.left_out["allowed"] += 1
        elif not (scope := self._unshared(entry._replace(scope=scope))) & TREE:
            self.left_out["shared hosts"] += 1
        else:
            self.blocks.append(block._replace(entry=entry._replace(scope=scope)))

    def _entry_for(self, subject: str) -> Entry:
        entry = parse_entry(subject, self._ownership)._replace(day=str(self._today))
        is_one_link = entry.sample(self._ownership).kind in ANONYMOUS
        return entry._replace(scope=HOST | VERBATIM) if is_one_link else entry

    def _is_excused(self, entry: Entry, blocklist: IndexedList | None) -> bool:
        """A saved verdict always is, since `check` knows of no appeal, however late it runs."""
        if not self._cleared or self._cleared_hosts.isdisjoint([entry.host, *suffixes(entry.host)]):
            return False
        if not (allowance := self._cleared.get(entry.sample(self._ownership).subject)):
            return False
        return not blocklist or appeal_excuses(allowance, blocklist.listing(entry, covers=True))

    def _unopened(self, entry: Entry, blocklist: IndexedList | None) -> int:
        """The entry's scope, less the parts that are allowed or that its own list lifts."""
        scope = entry.scope
        if self._opened and not self._opened.isdisjoint([entry.host, *suffixes(entry.host)]):
            for part in entry.parts():
                address = part.sample(self._ownership)
                covering = blocklist.covering(address) if blocklist else []
                is_lifted = blocklist and covering and not blocklist.standing(covering)
                if is_lifted or self._lists.allowance(address):
                    scope &= ~(part.scope & TREE)
        return scope

    def _unshared(self, entry: Entry) -> int:
        """The entry's scope, less the parts where others live."""
        if entry.is_page:
            address = entry.sample(self._ownership)
            goes_on = "?" not in entry.page and extends(entry, address)
            return entry.scope & HOST | (0 if goes_on else VERBATIM)
        # Told that "co.uk" does not exist, a resolver may deny every name below it (RFC 8020).
        return 0 if is_shared(entry.host, self._ownership) else entry.scope

    def _holes(self) -> Iterator[Entry]:
        for entry in self._openings:
            for part in entry.parts():
                address = part.sample(self._ownership)
                if self._lists.allowance(address) or not self._is_listed(address):
                    yield part

    def _cleared_links(self) -> Iterator[Entry]:
        """Those that a shorter link's entry covers. It stays, for the other links below it."""
        for subject, allowance in self._cleared.items():
            with suppress(AskanceError):  # It was filed under other rules.
                if not (link := self._entry_for(subject)).scope & VERBATIM:
                    continue
                charges = dict(self._lists.on_site(link.sample(self._ownership)))
                is_within = any(entry.page != link.page for entry in charges)
                if is_within and not is_overtaken(allowance, charges.values()):
                    yield link

    def _is_listed(self, address: Address) -> bool:
        for each in self._lists.blocklists:
            entries = each.standing(each.covering(address)) if each.threat != "spam" else []
            if any(map(self._is_current, set(entries) - self._lists.doubted(each, entries))):
                return True
        return False

    def _is_current(self, entry: Entry) -> bool:
        return strength(date.fromisoformat(entry.day), self._today, entry.lasting) >= CURRENT
