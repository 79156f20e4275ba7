"""Asking every source about a batch of addresses, and merging what they say."""

import ipaddress
from collections.abc import Callable, Sequence, Set
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, NamedTuple

from askance.errors import AskanceError
from askance.sites.added import AddedSource
from askance.sites.address import Address, Kind
from askance.sites.features import FEATURES, Case
from askance.sites.listing import is_overtaken
from askance.sites.ownership import Ownership
from askance.sites.pasted import parse_address
from askance.sites.source import Answer, Facts, Reach, Source, Status

_INFORMATIVE = (Status.FOUND, Status.NOT_FOUND)
_JOINED = {"listings", "posts"}  # Lists that several sources add to.


class Follower(NamedTuple):
    name: str
    needs: Set[str]  # Any one of these facts.
    follow: Callable[[Address, Facts], Facts]


class Findings(NamedTuple):
    case: Case
    sources: dict[str, Status]
    unchecked: dict[str, str]


class Investigator:
    """`skipped` gives the reason for each source that exists but is not to be asked. Each of
    `followers` is asked, after the others, of the addresses that have a fact that it needs."""

    def __init__(
        self,
        sources: Sequence[Source],
        skipped: dict[str, str],
        ownership: Ownership,
        followers: Sequence[Follower] = (),
    ) -> None:
        self._sources, self._ownership, self._skipped = sources, ownership, skipped
        self._followers = followers
        self._skipped_statuses = dict.fromkeys(skipped, Status.NO_DATA)
        self.is_online = any(source.reach is not Reach.NOBODY for source in sources)

    def investigate(self, addresses: Sequence[Address], known: Sequence[Facts]) -> list[Findings]:
        # Threads start only for online sources, which then wait out their deadlines together.
        with ThreadPoolExecutor(len(self._sources)) as threads:
            pending = {
                source.name: threads.submit(_ask, source, addresses)
                for source in self._sources
                if source.reach is not Reach.NOBODY
            }
            answers = [
                pending[source.name].result() if source.name in pending else _ask(source, addresses)
                for source in self._sources
            ]
        return list(map(self._merge, addresses, known, zip(*answers, strict=True)))

    def _merge(self, address: Address, known: Facts, answers: Sequence[Answer]) -> Findings:
        facts: dict[str, Any] = {}
        statuses, unchecked = self._skipped_statuses.copy(), self._skipped.copy()
        for source, answer in zip(self._sources, answers, strict=True):
            statuses[source.name] = answer.status
            if answer.status not in _INFORMATIVE:
                unchecked[source.name] = answer.reason
            elif answer.facts:
                if facts and not _JOINED.isdisjoint(answer.facts):
                    joined = _JOINED & answer.facts.keys()
                    both = {name: [*facts.get(name, ()), *answer.facts[name]] for name in joined}
                    facts.update(answer.facts, **both)
                else:
                    facts.update(answer.facts)
        if address.kind is Kind.IP:
            facts["addresses"] = [address.host]
        given = {**facts, **known} if known else facts
        for name, needs, follow in self._followers:
            if any(map(given.get, needs)) and (found := follow(address, given)):
                facts.update(found)
                statuses[name] = Status.FOUND
                unchecked.pop(name, None)
        facts.pop("posts", None)
        if "final_url" in facts:
            with suppress(AskanceError):
                site = parse_address(facts["final_url"], self._ownership).site
                facts.update({"leads_to": site} if site != address.site else {})
        if known:
            own = {"allowed": facts["allowed"]} if "allowed" in facts else {}
            facts.update(known)
            if "allowed" in known and is_overtaken(known["allowed"], facts.get("listings", ())):
                del facts["allowed"]
            facts.update(own)  # The host's own word outranks an appeal.
            facts.pop("hearing", None)
            for name in FEATURES.keys() & known.keys():
                statuses[FEATURES[name].source] = Status.FOUND
                unchecked.pop(FEATURES[name].source, None)
            if "created" in known:
                facts.pop("registered", None)
        if "name_servers" in facts:
            facts["parked"] = any(map(self._ownership.is_parking, facts["name_servers"]))
            if facts.get("registered") is False:  # Then someone else keeps the name, as mod.uk's.
                del facts["registered"]
                statuses["registration"] = Status.NO_DATA
                unchecked["registration"] = "the registry has no record, though the name is in use"
        if address.kind is Kind.IP:
            facts["private_address"] = not ipaddress.ip_address(address.host).is_global
        return Findings(Case(address, facts), statuses, unchecked)


def _ask(source: Source, addresses: Sequence[Address]) -> Sequence[Answer]:
    """Another's source that breaks spoils only its own answers. A verdict must never lack what
    the user's own comments and lists say, so a failure to read those ends the check."""
    if source.reach is Reach.NOBODY and not isinstance(source, AddedSource):
        return source.ask(addresses)
    try:
        answers = source.ask(addresses)
        if len(answers) != len(addresses):
            raise ValueError("not one answer for each address")
        return answers
    except MemoryError:
        raise
    except Exception as error:
        reason = f"the source broke ({type(error).__name__})"
        return [Answer(Status.FAILED, reason=reason)] * len(addresses)
