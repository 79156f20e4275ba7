"""A message with its links found and its sender's domain parsed, ready to be looked up."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

from askance.sites.address import Address
from askance.sites.address.ownership import Ownership
from askance.sites.facts import Facts
from askance.sites.messages.links import address_or_none, written_links
from askance.sites.messages.message import LONGEST_TEXT, Link, Message

MOST_LINKS = 300  # That are judged.
MOST_WRITTEN = 20_000  # That are parsed to choose those.


class Letter(NamedTuple):
    """One writer's part of a message: the forwarded mail, or the note that came with it."""

    message: Message
    links: list[tuple[Link, Address]]
    sender: Address | None
    reply_to: Address | None


class MessageCase(NamedTuple):
    letters: list[Letter]  # The innermost first.
    links: dict[Address, Link]
    unread: dict[str, str]
    known: Facts  # Of every link.
    id: Any


def case_of(
    message: Message, ownership: Ownership, known: Facts, id: Any, most_links: int = MOST_LINKS
) -> MessageCase:
    letters = []
    unread: dict[str, str] = {}
    links: dict[Address, Link] = {}
    for each in message.walk():
        unread |= each.unread
        found = list(islice(_links(each, ownership), MOST_WRITTEN))
        if len(found) == MOST_WRITTEN:
            unread["links"] = f"only the first {MOST_WRITTEN:,} were read"
        for link, address in found:
            links.setdefault(address, link)
        if len(each.text) > LONGEST_TEXT:
            unread["words"] = "the message is too long for all to be read"
        light = replace(each, text=each.text[:LONGEST_TEXT], links=[], passages=[], forwarded=[])
        domains = (_domain(mailbox, ownership) for mailbox in (each.sender, each.reply_to))
        letters.append(Letter(light, found, *domains))
    if len(links) > most_links:
        unread["links"] = f"{most_links} of {len(links):,} were judged"
        links = _spread(links, most_links)
    kept = [each._replace(links=[p for p in each.links if p[1] in links]) for each in letters]
    return MessageCase(kept, links, unread, known, id)


def _links(message: Message, ownership: Ownership) -> Iterator[tuple[Link, Address]]:
    for link in dict.fromkeys(message.links):
        if address := address_or_none(link.target, ownership):
            yield link, address
    for text, place in message.passages:
        for address, target in written_links(text, ownership):
            yield Link(target, place=place), address


def _spread(links: dict[Address, Link], most: int) -> dict[Address, Link]:
    """Each site's first link goes before any site's second, so that padding hides none."""
    seen: Counter[str] = Counter()
    turns = {}
    for address in links:
        turns[address] = seen[address.site]
        seen[address.site] += 1
    chosen = set(sorted(links, key=turns.__getitem__)[:most])
    return {address: link for address, link in links.items() if address in chosen}


def _domain(mailbox: str, ownership: Ownership) -> Address | None:
    domain = mailbox.rpartition("@")[2]
    return address_or_none(domain, ownership) if domain and "/" not in domain else None
