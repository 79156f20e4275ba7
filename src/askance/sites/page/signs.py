"""What a person can see on a page, as signs for the learned readings to weigh, and in words.

A sign is `kind:value`. `described` words every kind, so no weight is without an explanation.
"""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Mapping, Sequence
from statistics import median

from askance.sites.facts import Ask
from askance.sites.page.document import Document
from askance.sites.page.identity import Identity
from askance.sites.page.links import Links
from askance.sites.page.prices import Prices
from askance.sites.page.words import WORDS, words_in

FEWEST_LINKS = 10  # With fewer, what a shop's links lack says nothing.
HARMLESS = "yet:it asks for nothing, and names no known organisation"
_DEEP_CUT = 0.35  # With only prices to go by, an ordinary sale says nothing.
_OPENING, _CLOSING = 1200, 300  # Characters of text whose words count, so that length does not.
_LINKED = {kind: stems.split() for kind, stems in WORDS["linked"].items()}
_STEPS = re.compile(r"\n(?:(?:https?:)?//[^/\n]*+)?+([^\n]{0,40})")
_WORDING = {
    "title": "its title has {}",
    "form": "its form has {}",
    "text": "its text has {}",
    "path": "its links have {}",
    "site": "it uses {}",
    "asks": "it asks for {}",
    "lacks": "it links to no {}",
    "yet": "{}",
    "is": "{}",
    "prices": "{}",
    "bare prices": "{}",
}
_QUOTED = {"title", "form", "text", "path"}
_MOST_REASONS, _MOST_EXAMPLES = 4, 3


def phishing_signs(page: Document, links: Links, asks: Sequence[Ask]) -> set[str]:
    """Those of the page wherever it stands."""
    text = page.text
    if len(text) > _OPENING + _CLOSING:
        text = f"{text[:_OPENING]} {text[-_CLOSING:]}"
    buttons = [line.text[:40] for line in page.lines[:150] if "button" in line.within][:10]
    form = " ".join([*(f"{field.name} {field.label}" for field in page.fields[:15]), *buttons])
    signs = _words("title", page.title[:200]) | _words("form", form) | _words("text", text)
    signs |= {f"asks:{ask}" for ask in asks} | _lacking(links)
    signs |= {f"site:{site}" for site, _ in links.loaded.most_common(15) if site != links.own}
    count, most = len(page.links), max(links.clicked.values(), default=0)
    files = [asset for asset in page.assets[:60] if "//" not in asset[:8] and asset[:1] != "/"]
    seen = {
        "it has no title": not page.title,
        "its title is in look-alike letters": page.is_disguised,
        "it has no description for search engines": "description" not in page.meta,
        "it hides from search engines": "noindex" in page.meta.get("robots", "").lower(),
        "it has no links": not count,
        "it has few links": count < 8,
        "it has no full menu": count < 30,
        "it has little text": len(page.text) < 600,
        "it has no long text": len(page.text) < 3000,
        "many of its links lead nowhere": links.dead > count / 5,
        "most of its links lead nowhere": links.dead > count / 2,
        "few of its links stay on its site": count
        - links.dead
        - links.clicked.total()
        + links.clicked[links.own]
        < count / 10,
        "most of its links name one site": most > count / 2,
        "its files lie beside it, as a copy's do": len(files) > len(page.assets[:60]) / 2,
        "its files are as a browser saves them": any(
            re.search(r"_files/|_fichiers/|\.download$", f) for f in files
        ),
        "its form goes to a script beside it": any(
            re.fullmatch(r"[\w./-]+\.php(?:\?.*)?", a) and a[0] != "/" for a in page.actions[:10]
        ),
        "its form goes nowhere": any(action in ("", "#") for action in page.actions),
        "it labels a plain field as a password": Ask.PASSWORD in asks and not page.has_password,
        "its script sends to a chat bot": any(
            "api.telegram.org" in c or "/api/webhooks" in c for c in page.scripts
        ),
        "it bears no copyright notice": "©" not in text and "copyright" not in text,
    }
    return signs | {f"is:{sign}" for sign, is_seen in seen.items() if is_seen}


def place_signs(links: Links, identity: Identity, asks: Sequence[Ask]) -> set[str]:
    """Those of the page at this address. A page that wants nothing may stand anywhere."""
    if not asks and not identity.names_another:
        return {HARMLESS}
    most = max((n for site, n in links.clicked.items() if site != links.own), default=0)
    seen = {
        "is:it names a known organisation that is not its owner": identity.names_another,
        "is:it gives another site as its home": links.homes and links.own not in links.homes,
        "is:its links favour another site": most >= 3 and most > 2 * links.clicked[links.own],
        "yet:it bears its address's name": identity.own_places,
        "yet:it goes by its address's name": identity.goes_by_own_name,
        "yet:it links to its own site": links.own in links.clicked + links.loaded,
    }
    return {sign for sign, is_seen in seen.items() if is_seen}


def shop_signs(page: Document, links: Links, prices: Prices) -> set[str]:
    """A link counts the same whether it is clicked or loaded, and no name of the shop's does."""
    share, cut = len(prices.cuts) / max(prices.offers, 1), median(prices.cuts or [0])
    steps = bisect([0.3, 0.6, 0.85], share) * (len(prices.cuts) >= 3)
    seen = [f"{word} of its prices are cut" for word in ("many", "most", "nearly all")[:steps]]
    if steps:
        seen += [
            f"its cuts are of {n}% or more" for n in (30, 40, 50, 60, 70) if cut >= n / 100 - 0.005
        ]
        if max(prices.cuts) - min(prices.cuts) < 0.12:
            seen.append("its cuts are all alike")
    if (count := len({*page.links, *page.assets})) < FEWEST_LINKS:
        return {f"bare prices:{sign}" for sign in seen if cut >= _DEEP_CUT}
    sites = links.clicked + links.loaded
    main = sites.most_common(1)[0][0] if sites else links.own
    others = [site for site in sites if site != links.own and (site != main or links.own in sites)]
    signs = {f"prices:{sign}" for sign in seen} | _lacking(links)
    signs |= {f"site:{site}" for site in others}
    signs |= {f"is:it uses under {n} other sites" for n in (2, 4, 7, 12) if len(others) < n}
    signs |= {f"is:it has under {n} links and files" for n in (40, 80, 160) if count < n}
    signs |= _words("path", " ".join({*_STEPS.findall(links.written)}))
    return signs - {f"path:{word}" for word in words_in(links.own)[:-1]}


def described(weights: Mapping[str, float]) -> list[str]:
    """The kinds of sign that weigh most, each with its weightiest examples."""
    groups: dict[tuple[str, str], list[str]] = defaultdict(list)
    totals: dict[tuple[str, str], float] = defaultdict(float)
    for sign in sorted(weights, key=lambda sign: (-weights[sign], sign)):
        kind, _, value = sign.partition(":")
        key = kind, value * (kind == "is")
        totals[key] += weights[sign]
        if weights[sign] > 0:
            groups[key].append(f"“{value}”" if kind in _QUOTED else value)
    chosen = sorted((key for key in groups if totals[key] > 0), key=lambda key: -totals[key])
    return [
        _WORDING[key[0]].format(", ".join(groups[key][:_MOST_EXAMPLES]))
        for key in chosen[:_MOST_REASONS]
    ]


def _words(kind: str, text: str) -> set[str]:
    return {f"{kind}:{word}" for word in {*words_in(text)} if 2 < len(word) <= 20}


def _lacking(links: Links) -> set[str]:
    found = (kind for kind, stems in _LINKED.items() if any(s in links.written for s in stems))
    return {f"lacks:{kind}" for kind in _LINKED.keys() - found}
