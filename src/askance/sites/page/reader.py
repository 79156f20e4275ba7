"""From a page to facts. This is slow work, to be kept off the event loop."""

import ipaddress
import re
from collections.abc import Set
from typing import NamedTuple

from ada_url import URL

from askance.sites.address import Address, Kind
from askance.sites.address.knowledge import Knowledge
from askance.sites.address.parsing import resolve
from askance.sites.address.popularity import ESTABLISHED, tier_of
from askance.sites.facts import NOTABLE, SECRETS, Ask, Facts, Likeness, StandIn, Tier
from askance.sites.page.asks import asks_of
from askance.sites.page.claims import Claim, Claims
from askance.sites.page.contacts import contact_facts
from askance.sites.page.document import Document
from askance.sites.page.identity import Identity, is_planted
from askance.sites.page.links import Links
from askance.sites.page.model import Linear, PageModel, default_model
from askance.sites.page.payments import payment_facts
from askance.sites.page.prices import is_shop, prices_of
from askance.sites.page.redirects import onward_link
from askance.sites.page.signs import described, phishing_signs, place_signs, shop_signs
from askance.sites.page.stand_ins import is_blank, stand_in
from askance.sites.page.words import WORDS, any_of

LONGEST_PAGE = 4 << 20  # Characters.
_PRESSURE = any_of(WORDS["shop"]["pressure"])
_LOCAL = re.compile(r"(?:10|127|192\.168|169\.254|172\.(?:1[6-9]|2\d|3[01]))\.|f[cde]\w\w:|::1$")
_BANNER = 1500  # Characters at the head of a shop.


class Reading(NamedTuple):
    facts: Facts
    onward: str = ""  # A link that the page sends its visitor on to.


def read(
    html: str, url: URL, knowledge: Knowledge, is_whole: bool = True, model: PageModel | None = None
) -> Reading:
    page = Document(html[:LONGEST_PAGE].encode(errors="replace").decode())
    page.is_whole &= is_whole and len(html) <= LONGEST_PAGE
    facts: Facts = {} if page.is_whole else {"page_cut": True}
    # What a page asks for is what matters, whatever else it says or does.
    if not (asks := asks_of(page)):
        if onward := onward_link(page, url):
            return Reading({}, onward)
        if kind := stand_in(page):
            return Reading({"stand_in": kind})
    address, model = _address_of(url, knowledge), model or default_model()
    links = Links(page, address, knowledge.ownership)
    identity = Identity(page, address, knowledge.organisations)
    claims = Claims(page, links, identity, address, knowledge.organisations)
    prices = prices_of(page)
    sells = is_shop(page, links, prices)
    claim = claims.strongest(model.claim, asks=not SECRETS.isdisjoint(asks), sells=sells)
    if claim and not _is_own(claim, address, knowledge):
        facts |= {"claims_brand": claim.site, "claim_shown_by": claim.shown_by}
    if not asks and is_blank(page):
        return Reading(facts | {"stand_in": StandIn.BLANK})
    facts |= payment_facts(page) | contact_facts(page)
    if Ask.PASSWORD in asks or page.is_whole:
        facts["password_form"] = Ask.PASSWORD in asks
    if asks:
        facts["asks_for"] = asks
    is_reachable = bool(
        facts.get("has_postal_address") and facts.get("has_phone") and not claims.candidates()
    )
    if "claims_brand" not in facts and identity.is_own_sign_in(asks, is_reachable):
        facts["own_sign_in"] = True
    if sells:
        facts["like_fake_shop"] = _likeness(model.shop, shop_signs(page, links, prices))
        if _PRESSURE.search(f"{page.title}\n{page.text[:_BANNER]}"):
            facts["sales_pressure"] = True
    if asks or not sells:
        signs = phishing_signs(page, links, asks) | place_signs(links, identity, asks)
        if (likeness := _likeness(model.phishing, signs))["log_odds"] >= NOTABLE:
            facts["like_phishing"] = likeness
    return Reading(facts)


def read_saved(
    html: str, address: Address, knowledge: Knowledge, model: PageModel | None = None
) -> Facts:
    """The facts of a page that was not fetched. Where it leads is noted, but not visited."""
    host = f"[{address.host}]" if ":" in address.host else address.host
    url = resolve(f"https://{host}{address.path}") or URL(f"https://{host}")
    facts, onward = read(html, url, knowledge, model=model)
    end = resolve(onward) if onward else None
    if end and end.hostname.removeprefix("www.") != host.removeprefix("www."):
        facts["final_url"] = end.origin + end.pathname
        facts["redirects_to"] = end.hostname.strip("[]").removesuffix(".")
    elif end:
        facts["stand_in"] = StandIn.BLANK
    facts["page_saved"] = True
    return facts


def _address_of(url: URL, knowledge: Knowledge) -> Address:
    host = url.hostname.strip("[]").removesuffix(".")
    try:
        ipaddress.ip_address(host)
    except ValueError:
        return knowledge.ownership.of_page(host, url.pathname)._replace(path=url.pathname)
    return Address(host, host, Kind.IP, path=url.pathname)


def _likeness(model: Linear, signs: Set[str]) -> Likeness:
    weights = model.weigh(signs)
    log_odds = round(model.bias + sum(sorted(weights.values())), 2)
    if log_odds < NOTABLE:
        return {"log_odds": log_odds, "signs": []}
    reasons = described(weights)  # What cannot be pointed to is no accusation.
    return {"log_odds": log_odds if reasons else 0.0, "signs": reasons}


def _is_own(claim: Claim, address: Address, knowledge: Knowledge) -> bool:
    """A well-visited site that uses a name mostly has the right to, unless it was broken into."""
    known = knowledge.organisations
    if address.kind is Kind.IP:  # A router or a printer bears its maker's name.
        return bool(_LOCAL.match(address.host))
    if known.users_owner(address) and not claim.is_outright:
        return True
    name, [lists] = claim.site.partition(".")[0], knowledge.lists_holding([address.site])
    if address.kind is not Kind.DOMAIN:
        is_its_platform = name == address.name or address.host == "onedrive.live.com"
        return address.kind is not Kind.TENANT and bool(lists) and is_its_platform
    if lists and name in address.name:
        return True
    if is_planted(address):
        return False
    is_exposed = claim.is_outright and address.path != "/" and not known.owner(address.site)
    return tier_of(lists) in ({Tier.TOP} if is_exposed else ESTABLISHED)
