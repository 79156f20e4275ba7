"""Pages that present themselves as a brand that is not theirs."""

import re
from collections.abc import Iterator

from askance.sites.address import Kind
from askance.sites.address.knowledge import Knowledge
from askance.sites.address.lookalikes import BRANDS
from askance.sites.address.popularity import ESTABLISHED, tier_of
from askance.sites.page.document import Document
from askance.sites.page.words import WORDS, any_of

_DISTINCT = BRANDS["distinct"].split()
_SITES = {
    site.partition(".")[0].replace("-", ""): site
    for site in [*_DISTINCT, *BRANDS["ambiguous"].split()]
}
_SITES |= {"steam": "steampowered.com", "lloyds": "lloydsbank.com", "citi": "citibank.com"}
_SITES |= {"microsoft365": "microsoft.com", "microsoftoutlook": "outlook.com"}
_EVERYDAY = {_SITES[name] for name in BRANDS["everyday"].split()}
_SIGN_IN, _FILLER, _WITH = (any_of(WORDS["brand"][kind]) for kind in ("sign_in", "filler", "with"))
_TITLE_PARTS = re.compile(r" [-–—/] |[|:·•]")
_ENDING = re.compile(r"\.(?:com?\.[a-z]{2}|[a-z]{2,3})\b")
_LONGEST_NAME = 120  # Characters in a title or a heading that only names its page.
_LONGEST_FORM = 2500  # Characters on a page that is there for its password form.


def claimed_brand(page: Document, host: str, path: str, knowledge: Knowledge) -> str | None:
    """The site of the brand that the page passes for, unless the host is the brand's own."""
    brand = next(filter(None, _claims(page, host)), None)
    return brand if brand and not _is_own(brand, host, path, knowledge) else None


def _claims(page: Document, host: str) -> Iterator[str | None]:
    titled = _brand_named(page.title)
    if titled in _DISTINCT or (page.has_password and titled not in _EVERYDAY):
        yield titled
    # A news site or a shop has a password form too, among much else.
    if not page.has_password or len(page.text) > _LONGEST_FORM:
        return
    parts = _TITLE_PARTS.split(page.title)
    names = [name for part in parts if not _brand_named(part) and (name := _bare(part))]
    if any(len(name) > 3 and name in host.replace("-", "") for name in names):
        return  # The page goes by its own name.
    logo = _logo(page)
    headings = [line.text for line in page.lines if line.within & {"h1", "h2"}]
    for text in [*parts, *(h for h in headings if _SIGN_IN.search(h) or not names)]:
        brand = _brand_named(text)
        yield brand if brand not in _EVERYDAY or brand == logo else None
    if logo not in _EVERYDAY and not names:
        yield logo


def _logo(page: Document) -> str | None:
    """The brand in the image that heads the page, unless it is a way to pay or to sign in."""
    for line in page.lines:
        if line.within & {"button", "footer"} or _bare(line.text):
            break
        if line.images:
            brands = {_brand_named(name) for name in line.images} - {None}
            if len(brands) == 1 and (brand := brands.pop()) and not _is_an_option(brand, page):
                return brand
            break
        if not line.is_link and not line.within & {"h1", "h2"}:
            break  # A form's labels: what follows is no longer the head.
    return None


def _is_an_option(brand: str, page: Document) -> bool:
    name = brand.partition(".")[0]
    others = {_brand_named(image) for line in page.lines for image in line.images}
    return bool(re.search(rf"{_WITH.pattern} (?:\w+ )?{name}", page.text)) or (
        brand in ("paypal.com", "klarna.com")
        and not others.isdisjoint({"visa.com", "mastercard.com"})
    )


def _brand_named(text: str) -> str | None:
    """The brand, if the text has nothing else to say than "sign in"."""
    if len(text) > _LONGEST_NAME:
        return None
    text = _ENDING.sub("", text)
    # Some names hold a filler word, as The Home Depot does.
    whole = re.sub(r"[\W_]", "", _SIGN_IN.sub("", text))
    return _SITES.get(_bare(text)) or _SITES.get(whole) or _SITES.get(whole.removeprefix("the"))


def _bare(text: str) -> str:
    words = _FILLER.sub("", _SIGN_IN.sub("", text.replace("-", " ")))
    return "".join(dict.fromkeys(re.findall(r"[^\W_]+", words)))


def _is_own(brand: str, host: str, path: str, knowledge: Knowledge) -> bool:
    """As with look-alike names, a well-visited site that uses a brand is mostly the brand's own."""
    if ":" in host or host.rpartition(".")[2].isdecimal():  # An IP address.
        return False
    address = knowledge.ownership.of_page(host, path)
    if address.site == brand:
        return True
    name = brand.partition(".")[0]
    [lists] = knowledge.lists_holding([address.site])
    if address.kind is Kind.DOMAIN:
        return tier_of(lists) in ESTABLISHED or (bool(lists) and name in address.name)
    is_its_platform = name == address.name or host == "onedrive.live.com"
    return address.kind is not Kind.TENANT and bool(lists) and is_its_platform
