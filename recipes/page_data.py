"""The real pages, and their split into training, development and test."""

import random
from collections.abc import Iterator
from html import escape
from pathlib import Path
from typing import Any, NamedTuple
from zlib import crc32

from askance.sites.address import Address
from askance.sites.address.ownership import Ownership
from askance.sites.address.parsing import parse_address
from askance.sites.messages.links import address_or_none
from recipes.common import rows_of

SOURCES = """both_2025 both_2016 phishing_2020 phishing_2025_markup_only honest_signins
 honest_others shop_links""".split()
_SPLITS = ["test"] * 5 + ["development"] * 4 + ["training"] * 11


class Page(NamedTuple):
    source: str
    kind: str
    is_scam: bool
    url: str | None
    address: Address | None
    html: str
    group: str  # Pages that share a site or a template share this.

    @property
    def split(self) -> str:
        return _SPLITS[crc32(self.group.encode()) % len(_SPLITS)]


def real_pages(data: Path, ownership: Ownership) -> list[Page]:
    pages, parents = [], dict[str, str]()

    def root(key: str) -> str:
        while parents.get(key, key) != key:
            key = parents[key]
        return key

    for source in SOURCES:
        for row in (row for row in rows_of(data, source) if not row.get("doubtful")):
            html, address = _markup(row), address_or_none(row.get("url") or "", ownership)
            site = address and (address.host if address.kind == "upload" else address.site)
            keys = [key for key in (site, row.get("template")) if key] or [html[:2000]]
            first, *rest = sorted(map(root, keys))
            parents |= dict.fromkeys(rest, first)
            url = row["url"] if address else None
            pages.append(
                Page(source, row["kind"], row["label"] == "scam", url, address, html, first)
            )
    return [page._replace(group=root(page.group)) for page in pages]


def stranger(page: Page, ownership: Ownership) -> Address:
    """A made-up domain, to stand for one that a kit was planted on."""
    draw = random.Random(page.url)
    name = draw.choice(["harris", "okafor", "lindqvist", "moreau", "brennan", "castellano"])
    trade = draw.choice(["roofing", "dental", "joinery", "florist", "surveyors", "catering"])
    folder = draw.choice(["", "login/", "account/index.html", "wp-content/a/"])
    return parse_address(f"https://{name}{trade}.com/{folder}", ownership)


def _markup(row: dict[str, Any]) -> str:
    """A shop's extract is made a page again, to pass through the reader as any page does."""
    if "html" in row:
        return str(row["html"])
    links = (f'<a href="{escape(link)}"></a>' for link in row["links"])
    return "".join([*links, *_price_tags(row["prices"])])


def _price_tags(prices: list[dict[str, Any]]) -> Iterator[str]:
    """A price with a discount is the new one. One that is only struck through is the old."""
    for price in prices:
        tag, cut = f"{price['price']:.2f} €", price["discount"] or 0
        if 0 < cut < 1:
            tag = f"<del>{price['price'] / (1 - cut):.2f} €</del> {tag}"
        elif price["hasLineThrough"]:
            tag = f"<del>{tag}</del>"
        yield f"<p>{tag}</p>"
