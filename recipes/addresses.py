"""Real addresses, phishing and honest, split for training, tuning and testing.

Phishing is split by date, and a later part holds only sites that no earlier one has. Honest
addresses have no dates, and are split by site.
"""

import zlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple
from urllib.parse import urlsplit

from askance.sites.address import Address
from askance.sites.address.ownership import Ownership
from askance.sites.messages.links import address_or_none
from recipes.common import rows_of

Part = Literal["train", "tune", "test"]
# The first days of the parts for tuning and for testing.
FEEDS = {"openphish": ("2026-03-01", "2026-05-01"), "jpcert": ("2025-05-01", "2025-07-01")}
MOST_FOR_A_SITE = 5  # Hosts. One campaign may have thousands.


class Link(NamedTuple):
    url: str
    address: Address
    kind: str  # The feed, or the kind of honest link.
    part: Part
    date: str = ""


def part_of(site: str) -> Part:
    parts: tuple[Part, ...] = ("test", "tune", "train", "train", "train")
    return parts[zlib.crc32(site.encode()) % 5]


def phishing_links(data: Path, ownership: Ownership) -> Iterator[Link]:
    """One for each host, or for each page where many share a host."""
    first_part: dict[str, Part] = {}
    seen, hosts = set(), Counter[str]()
    dated = []
    for feed, (tune, test) in FEEDS.items():
        for row in rows_of(data, f"phishing_{feed}"):
            dated.append(
                ((row["date"] >= tune) + (row["date"] >= test), row["date"], feed, row["url"])
            )
    parts: tuple[Part, ...] = ("train", "tune", "test")
    for place, day, feed, url in sorted(dated):
        if not (address := address_or_none(url, ownership)):
            continue
        key, part = (address.host, address.subject), parts[place]
        if key not in seen and first_part.setdefault(address.subject, part) == part:
            seen.add(key)
            hosts[address.subject] += 1
            if hosts[address.subject] <= MOST_FOR_A_SITE:
                yield Link(url, address, feed, part, day)


def honest_links(data: Path, ownership: Ownership) -> Iterator[Link]:
    for row in rows_of(data, "honest"):
        if address := address_or_none(row["url"], ownership):
            yield Link(row["url"], address, row["kind"], part_of(address.site))


def organisation_hosts(data: Path) -> list[str]:
    """Of banks, agencies and chains, whose names are much like those that phishing takes."""
    links = (link for row in rows_of(data, "organisations") for link in row["websites"])
    return sorted({urlsplit(link).hostname or "" for link in links if link.isascii()} - {""})
