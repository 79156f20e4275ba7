"""The names that a page goes by, and whether they are its address's."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from askance.sites.address import NAMED, Address, Kind
from askance.sites.address.organisations import (
    Organisation,
    Organisations,
    Rarity,
    Sector,
    name_key,
)
from askance.sites.facts import Ask
from askance.sites.page.document import Document, image_names
from askance.sites.page.words import WORDS, any_of, any_part, fold

_WORDS = WORDS["brand"]
SIGN_IN, _FILLER, _WITH, SOFTWARE, PAYMENT = (
    any_of(_WORDS[kind]) for kind in ("sign_in", "filler", "with", "software", "payment")
)
_PLANTED, _SOFTWARE_PLACE = any_part(_WORDS["planted"]), any_of(_WORDS["software_places"])
_PARTS = re.compile(r" [-–—/] |[|:·•»›]")
_ENDING = re.compile(r"(?<=\w)\.(?:com?\.[a-z]{2}|[a-z]{2,3})\b")
BAIT = any_part(_WORDS["bait"])
_NOTICE = re.compile(r"©|copyright|\(c\) ?\d")
_NOT_A_NAME = re.compile(r"[\W_]+")
_LONGEST_NAME = 120  # Characters in a title or a heading that only names its page.
_SIGN_ON_HOSTS = ("sso", "sts", "adfs", "idp")
_ONE_OF_A_KIND = (Sector.CARRIER, Sector.TOLL, Sector.AGENCY)
WORLDWIDE = 30  # Domains.
_MOST_UNNAMED = 4  # Letters of an address's name, such as "get" or "app", that its page may lack.


class Identity:
    """A name may stand in the title, a heading, the logo, a notice or the page's metadata."""

    def __init__(self, page: Document, address: Address, known: Organisations) -> None:
        self._page, self._address, self._known = page, address, known
        notices = [line.text[:200] for line in page.lines[-40:] if _NOTICE.search(line.text[:200])]
        names = (page.meta.get(name, "")[:100] for name in ("og:site_name", "application-name"))
        self.places = {
            "title": _PARTS.split(page.title[:300])[:6],
            "heading": page.headings[:3],
            "logo": self._logo(),
            "notice": notices[-2:],
            "site name": [fold(name) for name in names if name],
        }
        self._letters = {
            place: _NOT_A_NAME.sub("", "".join(texts)) for place, texts in self.places.items()
        }

    @cached_property
    def own_places(self) -> list[str]:
        """Where the page bears the name of its own address."""
        return self.naming(self._address.name)

    @cached_property
    def names_another(self) -> bool:
        """Whether its title, heading or logo holds a distinctive name that is another's."""
        texts = [*self.places["title"], *self.places["heading"][:1], *self.places["logo"]]
        names = (name for text in texts for name in self._names_in(text, is_whole=False))
        known = filter(None, map(self._known.named, names))
        return any(not self._known.owns(each, self._address) for each in known)

    @cached_property
    def goes_by_own_name(self) -> bool:
        """Whether the words that head it make up all, or nearly all, of its address's."""
        rest = own = self._address.name.replace("-", "")
        said = " ".join(
            [*self.places["title"], *self.places["site name"], *self.places["heading"][:1]]
        )
        words = _NOT_A_NAME.split(SIGN_IN.sub("", said))
        for word in sorted(words, key=len, reverse=True):
            rest = rest.replace(word, "", 1) if len(word) > 2 or word == own else rest
        is_covered = len(rest) <= min(_MOST_UNNAMED, len(own) / 3)
        is_borrowed = self.names_another or any(map(self.leading, self.places["title"]))
        return bool(own) and is_covered and not is_borrowed and not BAIT.search(own)

    @cached_property
    def is_software(self) -> bool:
        """Whether it is a product that firms run for themselves, at an ordinary place for one."""
        address, places = self._address, self.places
        heads = [*places["title"], *places["logo"], *places["site name"], *places["heading"][:1]]
        first_step = address.path.lower().split("/")[1]
        is_usual = not first_step or any(
            map(_SOFTWARE_PLACE.fullmatch, [first_step, address.subdomain.partition(".")[0]])
        )
        is_product = (
            first_step in ("owa", "adfs")
            or address.subdomain in _SIGN_ON_HOSTS
            or any(map(SOFTWARE.search, heads))
        )
        return address.kind is Kind.DOMAIN and is_usual and is_product and not is_planted(address)

    def is_own_sign_in(self, asks: Sequence[Ask], is_reachable: bool) -> bool:
        """`is_reachable` says that it gives an address and a telephone number of its own."""
        if not asks or {*asks} - {Ask.PASSWORD, Ask.ACCOUNT, Ask.CODE, Ask.CARD}:
            return False
        is_own = (
            (self.is_software and Ask.CARD not in asks)
            or self.goes_by_own_name
            or self._is_namesake
        )
        is_own = is_own or (is_reachable and not self.names_another)
        return is_own and not is_planted(self._address) and self._address.kind in NAMED

    @property
    def _is_namesake(self) -> bool:
        """As a local bank is, whose address and title bear a name that many share."""
        bearers = filter(None, map(self.bearer, self.places["title"]))
        return any(rarity < Rarity.UNIQUE and self.is_named_like(each) for each, rarity in bearers)

    def naming(self, site: str) -> list[str]:
        name = site.partition(".")[0].replace("-", "")
        if len(name) > 3:
            return [place for place, letters in self._letters.items() if name in letters]
        return [place for place, texts in self.places.items()
                if name and any(name in _NOT_A_NAME.split(text) for text in texts)]  # fmt: skip

    @cached_property
    def named(self) -> dict[str, set[str]]:
        """The sites of the known organisations that it names, and where."""
        found = defaultdict(set)
        for place, texts in self.places.items():
            for text in texts:
                for name in self._names_in(text, is_whole=place != "notice"):
                    if organisation := self._known.named(name):
                        found[organisation.site].add(place)
        return found

    def _names_in(self, text: str, is_whole: bool) -> Iterator[str]:
        if is_whole:
            yield _bare(text)
        if not _WITH.search(text):
            words = _NOT_A_NAME.sub(" ", _ENDING.sub("", text)).split()[:10]
            runs = ("".join(words[n : n + size]) for size in (1, 2, 3) for n in range(len(words)))
            rarities = self._known.rarities
            yield from (run for run in runs if rarities.get(run, 0) >= Rarity.SHARED)

    @cached_property
    def other_titles(self) -> list[str]:
        """The parts of its title that could be a name, but are no known one."""
        parts = [part for part in self.places["title"] if _bare(part)]
        return [part for part in parts if not (self.bearer(part) or self.leading(part))]

    def leading(self, part: str) -> list[str]:
        """A name that is unmistakable even with a word or two after it: "DHL Express"."""
        words = _FILLER.sub("", SIGN_IN.sub("", part)).split()
        names = (" ".join(words[:-extra]) for extra in (1, 2))
        return [
            name
            for name in names
            if (known := self._known.named(name))
            and self._known.rarity(name)
            >= (Rarity.WORD if known.sector is Sector.CARRIER else Rarity.UNIQUE)
        ]

    def is_named_like(self, organisation: Organisation) -> bool:
        own = self._address.name.replace("-", "")
        names = [_bare(text) for texts in self.places.values() for text in texts]
        return (
            self._address.kind is Kind.DOMAIN
            and organisation.sector not in _ONE_OF_A_KIND
            and len(organisation.domains) < WORLDWIDE
            and not BAIT.search(own)
            and any(
                name and name in own and self._known.named(name) == organisation for name in names
            )
        )

    def has_another_name(self) -> bool:
        """Whether its title bears the address's name, which is no known organisation's."""
        own = self._address.name.replace("-", "")
        names = map(_bare, self.other_titles)
        is_alike = (len(n) > 3 and (n in own or (len(own) > 3 and own in n)) for n in names)
        return (
            not self._known.named(own)
            and not BAIT.search(own)
            and (any(is_alike) or self.goes_by_own_name)
        )

    def bearer(self, text: str) -> tuple[Organisation, Rarity] | None:
        """The organisation, if the text has nothing else to say than its name and "sign in"."""
        if len(text) > _LONGEST_NAME or _WITH.search(text):
            return None
        # Some names hold a filler word, as The Home Depot does.
        whole = name_key(SIGN_IN.sub("", _ENDING.sub("", text)))
        for name in filter(None, (whole, _bare(text), whole.removeprefix("the"))):
            if organisation := self._known.named(name):
                return organisation, self._known.rarity(name)
        return None

    def _logo(self) -> list[str]:
        """The names of the picture that heads the page."""
        for line in self._page.lines[:12]:
            if line.within & {"button", "footer"}:
                break
            if line.images and not _bare(line.text[:_LONGEST_NAME]):
                # A file's name may end in a hash or a size.
                names = [re.sub(r" \S*\d\S*\d\S*", "", name) for name in image_names(line)[:2]]
                return names if not any(map(self._is_an_option, names)) else []
            if not line.is_link and not line.within & {"h1", "h2"}:
                break  # A form's labels: what follows is no longer the head.
        return []

    def _is_an_option(self, logo: str) -> bool:
        """A way to pay, or to sign in, is not the page's owner."""
        name, page = _bare(logo), self._page
        if not self._known.named(name):
            return False
        pictures = " ".join(name for line in page.lines[:100] for name in image_names(line))
        is_among_payments = PAYMENT.search(logo) and len({*PAYMENT.findall(pictures)}) > 1
        offered = re.search(rf"{_WITH.pattern} (?:\w+ )?{re.escape(name)}", page.text)
        return bool(is_among_payments or offered)


def is_planted(address: Address) -> bool:
    """Whether the page lies among a site's files, where only an intruder puts a form."""
    return bool(_PLANTED.search(address.path.partition("?")[0].lower()))


def _bare(text: str) -> str:
    words = _FILLER.sub("", SIGN_IN.sub("", _ENDING.sub("", text).replace("-", " ")))
    return "".join(dict.fromkeys(_NOT_A_NAME.split(words)))
