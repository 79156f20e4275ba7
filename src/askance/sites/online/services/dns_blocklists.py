"""Lists that answer over DNS. They refuse some askers with what looks like a listing, and others
with what looks like a clean record."""

from abc import abstractmethod
from collections.abc import Iterator
from ipaddress import IPv4Address, IPv4Network

from askance.sites.address import Address, Kind
from askance.sites.listing import Listing, Threat
from askance.sites.online.base import OnlineSource
from askance.sites.online.client import MINUTE
from askance.sites.online.network import Server
from askance.sites.online.outcomes import Failed, Throttled, Unreadable
from askance.sites.online.services.service import listed, own_host_name
from askance.sites.online.services.shapes import today
from askance.sites.sources import Answer, Reach

Charge = tuple[Threat, bool]  # With whether it covers the site.
_QUERIES_AT_ONCE = 16


class Refused(Failed):
    def __init__(self) -> None:
        super().__init__("{party} does not answer through your name server")


class DnsBlocklist(OnlineSource):
    reach = Reach.THIRD_PARTY
    lifetime = 15 * MINUTE
    zone: str
    test_name: str  # Always listed.

    @abstractmethod
    def read(self, code: IPv4Address) -> Iterator[Charge]:
        """Raises unless the code is a known kind of listing."""

    def subject(self, address: Address) -> str:
        return own_host_name(address)

    async def query(self, address: Address, until: float) -> Answer:
        await self.client.remembered(f"{self.name}-works", self._test, lambda _: 5 * MINUTE)
        charges = await self._charges(address.site)
        if charges and address.kind is Kind.TENANT:  # A host's listing answers for all below it.
            charges -= await self._charges(address.site.partition(".")[2])
        return listed(
            Listing(source=self.party, entry=address.site, threat=kind, date=today(), covers=covers)
            for kind, covers in sorted(charges)
        )

    async def _test(self) -> bool:
        if not await self._charges(self.test_name):
            raise Refused
        return True

    async def _charges(self, name: str) -> set[Charge]:
        async with self.client.turn(Server(self.zone, 53), _QUERIES_AT_ONCE):
            records = await self.client.resolver.records(f"{name}.{self.zone}", "A")
            return {charge for each in records for charge in self.read(IPv4Address(each.address))}


_DBL_THREATS: dict[int, Threat] = {2: "spam", 4: "phishing", 5: "malware", 6: "malware"}
_DBL_ABUSED = range(102, 107)  # A legitimate site: the usual code plus 100, or 103, a redirector.


class Spamhaus(DnsBlocklist):
    name = "spamhaus"
    party = "Spamhaus"
    zone = "dbl.spamhaus.org"
    test_name = "dbltest.com"

    def read(self, code: IPv4Address) -> Iterator[Charge]:
        if code == IPv4Address("127.255.255.255"):
            raise Throttled
        if code in IPv4Network("127.255.255.0/24"):
            raise Refused
        number = int(code) - int(IPv4Address("127.0.1.0"))
        if number in _DBL_THREATS:
            yield _DBL_THREATS[number], True
        elif number in _DBL_ABUSED:
            yield _DBL_THREATS.get(number - 100, "spam"), False
        else:
            raise Unreadable


# SURBL's "abuse" list is chiefly of sites seen in spam. Its other bits allege no harm.
_SURBL_THREATS: dict[int, Threat] = {8: "phishing", 16: "malware", 64: "spam", 128: "abuse"}
_SURBL_BLOCKED, _SURBL_CRACKED = 1, 128


class Surbl(DnsBlocklist):
    name = "surbl"
    party = "SURBL"
    zone = "multi.surbl.org"
    test_name = "test.surbl.org"

    def read(self, code: IPv4Address) -> Iterator[Charge]:
        bits = int(code) - int(IPv4Address("127.0.0.0"))
        if not 0 < bits < 256:
            raise Unreadable
        if bits & _SURBL_BLOCKED:
            raise Refused
        for bit, threat in _SURBL_THREATS.items():
            if bits & bit:
                yield threat, not bits & _SURBL_CRACKED
