"""Requests to a site that may be hostile."""

import asyncio
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import httpx
from ada_url import URL

from askance.sites.facts import StandIn
from askance.sites.online import packing
from askance.sites.online.client import Client
from askance.sites.online.http import opened
from askance.sites.online.outcomes import Failed

LARGEST_PAGE = 1 << 20  # Bytes, both as sent and as unpacked.
_REDIRECTS = (301, 302, 303, 307, 308)
_REFUSALS = (401, 403, 406, 451)
_MARKUP = ("text/html", "application/xhtml+xml", "")
_CHALLENGE_HEADERS = ("cf-mitigated", "x-amzn-waf-action", "x-vercel-mitigated")
_HEADERS = {"Accept": "text/html,*/*;q=0.1", "Accept-Encoding": packing.ACCEPTED}


class Download(NamedTuple):
    status: int | None
    location: str = ""
    body: bytes = b""  # Empty unless it is HTML.
    charset: str | None = None
    is_whole: bool = True
    stand_in: StandIn | None = None  # What the reply says that it is, if not the page.
    hops: Sequence[URL] = ()  # Where a browser went on to.


class Visit:
    """A link's requests. They share cookies, since some sites turn away whoever keeps none."""

    def __init__(self, client: Client) -> None:
        self._client, self._cookies = client, httpx.Cookies()

    async def get(self, url: URL, until: float, connect_within: float | None = None) -> Download:
        """As much as fits the cap and arrives by the loop time `until`."""
        network = self._client.network
        port = network.tls_port if url.protocol == "https:" else network.http_port
        if url.port not in ("", str(port)):
            raise Failed("{party} redirected to an unusual port, which is never contacted")
        target = httpx.URL(url.href).copy_with(port=port)
        request = opened(
            self._client, target, _HEADERS,
            connect_within=connect_within, cookies=self._cookies, is_page=True,
        )  # fmt: skip
        body, is_whole = bytearray(), False
        try:
            async with asyncio.timeout_at(until), request as reply:
                status, stand_in = reply.status_code, stand_in_by(reply.status_code, reply.headers)
                if status in _REDIRECTS:
                    return Download(status, reply.headers.get("Location", ""), stand_in=stand_in)
                if not is_markup(reply.headers):
                    return Download(status, stand_in=stand_in)
                is_whole = await _read_into(body, reply)
        except OSError as error:
            if not body:
                raise error if isinstance(error, TimeoutError) else ConnectionError from None
        packed_by = (reply.headers.get("Content-Encoding") or "identity").lower()
        if not (page := packing.unpacked(bytes(body), packed_by, LARGEST_PAGE)):
            return Download(status, stand_in=stand_in or StandIn.UNREADABLE)
        return Download(status, "", page[0], reply.charset_encoding, is_whole and page[1], stand_in)


def is_markup(headers: Mapping[str, str]) -> bool:
    return headers.get("content-type", "").partition(";")[0].strip().lower() in _MARKUP


def stand_in_by(status: int, headers: Mapping[str, str]) -> StandIn | None:
    """Bot filters answer with 202, or say so in a header."""
    if status == 202 or any(name in headers for name in _CHALLENGE_HEADERS):
        return StandIn.CHALLENGE
    if status not in (200, 203):
        return StandIn.REFUSAL if status in _REFUSALS else StandIn.ERROR
    return None if is_markup(headers) else StandIn.FILE


async def _read_into(body: bytearray, reply: httpx.Response) -> bool:
    """Whether that was all of it."""
    async for chunk in reply.aiter_raw():
        body += chunk
        if len(body) > LARGEST_PAGE:
            return False
    return True
