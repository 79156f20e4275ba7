"""When and through whom a domain was registered."""

import asyncio

from askance.sites.address import Address, Kind
from askance.sites.facts import Facts
from askance.sites.online import rdap, whois
from askance.sites.online.base import OnlineSource
from askance.sites.online.client import DAY
from askance.sites.online.network import Network
from askance.sites.online.outcomes import Failed, NoData
from askance.sites.online.registries import registry_keeps
from askance.sites.online.tasks import halfway_to, optional
from askance.sites.sources import Answer, Reach, Status


class Registration(OnlineSource):
    name = "registration"
    reach = Reach.THIRD_PARTY
    party = "the registry"
    lifetime = DAY

    def subject(self, address: Address) -> str:
        if address.kind == Kind.IP:
            raise NoData("an IP address is not a registered name")
        if address.kind != Kind.DOMAIN:
            raise NoData("the registration belongs to the service that hosts this address")
        # Where only a record counts, the key is one under which no denial was ever cached.
        return address.site if registry_keeps(address.site) else f"record of {address.site}"

    async def query(self, address: Address, until: float) -> Answer:
        ending = address.site.rpartition(".")[2]
        facts = await self._look_up(address.site, ending, until)
        if facts is None and not registry_keeps(address.site):
            raise NoData(
                f"the .{ending} registry has no record, but someone else may keep this name"
            )
        if facts is None:
            return Answer(Status.NOT_FOUND, {"registered": False})
        return Answer(Status.FOUND, {"registered": True, **facts})

    async def _look_up(self, domain: str, ending: str, until: float) -> Facts | None:
        try:
            async with asyncio.timeout_at(halfway_to(until)):
                base = await rdap.find_server(self.client, ending)
        except (Failed, OSError):
            return await self._without_bootstrap(domain, ending, until)
        if base:
            return await rdap.look_up(self.client, base, domain, until)
        return await whois.look_up(self.client, ending, domain)

    async def _without_bootstrap(self, domain: str, ending: str, until: float) -> Facts | None:
        base = (rdap.USUAL_SERVERS | rdap.UNLISTED_SERVERS).get(ending)
        # An operator's own bootstrap file may be meant to keep names from those servers.
        if base and self.client.network.rdap_bootstrap == Network.rdap_bootstrap:
            asking = rdap.look_up(self.client, base, domain, until)
            if facts := await optional(
                asking, until
            ):  # An ending may have moved: no denial counts.
                return facts
        try:
            return await whois.look_up(self.client, ending, domain)
        except NoData:
            raise Failed("IANA's list of registries could not be had") from None
