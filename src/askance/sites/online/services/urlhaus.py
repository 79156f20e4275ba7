"""URLhaus's links to malware. It is told the host, and the path is compared here."""

import hashlib
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any

from askance.errors import AskanceError
from askance.sites.address import ANONYMOUS, Address, Kind
from askance.sites.address.ownership import Ownership
from askance.sites.address.parsing import parse_address
from askance.sites.listing import Listing
from askance.sites.online.client import MINUTE
from askance.sites.online.outcomes import Unreadable
from askance.sites.online.services.service import LinkReader, listed, public_host
from askance.sites.online.services.shapes import expect, today
from askance.sites.online.values import plain_name
from askance.sites.sources import Answer

# Spamhaus's words for a domain made for harm, as against a legitimate one that was abused.
_MADE_FOR_HARM = {"malware_domain", "botnet_cc_domain", "phishing_domain"}


class Urlhaus(LinkReader):
    name = "urlhaus"
    party = "URLhaus"
    base_url = "https://urlhaus-api.abuse.ch"
    per_minute = 120
    lifetime = not_found_lifetime = 15 * MINUTE

    def subject(self, address: Address) -> str:
        # A path can hold a secret, which the cache has no need of.
        return f"{public_host(address)} {hashlib.sha256(address.path.encode()).hexdigest()}"

    async def query(self, address: Address, until: float) -> Answer:
        async def fetch() -> dict[str, Any]:
            secrets = {"Auth-Key": self.key("ASKANCE_URLHAUS_KEY")}
            reply = await self.call("/v1/host/", form={"host": address.host}, secrets=secrets)
            return read_host(reply.json(), address.host)

        key = f"{self.name}-host {address.host}"
        record = await self.client.remembered(key, fetch, lambda _: self.lifetime)
        return listed(listings(record, address, self.ownership))


def read_host(reply: Any, host: str) -> dict[str, Any]:
    if reply["query_status"] == "no_results":
        return {"links": [], "is_made_for_harm": False}
    if reply["query_status"] != "ok" or reply["host"].lower() != host:
        raise Unreadable
    links = [
        {"url": expect(str, row["url"]), "online": row["url_status"] == "online", "date": _day(row)}
        for row in expect(list, reply["urls"])
    ]
    reputation = (reply.get("blacklists") or {}).get("spamhaus_dbl")
    return {"links": links, "is_made_for_harm": reputation in _MADE_FOR_HARM}


def listings(record: dict[str, Any], address: Address, ownership: Ownership) -> list[Listing]:
    """The one that tells most: one that covers the address if there is any, and the latest."""
    found = _owners_listings(record, address, ownership)
    return sorted(found, key=lambda listing: (listing["covers"], listing["date"]))[-1:]


def _owners_listings(
    record: dict[str, Any], address: Address, ownership: Ownership
) -> Iterator[Listing]:
    has_whole_host = address.kind not in ANONYMOUS | {Kind.IP} and "/" not in address.site
    for link in record["links"]:
        try:
            page = parse_address(link["url"], ownership)
        except AskanceError:
            continue
        if (page.host, page.subject) != (address.host, address.subject):
            continue  # Another customer's, on a shared host.
        # A cleaned-up front page stands for its whole site, and so is forgiven at once.
        is_this_page = page.path == address.path and (link["online"] or page.path != "/")
        is_this_host = has_whole_host and link["online"] and record["is_made_for_harm"]
        listing = Listing(
            source="URLhaus",
            entry=plain_name(link["url"]) or address.host,
            threat="malware",
            date=link["date"],
            covers=is_this_page or is_this_host,
        )
        yield {**listing, "page_only": True} if is_this_page and not is_this_host else listing


def _day(row: Any) -> str:
    """When the link last served malware, as far as is known."""
    if row["url_status"] == "online":
        return today()
    added = datetime.fromisoformat(row["date_added"].removesuffix(" UTC"))
    lasted = timedelta(seconds=int(row.get("takedown_time_seconds") or 0))
    return (added + lasted).date().isoformat()
