"""The organisation whose official website this is, according to Wikidata."""

import re
from collections.abc import Iterable, Iterator
from datetime import date
from decimal import Decimal
from typing import Any

from askance.sites.address import Address
from askance.sites.facts import Facts, as_facts
from askance.sites.online.client import DAY
from askance.sites.online.services.service import DomainService
from askance.sites.online.services.shapes import expect
from askance.sites.online.values import plain_name
from askance.sites.sources import Answer, Status

Item = dict[str, Any]

_WEBSITE, _INCEPTION, _DISSOLVED, _AS_OF, _ENDED = "P856", "P571", "P576", "P585", "P582"
_EMPLOYEES, _REVENUE, _MARKET_VALUE = "P1128", "P2139", "P2226"
_HEADQUARTERS, _INDUSTRY, _LEGAL_FORM = "P159", "P452", "P1454"
_OF_ORGANISATIONS = {_EMPLOYEES, _REVENUE, _MARKET_VALUE, _HEADQUARTERS, _INDUSTRY, _LEGAL_FORM}
_WIKIPEDIA = re.compile(r"([a-z]{2,3}(_[a-z_]+)?|simple)wiki")
_CURRENCIES = {
    "Q4917": "USD", "Q4916": "EUR", "Q25224": "GBP", "Q8146": "JPY", "Q39099": "CNY",
    "Q25344": "CHF", "Q1104069": "CAD", "Q259502": "AUD", "Q80524": "INR", "Q202040": "KRW",
    "Q122922": "SEK", "Q132643": "NOK", "Q25417": "DKK", "Q123213": "PLN", "Q131016": "CZK",
    "Q31015": "HKD", "Q173117": "BRL", "Q41044": "RUB",
}  # fmt: skip
_YEAR_PRECISION = 9
_LONGEST_SEARCH = 280
_MOST_ITEMS = 8


class Wikidata(DomainService):
    name = "wikidata"
    party = "Wikidata"
    base_url = "https://www.wikidata.org"
    per_minute = 120
    lifetime = 7 * DAY
    not_found_lifetime = DAY

    async def query(self, address: Address, until: float) -> Answer:
        ids = []
        for search in _searches(address.site):
            reply = await self._api(
                action="query",
                list="search",
                srsearch=search,
                srsort="incoming_links_desc",  # A firm comes before its many products.
                srlimit=_MOST_ITEMS,
            )
            ids += item_ids(reply)
        if ids:
            reply = await self._api(
                action="wbgetentities",
                ids="|".join(dict.fromkeys(ids)),
                props="labels|claims|sitelinks",
                languages="en|mul",
            )
            if item := choose(reply["entities"].values(), address.site):
                return Answer(Status.FOUND, company_facts(item))
        return Answer(Status.NOT_FOUND)

    async def _api(self, **query: Any) -> Any:
        agent = {"User-Agent": f"Askance ({self.key('ASKANCE_CONTACT')})"}
        query["format"] = "json"
        return (await self.call("/w/api.php", query, headers=agent, limit=16 << 20)).json()


def item_ids(search_reply: Any) -> list[str]:
    return [hit["title"] for hit in expect(list, search_reply["query"]["search"])]


def choose(items: Iterable[Item], site: str) -> Item | None:
    """Anyone can add an item, but a Wikipedia article must survive its editors. So of the living
    organisations with this website, take the one with the most articles, then the oldest item."""
    candidates = [
        item
        for item in items
        if "missing" not in item
        and not set(_spellings(site)).isdisjoint(_values(item, _WEBSITE))
        and any(_values(item, mark) for mark in _OF_ORGANISATIONS)
        and not _values(item, _DISSOLVED)
        and _articles(item)
    ]
    return max(candidates, key=lambda item: (_articles(item), -int(item["id"][1:])), default=None)


def company_facts(item: Item) -> Facts:
    labels = item["labels"] or {}
    label = labels.get("en") or labels.get("mul") or {}
    facts = {
        "company": plain_name(label.get("value")) or item["id"],
        "company_id": item["id"],
        "founded": min(filter(None, map(_day, _values(item, _INCEPTION))), default=None),
        "employees": next(map(_amount, _values(item, _EMPLOYEES)), None),
    }
    for fact, of in (("revenue", _REVENUE), ("market_value", _MARKET_VALUE)):
        for money in _values(item, of)[:1]:
            currency = _CURRENCIES.get(money["unit"].rpartition("/")[2])
            if currency and (amount := _amount(money)) is not None:
                facts |= {fact: amount, f"{fact}_currency": currency}
    return as_facts(facts)


def _spellings(site: str) -> list[str]:
    starts = ("https://www.", "https://", "http://www.", "http://")
    return [start + site + end for start in starts for end in ("/", "")]


def _searches(site: str) -> Iterator[str]:
    """Matching is exact, and a search's length is limited."""
    terms = [f"{_WEBSITE}={url}" for url in _spellings(site)]
    size = max(1, _LONGEST_SEARCH // (len(terms[0]) + 1))
    for start in range(0, len(terms), size):
        yield "haswbstatement:" + "|".join(terms[start : start + size])


def _values(item: Item, of: str) -> list[Any]:
    """Of the statements that still hold, those of the best rank, latest first."""
    statements = [
        statement
        for statement in (item["claims"] or {}).get(of, ())  # An empty map can come as [].
        if statement["rank"] != "deprecated"
        and "datavalue" in statement["mainsnak"]
        and _ENDED not in statement.get("qualifiers", ())
    ]
    best = [statement for statement in statements if statement["rank"] == "preferred"] or statements
    return [s["mainsnak"]["datavalue"]["value"] for s in sorted(best, key=_as_of, reverse=True)]


def _as_of(statement: Item) -> str:
    snaks = statement.get("qualifiers", {}).get(_AS_OF, ())
    return max((s["datavalue"]["value"]["time"] for s in snaks if "datavalue" in s), default="")


def _articles(item: Item) -> int:
    return sum(bool(_WIKIPEDIA.fullmatch(wiki)) for wiki in item["sitelinks"])


def _amount(quantity: Item) -> int | None:
    amount = Decimal(quantity["amount"])
    return int(amount) if 0 <= amount < 10**18 else None


def _day(time: Item) -> str | None:
    """An unknown month or day, written 00, becomes the first."""
    try:
        day = date.fromisoformat(time["time"][1:11].replace("-00", "-01"))
    except ValueError:
        return None
    is_usable = time["time"][0] == "+" and time["precision"] >= _YEAR_PRECISION
    return day.isoformat() if is_usable and day <= date.today() else None
