"""Addresses made to be mistaken for a well-known one."""

import re
import tomllib
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

import ada_url
from anyascii import anyascii

from askance.sites.address import ANONYMOUS, Address
from askance.sites.address.knowledge import Knowledge
from askance.sites.address.popularity import ESTABLISHED, tier_of
from askance.sites.facts import Trick
from askance.sites.sources import Answer, Reach, Status

BRANDS = tomllib.loads((Path(__file__).parents[1] / "data" / "brands.toml").read_text("utf-8"))
_SHORTEST_TWIN = 5  # Shorter names look alike by chance.
_SHORTEST_TYPO = 6
_SHORTEST_PART = 6  # A shorter brand must stand between hyphens or beside bait to count.
_NOT_FOUND = Answer(Status.NOT_FOUND)
_DIGITS_AS_LETTERS = str.maketrans("0135i", "olesl")


# Tricks that have no innocent explanation.
DECEPTIONS = frozenset({Trick.HOMOGLYPH, Trick.PREFIX})
Match = tuple[Trick, str]


class Lookalikes:
    """A source whose facts are `trick` and `imitates`."""

    name = "lookalike"
    reach = Reach.NOBODY

    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge = knowledge
        self._distinct = _by_name(BRANDS["distinct"].split())
        self._brands = self._distinct | _by_name(BRANDS["ambiguous"].split())
        # Where several sites share a name, the .com is the one to show.
        famous = sorted(
            knowledge.famous_sites(), key=lambda site: (site.endswith(".com"), -len(site))
        )
        self._brand_sites = set(self._brands.values())
        self._genuine = {*famous, *self._brand_sites}
        self._famous = _by_name(famous) | self._brands
        self._by_shape = {_shape(name): name for name in self._famous}
        self._by_shape |= {_shape(name): name for name in self._brands}
        misspelt = [*self._distinct, *BRANDS["misspelt"].split()]
        self._by_deletion = {
            shorter: name
            for name in misspelt
            if len(name) >= _SHORTEST_TYPO
            for shorter in (name, *_deletions(name))
        }
        self._heads = {name[:3] for name in misspelt}
        self._tails = {name[-3:] for name in misspelt}
        self._innocent = set(BRANDS["innocent"].split())
        self._everyday = set(BRANDS["everyday"].split())
        self._trade_word = re.compile(_alternatives(BRANDS["trade_words"].split()))
        self._any_brand = re.compile(_alternatives(self._brands))
        bait = _alternatives(BRANDS["bait"].split())
        self._bait_before = re.compile(rf"(?:^|[\d_.-])(?:my)?(?:{bait})+[\d_.-]*$")
        self._bait_after = re.compile(rf"[\d_.-]*(?:com|{bait})+s?(?:$|[\d_.-])")

    def ask(self, addresses: Sequence[Address]) -> list[Answer]:
        return [
            Answer(Status.FOUND, {"trick": match[0], "imitates": match[1]})
            if (match := self._find(address))
            else _NOT_FOUND
            for address in addresses
        ]

    def _find(self, address: Address) -> Match | None:
        """The plainest trick in an address, and the site that it imitates."""
        if address.user and (match := self._spelled_out(address.user.lower(), address.site)):
            return match
        if address.site in self._brand_sites or address.kind in ANONYMOUS:
            return None
        match = None if address.site in self._genuine else self._in_name(address.name)
        if match and self._is_excused(address, match[0]):
            match = None
        if address.host != address.site and address.subdomain not in ("", "www"):
            match = min(filter(None, [match, self._above(address)]), key=_plainness, default=None)
        return match

    def _above(self, address: Address) -> Match | None:
        """A trick in the subdomain, which on a well-visited site may be a customer's doing."""
        match = self._spelled_out(f"{address.subdomain}.{address.name}", address.site)
        if match or not (match := self._in_subdomain(address.subdomain, address.site)):
            return match
        trick, imitated = match
        # Firms do use their plain name at a supplier's, and bait words at their own branches.
        usual = trick is Trick.SUBDOMAIN or imitated.startswith(f"{address.name}.")
        return None if usual and self._is_excused(address, trick) else match

    def _is_excused(self, address: Address, trick: Trick) -> bool:
        """A well-visited site with a brand's name is mostly the brand's own, such as a branch."""
        [lists] = self._knowledge.lists_holding([address.site])
        return bool(lists) and (trick is Trick.BORROWED or tier_of(lists) in ESTABLISHED)

    def _spelled_out(self, prefix: str, site: str) -> Match | None:
        """Another site's whole domain, standing before the real one."""
        labels = prefix.split(".")
        for start in range(len(labels) - 1):
            for length in (3, 2):
                spelled = ".".join(labels[start : start + length])
                spelled = re.sub(r"(\.[a-z]+)-.*", r"\1", spelled)  # paypal.com-login
                if spelled in self._genuine and spelled != site and len(labels[start]) > 2:
                    return Trick.PREFIX, spelled
        return None

    def _in_subdomain(self, subdomain: str, site: str) -> Match | None:
        """A subdomain is often a plain word, so an ambiguous brand needs bait or a disguise."""
        matches = [*map(self._in_name, subdomain.split(".")), self._in_longer_name(subdomain)]
        for trick, imitated in sorted(filter(None, matches), key=_plainness):
            if trick in (Trick.HOMOGLYPH, Trick.BAIT):
                return trick, imitated
            if imitated in self._distinct.values() and imitated != site:
                return Trick.SUBDOMAIN, imitated
        return None

    def _in_name(self, name: str) -> Match | None:
        foreign = name.startswith("xn--")
        plain = _as_ascii(name) if foreign else name
        shape = _shape(plain)
        twin = self._by_shape.get(shape)
        if twin and twin != name and self._passes_for(plain, twin, foreign):
            return Trick.HOMOGLYPH, self._famous[twin]
        match = self._in_longer_name(plain)
        if match and foreign and self._in_longer_name(ada_url.idna.decode(name)) is None:
            return Trick.HOMOGLYPH, match[1]
        if not match and "-" in plain:
            parts = (self._disguised(part) or part for part in plain.split("-"))
            match = self._in_longer_name("-".join(parts))
        if match and match[0] is Trick.BAIT:
            return match
        if plain not in self._famous and (brand := self._one_slip_from(plain)):
            return Trick.TYPO, self._brands[brand]
        return match

    def _passes_for(self, plain: str, twin: str, foreign: bool) -> bool:
        if twin in self._brands:
            return foreign or len(twin) >= 4
        # "i" for "l" and "rn" for "m" also turn short words into other words.
        shortest = _SHORTEST_TWIN + (0 if foreign else 4 if plain.isalpha() else 1)
        return twin.isalpha() and len(twin) >= shortest

    def _disguised(self, word: str) -> str | None:
        """The brand that one word of a longer name misspells."""
        twin = self._by_shape.get(_shape(word))
        return twin if twin in self._brands and len(word) >= 5 else self._one_slip_from(word)

    def _in_longer_name(self, name: str) -> Match | None:
        borrowed = None
        for found in self._any_brand.finditer(name):
            brand, before, after = found[0], name[: found.start()], name[found.end() :]
            starts, ends = not before[-1:].isalpha(), not after[:1].isalpha()
            if brand in self._everyday:
                before, after = (self._trade_word.sub("", part) for part in (before, after))
            long = brand in self._distinct and len(brand) >= _SHORTEST_PART
            baited_before = self._bait_before.search(before)
            if (baited_before and (ends or long)) or (
                self._bait_after.match(after) and (starts or long or baited_before)
            ):
                return Trick.BAIT, self._brands[brand]
            if long or (brand in self._distinct and starts and ends):
                borrowed = borrowed or (Trick.BORROWED, self._brands[brand])
        return borrowed

    def _one_slip_from(self, name: str) -> str | None:
        """A distinct brand one letter away: added, dropped, changed or swapped with the next."""
        # In a longer name a slip leaves one end whole, which rules most names out cheaply.
        near = name[:3] in self._heads or name[-3:] in self._tails or len(name) == _SHORTEST_TYPO
        if near and len(name) >= _SHORTEST_TYPO and name not in self._innocent:
            for shorter in sorted(self._by_deletion.keys() & (name, *_deletions(name))):
                if _is_slip(name, brand := self._by_deletion[shorter]):
                    return brand
        return None


def _plainness(match: Match) -> int:
    return list(Trick).index(match[0])


def _by_name(sites: Iterable[str]) -> dict[str, str]:
    return {site.partition(".")[0].replace("-", ""): site for site in sites}


def _alternatives(words: Iterable[str]) -> str:
    """A pattern for any of the words, grouped by first letter, which matches ten times faster."""
    rests: dict[str, list[str]] = {}
    for word in sorted(words, reverse=True):
        rests.setdefault(word[0], []).append(word[1:])
    return "|".join(f"{first}(?:{'|'.join(rest)})" for first, rest in rests.items())


def _shape(name: str) -> str:
    """One spelling for all names that look the same at a glance."""
    return name.replace("rn", "m").replace("vv", "w").translate(_DIGITS_AS_LETTERS)


def _deletions(name: str) -> list[str]:
    return [name[:i] + name[i + 1 :] for i in range(len(name))]


def _is_slip(name: str, brand: str) -> bool:
    if len(name) != len(brand):
        return True  # The shared deletion is the shorter of the two.
    changed = [i for i in range(len(name)) if name[i] != brand[i]]
    if len(changed) == 2:
        first, second = changed
        return second == first + 1 and name[first] == brand[second] and name[second] == brand[first]
    return len(changed) == 1


def _as_ascii(label: str) -> str:
    """A punycode label as the Latin letters that it resembles."""
    return "".join(_latin_twin(letter) for letter in ada_url.idna.decode(label))


@cache
def _latin_twin(letter: str) -> str:
    if letter.isascii():
        return letter
    from confusable_homoglyphs.confusables import confusables_data  # A megabyte, rarely needed.

    twins = [twin["c"] for twin in confusables_data.get(letter, []) if twin["c"].isascii()]
    twin: str = twins[0] if twins else anyascii(letter)
    return twin.lower()
