"""What the online sources share: the cache, the guard, and manners toward servers."""

import asyncio
import hashlib
import ssl
from collections.abc import AsyncIterable, AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager
from functools import cached_property
from ipaddress import ip_address
from itertools import chain, zip_longest
from typing import Any
from weakref import WeakValueDictionary

from askance.sites.address.knowledge import Knowledge
from askance.sites.online import trust
from askance.sites.online.guard import is_public_name, literal_ip
from askance.sites.online.network import Network, Server
from askance.sites.online.outcomes import Failed, PrivateAddress, Throttled
from askance.sites.online.resolver import Resolver
from askance.sites.online.tasks import SharedTasks, optional
from askance.store.cache import Cache

MINUTE, HOUR, DAY = 60, 3600, 86400
LONGEST_PAUSE = HOUR
LARGEST_REPLY = 1 << 20
BACKGROUND_LIMIT = 60.0  # Seconds for which a slow source may go on after the deadline.
MOST_ADDRESSES_TRIED = 8
_IPV6_WAIT = 0.5  # Seconds. Some name servers never answer for AAAA.


class NoAddress(Failed):
    def __init__(self) -> None:
        super().__init__("the server's address could not be found")


class Client:
    """Once built, it is used only on the look-ups' event loop, so it needs no locks."""

    def __init__(self, network: Network, deadline: float, knowledge: Knowledge | None) -> None:
        self.network, self._knowledge = network, knowledge
        self.lists_off = sorted(knowledge.without) if knowledge else []
        self.time_limit = 0.95 * deadline  # The rest is for handing the answers back.
        self.resolver = Resolver(network, self.time_limit)
        self._cache = Cache()
        self._shared = SharedTasks(self.time_limit)
        self._slow = SharedTasks(max(self.time_limit, BACKGROUND_LIMIT))
        self._slots: WeakValueDictionary[Server, asyncio.Semaphore] = WeakValueDictionary()
        # Another resolver or trust store may well give other answers.
        self._scope = hashlib.sha256(repr(network).encode()).hexdigest()[:12]

    async def remembered(
        self,
        key: str,
        fetch: Callable[[], Awaitable[Any]],
        lifetime: Callable[[Any], float],
        *,
        slow: bool = False,
    ) -> Any:
        """A JSON value from the cache, or else from one fetch shared by all who want it."""
        key = f"{self._scope} {key}"

        async def recall_or_fetch() -> Any:
            if (value := self._cache.get(key)) is None:
                value = await fetch()
                self._cache.put(key, value, lifetime(value))
            return value

        return await (self._slow if slow else self._shared).run(key, recall_or_fetch)

    def recall(self, keys: Sequence[str]) -> list[Any]:
        """What `remembered` has in the cache for each, or None. Any thread may call this."""
        return self._cache.get_many([f"{self._scope} {key}" for key in keys])

    async def locate(self, host: str, *, trusted: bool = False) -> list[str]:
        """Addresses that passed the guard. Connect to them, never to the name, which may move."""
        if literal := literal_ip(host):
            ips = [literal]
        elif trusted or is_public_name(host):
            soon = asyncio.get_running_loop().time() + _IPV6_WAIT
            v4, v6 = await asyncio.gather(
                self.resolver.records(host, "A"),
                optional(self.resolver.records(host, "AAAA"), soon),
            )
            if v6 is None:
                v6 = [] if v4 else await self.resolver.records(host, "AAAA")
            ips = [ip_address(each.address) for each in chain(*zip_longest(v4, v6)) if each]
        else:
            raise PrivateAddress
        if not ips:
            raise NoAddress
        if not trusted and not all(map(self.network.may_connect, ips)):
            raise PrivateAddress
        return [str(ip) for ip in ips[:MOST_ADDRESSES_TRIED]]

    @asynccontextmanager
    async def turn(self, server: Server, at_once: int) -> AsyncIterator[None]:
        """Wait for a turn at a server. `Throttled` raised inside pauses it for every process."""
        pause = f"pause {server.host} {server.port}"
        async with self._slots.setdefault(server, asyncio.Semaphore(at_once)):
            if self._cache.get(pause):
                raise Throttled
            try:
                yield
            except Throttled as refusal:
                self._cache.put(pause, True, min(max(refusal.seconds, 1), LONGEST_PAUSE))
                raise

    @cached_property
    def knowledge(self) -> Knowledge:
        """The checker's, or else all lists. Loading those is too slow for the event loop."""
        return self._knowledge or Knowledge()

    @cached_property
    def public_tls(self) -> ssl.SSLContext:
        return trust.public_context(self.network.trust_store)

    @cached_property
    def openssl_tls(self) -> ssl.SSLContext:
        return trust.openssl_context(self.network.trust_store)

    @cached_property
    def system_tls(self) -> ssl.SSLContext:
        return trust.system_context(self.network.trust_store)


async def read_capped(chunks: AsyncIterable[bytes], limit: int = LARGEST_REPLY) -> bytes:
    reply = bytearray()
    async for chunk in chunks:
        reply += chunk
        if len(reply) > limit:
            raise Failed("{party}'s reply was too long")
    return bytes(reply)
