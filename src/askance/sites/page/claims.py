"""Who a page claims to be, against who owns its address."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from askance.sites.address import NAMED, Address, Kind
from askance.sites.address.organisations import (
    Organisation,
    Organisations,
    Rarity,
    Sector,
    name_key,
)
from askance.sites.facts import Ask
from askance.sites.page.asks import SHORT_PAGE
from askance.sites.page.document import Document, image_names
from askance.sites.page.links import Links
from askance.sites.page.model import Linear
from askance.sites.page.words import WORDS, any_of, any_part, fold

_WORDS = WORDS["brand"]
_SIGN_IN, _FILLER, _WITH, _SOFTWARE, _PAYMENT = (
    any_of(_WORDS[kind]) for kind in ("sign_in", "filler", "with", "software", "payment")
)
_PLANTED, _SOFTWARE_PLACE = any_part(_WORDS["planted"]), any_of(_WORDS["software_places"])
_OUTLET = re.compile(
    r"(.{3,30}?)\W* (?:official|offizielle?r?|officiel(?:le)?|oficial|outlet|factory)\b"
)
_PARTS = re.compile(r" [-–—/] |[|:·•»›]")
_ENDING = re.compile(r"(?<=\w)\.(?:com?\.[a-z]{2}|[a-z]{2,3})\b")
_BAIT = any_part(_WORDS["bait"])
_MAKERS = re.compile(f"{_SOFTWARE.pattern}|microsoft|office")
_NOTICE = re.compile(r"©|copyright|\(c\) ?\d")
_NOT_A_NAME = re.compile(r"[\W_]+")
_LONGEST_NAME = 120  # Characters in a title or a heading that only names its page.
_SIGN_ON_HOSTS = ("sso", "sts", "adfs", "idp")
_MOST_CANDIDATES = 6
_WORLDWIDE = 30  # Domains.
_MOST_UNNAMED = 4  # Letters of an address's name, such as "get" or "app", that its page may lack.
PLACES = ("title", "heading", "logo", "notice", "site name")


class Claim(NamedTuple):
    site: str
    shown_by: list[str]  # Of `PLACES`, and "links".
    is_outright: bool = False  # The page is headed by a known name and nothing else.


class Identity:
    """The names that a page goes by, and the sites that may be their owners."""

    def __init__(
        self, page: Document, links: Links, address: Address, known: Organisations
    ) -> None:
        self._page, self._links, self._address, self._known = page, links, address, known
        notices = [line.text[:200] for line in page.lines[-40:] if _NOTICE.search(line.text[:200])]
        names = (page.meta.get(name, "")[:100] for name in ("og:site_name", "application-name"))
        self._places = {
            "title": _PARTS.split(page.title[:300])[:6],
            "heading": page.headings[:3],
            "logo": self._logo(),
            "notice": notices[-2:],
            "site name": [fold(name) for name in names if name],
        }
        self._letters = {
            place: _NOT_A_NAME.sub("", "".join(texts)) for place, texts in self._places.items()
        }

    def claim(self, model: Linear, asks: bool, sells: bool) -> Claim | None:
        """Another's site, which the page passes for."""
        if outright := self._outright(asks):
            return outright
        if sells and (outlet := self._outlet()):
            return outlet
        candidates = self.candidates() if asks and not self.is_software else {}
        weighed = [(model.log_odds(signs), site) for site, signs in candidates.items()]
        if not weighed or max(weighed)[0] <= 0:
            return None
        site = max(weighed)[1]
        places = {*self._naming(site), *self._named.get(site, ())}
        is_linked = any(site in sites for sites in self._pointers.values())
        return Claim(site, [place for place in PLACES if place in places] + ["links"] * is_linked)

    def candidates(self) -> dict[str, set[str]]:
        """Each other site that could be the page's owner, with the signs for and against."""
        links = self._links
        pointed = links.clicked + links.loaded + links.homes + links.actions
        likely = [site for site, _ in pointed.most_common(_MOST_CANDIDATES)]
        likely += [*links.homes, *self._named, *filter(self._naming, pointed)]
        own = {f"own {sign}" for sign in self._signs(links.own)} | {
            "own unnamed" if not self.own_places else "own named",
            "own linked" if links.own in pointed else "own unlinked",
        }
        found = {}
        for site in dict.fromkeys(likely):
            if site != links.own and not self._is_kin(site):
                signs = self._signs(site)
                # Every site links to others, and many bear their builder's notice.
                places = {*self._naming(site), *self._named.get(site, ())}
                is_pointed_to = pointed[site] >= 2 or "home" in signs
                if is_pointed_to and (places - {"notice"} or signs & {"home", "clicked 2"}):
                    found[site] = signs | own
        return found

    @cached_property
    def own_places(self) -> list[str]:
        """Where the page bears the name of its own address."""
        return self._naming(self._address.name)

    @cached_property
    def names_another(self) -> bool:
        """Whether its title, heading or logo holds a distinctive name that is another's."""
        texts = [*self._places["title"], *self._places["heading"][:1], *self._places["logo"]]
        names = (name for text in texts for name in self._names_in(text, is_whole=False))
        known = filter(None, map(self._known.named, names))
        return any(not self._known.owns(each, self._address) for each in known)

    @cached_property
    def goes_by_own_name(self) -> bool:
        """Whether the words that head it make up all, or nearly all, of its address's."""
        rest = own = self._address.name.replace("-", "")
        said = " ".join(
            [*self._places["title"], *self._places["site name"], *self._places["heading"][:1]]
        )
        words = _NOT_A_NAME.split(_SIGN_IN.sub("", said))
        for word in sorted(words, key=len, reverse=True):
            rest = rest.replace(word, "", 1) if len(word) > 2 or word == own else rest
        is_covered = len(rest) <= min(_MOST_UNNAMED, len(own) / 3)
        return bool(own) and is_covered and not _BAIT.search(self._address.name)

    @cached_property
    def is_software(self) -> bool:
        """Whether it is a product that firms run for themselves, at an ordinary place for one."""
        address, places = self._address, self._places
        heads = [*places["title"], *places["logo"], *places["site name"], *places["heading"][:1]]
        first_step = address.path.lower().split("/")[1]
        is_usual = not first_step or any(
            map(_SOFTWARE_PLACE.fullmatch, [first_step, address.subdomain.partition(".")[0]])
        )
        is_product = (
            first_step in ("owa", "adfs")
            or address.subdomain in _SIGN_ON_HOSTS
            or any(map(_SOFTWARE.search, heads))
        )
        return address.kind is Kind.DOMAIN and is_usual and is_product and not is_planted(address)

    def is_own_sign_in(self, asks: Sequence[Ask], is_reachable: bool) -> bool:
        """`is_reachable` says that it gives a postal address and a telephone number."""
        if not asks or {*asks} - {Ask.PASSWORD, Ask.ACCOUNT, Ask.CODE, Ask.CARD}:
            return False
        is_own = (
            (self.is_software and Ask.CARD not in asks)
            or self.goes_by_own_name
            or self._is_namesake
        )
        is_own = is_own or (is_reachable and not self.names_another and not self.candidates())
        return is_own and not is_planted(self._address) and self._address.kind in NAMED

    @property
    def _is_namesake(self) -> bool:
        """As a local bank is, whose address and title bear a name that many share."""
        bearers = filter(None, map(self._bearer, self._places["title"]))
        return any(rarity < Rarity.UNIQUE and self._is_named_like(each) for each, rarity in bearers)

    @cached_property
    def _pointers(self) -> dict[str, Counter[str]]:
        links = self._links
        return {"clicked": links.clicked, "loaded": links.loaded, "home": links.homes,
                "action": links.actions, "service": links.services}  # fmt: skip

    def _signs(self, site: str) -> set[str]:
        signs = {f"in {place}" for place in self._naming(site)}
        signs |= {f"known in {place}" for place in self._named.get(site, ())}
        signs |= {kind for kind, sites in self._pointers.items() if site in sites}
        for kind, all in ("clicked", self._page.links), ("loaded", self._page.assets):
            count = self._pointers[kind][site]
            steps = (count >= 3) + (count >= 3 and count >= len(all) / 5) + (count > len(all) / 2)
            signs |= {f"{kind} {step + 1}" for step in range(steps)}
        if signs & {"clicked", "service"} and signs & {"loaded", "home", "action"}:
            signs.add("clicked and loaded")
        return signs

    def _naming(self, site: str) -> list[str]:
        name = site.partition(".")[0].replace("-", "")
        if len(name) > 3:
            return [place for place, letters in self._letters.items() if name in letters]
        return [place for place, texts in self._places.items()
                if name and any(name in _NOT_A_NAME.split(text) for text in texts)]  # fmt: skip

    def _is_kin(self, site: str) -> bool:
        """Whether the address is that site's owner's too, or is named as its sister would be."""
        owner, address = self._known.owner(site), self._address
        if owner and self._known.owns(owner, address):
            return True
        if owner and self._is_named_like(owner) and site not in self._links.loaded:
            return True
        name, own = site.partition(".")[0].replace("-", ""), address.name.replace("-", "")
        added = address.name.replace(name, " ")
        is_longer = len(name) > 3 and name in own and not (_BAIT.search(added) or "-" in added)
        is_alike = address.kind is Kind.DOMAIN and (is_longer or (len(own) > 3 and own in name))
        return (name == own or is_alike) and self._known.rarity(name) is not Rarity.UNIQUE

    @cached_property
    def _named(self) -> dict[str, set[str]]:
        """The sites of the known organisations that it names, and where."""
        found = defaultdict(set)
        for place, texts in self._places.items():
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

    def _outright(self, asks: bool) -> Claim | None:
        """The certain case, which needs no links: a known name, and little else, heads the page."""
        heads = [("title", self._page.title)]
        # A news site or a shop has a password form too, among much else.
        if asks and len(self._page.text) <= SHORT_PAGE and not self._has_another_name():
            heads += self._lesser_heads()
        if self.is_software:
            heads = [head for head in heads if not _MAKERS.search(head[1])]
        bearers = [(place, *found) for place, text in heads if (found := self._bearer(text))]
        for _, organisation, rarity in bearers:
            if self._known.owns(organisation, self._address):
                return None
            shown_by = [*dict.fromkeys(p for p, other, _ in bearers if other == organisation)]
            is_alone = not self._other_titles and _is_phished(organisation)
            least = Rarity.COMMON if shown_by[1:] else Rarity.WORD if is_alone else Rarity.SHARED
            is_namesake = rarity < Rarity.UNIQUE and self._is_named_like(organisation)
            if rarity >= (least if asks else Rarity.UNIQUE) and not is_namesake:
                return Claim(organisation.site, shown_by, is_outright=True)
        return None

    def _lesser_heads(self) -> Iterator[tuple[str, str]]:
        places, others = self._places, self._other_titles
        for part in places["title"]:
            yield from (("title", name) for name in [part, *self._leading(part)])
        yield from (("heading", h) for h in places["heading"] if _SIGN_IN.search(h) or not others)
        yield from (("logo", n) for n in places["logo"] if not (others and _PAYMENT.search(n)))

    @cached_property
    def _other_titles(self) -> list[str]:
        """The parts of its title that could be a name, but are no known one."""
        parts = [part for part in self._places["title"] if _bare(part)]
        return [part for part in parts if not (self._bearer(part) or self._leading(part))]

    def _leading(self, part: str) -> list[str]:
        """A name that is unmistakable even with a word or two after it: "DHL Express"."""
        words = _FILLER.sub("", _SIGN_IN.sub("", part)).split()
        names = (" ".join(words[:-extra]) for extra in (1, 2))
        return [
            name
            for name in names
            if (known := self._known.named(name))
            and self._known.rarity(name)
            >= (Rarity.WORD if known.sector is Sector.CARRIER else Rarity.UNIQUE)
        ]

    def _outlet(self) -> Claim | None:
        """A shop that calls itself a known maker's official store. A stockist does not."""
        said = _OUTLET.match(self._page.title)
        maker = said and self._known.named(said[1])
        if not maker or self._known.owns(maker, self._address) or self._has_another_name():
            return None
        return Claim(maker.site, ["title"]) if not self._page.fields[3:] else None

    def _is_named_like(self, organisation: Organisation) -> bool:
        own = self._address.name.replace("-", "")
        names = [_bare(text) for texts in self._places.values() for text in texts]
        return (
            self._address.kind is Kind.DOMAIN
            and not _BAIT.search(own)
            and any(
                name and name in own and self._known.named(name) == organisation for name in names
            )
        )

    def _has_another_name(self) -> bool:
        """Whether its title bears the address's name, which is no known organisation's."""
        own = self._address.name.replace("-", "")
        names = map(_bare, self._other_titles)
        is_alike = (len(n) > 3 and (n in own or (len(own) > 3 and own in n)) for n in names)
        return (
            not self._known.named(own)
            and not _BAIT.search(own)
            and (any(is_alike) or self.goes_by_own_name)
        )

    def _bearer(self, text: str) -> tuple[Organisation, Rarity] | None:
        """The organisation, if the text has nothing else to say than its name and "sign in"."""
        if len(text) > _LONGEST_NAME or _WITH.search(text):
            return None
        # Some names hold a filler word, as The Home Depot does.
        whole = name_key(_SIGN_IN.sub("", _ENDING.sub("", text)))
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
        is_among_payments = _PAYMENT.search(logo) and len({*_PAYMENT.findall(pictures)}) > 1
        offered = re.search(rf"{_WITH.pattern} (?:\w+ )?{re.escape(name)}", page.text)
        return bool(is_among_payments or offered)


def _is_phished(organisation: Organisation) -> bool:
    """Whether a sign-in that bears its name means it, though the name is a word too."""
    return organisation.sector is not Sector.SHOP or len(organisation.domains) >= _WORLDWIDE


def is_planted(address: Address) -> bool:
    """Whether the page lies among a site's files, where only an intruder puts a form."""
    return bool(_PLANTED.search(address.path.partition("?")[0].lower()))


def _bare(text: str) -> str:
    words = _FILLER.sub("", _SIGN_IN.sub("", _ENDING.sub("", text).replace("-", " ")))
    return "".join(dict.fromkeys(_NOT_A_NAME.split(words)))
