"""One request to a site that may be hostile."""

import asyncio
import zlib
from contextlib import suppress
from typing import NamedTuple

import httpx
from ada_url import URL

from askance.sites.online.client import Client
from askance.sites.online.http import opened
from askance.sites.online.outcomes import Failed

LARGEST_PAGE = 1 << 20  # Bytes, both as sent and as unpacked.
_REDIRECTS = (301, 302, 303, 307, 308)
_MARKUP = ("text/html", "application/xhtml+xml", "")
_HEADERS = {"Accept": "text/html,*/*;q=0.1", "Accept-Encoding": "gzip"}


class Download(NamedTuple):
    status: int
    location: str = ""
    body: bytes = b""  # Empty unless it is the HTML that was asked for.
    charset: str | None = None
    is_whole: bool = True


async def download(
    client: Client, url: URL, until: float, connect_within: float | None = None
) -> Download:
    """As much as fits the cap and arrives by the loop time `until`."""
    port = client.network.tls_port if url.protocol == "https:" else client.network.http_port
    if url.port not in ("", str(port)):
        raise Failed("{party} redirected to an unusual port, which is never contacted")
    target = httpx.URL(url.href).copy_with(port=port)
    body, page = bytearray(), None
    try:
        async with (
            asyncio.timeout_at(until),
            opened(client, target, _HEADERS, connect_within=connect_within) as reply,
        ):
            if reply.status_code in _REDIRECTS:
                return Download(reply.status_code, reply.headers.get("Location", ""))
            if not _is_the_page(reply):
                return Download(reply.status_code)
            page = Download(reply.status_code, charset=reply.charset_encoding, is_whole=False)
            with suppress(zlib.error):
                page = page._replace(is_whole=await _read_into(body, reply))
    except (OSError, httpx.RemoteProtocolError) as error:
        if page is None or not body:
            raise error if isinstance(error, TimeoutError) else ConnectionError from None
    assert page is not None
    return page._replace(body=bytes(body))


def _is_the_page(reply: httpx.Response) -> bool:
    """Bot filters answer with 202 and the like, or say so in a header."""
    kind = reply.headers.get("Content-Type", "").partition(";")[0].strip().lower()
    return (
        reply.status_code == 200
        and kind in _MARKUP
        and _packing(reply) in ("identity", "gzip")
        and "cf-mitigated" not in reply.headers
    )


def _packing(reply: httpx.Response) -> str:
    return str(reply.headers.get("Content-Encoding") or "identity").lower()


async def _read_into(body: bytearray, reply: httpx.Response) -> bool:
    """Whether that was all of it. httpx's own unpacking has no bound."""
    gzip = zlib.decompressobj(16 + zlib.MAX_WBITS) if _packing(reply) == "gzip" else None
    async for chunk in reply.aiter_raw():
        room = LARGEST_PAGE - len(body)
        body += gzip.decompress(chunk, room) if gzip else chunk[:room]
        if max(len(body), reply.num_bytes_downloaded) >= LARGEST_PAGE:
            return False
    return gzip is None or gzip.eof
