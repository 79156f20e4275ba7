"""When a certificate for a site first appeared in the public logs."""

from typing import Any

from askance.sites.address import Address
from askance.sites.online.outcomes import NoData
from askance.sites.online.services.service import Archive
from askance.sites.online.services.shapes import count, expect, past_day
from askance.sites.sources import Answer, Status

_MOST_MATCHES = 10_000  # Where crt.sh stops. It counts names, and a row has one or more.


class CertificateLogs(Archive):
    name = "crtsh"
    party = "crt.sh"
    base_url = "https://crt.sh"
    per_minute = 5

    async def query(self, address: Address, until: float) -> Answer:
        reply = await self.call("/", {"q": address.site, "output": "json"}, limit=16 << 20)
        day = first_certificate(reply.json(), address.site)
        return Answer(Status.FOUND, {"first_certificate": day}) if day else Answer(Status.NOT_FOUND)


def first_certificate(rows: Any, domain: str) -> str | None:
    if sum(map(_matches, expect(list, rows))) >= _MOST_MATCHES:
        raise NoData("the site has too many certificates for the first to be found")
    # The search also matches organisations' names and e-mail addresses.
    starts = [
        row["not_before"]
        for row in rows
        if any(f".{name}".endswith(f".{domain}") for name in row["name_value"].lower().split("\n"))
    ]
    return past_day(min(starts)) if starts else None


def _matches(row: Any) -> int:
    return count(row.get("result_count") or len(row["name_value"].split("\n")))
