"""When the Wayback Machine first saw a site."""

from typing import Any

from askance.sites.address import Address
from askance.sites.online.outcomes import Failed, NoData
from askance.sites.online.services.service import Archive
from askance.sites.online.services.shapes import expect, past_day
from askance.sites.sources import Answer, Status


class Wayback(Archive):
    name = "wayback"
    party = "the Internet Archive"
    base_url = "https://web.archive.org"
    per_minute = 25

    async def query(self, address: Address, until: float) -> Answer:
        query = {"url": address.site, "output": "json", "limit": 1}
        reply = await self.call("/cdx/search/cdx", query, expected=(200, 403))
        if reply.status == 403:
            if b"AccessControlException" in reply.body:
                raise NoData("the site is excluded from the archive")
            raise Failed("{party} answered with error 403")
        day = first_capture(reply.json())
        return Answer(Status.FOUND, {"first_archived": day}) if day else Answer(Status.NOT_FOUND)


def first_capture(table: Any) -> str | None:
    if not expect(list, table):
        return None
    header, *rows = table
    column = expect(list, header).index("timestamp")
    return min((past_day(row[column]) for row in rows), default=None)
