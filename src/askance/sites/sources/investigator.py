"""Asking every source about a batch of addresses, and merging what they say."""

import ipaddress
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import NamedTuple

from askance.errors import AskanceError
from askance.sites.address import Address, Kind
from askance.sites.address.ownership import Ownership
from askance.sites.address.parsing import parse_address
from askance.sites.facts import COLUMNS, DECLARED, Case, Facts, StandIn, as_facts, by_name
from askance.sites.listing import is_overtaken, less_excused
from askance.sites.sources import Answer, DependentSource, Reach, Source, Status

_INFORMATIVE = (Status.FOUND, Status.NOT_FOUND)
_JOINED = {"listings", "posts"}  # Lists that several sources add to.
_ANSWERING = {*COLUMNS, "page_saved"}  # Known facts that take the place of their source.
_UNREAD = {
    StandIn.CHALLENGE: "a bot challenge came in place of the page",
    StandIn.ERROR: "an error came in place of the page",
    StandIn.REFUSAL: "the site refused to show the page",
    StandIn.FILE: "the link leads to a file, which is not read",
    StandIn.UNREADABLE: "the page came packed in a way that cannot be read",
    StandIn.PARKED: "a host's placeholder came in place of the page",
    StandIn.BLANK: "the page shows nothing, or only what its scripts draw",
}


class Findings(NamedTuple):
    case: Case
    sources: dict[str, Status]
    unchecked: dict[str, str]


class Investigator:
    """`skipped` gives the reason for each source that exists but is not to be asked."""

    def __init__(
        self, sources: Sequence[object], skipped: dict[str, str], ownership: Ownership
    ) -> None:
        self._sources = [each for each in sources if isinstance(each, Source)]
        self._dependent = [each for each in sources if isinstance(each, DependentSource)]
        self._ownership, self._skipped = ownership, skipped
        self._skipped_statuses = dict.fromkeys(skipped, Status.NO_DATA)
        self.is_online = any(source.reach is not Reach.NOBODY for source in self._sources)

    def investigate(self, addresses: Sequence[Address], known: Sequence[Facts]) -> list[Findings]:
        # Threads start only for online sources, which then wait out their deadlines together.
        with ThreadPoolExecutor(len(self._sources)) as threads:
            pending = {
                source.name: threads.submit(_ask, source, addresses, known)
                for source in self._sources
                if source.reach is not Reach.NOBODY
            }
            answers = [
                pending[source.name].result()
                if source.name in pending
                else _ask(source, addresses, known)
                for source in self._sources
            ]
        return list(map(self._merge, addresses, known, zip(*answers, strict=True)))

    def _merge(self, address: Address, known: Facts, answers: Sequence[Answer]) -> Findings:
        facts: Facts = {}
        statuses, unchecked = self._skipped_statuses.copy(), self._skipped.copy()
        for source, (status, found, reason) in zip(self._sources, answers, strict=True):
            statuses[source.name] = status
            if status not in _INFORMATIVE:
                unchecked[source.name] = reason
            elif found:
                facts.update(found if _JOINED.isdisjoint(found) else _joined(facts, found))
        if address.kind is Kind.IP:
            facts["addresses"] = [address.host]
        given, answered = facts | known if known else facts, []
        for each in self._dependent:
            if any(map(given.get, each.needs)) and (found := each.derive(address, given)):
                facts.update(found)
                answered.append(each.name)
        if known:
            _overrule(facts, known)
            answered += [DECLARED[name].source for name in known if name in _ANSWERING]
        for name in answered:
            statuses[name] = Status.FOUND
            unchecked.pop(name, None)
        if why := _why_unread(facts):
            statuses["page"], unchecked["page"] = Status.NO_DATA, why
        if facts.get("registered") is False and "name_servers" in facts:
            del facts["registered"]  # Someone else keeps the name, as mod.uk's.
            statuses["registration"] = Status.NO_DATA
            unchecked["registration"] = "the registry has no record, though the name is in use"
        facts.pop("posts", None)
        facts.pop("read_notes", None)
        self._add_owners(address, facts)
        return Findings(Case(address, facts), statuses, unchecked)

    def _add_owners(self, address: Address, facts: Facts) -> None:
        """What is not cached with a look-up, since it depends on today's lists."""
        if "final_url" in facts:
            with suppress(AskanceError):
                if (
                    site := parse_address(facts["final_url"], self._ownership).site
                ) != address.site:
                    facts["leads_to"] = site
        if "name_servers" in facts:
            facts["parked"] = any(map(self._ownership.is_parking, facts["name_servers"]))
        if address.kind is Kind.IP:
            facts["private_address"] = not ipaddress.ip_address(address.host).is_global


def _ask(source: Source, addresses: Sequence[Address], known: Sequence[Facts]) -> Sequence[Answer]:
    """A page that was given is not fetched as well: that could spring its link."""
    if source.name != "page":
        return source.ask(addresses)
    is_saved = ["page_saved" in facts for facts in known]
    wanted = [address for address, saved in zip(addresses, is_saved, strict=True) if not saved]
    answers = iter(source.ask(wanted) if wanted else ())
    return [Answer(Status.FOUND) if saved else next(answers) for saved in is_saved]


def _why_unread(facts: Facts) -> str | None:
    came = _UNREAD.get(facts["stand_in"]) if "stand_in" in facts else None
    if not facts.get("unopened"):
        return came
    spared = "the link was not opened, since that could tell its sender or use it up"
    if "read_instead" not in facts:
        return spared
    other = "the front page" if facts["read_instead"] == "/" else "its bare path"
    return f"{spared}; {other} was " + (f"tried, but {came}" if came else "read instead")


def _joined(facts: Facts, found: Facts) -> Facts:
    old, new = by_name(facts), by_name(found)
    return found | as_facts({name: [*old.get(name, ()), *new[name]] for name in _JOINED & {*new}})


def _overrule(facts: Facts, known: Facts) -> None:
    own = facts.get("allowed")
    facts.update(known)
    if own:  # The host's own word outranks an appeal.
        facts["allowed"] = own
    elif "allowed" in known and known["allowed"].get("of_shorter_link"):
        if listings := less_excused(facts.pop("allowed"), facts.pop("listings", ())):
            facts["listings"] = listings
    elif "allowed" in known and is_overtaken(known["allowed"], facts.get("listings", ())):
        del facts["allowed"]
    if "created" in known:
        facts.pop("registered", None)
