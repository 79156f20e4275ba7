"""What the words of an address are after: a fee, a password, a wallet."""

import re
import tomllib
from collections.abc import Iterable
from pathlib import Path

from ahocorasick import Automaton

from askance.sites.address import Address
from askance.sites.address.organisations import Sector
from askance.sites.facts import Lure

_WORDS = tomllib.loads((Path(__file__).parents[1] / "data" / "lures.toml").read_text("utf-8"))
LURES = {word: Lure(lure) for lure, words in _WORDS["lures"].items() for word in words.split()}
INNOCENT = {kind: frozenset(words.split()) for kind, words in _WORDS["innocent"].items()}
_PARTICULARITY = list(Lure)
_BY_SECTOR = {Sector.TOLL: Lure.FEE, Sector.AGENCY: Lure.FEE, Sector.CARRIER: Lure.PARCEL}
_BY_SECTOR |= {Sector.CRYPTO: Lure.WALLET, Sector.SHOP: Lure.SHOP}


def alternatives(words: Iterable[str]) -> str:
    """A pattern for any of the words, grouped by first letter, which matches ten times faster."""
    rests: dict[str, list[str]] = {}
    for word in sorted(words, reverse=True):
        rests.setdefault(word[0], []).append(word[1:])
    return "|".join(f"{first}(?:{'|'.join(rest)})" for first, rest in rests.items())


def automaton(words: Iterable[str]) -> Automaton:
    """Its `iter` gives where each of the words ends in a text, and the word."""
    built = Automaton()
    for word in words:
        built.add_word(word, word)
    built.make_automaton()
    return built


BAIT = alternatives([*LURES, *_WORDS["bait"]["words"].split()])
# A short word must stand apart, or "tax" would be found in "taxi".
_LURE = re.compile(
    alternatives(
        word if word[4:] or word == "toll" else f"{word}(?<![a-z]{word})(?![a-z])" for word in LURES
    )
)
_ANY_LURE = automaton(LURES)


def lure_words(text: str) -> list[str]:
    for _ in _ANY_LURE.iter(text):  # Most texts have none, and this tells it far sooner.
        return _LURE.findall(text)
    return []


def lure_in(address: Address, imitated: Sector | None) -> Lure | None:
    """The most particular one, since "update" and "secure" go with any."""
    found = [*map(LURES.__getitem__, lure_words(address.host + address.path[:60].lower()))]
    if imitated and not (found and imitated is Sector.SHOP):  # A shop's accounts are phished too.
        found.append(_BY_SECTOR.get(imitated, Lure.SIGN_IN))
    return min(found, key=_PARTICULARITY.index) if found else None
