"""Addresses made to be mistaken for a well-known one."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache

import ada_url
from anyascii import anyascii

from askance.sites.address import ANONYMOUS, Address, Kind
from askance.sites.address.knowledge import Knowledge
from askance.sites.address.lures import BAIT, INNOCENT, automaton, lure_in, lure_words
from askance.sites.address.organisations import Organisation, Rarity, Sector
from askance.sites.address.ownership import is_official
from askance.sites.address.popularity import ESTABLISHED, tier_of
from askance.sites.facts import Facts, Trick
from askance.sites.sources import Answer, Reach, Status

_SHORTEST_TWIN = 5  # Shorter names look alike by chance.
_SHORTEST_TYPO = 6
_SHORTEST_PART = 6  # A shorter name must stand between hyphens or beside bait to count.
_SHORTEST_PARTED = 5
_TRICKS = list(Trick)
_NOT_FOUND = Answer(Status.NOT_FOUND)
_DIGITS_AS_LETTERS = bytes.maketrans(b"0135i", b"olesl")
# As in toll.com-bill.example, where the eye stops at the false ending.
_FALSE_ENDING = re.compile(r"(?:^|\.)([a-z0-9-]{2,}\.(?:com|gov|gouv|gob|org))-|([a-z]{2,}\.gov)\.")
_AFTER_ENDING = re.compile(r"(\.[a-z]+)-.*")  # As in paypal.com-login.
_BAIT_BEFORE = re.compile(rf"(?:^|[\d_.-])(?:my)?(?:{BAIT})+(?:\d+[a-z]?)?[_.-]*$")
_BAIT_AFTER = re.compile(rf"[\d_.-]*(?:com|gov|{BAIT})+s?(?:$|[\d_.-])")
# A co-operative or savings bank adds its town to its family's name.
_LOCAL_BANK = re.compile("ban[ckq]|caisse|caixa|caja|cassa|coop|credit|kasse|savings|union")
_TRADE_WORD = re.compile("|".join(INNOCENT["trade_words"]))

# Tricks that have no innocent explanation.
DECEPTIONS = frozenset({Trick.HOMOGLYPH, Trick.PREFIX})
Match = tuple[Trick, str]  # With the site that is imitated.


class Lookalikes:
    name = "lookalike"
    reach = Reach.NOBODY

    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge, self._table = knowledge, knowledge.organisations
        self._rarities = self._table.rarities
        unique = [key for key, rarity in self._rarities.items() if rarity is Rarity.UNIQUE]
        # Where several sites share a name, the .com is the one to show.
        famous = sorted(knowledge.famous_sites(), key=lambda s: (s.endswith(".com"), -len(s)))
        self._genuine = set(famous)
        self._famous = {site.partition(".")[0].replace("-", ""): site for site in famous}
        self._by_shape = {_shape(name): name for name in [*self._famous, *self._rarities]}
        self._names = automaton(self._rarities)
        misspelt = [key for key in [*unique, *INNOCENT["misspelt"]] if len(key) >= _SHORTEST_TYPO]
        self._by_deletion = {part: key for key in misspelt for part in (key, *_deletions(key))}
        # Subdomains' labels and campaigns' names recur in a long list.
        self._in_name = lru_cache(2**15)(self._imitated_by)
        self._in_word = lru_cache(2**15)(self._disguised)
        sized = [(key, len(key) + change) for key in misspelt for change in (-1, 0, 1)]
        self._heads = {(key[:3], size) for key, size in sized}
        self._tails = {(key[-3:], size) for key, size in sized}

    def ask(self, addresses: Sequence[Address]) -> list[Answer]:
        return [
            Answer(Status.FOUND, facts) if (facts := self._facts(address)) else _NOT_FOUND
            for address in addresses
        ]

    def _facts(self, address: Address) -> Facts:
        facts: Facts = {}
        if own := self._table.users_owner(address):
            return {"own_organisation": own.name}
        if match := self._find(address):
            facts["trick"], facts["imitates"] = match
        elif address.name in self._famous and _is_branch(address) and _is_front_page(address):
            facts["vetted"] = True
        imitated = self._table.owner(match[1]) if match else None
        if lure := lure_in(address, imitated.sector if imitated else None):
            facts["lure"] = lure
        return facts

    def _find(self, address: Address) -> Match | None:
        """The plainest trick in an address, and the site that it imitates."""
        if address.user and (match := self._spelled_out(address.user.lower(), address.site)):
            return match
        if address.kind in ANONYMOUS:
            return self._in_upload(address) if address.kind is Kind.UPLOAD else None
        match = self._in_site(address)
        if address.host != address.site and address.subdomain not in ("", "www"):
            match = min(filter(None, [match, self._above(address)]), key=_plainness, default=None)
        if not match or is_official(address.site):
            return None
        imitated = self._table.owner(match[1])
        if imitated and self._table.owns(imitated, address):
            return match if self._is_only_defended(imitated, address, match) else None
        return match

    def _in_site(self, address: Address) -> Match | None:
        """Popularity excuses nothing here, since victims' visits put a scam on the lists too."""
        if address.site in self._genuine or address.name in INNOCENT["words"]:
            return None
        if not (match := self._in_name(address.name)):
            return None
        if address.kind is Kind.TENANT:
            # Firms do take their own name, and call it "support", at a supplier of software.
            is_usual = match[0] is not Trick.HOMOGLYPH and self._is_at_a_supplier(address)
            return None if is_usual else match
        if owner := self._table.owner(address.site):
            return match if self._is_only_defended(owner, address, match) else None
        is_bare = match[0] is Trick.BORROWED and address.name.replace("-", "") in self._rarities
        if is_bare and _is_branch(address):
            imitated = self._table.owner(match[1])
            return match if imitated and imitated.is_users else None
        return match

    def _is_only_defended(self, owner: Organisation, address: Address, match: Match) -> bool:
        """A firm registers its misspellings to keep them from others, and never sends one out."""
        if match[0] not in (Trick.HOMOGLYPH, Trick.TYPO) or address.site == owner.site:
            return False
        return not self._knowledge.lists_holding([address.site])[0]

    def _above(self, address: Address) -> Match | None:
        """A trick in the subdomain, which on a well-visited site may be a customer's doing."""
        whole = f"{address.subdomain}.{address.name}"
        if match := self._spelled_out(whole, address.site):
            return match
        if ending := _FALSE_ENDING.search(whole):
            return Trick.PREFIX, ending[1] or ending[2]
        labels = address.subdomain.removeprefix("www.")
        if labels in INNOCENT["workplace"] or self._is_at_a_supplier(address):
            return None
        if not (match := self._in_subdomain(labels, address)):
            return None
        # Firms do use their plain name at a partner's, and bait words at their own branches.
        usual = match[0] is Trick.SUBDOMAIN or match[1].startswith(f"{address.name}.")
        [lists] = self._knowledge.lists_holding([address.site])
        is_known = tier_of(lists) in ESTABLISHED or self._table.owner(address.site)
        return None if usual and is_known else match

    def _in_upload(self, address: Address) -> Match | None:
        """A web page that someone has stored under a name such as paypal-login.html."""
        page = address.path.partition("?")[0].lower()
        steps = page.split("/")[-3:] if page.endswith((".htm", ".html")) else []
        matches = (self._in_longer_name(step.partition(".")[0][:80]) for step in steps)
        return next((match for match in matches if match and match[0] is Trick.BAIT), None)

    def _is_at_a_supplier(self, address: Address) -> bool:
        return self._knowledge.ownership.is_supplier(address.host)

    def _spelled_out(self, prefix: str, site: str) -> Match | None:
        """Another site's whole domain, standing before the real one."""
        labels = prefix.split(".")
        for start in range(len(labels) - 1):
            for length in (3, 2):
                spelled = ".".join(labels[start : start + length])
                if "-" in spelled:
                    spelled = _AFTER_ENDING.sub(r"\1", spelled)
                is_known = spelled in self._genuine or (
                    labels[start] in self._rarities and self._table.owner(spelled)
                )
                if is_known and spelled != site and len(labels[start]) > 2:
                    return Trick.PREFIX, spelled
        return None

    def _in_subdomain(self, subdomain: str, address: Address) -> Match | None:
        """A subdomain is often a plain word, so a name that is one needs bait or a disguise."""
        labels = subdomain.split(".")
        whole = f"{subdomain}.{address.name}" if lure_words(address.name) else subdomain
        matches = [*map(self._in_name, labels), self._in_longer_name(whole)]
        if match := min(filter(None, matches), key=_plainness, default=None):
            if match[0] in (Trick.HOMOGLYPH, Trick.BAIT):
                return match if match != self._in_longer_name(address.name) else None
            if match[0] is Trick.TYPO or self._in_longer_name(subdomain):
                return Trick.SUBDOMAIN, match[1]
        return None

    def _imitated_by(self, name: str) -> Match | None:
        foreign = name.startswith("xn--")
        plain = _as_ascii(name) if foreign else name
        twin = self._by_shape.get(_shape(plain))
        if twin and twin != name and self._passes_for(plain, twin, foreign):
            return Trick.HOMOGLYPH, self._site_of(twin)
        match = self._in_longer_name(plain)
        if match and foreign and self._in_longer_name(ada_url.idna.decode(name)) is None:
            return Trick.HOMOGLYPH, match[1]
        if not match and "-" in plain:
            words = plain.split("-")
            if (meant := [self._in_word(word) or word for word in words]) != words:
                match = self._in_longer_name("-".join(meant))
        if match and match[0] is Trick.BAIT:
            return match
        if plain not in self._famous and (key := self._one_slip_from(plain)):
            return Trick.TYPO, self._site_of(key)
        return match

    def _site_of(self, key: str) -> str:
        named: Organisation | None = self._table.named(key) if key in self._rarities else None
        return named.site if named else self._famous[key]

    def _passes_for(self, plain: str, twin: str, foreign: bool) -> bool:
        if twin in self._famous and twin in self._rarities:
            return foreign or len(twin) >= 4
        # "i" for "l" and "rn" for "m" also turn short words into other words.
        shortest = _SHORTEST_TWIN + (0 if foreign else 4 if plain.isalpha() else 1)
        return self._rarities.get(twin) is Rarity.UNIQUE or (
            twin.isalpha() and twin[shortest - 1 :] > ""
        )

    def _disguised(self, word: str) -> str | None:
        """The organisation that one word of a longer name misspells."""
        twin = self._by_shape.get(_shape(word))
        return twin if twin in self._rarities and len(word) >= 5 else self._one_slip_from(word)

    def _in_longer_name(self, name: str) -> Match | None:
        borrowed = None
        for key, before, after in self._names_in(name):
            rarity = self._rarities[key]
            starts, ends = not before[-1:].isalpha(), not after[:1].isalpha()
            is_whole = not (before or after)
            is_everyday = key in INNOCENT["everyday"]
            if is_everyday and not (starts and ends) and not key[4:]:
                continue
            if starts and ends and not is_everyday and lure_words(f"{before}-{after}"):
                return Trick.BAIT, self._site_of(key)
            if is_everyday:
                before, after = (_TRADE_WORD.sub("", part) for part in (before, after))
            long = rarity is Rarity.UNIQUE and len(key) >= _SHORTEST_PART
            baited_before = _BAIT_BEFORE.search(before)
            if (baited_before and (ends or long)) or (
                _BAIT_AFTER.match(after) and (starts or long or baited_before)
            ):
                return Trick.BAIT, self._site_of(key)
            # Many a clinic or vineyard bears the name of a brand of shoes, but few that of a bank.
            stands_alone = is_whole if self._has_namesakes(key) else starts and ends
            if long or (stands_alone and rarity >= Rarity.SHARED):
                borrowed = borrowed or (Trick.BORROWED, self._site_of(key))
        return borrowed

    def _has_namesakes(self, key: str) -> bool:
        named = self._table.named(key) if self._rarities[key] is Rarity.SHARED else None
        is_trade = named is not None and named.sector in (Sector.SHOP, Sector.SERVICE)
        return is_trade or (named is not None and bool(_LOCAL_BANK.search(key)))

    def _names_in(self, text: str) -> Iterator[tuple[str, str, str]]:
        """Each name with what is before and after it. It may be parted, as in royal-mail."""
        letters = text.replace("-", "").replace(".", "").replace("_", "")
        found = [(end + 1 - len(key), -len(key), key) for end, key in self._names.iter(letters)]
        places: Sequence[int] = range(len(text))
        if found and letters != text:
            places = [place for place in places if text[place] not in "-_."]
        for at, _, key in sorted(found):
            before, after = text[: places[at]], text[places[at + len(key) - 1] + 1 :]
            is_parted = len(before) + len(key) + len(after) < len(text)
            if not is_parted or not (before[-1:].isalpha() or len(key) < _SHORTEST_PARTED):
                yield key, before, after

    def _one_slip_from(self, name: str) -> str | None:
        """A guarded name one letter away: added, dropped, changed or swapped with the next."""
        # In a longer name a slip leaves one end whole, which rules most names out cheaply.
        size = len(name)
        near = (name[:3], size) in self._heads or (name[-3:], size) in self._tails
        if size < _SHORTEST_TYPO or not (near or size == _SHORTEST_TYPO):
            return None
        if name not in INNOCENT["words"] and name not in self._rarities:
            for shorter in sorted(self._by_deletion.keys() & (name, *_deletions(name))):
                if _is_slip(name, key := self._by_deletion[shorter]):
                    return key
        return None


def _is_branch(address: Address) -> bool:
    return address.site.partition(".")[2] in INNOCENT["branches"]


def _is_front_page(address: Address) -> bool:
    return address.path == "/" and address.subdomain in ("", "www")


def _plainness(match: Match) -> int:
    return _TRICKS.index(match[0])


def _shape(name: str) -> bytes:
    """One spelling for all names that look the same at a glance."""
    return name.replace("rn", "m").replace("vv", "w").encode().translate(_DIGITS_AS_LETTERS)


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
