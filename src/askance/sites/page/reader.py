"""From a page to facts. This is slow work, to be kept off the event loop."""

import re
from typing import NamedTuple

from ada_url import URL

from askance.sites.address import Address
from askance.sites.address.knowledge import Knowledge
from askance.sites.address.parsing import resolve
from askance.sites.facts import Facts, StandIn
from askance.sites.page.brands import claimed_brand
from askance.sites.page.contacts import contact_facts
from askance.sites.page.document import Document
from askance.sites.page.payments import payment_facts
from askance.sites.page.words import WORDS, any_of

LONGEST_PAGE = 4 << 20  # Characters.
_REFRESH = re.compile(r"""(?i)\s*+(\d{1,9})[\d.]*+[\s;,]++(?:url\s*=\s*)?["']?([^"']*)""")
_LONGEST_WAIT = 10  # Seconds. A later refresh ends a session or renews the news.
_STAND_IN = any_of(WORDS["stand_in"])
_LONGEST_STAND_IN = 1500  # Characters.


class Reading(NamedTuple):
    facts: Facts
    onward: str = ""  # A link that the page sends its visitor on to.


def read(html: str, url: URL, knowledge: Knowledge, is_whole: bool = True) -> Reading:
    page = Document(html[:LONGEST_PAGE].encode(errors="replace").decode())
    page.is_whole &= is_whole and len(html) <= LONGEST_PAGE
    # A password form is what matters, whatever else the page says or does.
    if not page.has_password:
        if onward := _refresh_target(page, url):
            return Reading({}, onward)
        if _is_stand_in(page):
            return Reading({"stand_in": StandIn.CHALLENGE})
    facts = payment_facts(page) | contact_facts(page)
    if page.has_password or (page.is_whole and page.text):
        facts["password_form"] = page.has_password
    if brand := claimed_brand(page, url.hostname.removesuffix("."), url.pathname, knowledge):
        facts["claims_brand"] = brand
    return Reading(facts)


def read_saved(html: str, address: Address, knowledge: Knowledge) -> Facts:
    """The facts of a page that was not fetched. Where it leads is noted, but not visited."""
    host = f"[{address.host}]" if ":" in address.host else address.host
    url = resolve(f"https://{host}{address.path}") or URL(f"https://{host}")
    facts, onward = read(html, url, knowledge)
    end = resolve(onward) if onward else None
    if end and end.hostname.removeprefix("www.") != host.removeprefix("www."):
        facts["final_url"] = end.origin + end.pathname
        facts["redirects_to"] = end.hostname.strip("[]").removesuffix(".")
    elif end:
        facts["stand_in"] = StandIn.BLANK
    facts["page_saved"] = True
    return facts


def _refresh_target(page: Document, url: URL) -> str | None:
    refresh = _REFRESH.match(page.refresh)
    if not refresh or int(refresh[1]) > _LONGEST_WAIT:
        return None
    target = resolve(refresh[2], url)
    return target.href if target and target.href != url.href else None


def _is_stand_in(page: Document) -> bool:
    """A bot challenge, or an error that was sent as a success."""
    text = page.text if len(page.text) <= _LONGEST_STAND_IN else ""
    return bool(_STAND_IN.search(page.title) or _STAND_IN.search(text))
