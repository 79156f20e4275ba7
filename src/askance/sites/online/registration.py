"""When and through whom a domain was registered."""

from askance.sites.address import Address, Kind
from askance.sites.online import rdap, whois
from askance.sites.online.base import OnlineSource
from askance.sites.online.client import DAY
from askance.sites.online.outcomes import NoData
from askance.sites.online.registries import registry_keeps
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
        if base := await rdap.find_server(self.client, ending):
            facts = await rdap.look_up(self.client, base, address.site, until)
        else:
            facts = await whois.look_up(self.client, ending, address.site)
        if facts is None and not registry_keeps(address.site):
            raise NoData(
                f"the .{ending} registry has no record, but someone else may keep this name"
            )
        if facts is None:
            return Answer(Status.NOT_FOUND, {"registered": False})
        return Answer(Status.FOUND, {"registered": True, **facts})
