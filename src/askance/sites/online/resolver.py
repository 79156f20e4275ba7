"""DNS queries. `getaddrinfo` is never used: it cannot be cancelled, nor sent to a chosen server."""

import asyncio
from functools import cached_property, partial
from typing import Any

import dns.asyncresolver
import dns.exception
import dns.flags
import dns.message
import dns.rcode
import dns.rdatatype
import dns.resolver
from dns.edns import EDECode

from askance.sites.online.network import Network
from askance.sites.online.outcomes import Failed
from askance.sites.online.tasks import SharedTasks, first_to_succeed

_QUERIES_AT_ONCE = 64
_HEAD_START = 0.3  # Seconds that a name server has before the next is asked too.
_FILTER_CODES = {EDECode.FORGED_ANSWER, EDECode.BLOCKED, EDECode.CENSORED, EDECode.FILTERED}
_SINKHOLES = {"0.0.0.0", "::"}
_NO_ANSWER = "the name server could not answer"


class Blocked(Failed):
    def __init__(self) -> None:
        super().__init__("your network's name server blocks this look-up")


class Resolver:
    def __init__(self, network: Network, time_limit: float) -> None:
        self._network = network
        self._time_limit = time_limit
        self._shared = SharedTasks(time_limit)
        self._slots = asyncio.Semaphore(_QUERIES_AT_ONCE)

    async def records(self, name: str, kind: str) -> list[Any]:
        """The records of one kind. An empty list means that there truly are none."""
        return await self._shared.run((name, kind), lambda: self._query(name, kind))

    async def _query(self, name: str, kind: str) -> list[Any]:
        async with self._slots:
            attempts = [partial(self._ask, stub, name, kind) for stub in self._stubs]
            reply, records = await first_to_succeed(attempts, _HEAD_START)
        if (
            any(record.to_text() in _SINKHOLES for record in records)
            or any(error.code in _FILTER_CODES for error in reply.extended_errors())
            or _denies_without_looking(reply)
        ):
            raise Blocked
        return records

    async def _ask(
        self, stub: dns.asyncresolver.Resolver, name: str, kind: str
    ) -> tuple[dns.message.Message, list[Any]]:
        try:
            # The final dot keeps the machine's search domains out of it.
            answer = await stub.resolve(f"{name}.", kind, raise_on_no_answer=False)
            reply, records = answer.response, list(answer)
        except dns.resolver.NXDOMAIN as error:
            reply, records = error.response(error.qnames()[0]), []  # type: ignore[no-untyped-call]
        except dns.exception.Timeout:
            raise TimeoutError from None
        except dns.exception.DNSException:
            raise Failed(_NO_ANSWER) from None
        if not records and _only_refers(reply):
            raise Failed(_NO_ANSWER)
        self._stubs.sort(key=lambda each: each is not stub)  # So a dead one delays only once.
        return reply, records

    @cached_property
    def _stubs(self) -> list[dns.asyncresolver.Resolver]:
        """One for each name server."""
        try:
            servers = self._network.name_servers or dns.asyncresolver.Resolver().nameservers
        except dns.resolver.NoResolverConfiguration:
            raise Failed("this machine has no name server; set ASKANCE_NAME_SERVERS") from None
        stubs = []
        for server in servers:
            stubs.append(stub := dns.asyncresolver.Resolver(configure=False))
            stub.port = self._network.dns_port
            stub.nameservers = [server]
            stub.lifetime = self._time_limit
            stub.use_edns(0)  # Filters explain themselves only to those who speak EDNS.
        return stubs


def _denies_without_looking(reply: dns.message.Message) -> bool:
    """As Quad9 blocks. Forwarders may clear RA too, but a true denial cites its zone."""
    is_founded = reply.flags & (dns.flags.RA | dns.flags.AA) or reply.authority
    return reply.rcode() == dns.rcode.NXDOMAIN and not is_founded


def _only_refers(reply: dns.message.Message) -> bool:
    """A server that does not recurse names others to ask (RFC 2308, 2.2)."""
    kinds = {records.rdtype for records in reply.authority}
    return kinds == {dns.rdatatype.NS} and not reply.flags & (dns.flags.RA | dns.flags.AA)
