"""HTTP requests that meet the guard at every step."""

import asyncio
import json
import ssl
import time
from collections.abc import AsyncIterator, Collection, Mapping
from contextlib import asynccontextmanager, closing
from email.utils import mktime_tz, parsedate_tz
from typing import Any, NamedTuple

import httpcore
import httpx

from askance.sites.online import connections, trust
from askance.sites.online.client import LARGEST_REPLY, Client, read_capped
from askance.sites.online.connections import Connection, Peer, Proxy, ProxyRefused
from askance.sites.online.network import Server
from askance.sites.online.outcomes import Failed, Throttled, Unreadable

REQUESTS_AT_ONCE = 4
_MOST_REDIRECTS = 4
_HEADERS = {
    "Accept": "*/*",
    "Accept-Encoding": "identity",  # The cap on a reply's size must count what is read.
    "User-Agent": "Askance",
}


class Reply(NamedTuple):
    status: int
    headers: httpx.Headers
    body: bytes

    def json(self) -> Any:
        try:
            return json.loads(self.body)
        except (RecursionError, ValueError):
            raise Unreadable from None


async def fetch(
    client: Client, address: str | httpx.URL, *, expected: Collection[int] = (200,), **options: Any
) -> Reply:
    """A service's reply, after any redirects. `options` are those of `request`."""
    url = httpx.URL(address)
    for _ in range(1 + _MOST_REDIRECTS):
        reply = await request(client, url, **options)
        if reply.status in expected:
            return reply
        if reply.status in (401, 403) and options.get("secrets"):
            raise Failed("{party} refused the key")
        if not (300 <= reply.status < 400 and "Location" in reply.headers):
            raise Failed(f"{{party}} answered with error {reply.status}")
        target = url.join(reply.headers["Location"])
        is_elsewhere = (target.scheme, target.netloc) != (url.scheme, url.netloc)
        if target.scheme not in (url.scheme, "https") or (is_elsewhere and options.get("secrets")):
            raise Failed("{party} redirected to an unsafe address")
        url = target
        if is_elsewhere:
            options["peer"] = Peer.STRANGER
    raise Failed("{party} redirected too many times")


async def request(
    client: Client,
    url: httpx.URL,
    *,
    headers: Mapping[str, str] | None = None,
    secrets: Mapping[str, str] | None = None,
    form: Mapping[str, str] | None = None,
    limit: int = LARGEST_REPLY,
    at_once: int = REQUESTS_AT_ONCE,
    peer: Peer = Peer.SERVICE,
) -> Reply:
    """One GET, or with a `form` one POST. Keys go in `secrets`, which are headers, and never in
    the URL, which libraries log."""
    peer = Peer.OWN if client.network.is_own(Server.of_url(str(url))) else peer
    headers = {**(headers or {}), **(secrets or {})}
    async with opened(client, url, headers, form=form, peer=peer, at_once=at_once) as reply:
        return Reply(reply.status_code, reply.headers, await read_capped(reply.aiter_raw(), limit))


@asynccontextmanager
async def opened(
    client: Client,
    url: httpx.URL,
    headers: Mapping[str, str],
    *,
    form: Mapping[str, str] | None = None,
    peer: Peer = Peer.STRANGER,
    at_once: int = REQUESTS_AT_ONCE,
    connect_within: float | None = None,
    cookies: httpx.Cookies | None = None,
    is_page: bool = False,
) -> AsyncIterator[httpx.Response]:
    """A reply whose body is yet to be read. No URL is logged, and no redirect followed."""
    server = Server.of_url(str(url))
    method, headers = "GET" if form is None else "POST", {**_HEADERS, **headers}
    question = httpx.Request(method, url, data=form, headers=headers, cookies=cookies)
    async with client.turn(server, at_once):
        try:
            async with asyncio.timeout(connect_within):
                connection, relay = await _connect(client, server, url.scheme, peer, is_page)
        except TimeoutError:
            raise ConnectionError from None
        with closing(connection):
            try:
                response = await _exchange(connection, question, relay)
                retry_after = response.headers.get("Retry-After", "")
                if response.status_code == 429 or (response.status_code == 503 and retry_after):
                    raise _throttled(retry_after)
                if cookies is not None:
                    cookies.extract_cookies(response)
                yield response
            except httpcore.RemoteProtocolError:
                raise ConnectionError from None


async def _connect(
    client: Client, server: Server, scheme: str, peer: Peer, is_page: bool
) -> tuple[Connection, Proxy | None]:
    """Also the proxy, if it is to relay the request itself and not a tunnel's bytes."""
    if scheme != "https":
        relay = connections.proxy_for(client, server, scheme, peer)
        # To relay, a proxy resolves the name again, so a stranger is reached only by tunnel.
        if relay is None or peer is Peer.STRANGER:
            return await connections.connect(client, server, scheme, peer), None
        await connections.vet_name(client, server, peer)
        return await connections.connect_to_proxy(client, relay), relay
    context = client.openssl_tls if is_page else client.system_tls
    try:
        return await connections.connect_securely(client, server, context, peer), None
    except ssl.SSLCertVerificationError as error:
        if not is_page or error.verify_code in trust.PROBLEMS:
            raise
    # Browsers mend a chain that lacks a link, and an unproven page is no worse than one over HTTP.
    return await connections.connect_securely(client, server, trust.unverified_context()), None


async def _exchange(
    connection: Connection, question: httpx.Request, relay: Proxy | None
) -> httpx.Response:
    url = question.url
    sent = httpcore.Request(
        question.method,
        httpcore.URL(scheme=url.raw_scheme, host=url.raw_host, port=url.port, target=url.raw_path),
        headers=[*question.headers.raw, *httpx.Headers(relay.headers if relay else {}).raw],
        content=question.content,
        extensions={"target": str(url).encode()} if relay else {},
    )
    stream = _Stream(connection)
    reply = await httpcore.AsyncHTTP11Connection(sent.url.origin, stream).handle_async_request(sent)
    if relay and reply.status == 407:
        raise ProxyRefused("407")
    return httpx.Response(
        reply.status, headers=reply.headers, stream=_Body(reply), request=question
    )


class _Stream(httpcore.AsyncNetworkStream):
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    async def read(self, max_bytes: int, timeout: float | None = None) -> bytes:
        return await self._connection.reader.read(max_bytes)

    async def write(self, buffer: bytes, timeout: float | None = None) -> None:
        self._connection.writer.write(buffer)

    async def aclose(self) -> None:
        self._connection.close()


class _Body(httpx.AsyncByteStream):
    def __init__(self, reply: httpcore.Response) -> None:
        self._reply = reply

    def __aiter__(self) -> AsyncIterator[bytes]:
        return self._reply.aiter_stream()


def _throttled(retry_after: str) -> Throttled:
    if retry_after.isdecimal():
        return Throttled(float(retry_after))
    if moment := parsedate_tz(retry_after):
        return Throttled(mktime_tz(moment) - time.time())
    return Throttled()
