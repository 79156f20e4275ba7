"""How much a whole address resembles phishing: a linear model of its parts' letter groups."""

import re
import struct
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from itertools import starmap
from typing import Any

import numpy as np
from numpy.typing import NDArray

from askance.sites.address import Address, Kind
from askance.sites.address.lures import INNOCENT, lure_words
from askance.sites.facts import Case, Guest, Trick
from askance.sites.scoring.names import Features, Letters, packed_slot, weighted_sums

# Stored models hold weights by slot, so the features below are part of the model format.
_LETTERS = bytes(range(256)).lower().translate(bytes.maketrans(b"123456789", b"0" * 9))
_SHAPES = bytes.maketrans(
    b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789",
    b"accbacccaxbcccacxcccabbxax" + b"A" * 26 + b"0" * 10,  # Vowels; common and rare consonants.
)
_FOREIGN = re.compile("(?:%[89A-F].)+")
_TRIVIAL = re.compile(r"[a-z]{1,2}/?|[\d/]+")  # A language or a number is too little to go by.
_LONGEST = 100
_TRAIT_VALUE = 0.3


class Part(IntEnum):
    NAME = 0  # With its ending, or its shared host.
    SUBDOMAIN = 1
    PATH = 2


@dataclass(frozen=True)
class AddressModel:
    weights: NDArray[np.float16]
    bias: float

    def by_part(self, cases: Sequence[Case]) -> NDArray[np.float64]:
        """For each case, what each `Part` adds to the `bias` in its log-odds."""
        sums = weighted_sums(address_features(cases), self.weights, len(cases) * len(Part))
        return sums.reshape(-1, len(Part))


def is_modelled(address: Address) -> bool:
    """All the forms, documents and path-named tenants in the data are phishing, so they are not."""
    if address.kind is Kind.UPLOAD:
        page = address.path.partition("?")[0]
        return page.endswith((".htm", ".html")) or "ipfs" in address.host or "/ipfs/" in page
    return address.kind is not Kind.SHORTENER and "/" not in address.site


def address_features(cases: Sequence[Case]) -> Iterator[Features]:
    """There is one row for each part of each case."""
    if not (parts := list(map(_texts, cases))):
        return
    for part, texts in zip(Part, zip(*parts, strict=True), strict=True):
        letters = Letters([text[:_LONGEST] for text in texts if text])
        rows = np.flatnonzero([*map(bool, texts)])[letters.owners] * len(Part) + part
        # A word lures alike in any part, but a shape that is usual in a path is odd in a name.
        for salt, table, lengths in (
            (1, _LETTERS, (4, 5)),
            (2 + part, _LETTERS, (2, 3, 4)),
            (5 + part, _SHAPES, (4, 6)),
        ):
            slots, is_whole = letters.groups(lengths, salt, table)
            counts = np.bincount(letters.owners, is_whole.sum(axis=0)).astype(np.float32)
            yield Features(rows, slots, is_whole * (counts.clip(1) ** -0.5)[letters.owners])
    traits = list(starmap(_trait_slots, map(_traits, cases, parts)))
    offsets, slots = np.frombuffer(b"".join(traits), "<i4").reshape(-1, 2).T
    rows = offsets + len(Part) * np.repeat(np.arange(len(cases)), [len(t) // 8 for t in traits])
    yield Features(rows, slots[None], np.full(1, _TRAIT_VALUE, np.float32))


def _texts(case: Case) -> tuple[str, str, str]:
    address = case.address
    subdomain = address.subdomain
    subdomain = "" if subdomain == "www" else subdomain.removeprefix("www.")
    if subdomain in INNOCENT["workplace"]:
        subdomain = "mail"
    path = address.path[1:]
    if _TRIVIAL.fullmatch(path):
        path = ""
    if "%" in path:  # The escapes of another script would look random.
        path = _FOREIGN.sub("article", path[: 9 * _LONGEST])
    return address.name, subdomain, f"{path}#{address.fragment}" if address.fragment else path


def _traits(case: Case, texts: tuple[str, str, str]) -> tuple[Any, ...]:
    """The arguments of `_trait_slots`, which many addresses share."""
    (address, facts), (name, subdomain, path) = case, texts
    kind, ending = address.kind, address.site.removeprefix(name).partition("/")[0]
    ending = "" if kind is Kind.IP else address.site if kind is Kind.UPLOAD else ending
    spelling = min(len(name), 32) // 4, min(name.count("-"), 4)
    lures = min(len(set(lure_words(f"{subdomain}.{name}"))), 3)
    labels = min(subdomain.count("."), 3) if subdomain else None
    steps = None
    if path:
        page = path.partition("?")[0]
        page_lures = min(len(lure_words(page[:_LONGEST])), 2)
        steps = min(page.count("/"), 4), min(len(page), 60) // 6, page_lures
    found = "popular_on" in facts, facts.get("trick"), facts.get("guest")
    return kind, ending, spelling, lures, labels, steps, *found


@lru_cache(maxsize=2**15)
def _trait_slots(
    kind: Kind,
    ending: str,
    spelling: tuple[int, int],
    lures: int,
    labels: int | None,
    steps: tuple[int, int, int] | None,
    is_known: bool,
    trick: Trick | None,
    guest: Guest | None,
) -> bytes:
    """Each trait's `Part` and slot."""
    traits: list[tuple[Part, *tuple[object, ...]]] = [
        (Part.NAME, kind, "ending", ending),
        (Part.NAME, kind, "spelling", *spelling),
        (Part.NAME, kind, "lures", lures, spelling[1] > 0),
        (Part.NAME, kind, "known", is_known),
    ]
    if trick:
        traits.append((Part.NAME, "trick", trick))
    if labels is not None:
        traits.append((Part.SUBDOMAIN, kind, "labels", labels, is_known))
        traits.append((Part.SUBDOMAIN, "under", ending))
    if steps:
        traits.append((Part.PATH, kind, "steps", *steps[:2], is_known))
        traits.append((Part.PATH, "beyond", ending, labels is not None))
        traits.append((Part.PATH, "both lure", min(lures, 2), steps[2]))
    if guest:
        part = Part.SUBDOMAIN if guest is Guest.SUBDOMAIN else Part.PATH
        traits.append((part, kind, guest, is_known))
    return b"".join(starmap(_trait_slot, traits))


@lru_cache(maxsize=2**15)
def _trait_slot(part: Part, *words: object) -> bytes:
    return struct.pack("<i", part) + packed_slot(" ".join(map(str, words)))
