"""Asking a registry over WHOIS (RFC 3912)."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import closing
from typing import TypeVar

from askance.files.decoding import text_of
from askance.sites.facts import Facts
from askance.sites.online.client import DAY, Client, read_capped
from askance.sites.online.connections import Peer, ProxyRefused, connect
from askance.sites.online.network import Server
from askance.sites.online.outcomes import NoData
from askance.sites.online.whois_reply import read_facts, read_referral

T = TypeVar("T")

QUERIES_AT_ONCE = 2
_ASK_FOR_ENGLISH = {"jp": "/e"}


async def look_up(client: Client, ending: str, domain: str) -> Facts | None:
    """The domain's facts, or None if the registry has no record of it."""
    root = Server(client.network.whois_root, client.network.whois_port)
    referral = await client.remembered(
        f"whois-server {ending}",
        lambda: _ask(client, root, ending, lambda reply: read_referral(reply, ending)),
        lambda referral: 7 * DAY if referral else DAY,
    )
    if not referral:
        raise NoData(f"no registry publishes records for .{ending} names")
    registry = Server.of_url(f"whois://{referral}")
    query = domain + _ASK_FOR_ENGLISH.get(ending, "")
    return await _ask(client, registry, query, lambda reply: read_facts(reply, domain))


async def _ask(client: Client, server: Server, query: str, read: Callable[[str], T]) -> T:
    peer = Peer.OWN if client.network.is_own(server) else Peer.STRANGER
    async with client.turn(server, QUERIES_AT_ONCE):
        try:
            connection = await connect(client, server, "https", peer)
        except ProxyRefused:  # Most tunnel only to port 443.
            connection = await connect(client, server, None, peer)
        with closing(connection):
            connection.writer.write(f"{query}\r\n".encode())
            reply = await read_capped(_chunks(connection.reader))
        # Read within the turn, because only the words show that the server wants a pause.
        return read(text_of(reply, "replace"))


async def _chunks(reader: asyncio.StreamReader) -> AsyncIterator[bytes]:
    while chunk := await reader.read(1 << 16):
        yield chunk
