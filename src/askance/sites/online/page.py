"""The page itself: where a link leads, and what is shown there."""

import asyncio
import hashlib
from contextlib import AbstractAsyncContextManager, nullcontext
from typing import TYPE_CHECKING

from ada_url import URL

from askance.files.decoding import page_text
from askance.sites.address import Address, Kind
from askance.sites.address.parsing import resolve
from askance.sites.facts import Facts, StandIn, as_facts
from askance.sites.online.base import OnlineSource, hosts_of
from askance.sites.online.client import MINUTE, Client, NoAddress
from askance.sites.online.connections import ProxyRefused
from askance.sites.online.download import Download, Visit
from askance.sites.online.opening import harmless_path, whole_path
from askance.sites.online.outcomes import Failed, NoData, PrivateAddress
from askance.sites.page.reader import Reading, read
from askance.sites.sources import Answer, Reach, Status

if TYPE_CHECKING:
    from askance.sites.online.browser import BrowserVisit

MOST_REDIRECTS = 8
_SHARE_TO_CONNECT = 0.5  # Of the time that is left; a closed port may stay silent.


class Page(OnlineSource):
    name = "page"
    reach = Reach.SITE
    party = "the site"
    lifetime = 15 * MINUTE
    uses_knowledge = True

    def __init__(self, client: Client, open_links: bool = False, render: bool = False) -> None:
        super().__init__(client)
        self._opens_links, self._browser = open_links, None
        if render:
            from askance.sites.online.browser import Browser

            self._browser = Browser(client)

    def subject(self, address: Address) -> str:
        path = self._path(address)
        is_own = path == whole_path(address)
        # A path can hold a secret, which the cache has no need of.
        request = (hosts_of(address), address.kind, path, is_own, bool(self._browser))
        return hashlib.sha256(repr(request).encode()).hexdigest()

    async def query(self, address: Address, until: float) -> Answer:
        if (path := self._path(address)) is None:
            return Answer(Status.FOUND, {"unopened": True})
        async with self._visit() as visit:
            start, reply = await _first_reply(visit, hosts_of(address), path, until)
            # The site was told nothing of the recipient, so neither can its redirects know them.
            trail = [start]
            try:
                facts = await self._follow(visit, trail, reply, until)
            except Exception as error:
                if isinstance(error, MemoryError) or _host(trail[-1]) == _host(start):
                    raise
                facts = {"stand_in": StandIn.ERROR}  # Where the link led is still worth knowing.
        end = trail[-1]
        if _host(end) != _host(start):
            host = end.hostname.strip("[]").removesuffix(".")
            facts |= {"final_url": end.origin + end.pathname, "redirects_to": host}
        elif address.kind is Kind.SHORTENER:  # Its own page says nothing of the link.
            facts = as_facts({name: facts.get(name) for name in ("page_status", "stand_in")})
        ends = {_host(start), _host(end)}
        if via := [url.hostname for url in trail if _host(url) not in ends]:
            facts["via_hosts"] = list(dict.fromkeys(via))
        if path != whole_path(address):
            facts |= {"unopened": True, "read_instead": path}
        return Answer(Status.FOUND, facts)

    def _path(self, address: Address) -> str | None:
        return whole_path(address) if self._opens_links else harmless_path(address)

    def _visit(self) -> "AbstractAsyncContextManager[Visit | BrowserVisit]":
        return self._browser.visit() if self._browser else nullcontext(Visit(self.client))

    async def _follow(
        self, visit: "Visit | BrowserVisit", trail: list[URL], reply: Download, until: float
    ) -> Facts:
        """The last page's facts. Each address joins `trail` before it is tried."""
        while True:
            trail += reply.hops
            reading = Reading({}, reply.location)
            if reply.body:
                async with asyncio.timeout_at(until + 0.1 * self.client.time_limit):
                    reading = await asyncio.to_thread(self._read, reply, trail[-1])
            target = resolve(reading.onward, trail[-1]) if reading.onward else None
            if target is None or reply.stand_in is StandIn.CHALLENGE:
                return as_facts({"page_status": reply.status}) | _shown(reply, reading.facts)
            trail.append(target)
            if len(trail) > 1 + MOST_REDIRECTS:
                raise Failed("{party} redirected too many times")
            reply = await visit.get(target, until)

    def _read(self, reply: Download, url: URL) -> Reading:
        return read(
            page_text(reply.body, reply.charset), url, self.client.knowledge, reply.is_whole
        )


async def _first_reply(
    visit: "Visit | BrowserVisit", hosts: list[str], path: str, until: float
) -> tuple[URL, Download]:
    """By HTTPS or else HTTP, from the first host that answers."""
    names = [f"[{host}]" if ":" in host else host for host in hosts]
    links = [f"{scheme}://{name}{path}" for name in names for scheme in ("https", "http")]
    failures: list[Exception] = []
    for link in links:
        if (url := resolve(link)) is None:
            raise NoData("the link is too long to ask for")
        connect_within = _SHARE_TO_CONNECT * (until - asyncio.get_running_loop().time())
        try:
            return url, await visit.get(url, until, None if link == links[-1] else connect_within)
        except PrivateAddress:
            raise NoData("the site is at a private address, which is never contacted") from None
        except NoAddress:
            pass
        except (ConnectionError, ProxyRefused) as error:
            failures.append(error)
    raise failures[0] if failures else NoData("the name does not lead to any server")


def _shown(reply: Download, facts: Facts) -> Facts:
    """What is not the page says nothing of the site, unless it warns or asks for something."""
    if not reply.stand_in:
        return facts if reply.body else {"stand_in": StandIn.BLANK}
    if facts.get("stand_in") in (StandIn.WARNING, StandIn.CHALLENGE):
        return {"stand_in": facts["stand_in"]}
    # A browser shows a sign-in whatever its status, so a kit could hide behind a 404.
    return (facts if "asks_for" in facts else {}) | {"stand_in": reply.stand_in}


def _host(url: URL) -> str:
    return url.hostname.removeprefix("www.").removesuffix(".")
