"""A SOCKS5 proxy on loopback (RFC 1928) that holds a browser's connections to the guard."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing, suppress

from askance.sites.online.client import Client
from askance.sites.online.connections import Connection, connect
from askance.sites.online.network import Server
from askance.sites.online.outcomes import Failed

MOST_TRAFFIC = 20 << 20  # Bytes, in both directions.
MOST_CONNECTIONS = 200
_SECONDS_TO_CONNECT = 5
_NO_SIGN_IN, _CONNECT_BY_NAME = b"\x05\x00", b"\x05\x01\x00\x03"
_GRANTED, _REFUSED = (bytes([5, code, 0, 1, 0, 0, 0, 0, 0, 0]) for code in (0, 2))


class Gateway:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._traffic = self._connections = 0
        self._serving: set[asyncio.Task[None]] = set()

    @property
    def is_spent(self) -> bool:
        return self._traffic > MOST_TRAFFIC or self._connections > MOST_CONNECTIONS

    @asynccontextmanager
    async def listening(self) -> AsyncIterator[int]:
        """Gives its port."""
        with closing(await asyncio.start_server(self._accept, "127.0.0.1")) as server:
            try:
                yield server.sockets[0].getsockname()[1]
            finally:
                for task in self._serving:
                    task.cancel()

    def _accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._connections += 1
        self._serving.add(task := asyncio.create_task(self._serve(Connection(reader, writer))))
        task.add_done_callback(self._serving.discard)

    async def _serve(self, browser: Connection) -> None:
        with closing(browser.writer), suppress(EOFError, OSError):
            try:
                async with asyncio.timeout(_SECONDS_TO_CONNECT):
                    site = await self._connect(await _wanted(browser))
            except (Failed, OSError):
                browser.writer.write(_REFUSED)
                return
            with closing(site):
                browser.writer.write(_GRANTED)
                await asyncio.gather(self._copy(browser, site), self._copy(site, browser))

    async def _connect(self, wanted: Server) -> Connection:
        network = self._client.network
        ports = {443: ("https", network.tls_port), 80: ("http", network.http_port)}
        if self.is_spent or wanted.port not in ports:
            raise ConnectionRefusedError
        scheme, port = ports[wanted.port]
        return await connect(self._client, Server(wanted.host, port), scheme)

    async def _copy(self, source: Connection, sink: Connection) -> None:
        with closing(sink.writer), suppress(OSError):
            while not self.is_spent and (chunk := await source.reader.read(1 << 16)):
                self._traffic += len(chunk)
                sink.writer.write(chunk)
                await sink.writer.drain()


async def _wanted(browser: Connection) -> Server:
    """Chromium gives even an IP address as a name."""
    read = browser.reader.readexactly
    await read((await read(2))[1])
    browser.writer.write(_NO_SIGN_IN)
    if await read(4) != _CONNECT_BY_NAME:
        raise ConnectionRefusedError
    host = (await read((await read(1))[0])).decode("ascii", "replace")
    return Server(host.strip("[]").removesuffix("."), int.from_bytes(await read(2)))
