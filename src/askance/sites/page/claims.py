"""Who a page claims to be, against who owns its address."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from askance.sites.address import Address, Kind
from askance.sites.address.organisations import (
    Organisation,
    Organisations,
    Rarity,
    Sector,
)
from askance.sites.page.asks import SHORT_PAGE
from askance.sites.page.document import Document
from askance.sites.page.identity import BAIT, PAYMENT, SIGN_IN, SOFTWARE, WORLDWIDE, Identity
from askance.sites.page.links import Links
from askance.sites.page.model import Linear

_OUTLET = re.compile(
    r"(.{3,30}?)\W* (?:official|offizielle?r?|officiel(?:le)?|oficial|outlet|factory)\b"
)
_MAKERS = re.compile(f"{SOFTWARE.pattern}|microsoft|office")
_MOST_CANDIDATES = 6
PLACES = ("title", "heading", "logo", "notice", "site name")


class Claim(NamedTuple):
    site: str
    shown_by: list[str]  # Of `PLACES`, and "links".
    is_outright: bool = False  # The page is headed by a known name and nothing else.


class Claims:
    """The other sites that a page may be passing for."""

    def __init__(
        self, page: Document, links: Links, who: Identity, address: Address, known: Organisations
    ) -> None:
        self._page, self._links, self._who = page, links, who
        self._address, self._known = address, known

    def strongest(self, model: Linear, asks: bool, sells: bool) -> Claim | None:
        """Another's site, which the page passes for."""
        if outright := self._outright(asks):
            return outright
        if sells and (outlet := self._outlet()):
            return outlet
        candidates = self.candidates() if asks and not self._who.is_software else {}
        weighed = [(model.log_odds(signs), site) for site, signs in candidates.items()]
        if not weighed or max(weighed)[0] <= 0:
            return None
        site = max(weighed)[1]
        places = {*self._who.naming(site), *self._who.named.get(site, ())}
        return Claim(site, [place for place in PLACES if place in places] + ["links"])

    def candidates(self) -> dict[str, set[str]]:
        """Each other site that could be the page's owner, with the signs for and against."""
        links = self._links
        pointed = links.clicked + links.loaded + links.homes + links.actions
        likely = [site for site, _ in pointed.most_common(_MOST_CANDIDATES)]
        likely += [*links.homes, *self._who.named, *filter(self._who.naming, pointed)]
        own = {f"own {sign}" for sign in self._signs(links.own)} | {
            "own unnamed" if not self._who.own_places else "own named",
            "own linked" if links.own in pointed else "own unlinked",
        }
        found = {}
        for site in dict.fromkeys(likely):
            if site != links.own and not self._is_kin(site):
                signs = self._signs(site)
                # Every site links to others, and many bear their builder's notice.
                places = {*self._who.naming(site), *self._who.named.get(site, ())}
                is_pointed_to = pointed[site] >= 2 or "home" in signs
                is_built_on = "home" in signs or signs >= {"clicked 2", "clicked and loaded"}
                if is_pointed_to and (places - {"notice"} or is_built_on):
                    found[site] = signs | own
        return found

    @cached_property
    def _pointers(self) -> dict[str, Counter[str]]:
        links = self._links
        return {"clicked": links.clicked, "loaded": links.loaded, "home": links.homes,
                "action": links.actions, "service": links.services}  # fmt: skip

    def _signs(self, site: str) -> set[str]:
        signs = {f"in {place}" for place in self._who.naming(site)}
        signs |= {f"known in {place}" for place in self._who.named.get(site, ())}
        signs |= {kind for kind, sites in self._pointers.items() if site in sites}
        for kind, every in ("clicked", self._page.links), ("loaded", self._page.assets):
            count = self._pointers[kind][site]
            steps = (
                (count >= 3) + (count >= 3 and count >= len(every) / 5) + (count > len(every) / 2)
            )
            signs |= {f"{kind} {step + 1}" for step in range(steps)}
        if signs & {"clicked", "service"} and signs & {"loaded", "home", "action"}:
            signs.add("clicked and loaded")
        return signs

    def _is_kin(self, site: str) -> bool:
        """Whether the address is that site's owner's too, or is named as its sister would be."""
        owner, address = self._known.owner(site), self._address
        if owner and self._known.owns(owner, address):
            return True
        if owner and self._who.is_named_like(owner) and site not in self._links.loaded:
            return True
        name, own = site.partition(".")[0].replace("-", ""), address.name.replace("-", "")
        added = address.name.replace(name, " ")
        is_longer = len(name) > 3 and name in own and not (BAIT.search(added) or "-" in added)
        is_alike = address.kind is Kind.DOMAIN and (is_longer or (len(own) > 3 and own in name))
        return (name == own or is_alike) and self._known.rarity(name) is not Rarity.UNIQUE

    def _outright(self, asks: bool) -> Claim | None:
        """The certain case, which needs no links: a known name, and little else, heads the page."""
        heads = [("title", self._page.title)]
        # A news site or a shop has a password form too, among much else.
        if asks and len(self._page.text) <= SHORT_PAGE and not self._who.has_another_name():
            heads += self._lesser_heads()
        if self._who.is_software:
            heads = [head for head in heads if not _MAKERS.search(head[1])]
        bearers = [(place, *found) for place, text in heads if (found := self._who.bearer(text))]
        for _, organisation, rarity in bearers:
            if self._known.owns(organisation, self._address):
                return None
            shown_by = [*dict.fromkeys(p for p, other, _ in bearers if other == organisation)]
            is_alone = not self._who.other_titles and _is_phished(organisation)
            least = Rarity.COMMON if shown_by[1:] else Rarity.WORD if is_alone else Rarity.SHARED
            is_namesake = rarity < Rarity.UNIQUE and self._who.is_named_like(organisation)
            if rarity >= (least if asks else Rarity.UNIQUE) and not is_namesake:
                return Claim(organisation.site, shown_by, is_outright=True)
        return None

    def _lesser_heads(self) -> Iterator[tuple[str, str]]:
        places, others = self._who.places, self._who.other_titles
        for part in places["title"]:
            yield from (("title", name) for name in [part, *self._who.leading(part)])
        yield from (("heading", h) for h in places["heading"] if SIGN_IN.search(h) or not others)
        yield from (("logo", n) for n in places["logo"] if not (others and PAYMENT.search(n)))

    def _outlet(self) -> Claim | None:
        """A shop that calls itself a known maker's official store. A stockist does not."""
        said = _OUTLET.match(self._page.title)
        maker = said and self._known.named(said[1])
        if not maker or self._known.owns(maker, self._address) or self._who.has_another_name():
            return None
        return Claim(maker.site, ["title"]) if not self._page.fields[3:] else None


def _is_phished(organisation: Organisation) -> bool:
    """Whether a sign-in that bears its name means it, though the name is a word too."""
    return organisation.sector is not Sector.SHOP or len(organisation.domains) >= WORLDWIDE
