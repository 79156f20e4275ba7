"""Whom a log's names stand for: Ada, CORP\\ada and ada@corp.example may be one person, or not."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from askance.watch.events import Event, person

_CLAIM = re.compile(r"^i:0.{1,3}\|(?:[^|]*\|)?")  # SharePoint's i:0#.f|membership|ada@corp.example
_MAILBOX = re.compile(r"^[^<>]*<([^<>]+@[^<>]+)>$")
_USUAL = 3  # People under one domain, beside whom another domain's only one may be a stranger.


class Account(NamedTuple):
    spelling: str  # Without the domain.
    name: str
    domain: str


@lru_cache(maxsize=50_000)
def account_of(user: str) -> Account:
    user = _MAILBOX.sub(r"\1", _CLAIM.sub("", user.strip()))
    if "@" in user[1:]:
        name, _, domain = user.rpartition("@")
    else:
        domain, _, name = user.rpartition("\\")
    return Account(name, person(name), person(domain).strip("\\"))


class Accounts:
    """`aliases` has each profile's name, with its others. `domains` are the organisation's.

    Without `domains`, those seen so far are the evidence, and a doubtful name matches nobody.
    """

    def __init__(self, aliases: Mapping[str, Sequence[str]], domains: Sequence[str] = ()) -> None:
        self._aliases = aliases
        self._domains = {person(domain).strip("@\\") for domain in domains}
        self._written: dict[str, dict[str, set[str]]] = {}  # Profiles, by name and then domain.
        for user, others in aliases.items():
            for _, name, domain in map(account_of, (user, *others)):
                self._written.setdefault(name, {}).setdefault(domain, set()).add(user)
        self._people: defaultdict[str, set[str]] = defaultdict(set)  # Names seen, by domain.
        self._seen: defaultdict[str, set[str]] = defaultdict(set)  # Domains, by name.
        self._taken: defaultdict[str, set[str]] = defaultdict(set)  # Those that matched.
        self.doubtful: dict[str, None] = {}  # Names that were near a profile's, and did not match.

    def identified(self, events: Sequence[Event]) -> list[Event]:
        """Each under its profile's name, so that a person has one pseudonym and one risk."""
        users = dict.fromkeys(event.user for event in events)
        self._note(users)
        owners = {user: self._owner(user) for user in users}
        return [self._renamed(event, owners[event.user]) for event in events]

    def remember(self, users: Iterable[str]) -> None:
        """The names that earlier scans recorded keep their profiles."""
        self._note(users := list(users))
        for user in users:
            self._owner(user)
        self.doubtful.clear()

    def _note(self, users: Iterable[str]) -> None:
        for _, name, domain in map(account_of, users):
            if domain and name in self._written:
                self._people[domain].add(name)
                self._seen[name].add(domain)

    def _renamed(self, event: Event, owner: str | None) -> Event:
        if owner is None:
            return event
        if person(owner) != person(event.user):
            event = event._replace(user=owner, logged_as=event.user)
        return event._replace(aliases=self._aliases[owner]) if self._aliases[owner] else event

    def _owner(self, user: str) -> str | None:
        _, name, domain = account_of(user)
        if not (written := self._written.get(name)):
            return None
        owners = written.get(domain) or {
            owner
            for other, owners in written.items()
            if not domain or (other and self._are_one(domain, other))
            for owner in owners
        }
        if not owners and "" in written and self._is_at_home(name, domain):
            owners = written[""]
            self._taken[name].add(domain)
        if len(owners) == 1:
            return next(iter(owners))
        if owners or not self._domains:
            self.doubtful[user] = None
        return None

    def _are_one(self, domain: str, other: str) -> bool:
        is_short = _is_short_for(domain, other) or _is_short_for(other, domain)
        return domain == other or is_short or {domain, other} <= self._domains

    def _is_at_home(self, name: str, domain: str) -> bool:
        """Whether a profile that names no domain is that of this account."""
        if self._domains:
            return any(domain == own or _is_short_for(domain, own) for own in self._domains)
        if domain in self._taken[name]:
            return True

        def spellings(domain: str) -> list[str]:
            return [each for each in self._people if self._are_one(domain, each)]

        def size(domain: str) -> int:
            return len(set[str]().union(*map(self._people.__getitem__, spellings(domain))))

        def rivals(domains: Iterable[str]) -> list[int]:
            """Windows' name need not resemble the mail domain, so only those of one kind differ."""
            known = {each for other in domains for each in spellings(other)} - {domain}
            return [size(each) for each in known if ("." in each) == ("." in domain)]

        return not (
            rivals(self._taken[name])
            or size(domain) <= max(rivals(self._seen[name]), default=0)
            or (size(domain) == 1 and self._has_usual_domain(dotted="." in domain))
        )

    def _has_usual_domain(self, *, dotted: bool) -> bool:
        return any(len(n) >= _USUAL and ("." in d) == dotted for d, n in self._people.items())


def _is_short_for(short: str, domain: str) -> bool:
    """Windows' name for a domain is usually a label of its full name."""
    return short in domain.split(".")[:-1]
