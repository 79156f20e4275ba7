"""A selection as the rules of each form. What one cannot say exactly is left out and counted."""

import re
from collections import defaultdict
from collections.abc import Iterator
from enum import Flag, auto

from askance.sites.address.ownership import suffixes
from askance.sites.lists.entries import BELOW, HOST, TREE, VERBATIM, Entry, bare, twins
from askance.sites.lists.selection import Block, Selection

_LONGEST_NAME = 200  # The rest of DNS's 253 characters is for "*." and the zone's own name.
_ADBLOCK_SYNTAX = re.compile(r"[*^|$#]")


class Can(Flag):
    NAMES = 0
    WILDCARDS = auto()
    PAGES = auto()
    IPS = auto()


def rpz(selection: Selection) -> set[str]:
    blocks = _sayable(selection, Can.WILDCARDS)
    is_blocked = {name: True for entry, *_ in blocks for name in _names(entry)}
    holes = [hole for hole in selection.holes if not hole.is_ip and _fits_a_zone(hole)]
    is_blocked |= {name: False for hole in holes for name in _names(hole)}

    def inherited(name: str) -> bool:
        wildcards = (f"*.{parent}" for parent in suffixes(name.removeprefix("*."))[1:])
        return next((is_blocked[each] for each in wildcards if each in is_blocked), False)

    # A name that repeats its wildcard would hide the names around it from that wildcard.
    return {
        f"{name} CNAME {'.' if blocked else 'rpz-passthru.'}"
        for name, blocked in is_blocked.items()
        if blocked != inherited(name)
    }


def hosts(selection: Selection) -> set[str]:
    blocks = _sayable(selection, Can.NAMES)
    return {f"0.0.0.0 {name}" for entry, *_ in blocks for name in twins(entry.host)}


def adblock(selection: Selection) -> set[str]:
    rules, blocked = set(), set()
    for entry, *_ in selection.blocks:
        if not entry.scope & HOST:
            selection.left_out["wildcards"] += 1
        elif _ADBLOCK_SYNTAX.search(entry.page):
            selection.left_out["pages that would read as patterns"] += 1
        else:
            rules.update(_filters(entry))
            blocked.add(bare(entry.host))
    scopes: dict[Entry, int] = defaultdict(int)  # A host and its subdomains make one rule.
    for hole in selection.holes:
        scopes[Entry(hole.host, hole.page)] |= hole.scope
    for hole, scope in scopes.items():
        if not blocked.isdisjoint([hole.host, *suffixes(hole.host)]):
            page = _ADBLOCK_SYNTAX.sub("*", hole.page)
            rules.update(f"@@{rule}" for rule in _filters(Entry(hole.host, page, scope)))
    return rules


def stix_patterns(selection: Selection) -> dict[str, Block]:
    """Each pattern, with the listing that will hold longest."""
    blocks = _sayable(selection, Can.PAGES | Can.IPS)
    in_order = sorted(blocks, key=lambda block: (block.entry.lasting, block.entry.day))
    return {_pattern(block.entry): block for block in in_order}


def _sayable(selection: Selection, can: Can) -> Iterator[Block]:
    """The blocks that a form can hold, if it has no way to make an exception of a page."""
    open_in_part = {bare(hole.host) for hole in selection.holes if hole.is_page}
    for block in selection.blocks:
        entry = block.entry
        if entry.is_page and Can.PAGES not in can:
            selection.left_out["pages"] += 1
        elif entry.is_ip and Can.IPS not in can:
            selection.left_out["IP addresses"] += 1
        elif not entry.is_page and bare(entry.host) in open_in_part:
            selection.left_out["hosts with an allowed page"] += 1
        elif not _fits_a_zone(entry):
            selection.left_out["names that do not fit a zone"] += 1
        elif not entry.scope & HOST and Can.WILDCARDS not in can:
            selection.left_out["wildcards"] += 1
        else:
            yield block


def _fits_a_zone(entry: Entry) -> bool:
    """A name that ends in, say, rpz-ip would be a rule about every site at some addresses."""
    return len(entry.host) <= _LONGEST_NAME and not entry.host.split(".")[-1].startswith("rpz-")


def _names(entry: Entry) -> list[str]:
    exact = twins(entry.host) if entry.scope & HOST else ()
    return [*exact, f"*.{entry.host}"] if entry.scope & BELOW else [*exact]


def _filters(entry: Entry) -> list[str]:
    if entry.scope == TREE and not entry.page:
        twin = _filters(Entry(bare(entry.host), "", HOST)) if entry.host != bare(entry.host) else []
        return [f"||{entry.host}^", *twin]
    if entry.scope & BELOW:
        return [f"||{entry}^"]
    end = "|" if entry.scope & VERBATIM else "^"
    hosts = [entry.host] if entry.is_ip else twins(entry.host)
    return [f"|{url}{end}" for host in hosts for url in _urls(entry._replace(host=host))]


def _urls(entry: Entry) -> list[str]:
    slash = "/" if entry.is_page and not entry.page else ""
    return [f"{scheme}://{entry}{slash}" for scheme in ("http", "https")]


def _pattern(entry: Entry) -> str:
    if entry.is_page:
        quoted = [re.sub(r"['\\]", r"\\\g<0>", url) for url in _urls(entry)]
        return "[" + " OR ".join(f"url:value = '{url}'" for url in quoted) + "]"
    kind = "ipv6-addr" if ":" in entry.host else "ipv4-addr" if entry.is_ip else "domain-name"
    return f"[{kind}:value = '{entry.host}']"
