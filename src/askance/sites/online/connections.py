"""Connections that meet the guard, made directly or through the user's proxy."""

import asyncio
import base64
import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum, auto
from functools import partial
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from askance.sites.online.client import Client
from askance.sites.online.guard import is_loopback
from askance.sites.online.network import Server
from askance.sites.online.outcomes import Failed, PrivateAddress
from askance.sites.online.tasks import first_to_succeed

_HEAD_START = 0.25  # Seconds that an address has before the next is tried too (RFC 8305).
_NAME_WAIT = 1.0  # Seconds to learn that a service's name is private, before a proxy is given it.


class Peer(Enum):
    """Who chose the server."""

    OWN = auto()  # The operator, so it may be private.
    SERVICE = auto()  # Askance or IANA.
    STRANGER = auto()  # A checked link, or some server's reply.


class ProxyRefused(Failed):
    def __init__(self, status: str) -> None:
        super().__init__(f"your proxy would not connect to {{party}} (error {status})")


class Connection(NamedTuple):
    reader: asyncio.StreamReader
    writer: asyncio.StreamWriter

    def close(self) -> None:
        self.writer.transport.abort()  # A polite close would wait for the other side.


class Proxy(NamedTuple):
    server: Server
    is_secure: bool
    headers: dict[str, str]


def proxy_for(client: Client, server: Server, scheme: str, peer: Peer) -> Proxy | None:
    url = client.network.proxy_url(server, scheme)
    if not url or (peer is Peer.OWN and is_loopback(server.host)):
        return None
    try:
        parts, place = urlsplit(url), Server.of_url(url)
    except ValueError:  # Going round it could give away a user who counts on it.
        raise Failed(f"{scheme.upper()}_PROXY must be an http or https URL") from None
    pair = f"{unquote(parts.username or '')}:{unquote(parts.password or '')}"
    sign_in = {"Proxy-Authorization": f"Basic {base64.b64encode(pair.encode()).decode()}"}
    return Proxy(place, parts.scheme == "https", sign_in if parts.username else {})


async def connect(
    client: Client, server: Server, scheme: str | None, peer: Peer = Peer.STRANGER
) -> Connection:
    """To whichever of the server's addresses answers first. `scheme` chooses the proxy, if any."""
    proxy = proxy_for(client, server, scheme, peer) if scheme else None
    if proxy and peer is not Peer.STRANGER:
        await vet_name(client, server, peer)
        return await _tunnel(client, proxy, server)
    # A proxy gets a stranger's address, never its name, which it might resolve to another.
    dial = partial(_tunnel, client, proxy) if proxy else _direct
    ips = await client.locate(server.host, trusted=peer is Peer.OWN)
    attempts = [partial(dial, Server(ip, server.port)) for ip in ips]
    return await first_to_succeed(attempts, _HEAD_START, Connection.close)


async def connect_securely(
    client: Client, server: Server, context: ssl.SSLContext, peer: Peer = Peer.STRANGER
) -> Connection:
    with _closed_on_error(await connect(client, server, "https", peer)) as connection:
        await connection.writer.start_tls(context, server_hostname=server.host)
    return connection


async def vet_name(client: Client, server: Server, peer: Peer) -> None:
    """Refuse a name that is known to be private. In some networks only the proxy can resolve."""
    if peer is not Peer.OWN:
        try:
            async with asyncio.timeout(_NAME_WAIT):
                await client.locate(server.host)
        except PrivateAddress:
            raise
        except (Failed, TimeoutError):
            pass


async def connect_to_proxy(client: Client, proxy: Proxy) -> Connection:
    """The system resolves its name, which may be in the hosts file or lack a domain."""
    context = client.system_tls if proxy.is_secure else None
    try:
        return Connection(*await asyncio.open_connection(*proxy.server, ssl=context))
    except OSError:
        raise Failed("your proxy could not be reached") from None


async def _direct(server: Server) -> Connection:
    return Connection(*await asyncio.open_connection(*server))


async def _tunnel(client: Client, proxy: Proxy, server: Server) -> Connection:
    headers = {"Host": server.authority, **proxy.headers}
    lines = [f"CONNECT {server.authority} HTTP/1.1", *map(": ".join, headers.items()), "", ""]
    with _closed_on_error(await connect_to_proxy(client, proxy)) as connection:
        connection.writer.write("\r\n".join(lines).encode())
        try:
            status = str(int((await connection.reader.readuntil(b"\r\n\r\n")).split()[1]))
        except (EOFError, IndexError, ValueError, asyncio.LimitOverrunError):
            raise Failed("your proxy's reply made no sense") from None
        if status.startswith("5"):  # It tried, and the server did not answer.
            raise ConnectionError
        if not status.startswith("2"):
            raise ProxyRefused(status)
    return connection


@contextmanager
def _closed_on_error(connection: Connection) -> Iterator[Connection]:
    try:
        yield connection
    except BaseException:
        connection.close()
        raise
