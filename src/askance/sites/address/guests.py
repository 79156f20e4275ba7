"""Whether an address on a known site looks like its owner's own, or may be a guest's.

No list of the hosts where strangers publish is ever complete. So the further an address goes beyond
the front page, the more it must look like the navigation that sites have for themselves.
"""

import re
import tomllib
from pathlib import Path

from askance.sites.address import Address
from askance.sites.address.lures import lure_words
from askance.sites.address.organisations import Organisations, Rarity, Sector
from askance.sites.address.ownership import is_official
from askance.sites.facts import Guest

_USUAL = tomllib.loads((Path(__file__).parents[1] / "data" / "navigation.toml").read_text("utf-8"))
_SUBDOMAINS, _STEPS = (frozenset(_USUAL[kind].split()) for kind in ("subdomains", "steps"))
# What services call the places where their users' work is shown.
_PUBLISHING = frozenset(
    "app apps assets attachment attachments board boards cdn click design doc docs document "
    "documents download downloads drive embed file files flow form forms go invite link links "
    "notes out page pages paste preview profile profiles pub public publish published redirect "
    "share shared sharing site sites space static storage survey surveys upload uploads url user "
    "users view viewer workspace".split()
)
_NO_GUESTS = {Sector.BANK, Sector.CARRIER, Sector.TOLL, Sector.AGENCY, Sector.SHOP}
# Where even those show what a customer wrote.
_CUSTOMERS = frozenset("donate invoice invoices profile seller share user usr wishlist".split())
_WORD = re.compile("[a-z]+")
_LANGUAGES = re.compile(r"(?i)^(?:/[a-z]{2}(?:[-_][a-z]{2,4})?(?=/|$))+")
_DATED = re.compile(r"(?:19|20)\d\d(?:-?\d\d){0,2}")
_TOKEN = re.compile(r"[A-Za-z0-9]{5,}")
_ESCAPE = re.compile("%..")
_RANDOM = re.compile(
    r"[A-Za-z]\d+[A-Za-z]|\d[A-Za-z]+\d|[a-z][A-Z]{2}|\d[A-Z][a-z]|[A-Z][a-z]?[A-Z][a-z]"
)
_KIT_FOLDER = re.compile(
    r"/(?:wp-(?:content|includes|admin)|\.[\w-]+|cgi-bin|vendor|plugins|modules|components|includes"
    r"|themes|templates|uploads?|images?|img|css|js|fonts|tmp|temp|cache|~[^/]+)/."
)
_PLAIN_LABEL = re.compile(r"([a-z]*)\d?(?:-[a-z]{2})?")
_PROGRAMS = tuple(".apk .bat .dmg .exe .hta .iso .js .lnk .msi .pkg .ps1 .scr .vbs .zip".split())
_NOT_A_PAGE = (".jpg", ".jpeg", ".png", ".gif", ".webp", ".css", ".mp3", ".mp4")


def guest_sign(address: Address, organisations: Organisations) -> Guest | None:
    page, _, query = address.path.partition("?")
    subdomain, rest = address.subdomain, query + address.fragment
    if subdomain in ("", "www") and not (page[1:] or rest):
        return None
    labels = subdomain.split(".")
    if _KIT_FOLDER.search(page.lower()) and not page.lower().endswith(_NOT_A_PAGE):
        return Guest.FOLDER
    if page[1:] and _names_another(page, address, organisations):
        return Guest.PATH
    owner = organisations.owner(address.site)
    if is_official(address.site):
        return None
    if owner and owner.sector in _NO_GUESTS and owner.site.startswith(f"{address.name}."):
        return None if _CUSTOMERS.isdisjoint(page.lower().split("/")[:4]) else Guest.PATH
    if not all(map(_is_usual_label, labels)):
        return Guest.SUBDOMAIN
    if not (page[1:] or rest):
        return None
    first = first_step(page)
    # Such a word may be a section of the owner's, but what lies in it may be anyone's.
    is_shown = not _PUBLISHING.isdisjoint([*labels, *words_of(first)[:1]])
    is_usual = _is_navigation(first) and not (is_shown and "/" in page.strip("/"))
    if _is_random(page) or ((is_shown or not (is_usual and first)) and _is_random(rest)):
        return Guest.IDENTIFIER
    return None if is_usual and not page.lower().endswith(_PROGRAMS) else Guest.PATH


def words_of(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def first_step(path: str) -> str:
    """After any that name a language, and without a file's ending."""
    page = path.partition("?")[0]
    return _LANGUAGES.sub("", page)[1:].partition("/")[0].partition(".")[0].lower()


def _is_usual_label(label: str) -> bool:
    word = _PLAIN_LABEL.fullmatch(label)
    return word is not None and (word[1] in _SUBDOMAINS or word[1] == "www" or not word[1][2:])


def _is_navigation(step: str) -> bool:
    """A section that many sites have, a date or a headline. A user's name is none of those."""
    if not step or _DATED.fullmatch(step):
        return True
    words = words_of(step)
    if len(lure_words(step)) > (len(words) != 3):  # As in secure-docs, or hr-payroll-team.
        return False
    if len(words) >= 4 and "-" in step:
        return True
    known = [word in _STEPS or word in _SUBDOMAINS for word in words if word[2:]]
    return bool(known) and all(known) and not step[-1].isdigit()


def _is_random(text: str) -> bool:
    return any(map(_RANDOM.search, _TOKEN.findall(_ESCAPE.sub("-", text[:500]))))


def _names_another(page: str, address: Address, organisations: Organisations) -> bool:
    """Whether a whole step of the path is another's name, or site, beside a word that lures."""
    steps = [step.partition(".")[0] for step in page.lower().split("/")[:12] if step]
    for name in organisations.rarities.keys() & steps:
        named = organisations.named(name) if organisations.rarities[name] is Rarity.UNIQUE else None
        if named and not organisations.owns(named, address):
            return bool(lure_words(page.lower()))
    return False
