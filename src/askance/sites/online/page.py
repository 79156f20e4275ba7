"""The page itself: where a link leads, and what is shown there."""

import asyncio
import hashlib

from ada_url import URL

from askance.files.decoding import page_text
from askance.sites.address import Address, Kind
from askance.sites.address.parsing import resolve
from askance.sites.facts import Facts
from askance.sites.online.base import OnlineSource
from askance.sites.online.client import MINUTE, NoAddress
from askance.sites.online.download import Download, download
from askance.sites.online.outcomes import Failed, NoData, PrivateAddress
from askance.sites.page.reader import Reading, read
from askance.sites.sources import Answer, Reach, Status

MOST_REDIRECTS = 8
_SHARE_FOR_HTTPS = 0.5  # Of the time, to connect in; a closed port may stay silent.


class Page(OnlineSource):
    name = "page"
    reach = Reach.SITE
    party = "the site"
    lifetime = 15 * MINUTE
    uses_knowledge = True

    def subject(self, address: Address) -> str:
        # A path can hold a secret, which the cache has no need of.
        return hashlib.sha256(_link(address).encode()).hexdigest()

    async def query(self, address: Address, until: float) -> Answer:
        try:
            start, reply = await self._first_reply(_link(address), until)
        except PrivateAddress:
            raise NoData("the site is at a private address, which is never contacted") from None
        except NoAddress:
            raise NoData("the name does not lead to any server") from None
        trail = [start]
        try:
            facts = await self._follow(trail, reply, until)
        except Exception as error:
            if isinstance(error, MemoryError) or _host(trail[-1]) == _host(start):
                raise
            facts = {}  # Where the link led is still worth knowing.
        end = trail[-1]
        if _host(end) != _host(start):
            host = end.hostname.strip("[]").removesuffix(".")
            facts |= {"final_url": end.origin + end.pathname, "redirects_to": host}
        elif address.kind is Kind.SHORTENER:  # Its own page says nothing of the link.
            facts = {"page_status": facts["page_status"]}
        ends = {_host(start), _host(end)}
        if via := [url.hostname for url in trail if _host(url) not in ends]:
            facts["via_hosts"] = list(dict.fromkeys(via))
        return Answer(Status.FOUND, facts)

    async def _first_reply(self, link: str, until: float) -> tuple[URL, Download]:
        secure, plain = resolve(f"https://{link}"), resolve(f"http://{link}")
        if secure is None or plain is None:
            raise NoData("the link is too long to ask for")
        patience = _SHARE_FOR_HTTPS * (until - asyncio.get_running_loop().time())
        try:
            return secure, await download(self.client, secure, until, connect_within=patience)
        except ConnectionError:
            return plain, await download(self.client, plain, until)

    async def _follow(self, trail: list[URL], reply: Download, until: float) -> Facts:
        """The last page's facts. Each address joins `trail` before it is tried."""
        while True:
            reading = Reading({}, reply.location)
            if reply.body:
                async with asyncio.timeout_at(until + 0.1 * self.client.time_limit):
                    reading = await asyncio.to_thread(self._read, reply, trail[-1])
            target = resolve(reading.onward, trail[-1]) if reading.onward else None
            if target is None:
                return {"page_status": reply.status, **reading.facts}
            trail.append(target)
            if len(trail) > 1 + MOST_REDIRECTS:
                raise Failed("{party} redirected too many times")
            reply = await download(self.client, target, until)

    def _read(self, reply: Download, url: URL) -> Reading:
        return read(
            page_text(reply.body, reply.charset), url, self.client.knowledge, reply.is_whole
        )


def _link(address: Address) -> str:
    host = f"[{address.host}]" if ":" in address.host else address.host
    return host + address.path.partition("?")[0].partition("#")[0]


def _host(url: URL) -> str:
    return url.hostname.removeprefix("www.").removesuffix(".")
