"""Whom to tell of abuse on a server: the contact in its IP address's registration."""

from ipaddress import ip_address, ip_network
from urllib.parse import urljoin

from askance.sites.address import Address, Kind
from askance.sites.facts import as_facts
from askance.sites.online import rdap
from askance.sites.online.base import OnlineSource, hosts_of
from askance.sites.online.client import DAY, MINUTE, NoAddress
from askance.sites.online.outcomes import NoData
from askance.sites.online.rdap_reply import read_network, read_object
from askance.sites.sources import Answer, Reach, Status


class HostAbuse(OnlineSource):
    name = "abuse"
    reach = Reach.THIRD_PARTY
    party = "the registry of IP addresses"
    lifetime = 15 * MINUTE  # A site may move as soon as its DNS does.

    def subject(self, address: Address) -> str:
        return address.host

    async def query(self, address: Address, until: float) -> Answer:
        ip = await self._server_of(address)

        async def fetch() -> dict[str, object]:
            _, _, body = await rdap.get(self.client, f"{await self._registry_of(ip)}/ip/{ip}")
            return dict(read_network(read_object(body), ip))

        facts = await self.client.remembered(f"network of {ip}", fetch, lambda _: DAY)
        return Answer(Status.FOUND, as_facts({"host_address": ip, **facts}))

    async def _server_of(self, address: Address) -> str:
        """Only a public address passes, so no registry learns of a private one."""
        *others, last = [address.host] if address.kind is Kind.IP else hosts_of(address)
        for host in others:
            try:
                return (await self.client.locate(host))[0]
            except NoAddress:
                continue
        return (await self.client.locate(last))[0]

    async def _registry_of(self, ip: str) -> str:
        """By the bootstrap file beside that of the domains (RFC 9224)."""
        if mirror := self.endpoint(""):
            return mirror
        server = ip_address(ip)
        name = f"ipv{server.version}.json"
        url = urljoin(self.client.network.rdap_bootstrap, name)
        bases = await rdap.servers_in(self.client, url, f"rdap-{name}")
        holding = [block for block in bases if server in ip_network(block, strict=False)]
        if not holding:
            raise NoData("no registry holds the server's IP address")
        return bases[max(holding, key=lambda block: ip_network(block, strict=False).prefixlen)]
